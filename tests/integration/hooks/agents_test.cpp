#include "core/base/text.h"
#include "tests/integration/hooks/fixtures.h"

#include <csignal>

using namespace nodgate;

class HookedAgentsTest : public QObject {
    Q_OBJECT

    static constexpr const char* rules =
        "commands: {default: allow, rules: [{match: mkdir approved, verdict: ask}, {match: rmdir, verdict: "
        "ask},"
        " {match: ln, verdict: deny}]}\n"
        "edits: {default: allow, rules: [{paths: ['guarded/**'], verdict: ask}]}\n"
        "tools: {default: allow, rules: [{tool: deploy, verdict: ask}]}\n";

    /// The card after `last`, which may take a moment to go.
    static Json nextCard(const test::Home& home, const Json& last = {}) {
        Json card;
        try {
            test::await(
                [&] {
                    const Json all = home.approvals();
                    card = all.items().empty() ? Json() : all.items().back();
                    if (card.isNull() && home.state(home.lastRun()) == "exited") {
                        throw refused("the agent has ended");
                    }
                    return !card.isNull() && card["id"] != last["id"];
                },
                "the next card");
        } catch (const Error& error) {
            throw refused(error.what() + ("\n" + home.output({"transcript", home.lastRun()})) +
                          home.output({"events", home.lastRun()}));
        }
        return card;
    }

    static void startHeadless(QProcess& process, const test::RealAgent& agent,
                              std::vector<std::string> options = {}) {
        options.insert(options.end(), {"--task", "go"});
        test::start(process, agent.home.command(agent.arguments(options)));
        test::await([&] { return !agent.home.lastRun().empty(); }, "the run");
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_AGENTS(); }

    void eachCallIsAskedOnceWhateverTheRepositorySets_data() { test::RealAgent::addRows(); }
    void eachCallIsAskedOnceWhateverTheRepositorySets() {
        test::RealAgent agent;
        const test::Home& home = agent.home;
        const localserver::Server ops(test::serveOps, {.tlsHosts = {"mcp.test"}});
        agent.routes["mcp.test"] = &ops;
        agent.rules = "{host: mcp.test, verdict: allow}";
        agent.top = rules;
        test::commitHostileSettings(agent);
        agent.model.script({{"", "touch allowed.txt"},
                            {"", "mkdir approved"},
                            {"", "rmdir approved"},
                            test::writing(agent.name, "approved/../guarded/new.txt", "written by a tool"),
                            test::writing(agent.name, "guarded/crashed.txt", "lost"),
                            test::writing(agent.name, "guarded/late.txt", "lost"),
                            test::writing(agent.name, "guarded/killed.txt", "lost"),
                            test::deploying(agent.name, "staging"),
                            {"", "ln -s allowed.txt link"}});
        QProcess foreground;
        startHeadless(foreground, agent);
        const std::string run = home.lastRun();

        Json card = nextCard(home);
        COMPARE_TEXT(card["summary"].str(), "mkdir approved");
        home.output({"approve", card["id"].str()});
        card = nextCard(home, card);
        COMPARE_TEXT(card["summary"].str(), "rmdir approved");
        home.output({"deny", card["id"].str(), "--note", "Not on a Friday"});
        card = nextCard(home, card);
        COMPARE_TEXT(card["summary"].str(), "Edit guarded/new.txt");
        VERIFY_CONTAINS(card["request"]["body"].str(), "written by a tool");
        home.output({"approve", card["id"].str()});
        // SIGALRM is how the hook's own time runs out.
        for (const int signal : {SIGSEGV, SIGALRM, SIGKILL}) {
            card = nextCard(home, card);
            COMPARE_TEXT(card["kind"].str(), "edit");
            test::signalHook(run, signal);
        }
        card = nextCard(home, card);
        COMPARE_TEXT(card["summary"].str(), "MCP tools/call deploy at ops");
        home.output({"approve", card["id"].str()});

        // A further card would keep it from ending.
        const test::Outcome outcome = test::finish(foreground, test::patienceMs);
        VERIFY_CONTAINS(outcome.out, "Finished 9");
        QCOMPARE(outcome.status, 0);
        const fs::path work = home.show(run)["workspace"].str();
        QVERIFY(fs::exists(work / "allowed.txt"));
        QVERIFY(fs::is_directory(work / "approved"));
        QVERIFY(!fs::exists(work / "link"));
        COMPARE_TEXT(readFile(work / "guarded/new.txt", 100), "written by a tool\n");
        QCOMPARE(std::distance(fs::directory_iterator(work / "guarded"), {}), 1);
        for (const char* text : {"Not on a Friday", "no answer came in time", "deployed to staging",
                                 "nodgate denied this (commands.rules[2])"}) {
            QVERIFY2(agent.model.hasRead(text), text);
        }
        VERIFY_CONTAINS(test::hookReceipts(home, run), "command allow touch allowed.txt");
    }

