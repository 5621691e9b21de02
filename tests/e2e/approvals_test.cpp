#include "core/base/text.h"
#include "tests/e2e/runtime_rows.h"
#include "tests/harness/home.h"

using namespace nodgate;

class ApprovalsTest : public QObject {
    Q_OBJECT

    static constexpr const char* post = "curl -s -w 'status %{http_code}\\n' -d payload https://api.test/x; ";

    std::unique_ptr<test::Home> m_home;
    std::unique_ptr<localserver::Server> m_server;

    std::string start(const std::string& script, const std::string& top = {}, const std::string& network = {},
                      std::vector<std::string> options = {}) {
        options.insert(options.end(),
                       {"--policy", m_home->policy({{"api.test", m_server.get()}}, top, network)});
        return m_home->start(script, inRuntime(options));
    }

    std::string finalTranscript(const std::string& run) {
        m_home->nodgate({"wait", run});
        return m_home->output({"transcript", run});
    }

private Q_SLOTS:
    void initTestCase_data() { addRuntimeRows(); }

    void init() {
        m_home = std::make_unique<test::Home>();
        m_server = std::make_unique<localserver::Server>(test::serve,
                                                         localserver::Options{.tlsHosts = {"api.test"}});
    }

    void cleanup() { m_home.reset(); }

    void anAnswerIsUsedOnceAndEveryStepHasItsReceipt() {
        const std::string run = start(std::string(post) + post, {}, {}, {"--task", "Post twice"});
        const Json first = m_home->awaitApproval();
        COMPARE_TEXT(first["summary"].str(), "POST https://api.test/x");
        COMPARE_TEXT(first["request"]["body"].str(), "payload");
        COMPARE_TEXT(m_home->state(run), "waiting");
        QCOMPARE(m_server->connections(), 0U);

        m_home->output({"approve", first["id"].str()});
        const Json second = m_home->awaitApproval();
        QCOMPARE(m_home->nodgate({"approve", first["id"].str()}).status, 1);
        m_home->output({"deny", second["id"].str(), "--note", "Once is \"enough\"."});
        const std::string transcript = finalTranscript(run);
        VERIFY_CONTAINS(transcript, "served\nstatus 200");
        VERIFY_CONTAINS(transcript, "Once is \\\"enough\\\".");
        VERIFY_CONTAINS(transcript, "status 403");
        QCOMPARE(m_server->requests().size(), 1U);

        const std::vector<Json> decisions = m_home->events(run, "http");
        QCOMPARE(decisions.size(), 4U);
        const Json& allowed = decisions[1];
        COMPARE_TEXT(allowed["verdict"].str(), "allow");
        VERIFY_CONTAINS(allowed["by"].str(), " via cli");
        QCOMPARE(allowed["detail"]["digest"], first["digest"]);
        QCOMPARE(allowed["policy"], m_home->show(run)["policy_version"]);
        const Json result = m_home->events(run, "result").at(0)["detail"];
        QCOMPARE(result["decision"], allowed["seq"]);
        QCOMPARE(result["status"].integer(), 200);
    }

    void theSetUpRunsFirstAndAsksLikeTheAgent() {
        const std::string run =
            start("cat fetched", {}, {}, {"--setup", "curl -s https://api.test/ >fetched"});
        m_home->output({"approve", m_home->awaitApproval()["id"].str()});
        COMPARE_TEXT(finalTranscript(run), "served\n");
        QCOMPARE(m_home->events(run, "setup").size(), 2U);
    }

    void parallelRequestsShareOneApproval() {
        const std::string run =
            start("for i in 1 2 3 4 5; do (" + std::string(post) + ") & done; wait; " + post);
        const Json approval = m_home->awaitApproval(5);
        QCOMPARE(m_home->approvals().items().size(), 1U);
        m_home->output({"approve", approval["id"].str(), "--for", "run"});
        m_home->output({"wait", run});
        QCOMPARE(m_server->requests().size(), 6U);
    }

    void aGrantNeverOverridesADeny() {
        const std::string run = start(std::string(post) + "curl -s -X DELETE https://api.test/x", {},
                                      "  rules: [{host: api.test, methods: [DELETE], verdict: deny}]");
        m_home->output({"approve", m_home->awaitApproval()["id"].str(), "--for", "run"});
        VERIFY_CONTAINS(finalTranscript(run), "network.rules[0]");
        QCOMPARE(m_server->requests().size(), 1U);
    }

    void noAnswerMeansDeny() {
        const std::string timedOut = start(post, "approvals: {timeout: 1}");
        VERIFY_CONTAINS(finalTranscript(timedOut), "status 403");
        COMPARE_TEXT(m_home->events(timedOut, "http").back()["by"].str(), "timeout");
        const std::string unattended = start(post, {}, {}, {"--unattended"});
        VERIFY_CONTAINS(finalTranscript(unattended), "status 403");
        QCOMPARE(m_server->connections(), 0U);
    }

    void aCardGoesWhenItsRequestOrItsRunDoes() {
        const std::string run =
            start("curl -s -d a https://api.test/ & read line; kill $!; read line; " + std::string(post));
        m_home->awaitApproval();
        m_home->output({"send", run, ""});
        test::await([&] { return m_home->state(run) == "running"; }, "the card to go");
        m_home->output({"send", run, ""});
        m_home->awaitApproval();
        m_home->output({"stop", run});
        QVERIFY(m_home->approvals().items().empty());
        COMPARE_TEXT(m_home->events(run, "http").back()["verdict"].str(), "deny");
        QCOMPARE(m_server->connections(), 0U);
    }

    void malformedHttpGets400AndHarmsNoOtherRun() {
        const std::string other = start(post);
        const Json approval = m_home->awaitApproval();
        const std::string run = start("curl -s -w 'status %{http_code}' -X 'BAD METHOD' http://api.test/");
        VERIFY_CONTAINS(finalTranscript(run), "status 400");
        QCOMPARE(m_home->events(run, "rejected").size(), 1U);
        m_home->output({"approve", approval["id"].str()});
        VERIFY_CONTAINS(finalTranscript(other), "status 200");
    }
};

NODGATE_TEST(ApprovalsTest, "approvals")
#include "approvals_test.moc"
