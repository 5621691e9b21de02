#include "core/base/text.h"
#include "tests/harness/home.h"
#include "tests/integration/drafting/verdicts.h"

using namespace nodgate;

class LiveDraftingTest : public QObject {
    Q_OBJECT

    static constexpr const char* work =
        "curl -s https://api.test/a?page=2; curl -s -d x https://api.test/b; ";

    std::unique_ptr<test::Home> m_home;
    std::unique_ptr<localserver::Server> m_server;

    fs::path policy(const std::string& top, const std::string& network) const {
        return m_home->policy({{"api.test", m_server.get()}, {"unused.test", m_server.get()}}, top, network);
    }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<test::Home>();
        m_server = std::make_unique<localserver::Server>(
            test::serve, localserver::Options{.tlsHosts = {"api.test", "unused.test"}});
    }

    void cleanup() { m_home.reset(); }

    void theSameWorkPassesAndNoOther() {
        const std::string script =
            std::string(work) + "curl -s 'https://api.test/c/*'; curl -s -X DELETE https://api.test/a";
        const std::string rules = "  rules: [{host: api.test, methods: [GET], verdict: allow}]\n";
        const std::string run = m_home->start(script, {"--policy", policy({}, rules)});
        m_home->output({"approve", m_home->awaitApproval()["id"].str()});
        m_home->output({"deny", m_home->awaitApproval()["id"].str()});
        m_home->output({"wait", run});

        const test::Outcome suggested = m_home->nodgate({"policy", "suggest", run});
        VERIFY_LACKS(suggested.out, "unused.test");
        VERIFY_CONTAINS(suggested.err, "https://api.test/c/*: no rule can name it exactly");
        const fs::path file = m_home->write("least.yaml", suggested.out);
        const std::size_t before = m_server->requests().size();
        m_home->run(std::string(work) +
                        "curl -s https://api.test/b https://api.test/c/d https://api.test/a/x; "
                        "curl -s -X DELETE https://api.test/a",
                    {"--policy", file, "--unattended"});
        QCOMPARE(m_server->requests().size(), before + 2);
        COMPARE_TEXT(m_server->requests().back().method, "POST");

        // An ask and its answer are one decision, and so is each start of curl.
        const Json report = Json::parse(m_home->output({"policy", "replay", run, file, "--json"}));
        QCOMPARE(report["decisions"].integer(), 8);
        std::vector<std::string> changes;
        for (const Json& change : report["changes"].items()) {
            changes.push_back(change["old"]["verdict"].str() + ">" + change["new"]["verdict"].str());
        }
        COMPARE_TEXT(join(changes, " "), "ask>allow allow>deny ask>deny");
    }

    void theGateNamesOperations() {
        const auto post = [](const std::string& path, const std::string& body) {
            return "curl -s -H 'Content-Type: application/json' -d '" + body + "' https://api.test" + path +
                   "; ";
        };
        const auto call = [&](const std::string& tool) {
            return post("/mcp", test::toolCall("", tool).messages[0].dump());
        };
        const auto git = [](const std::string& service) {
            return "curl -s https://api.test/r/info/refs?service=git-" + service + "-pack; ";
        };
        const std::string same = call("look") + post("/graphql", test::graphqlBody("{ me }")) + git("upload");
        const std::string token = "ghp_" + std::string("R7vKq2mXz9LpT4wNc8YbH3sJd6FgA1eUo5Zi");
        m_home->run(same + call(token), {"--policy", policy({}, "  default: allow\n")});
        const std::string run = m_home->lastRun();
        QCOMPARE(m_server->requests().size(), 3U);
        VERIFY_LACKS(m_home->events(run, "mcp").at(1).dump(), token);

        const fs::path file = m_home->write("least.yaml", m_home->output({"policy", "suggest", run}));
        m_home->run(same, {"--policy", file, "--unattended"});
        QCOMPARE(m_server->requests().size(), 6U);
        m_home->run(call("erase") + post("/graphql", test::graphqlBody("mutation { me }")) + git("receive"),
                    {"--policy", file, "--unattended"});
        QCOMPARE(m_server->requests().size(), 6U);
    }

    void anAuditedRunYieldsAnEnforcedPolicy() {
        const fs::path audited = policy("mode: audit\n", "  default: deny\n");
        m_home->run(work, {"--policy", audited});
        const std::string run = m_home->lastRun();
        const std::string text = m_home->output({"policy", "suggest", run});
        QCOMPARE(policy::parse(text, "least").mode, policy::Mode::Enforce);
        VERIFY_CONTAINS(m_home->output({"policy", "replay", run, audited}), "0 of 4 decisions would change");
        const std::string table =
            m_home->output({"policy", "replay", run, m_home->write("least.yaml", text)});
        VERIFY_CONTAINS(table, "deny (network.default)");
        VERIFY_CONTAINS(table, "2 of 4 decisions would change");
        QCOMPARE(m_home->nodgate({"policy", "suggest", "no-such-run"}).status, 1);
    }
};

NODGATE_TEST(LiveDraftingTest, "live")
#include "live_test.moc"
