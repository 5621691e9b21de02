#include "core/base/text.h"
#include "tests/harness/home.h"

using namespace nodgate;

class GrantsTest : public QObject {
    Q_OBJECT

    static constexpr const char* get = "curl -s -o /dev/null -w 'get %{http_code}\\n' https://api.test/; ";
    static constexpr const char* post =
        "curl -s -o /dev/null -w 'post %{http_code}\\n' -d a https://api.test/; ";

    std::unique_ptr<test::Home> m_home;
    std::unique_ptr<localserver::Server> m_server;

    std::string start(const std::string& script, std::vector<std::string> options = {},
                      const std::string& network = {}) {
        options.insert(options.end(),
                       {"--policy", m_home->policy({{"api.test", m_server.get()}}, {}, network)});
        return m_home->start(script, options);
    }

    std::string unattended(const std::string& script, std::vector<std::string> options = {},
                           const std::string& network = {}) {
        options.emplace_back("--unattended");
        const std::string run = start(script, options, network);
        m_home->output({"wait", run});
        return m_home->output({"transcript", run});
    }

    Json grants() const { return Json::parse(m_home->output({"grants", "--json"})); }

    /// Answers the first request of a run that then ends.
    std::string grant(const std::string& scope, const std::string& network = {}) {
        std::string run = start(get, {}, network);
        m_home->output({"approve", m_home->awaitApproval()["id"].str(), "--for", scope});
        m_home->output({"wait", run});
        return run;
    }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<test::Home>();
        m_server = std::make_unique<localserver::Server>(test::serve,
                                                         localserver::Options{.tlsHosts = {"api.test"}});
    }

    void cleanup() { m_home.reset(); }

    void aRepositoryGrantIsShownKeptUsedAndRevoked() {
        const std::string first = start(get);
        const Json approval = m_home->awaitApproval();
        const std::string rule = approval["scopes"].items().at(1)["rule"].str();
        VERIFY_CONTAINS(m_home->output({"approvals"}), split(rule, '\n').front());
        VERIFY_CONTAINS(m_home->output({"approve", approval["id"].str(), "--for", "Repo"}),
                        "GET and HEAD requests to api.test:443, in every run on " + m_home->repo().string());
        m_home->output({"wait", first});
        m_home->output({"daemon", "stop"});

        const fs::path below = m_home->write("project/sub/file", "").parent_path();
        const fs::path other = m_home->write("other/file", "").parent_path();
        COMPARE_TEXT(unattended(std::string(get) + post), "get 200\npost 403\n");
        const Json used = m_home->events(m_home->lastRun(), "http").at(0);
        COMPARE_TEXT(unattended(get, {"--repo", below, "--uncommitted"}), "get 200\n");
        COMPARE_TEXT(unattended(get, {"--repo", other, "--runtime", "host"}), "get 403\n");
        COMPARE_TEXT(unattended(get, {}, "  rules: [{host: api.test, verdict: deny}]"), "get 403\n");

        const Json listed = grants().items().at(0);
        COMPARE_TEXT(listed["rule"].str(), rule);
        QCOMPARE(listed["uses"].integer(), 3);
        COMPARE_TEXT(used["by"].str(), "grant");
        QCOMPARE(used["detail"]["grants"], Json::array({listed["id"]}));
        QCOMPARE(m_home->events(first, "grant").at(0)["detail"]["grant"]["id"], listed["id"]);

        const std::string live = start(std::string(get) + "read line; " + get, {"--unattended"});
        m_home->awaitOutput(live, "get 200");
        m_home->output({"revoke", listed["id"].str()});
        m_home->output({"send", live, ""});
        m_home->awaitOutput(live, "get 403");
        QCOMPARE(m_home->events(live, "revoke").size(), 1U);
        QCOMPARE(m_home->events(first, "revoke").size(), 1U);
        m_home->output({"export", first, "-o", m_home->path() / "run.zip"});
        m_home->output({"verify", m_home->path() / "run.zip"});
        QCOMPARE(m_home->nodgate({"revoke", listed["id"].str()}).status, 1);
        m_home->output({"daemon", "stop"});
        QVERIFY(grants().items().empty());
    }

    void aGrantFollowsItsRuleThroughAnEditedPolicy() {
        const std::string asks = "{host: api.test, verdict: ask}";
        grant("repo", "  rules: [" + asks + "]");
        COMPARE_TEXT(unattended(get, {}, "  rules: [{host: b.test, verdict: deny}, " + asks + "]"),
                     "get 200\n");
        COMPARE_TEXT(unattended(get, {}, "  rules: [{host: api.test, paths: [/], verdict: ask}]"),
                     "get 403\n");
    }

    void aTimedGrantCoversTheRepositoryUntilItEnds() {
        grant("2h");
        const Json listed = grants().items().at(0);
        QCOMPARE(listed["expires_ms"].integer() - listed["created_ms"].integer(), 7'200'000);
        COMPARE_TEXT(unattended(get), "get 200\n");
        m_home->output({"revoke", listed["id"].str()});
        grant("1s");
        test::await([&] { return grants().items().empty(); }, "the grant to end");
        COMPARE_TEXT(unattended(get), "get 403\n");
    }

    void fiftyRequestsMakeOneCardAndOneEntryInTheHistory() {
        const std::string run = start("curl -s -Z --parallel-immediate 'https://api.test/[1-50]'; read line");
        const std::string id = m_home->awaitApproval(50)["id"].str();
        QCOMPARE(m_home->approvals().items().size(), 1U);
        for (const char* bad : {"ever", "0s", "31d", "time"}) {
            QCOMPARE(m_home->nodgate({"approve", id, "--for", bad}).status, 2);
        }
        m_home->output({"approve", id, "--for", "run"});
        COMPARE_TEXT(grants().items().at(0)["run"].str(), run);
        test::await([&] { return m_server->requests().size() == 50; }, "every request");

        start(post);
        m_home->awaitApproval();
        m_home->output({"stop", "--all"});
        QVERIFY(grants().items().empty());
        const Json history = Json::parse(m_home->output({"approvals", "--history", "--json"}));
        QCOMPARE(history.items().size(), 2U);
        COMPARE_TEXT(history.items()[0]["verdict"].str(), "deny");
        QCOMPARE(history.items()[1]["count"].integer(), 50);
        COMPARE_TEXT(history.items()[1]["scope"].str(), "run");
    }

    void aCommandIsGrantedByItsMatchAndASecretNever() {
        const std::string secret = "key-0123456789abcdef";
        m_home->environment["DEPLOY_KEY"] = secret;
        const std::string policy = m_home->write(
            "commands.yaml",
            "commands: {rules: [{match: git tag, verdict: ask}, {match: touch, verdict: ask}]}\n"
            "secrets: [{env: DEPLOY_KEY, hosts: [api.test]}]");
        m_home->write("project/key", secret);
        const std::string run =
            m_home->start("git tag one; touch $(cat key)", {"--policy", policy, "--uncommitted"});
        VERIFY_CONTAINS(m_home->output({"approve", m_home->awaitApproval()["id"].str(), "--for", "repo"}),
                        "git tag");
        const Json second = m_home->awaitApproval();
        VERIFY_LACKS(second.dump(), secret);
        m_home->nodgate({"approve", second["id"].str(), "--for", "repo"});
        VERIFY_LACKS(readFile(m_home->paths().data / "grants.json", 1 << 20), secret);
        m_home->output({"stop", run});
        COMPARE_TEXT(m_home->run("git tag two && echo tagged", {"--policy", policy, "--unattended"}).out,
                     "tagged\n");
    }

    void aDamagedStoreAsksAgainAndSaysWhy() {
        grant("repo");
        m_home->output({"daemon", "stop"});
        const fs::path file = m_home->paths().data / "grants.json";
        const std::string whole = readFile(file, 1 << 20);
        writeFile(file, whole.substr(0, 40));
        start(get);
        const std::string id = m_home->awaitApproval()["id"].str();
        VERIFY_CONTAINS(m_home->nodgate({"approve", id, "--for", "repo"}).err, file.string());
        QCOMPARE(m_home->nodgate({"grants"}).status, 1);
        QCOMPARE(m_server->requests().size(), 1U);
        COMPARE_TEXT(readFile(file, 1 << 20), whole.substr(0, 40));
        writeFile(file, whole);
        QCOMPARE(grants().items().size(), 1U);
    }

    void aRunCannotSeeOrRevokeGrants() {
        grant("repo");
        const std::string nodgate = test::program("nodgate").string();
        const std::string script = join({nodgate, "grants;", nodgate, "approvals --history;", nodgate,
                                         "revoke", grants().items().at(0)["id"].str()},
                                        " ");
        const std::string out = m_home->run(script, {"--runtime", "host"}).out;
        QCOMPARE(QString::fromStdString(out).count("a run cannot"), 3);
        QCOMPARE(grants().items().size(), 1U);
    }
};

NODGATE_TEST(GrantsTest, "grants")
#include "grants_test.moc"
