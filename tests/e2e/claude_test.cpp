#include "core/base/text.h"
#include "tests/harness/home.h"
#include "tests/harness/mock_model.h"

using namespace nodgate;

class ClaudeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void headlessItWorksAsksAndReadsANote() {
        test::Home home;
        const test::MockModel model;
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const std::string key = "sk-ant-test-0123456789abcdef";
        home.environment["PATH"] = test::claudeFolder().string() + ":/usr/bin:/bin";
        home.environment["ANTHROPIC_API_KEY"] = key;
        // Every host but these two is denied, so the agent can reach nothing but this test's servers.
        const fs::path policy =
            home.policy({{test::MockModel::host, &model.server()}, {"api.test", &server}},
                        "secrets: [{env: ANTHROPIC_API_KEY, hosts: [api.anthropic.com]}]",
                        "  default: deny\n  rules: [{host: api.anthropic.com, verdict: allow}, "
                        "{host: api.test, verdict: ask}]");
        QProcess foreground;
        test::start(foreground,
                    home.command({"run", "--agent", "claude", "--policy", policy, "--task",
                                  "run: env >seen.txt\nrun: curl -sS -X POST https://api.test/deploy"}));
        home.output({"deny", home.awaitApproval()["id"].str(), "--note", "Not on a Friday"});
        const test::Outcome outcome = test::finish(foreground, test::patienceMs);
        VERIFY_CONTAINS(outcome.out, "Finished 2");
        VERIFY_CONTAINS(outcome.err, "nodgate approve");
        QCOMPARE(outcome.status, 0);
        QVERIFY(model.hasRead("Not on a Friday"));
        QCOMPARE(server.connections(), 0U);
        COMPARE_TEXT(model.server().requests().back().header("x-api-key"), key);
        VERIFY_LACKS(readFile(fs::path(home.show(home.lastRun())["workspace"].str()) / "seen.txt", 1 << 20),
                     key);
    }

    void withNoKeyItSaysSoBeforeAnythingStarts() {
        test::Home home;
        home.environment["PATH"] = test::claudeFolder().string() + ":/usr/bin:/bin";
        const test::Outcome outcome = home.nodgate({"run", "--agent", "claude", "--task", "go"});
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "ANTHROPIC_API_KEY");
        QVERIFY(home.lastRun().empty());
    }
};

NODGATE_TEST(ClaudeTest, "claude")
#include "claude_test.moc"
