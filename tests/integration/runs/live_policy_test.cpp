#include "core/base/text.h"
#include "tests/integration/runs/runs.h"

using namespace nodgate;

class LivePolicyTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::Home> m_home;
    std::unique_ptr<localserver::Server> m_server;

    fs::path policy(const std::string& network, const std::string& top = {}) {
        return m_home->policy({{"api.test", m_server.get()}, {"other.test", m_server.get()}}, top, network);
    }

    /// An agent that runs each line that it is sent.
    std::string startShell(const fs::path& file, std::vector<std::string> options = {}) {
        options.insert(options.end(), {"--policy", file});
        return m_home->start("stty -echo; echo ready; while read -r line; do eval \"$line\"; done", options);
    }

    void post(const std::string& run, const std::string& mark, const std::string& data,
              const std::string& host = "api.test") {
        m_home->awaitOutput(run, "ready");
        m_home->output(
            {"send", run,
             "curl -s -o /dev/null -w '" + mark + " %{http_code}\\n' -d " + data + " https://" + host + "/"});
    }

    /// A made-up token in a real format.
    static std::string token() { return std::string("ghp") + "_" + "q7Zr2LmX9vKd4TbN8sWc1HyF6jPa3GeU5oRi"; }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<test::Home>();
        m_server = std::make_unique<localserver::Server>(
            test::serve, localserver::Options{.tlsHosts = {"api.test", "other.test"}});
    }

    void cleanup() { m_home.reset(); }

    void aNewPolicyAppliesAtOnceAndIsInTheEvidence() {
        const std::string run = startShell(policy("  default: allow"));
        post(run, "first", "a");
        m_home->awaitOutput(run, "first 200");
        QCOMPARE(m_home->nodgate({"policy", "set", run, m_home->write("bad.yaml", "netwrk: {}\n")}).status,
                 2);
        m_home->output({"policy", "set", run, policy("  default: deny")});
        post(run, "second", "a");
        m_home->awaitOutput(run, "second 403");
        m_home->output({"stop", run});

        const std::vector<Json> decisions = m_home->events(run, "http");
        QVERIFY(decisions.at(0)["policy"] != decisions.at(1)["policy"]);
        QCOMPARE(decisions.at(1)["policy"], m_home->show(run)["policy_version"]);
        QCOMPARE(test::exportAndVerify(*m_home, run), 0);
        QCOMPARE(
            split(test::execute({.arguments = {"unzip", "-Z1", m_home->path() / "run.zip", "policy/*"}}).out,
                  '\n')
                .size(),
            3U);
    }

    void anAnswerDoesNotOutliveItsPolicy() {
        const std::string run = startShell(policy("  default: ask"));
        post(run, "first", "a");
        const std::string old = m_home->awaitApproval()["id"].str();
        m_home->output({"policy", "set", run, policy("  default: ask", "approvals: {timeout: 200}")});
        QCOMPARE(m_home->nodgate({"approve", old}).status, 1);
        m_home->awaitApproval();
        m_home->output({"policy", "set", run, policy("  default: deny")});
        m_home->awaitOutput(run, "first 403");
        QVERIFY(m_home->approvals().items().empty());
        QCOMPARE(m_server->connections(), 0U);
    }

    void findingsWarnThenNarrowThenPauseAndOnlyTheUserLowers() {
        const std::string run = startShell(policy(
            "  default: allow", "threat: {narrow: 20, pause: 100}\ninspect: {canaries: [DEPLOY_KEY]}"));
        post(run, "leak", token());
        m_home->awaitOutput(run, "leak 403");
        COMPARE_TEXT(m_home->show(run)["threat"].str(), "warn");
        post(run, "elsewhere", token(), "other.test");
        m_home->awaitOutput(run, "elsewhere 403");
        COMPARE_TEXT(m_home->show(run)["threat"].str(), "narrow");
        post(run, "plain", "a");
        const Json approval = m_home->awaitApproval();
        COMPARE_TEXT(approval["rule"].str(), "threat.narrow");
        m_home->output({"deny", approval["id"].str()});

        post(run, "canary", "$DEPLOY_KEY");
        test::await([&] { return m_home->state(run) == "paused"; }, "the pause");
        m_home->output({"threat", "lower", run});
        m_home->output({"resume", run});
        post(run, "after", "a");
        m_home->awaitOutput(run, "after 200");
        QCOMPARE(m_server->requests().size(), 1U);

        std::vector<std::string> levels;
        for (const Json& event : m_home->events(run, "threat")) {
            levels.push_back(event["detail"]["level"].str());
        }
        COMPARE_TEXT(join(levels, " "), "warn narrow pause normal");
        VERIFY_LACKS(m_home->output({"events", run, "--json"}), token());
    }

    void aCredentialInTheTaskOrCommandStaysOutOfTheEvidence() {
        QCOMPARE(m_home->run("test $NODGATE_TASK = " + token(), {"--task", token()}).status, 0);
        QCOMPARE(test::exportAndVerify(*m_home, m_home->lastRun()), 0);
        const std::string bundle =
            test::execute({.arguments = {"unzip", "-p", m_home->path() / "run.zip"}}).out;
        VERIFY_CONTAINS(bundle, "redacted");
        VERIFY_LACKS(bundle, token());
    }

    void exportNamesACredentialThatTheAgentPrinted() {
        m_home->run("cat " + m_home->write("token", token()).string() + " | tee copy", {"--runtime", "host"});
        const test::Outcome outcome = m_home->nodgate({"export", m_home->lastRun(), "-o", "../run.zip"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.err, "transcript.cast holds");
        VERIFY_CONTAINS(outcome.err, "changes.patch holds");
        VERIFY_LACKS(outcome.err, token());
    }

    void auditModeRecordsWhatItWouldHaveStoppedAndSaysSo() {
        const std::string run = startShell(policy("  default: deny"), {"--audit"});
        post(run, "audited", "a");
        m_home->awaitOutput(run, "audited 200");
        COMPARE_TEXT(m_home->events(run, "http").at(0)["detail"]["would"].str(), "deny");
        COMPARE_TEXT(m_home->show(run)["controls"].items().at(0)["level"].str(), "off");
        m_home->output(
            {"send", run, "curl -s --noproxy '' https://127.0.0.1:" + std::to_string(m_server->port())});
        m_home->awaitOutput(run, "network.private");
        QCOMPARE(m_server->requests().size(), 1U);
    }
};

NODGATE_TEST(LivePolicyTest, "live_policy")
#include "live_policy_test.moc"