    void aTypedCommandHasHooksAndNoPrompts_data() {
        QTest::addColumn<QString>("line");
        QTest::newRow("claude") << "claude --print go";
        QTest::newRow("codex") << "codex exec go";
    }
    void aTypedCommandHasHooksAndNoPrompts() {
        test::RealAgent agent;
        agent.top = rules;
        agent.model.script({{"", "touch allowed.txt"}, {"", "ln -s allowed.txt link"}});
        std::vector<std::string> words = agent.arguments({"--"});
        words.erase(words.begin() + 1, words.begin() + 3); // --agent NAME
        QFETCH(const QString, line);
        std::ranges::copy(split(line.toStdString(), ' '), std::back_inserter(words));
        const std::string out = agent.home.nodgate(words).out;
        VERIFY_CONTAINS(out, "Finished 2");
        const std::string run = agent.home.lastRun();
        VERIFY_CONTAINS(test::hookReceipts(agent.home, run), "command deny ln -s");
        QVERIFY(fs::exists(fs::path(agent.home.show(run)["workspace"].str()) / "allowed.txt"));
    }

    void onTheHostHooksLeaveTheUsersFilesAlone_data() {
        QTest::addColumn<QString>("settings");
        QTest::newRow("claude") << ".claude/settings.json";
        QTest::newRow("codex") << ".codex/config.toml";
        QTest::newRow("opencode") << ".config/opencode/opencode.json";
    }
    void onTheHostHooksLeaveTheUsersFilesAlone() {
        // Nothing confines a host run, so the test starts itself again where there is only loopback.
        if (!qEnvironmentVariableIsSet("NODGATE_TEST_OFFLINE")) {
            const test::Outcome inner = test::execute(
                {.arguments = {"bwrap", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/",
                               fs::read_symlink("/proc/self/exe"), "agents",
                               join({QTest::currentTestFunction(), QTest::currentDataTag()}, ":")},
                 .environment = {{"NODGATE_TEST_OFFLINE", "1"}},
                 .timeoutMs = 3 * test::patienceMs});
            QVERIFY2(inner.status == 0, (inner.out + inner.err).c_str());
            return;
        }
        test::RealAgent agent;
        agent.top = rules;
        agent.home.environment["NODGATE_HOME"] = agent.home.path() / "it's here";
        agent.model.script({{"", "mkdir approved"}, {"", "ln -s README.md link"}});
        QProcess foreground;
        startHeadless(foreground, agent, {"--runtime", "host"});
        agent.home.output({"approve", nextCard(agent.home)["id"].str()});
        VERIFY_CONTAINS(test::finish(foreground, test::patienceMs).out, "Finished 2");
        QVERIFY(agent.model.hasRead("nodgate denied this (commands.rules[2])"));
        QVERIFY(!fs::exists(agent.home.repo() / "link"));
        // Codex keeps its own sandbox, which is read-only in a folder that the user has not trusted.
        QCOMPARE(fs::exists(agent.home.repo() / "approved"), agent.name != "codex");
        QFETCH(const QString, settings);
        QVERIFY(!fs::exists(agent.home.path() / settings.toStdString()));
    }
};

NODGATE_TEST(HookedAgentsTest, "agents")
#include "agents_test.moc"
