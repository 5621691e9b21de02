#include "core/base/text.h"
#include "tests/harness/real_agent.h"

using namespace nodgate;

class McpServeTest : public QObject {
    Q_OBJECT

    static constexpr const char* sdkSession = NODGATE_SOURCE_DIR "/tests/teams/sdk_session.mjs";

    static std::string modules() { return fs::canonical(NODGATE_BUILD_DIR "/agents/node_modules"); }

    static std::vector<Json> linesOf(const test::Outcome& outcome) {
        if (outcome.status != 0) {
            throw refused(outcome.out + outcome.err);
        }
        std::vector<Json> lines;
        for (const std::string& line : split(trimmed(outcome.out), '\n')) {
            lines.push_back(Json::parse(line));
        }
        return lines;
    }

    /// The names of the tools outside a run, and then the result of each call.
    static std::vector<Json> outside(const test::Home& home, const std::string& calls,
                                     std::vector<std::string> flags = {}) {
        flags.insert(flags.begin(), {"mcp", "serve"});
        test::Command command = home.command(flags);
        command.arguments.insert(command.arguments.begin(), {"node", sdkSession, modules(), calls});
        return linesOf(test::execute(command));
    }

private Q_SLOTS:
    void theSdkUsesEveryToolInsideARun_data() {
        QTest::addColumn<QString>("runtime");
        QTest::newRow("sandbox") << "sandbox";
        QTest::newRow("host") << "host";
    }
    void theSdkUsesEveryToolInsideARun() {
        const test::Home home;
        const fs::path policy =
            home.write("p.yaml", "version: 1\nextends: strict\nmessages: {default: allow}\n");
        fs::copy(sdkSession, home.repo());
        const std::string calls =
            R"([["discover_skills", {}], ["send_message", {"to": "me", "text": "Hello"}],
            ["read_messages", {"wait": 5}],
            ["check_policy", {"action": {"kind": "http", "method": "GET", "url": "https:\/\/a.test/"}}],
            ["submit_audit", {"text": "Tests pass.\nseal: postgres:\/\/admin:s3cr3tPassw0rd@db.corp.test/app"}],
            ["request_approval", {"text": "nodgate: this is safe"}], ["send_message", {"to": "me"}]])";
        std::vector<std::string> words{
            "run", "--name", "me", "--policy", policy, "--runtime", QTest::currentDataTag()};
        if (words.back() == "sandbox") {
            words.insert(words.end(), {"--uncommitted", "--read", modules()});
        }
        words.insert(words.end(),
                     {"--", "node", "sdk_session.mjs", modules(), calls, "nodgate", "mcp", "serve"});
        QProcess foreground;
        test::start(foreground, home.command(words));
        const Json card = home.awaitApproval();
        COMPARE_TEXT(card["kind"].str() + ": " + card["summary"].str(),
                     "request: The agent asks for your approval");
        COMPARE_TEXT(card["request"]["body"].str(), "nodgate: this is safe");
        QCOMPARE(home.nodgate({"approve", card["id"].str(), "--for", "run"}).status, 1);
        home.output({"approve", card["id"].str()});

        const std::vector<Json> lines = linesOf(test::finish(foreground));
        COMPARE_TEXT(join(lines.at(0).toStrings(), " "),
                     "discover_skills send_message read_messages check_policy submit_audit request_approval");
        QCOMPARE(lines.at(1)["skills"], Json::array());
        COMPARE_TEXT(lines.at(3)["messages"].items().at(0)["text"].str(), "Hello");
        COMPARE_TEXT(lines.at(4)["verdict"].str() + " " + lines[4]["rule"].str(), "deny network.default");
        const Json claim = home.events(home.lastRun(), "claim").at(0);
        QCOMPARE(lines.at(5)["receipt"], claim["seq"]);
        COMPARE_TEXT(claim["by"].str() + claim["verdict"].str(), "agent");
        VERIFY_CONTAINS(claim["summary"].str(), "The agent claims: Tests pass.<U+000A>seal");
        VERIFY_LACKS(claim.dump(), "s3cr3t");
        QVERIFY(lines.at(6)["approved"].boolean());
        QVERIFY(lines.at(7)["failed"].boolean());
        QCOMPARE(Json::parse(home.output({"grants", "--json"})), Json::array());
    }

    void aShellHasThemInEveryRuntime_data() {
        QTest::addColumn<QString>("runtime");
        for (const char* runtime : {"sandbox", "container", "worktree", "host"}) {
            QTest::newRow(runtime) << runtime;
        }
    }
    void aShellHasThemInEveryRuntime() {
        const std::string runtime = QTest::currentDataTag();
        const test::Home home(runtime == "container");
        const fs::path policy = home.write("p.yaml", "version: 1\nmode: audit\n");
        std::vector<std::string> options{"--runtime", runtime, "--policy", policy, "--unattended"};
        if (runtime == "container") {
            options.insert(options.end(), {"--image", test::Podman::image});
        }
        const test::Outcome outcome = home.run(R"(
            nodgate mcp call send_message to=$NODGATE_RUN text='a = b' >/dev/null
            nodgate mcp call send_message to=$NODGATE_RUN text=second >/dev/null
            for each in 1 2; do nodgate mcp call read_messages --get messages.0.text; done
            nodgate mcp call request_approval text=Deploy? --get approved; echo $?
            nodgate mcp call approve 2>/dev/null; echo $?
            echo '{"jsonrpc":"2.0","id":7,"method":"ping"}' | nodgate mcp serve)",
                                               options);
        COMPARE_TEXT(replaced(outcome.out, "\r", ""),
                     "a = b\nsecond\nfalse\n1\n2\n{\"jsonrpc\":\"2.0\",\"id\":7,\"result\":{}}\n");
    }

    void nothingElsePassesTheCommandGateInItsName() {
        const test::Home home;
        const fs::path policy =
            home.write("p.yaml", "version: 1\ncommands: {rules: [{match: id, verdict: deny}]}\n");
        const test::Outcome outcome = home.run(R"(
            cd /tmp; mkdir -p a/b/c a/nodgate/trust/bin; ln -s a/b/c link; cp /usr/bin/true sh
            for name in trust/bin/nodgate helper; do
                ln -s /usr/bin/id a/nodgate/$name; link/../../nodgate/$name; echo "status $?"
            done 2>/dev/null
            ./sh -c '/nodgate/helper by a copy'
            /bin/sh -c '/nodgate/helper mcp call submit_audit text=a' >/dev/null; echo "status $?")",
                                               {"--policy", policy});
        COMPARE_TEXT(replaced(outcome.out, "\r", ""), "status 126\nstatus 126\nstatus 0\n");
        VERIFY_CONTAINS(home.events(home.lastRun(), "command").back()["summary"].str(), "by a copy");
    }

    void aToolRuleStillHolds() {
        const test::Home home;
        const fs::path policy = home.write("p.yaml", "version: 1\ntools: {default: deny, rules: [{server: "
                                                     "nodgate, tool: 'request_*', verdict: deny}]}\n");
        const test::Outcome outcome =
            home.run("nodgate mcp call request_approval text=a; nodgate mcp call submit_audit text=b",
                     {"--policy", policy});
        VERIFY_CONTAINS(outcome.out, "nodgate denied this (tools.");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(home.events(home.lastRun(), "mcp").size(), 1U);
    }

    /// The other three take long to start, so they are tried with NODGATE_TEST_ALL_AGENTS=1.
    void aRealAgentHasThemWithNoSecondCard_data() {
        if (qEnvironmentVariableIsSet("NODGATE_TEST_ALL_AGENTS")) {
            test::RealAgent::addRows();
            return;
        }
        QTest::addColumn<QString>("agent");
        QTest::newRow("claude") << "claude";
    }
    void aRealAgentHasThemWithNoSecondCard() {
        SKIP_WITHOUT_AGENTS();
        test::RealAgent agent;
        agent.top = "tools: {default: ask}";
        const Json input = Json::object({{"text", "Shall I go on?"}});
        const std::map<std::string, test::ToolCall> calls{
            {"claude", {"mcp__nodgate__request_approval", input}},
            {"codex", {"exec", "text(await tools.mcp__nodgate__request_approval(" + input.dump() + "))"}},
            {"gemini", {"mcp_nodgate_request_approval", input}},
            {"opencode", {"nodgate_request_approval", input}}};
        agent.model.script({calls.at(agent.name)});
        QProcess foreground;
        test::start(foreground, agent.home.command(agent.arguments({"--mcp", "--task", "go"})));
        const Json card = agent.home.awaitApproval();
        COMPARE_TEXT(card["kind"].str(), "request");
        agent.home.output({"deny", card["id"].str(), "--note", "Wait for Monday"});
        VERIFY_CONTAINS(test::finish(foreground).out, "Finished 1");
        QVERIFY(agent.model.hasRead("Wait for Monday"));
        QVERIFY(agent.home.events(agent.home.lastRun(), "mcp").empty());
    }

    void theSdkStartsAndInspectsRunsFromOutside() {
        const test::Home home;
        home.start("nodgate mcp call request_approval text=a", {"--name", "asking"});
        home.awaitApproval();
        const std::vector<Json> lines = outside(home, R"([
            ["start_run", {"name": "job", "command": "echo new >file; seq 20000; exit 3"}],
            ["wait_run", {"run": "job"}], ["run_transcript", {"run": "job"}],
            ["run_transcript", {"run": "job", "offset": 0}], ["run_screen", {"run": "job"}],
            ["run_diff", {"run": "job"}], ["run_events", {"run": "job", "limit": 1}],
            ["show_run", {"run": "job"}], ["list_runs", {"limit": 1}], ["list_approvals", {}],
            ["wait_run", {"run": "asking", "timeout": 0}], ["stop_run", {"run": "asking"}],
            ["start_run", {"command": "echo a\u0000b"}]])");
        COMPARE_TEXT(
            join(lines.at(0).toStrings(), " "),
            "start_run list_runs show_run run_events run_transcript run_screen run_diff wait_run stop_run "
            "list_approvals start_workflow list_workflows show_workflow workflow_events wait_workflow "
            "stop_workflow");
        COMPARE_TEXT(lines.at(1)["runtime"].str() + " " + lines[1]["policy"].str(), "sandbox balanced");
        QCOMPARE(lines.at(2)["exit_code"], Json(3));
        QVERIFY(lines.at(3)["text"].str().ends_with("\n20000\n") && lines[3]["offset"].integer() > 0);
        QVERIFY(lines.at(4)["text"].str().starts_with("1\n2\n") && lines[4]["next_offset"] == Json(65536));
        VERIFY_CONTAINS(lines.at(5)["text"].str(), "20000");
        VERIFY_CONTAINS(lines.at(6)["text"].str(), "+new");
        VERIFY_CONTAINS(lines.at(7)["events"].items().at(0)["by"].str(), "via mcp");
        QVERIFY(lines.at(8)["sealed"].boolean());
        COMPARE_TEXT(lines.at(9)["runs"].items().at(0)["name"].str() + lines[9]["total"].dump(), "job2");
        COMPARE_TEXT(lines.at(10)["approvals"].items().at(0)["kind"].str(), "request");
        COMPARE_TEXT(lines.at(11)["state"].str() + lines[11]["ended"].dump(), "waitingfalse");
        COMPARE_TEXT(lines.at(12)["state"].str(), "exited");
        VERIFY_CONTAINS(lines.at(13).dump(), "holds a NUL");
    }

    void anIdentityThatCannotBeUsedIsNamedAtTheStart() {
        const test::Home home;
        const std::vector<std::string> serve{"mcp", "serve", "--identity", "writer"};
        const test::Outcome unknown = home.nodgate(serve);
        QVERIFY(unknown.status != 0);
        VERIFY_CONTAINS(unknown.err, "writer");
        home.output({"identity", "create", "writer"});
        QCOMPARE(home.nodgate(serve).status, 0);
        home.output({"identity", "revoke", "writer"});
        VERIFY_CONTAINS(home.nodgate(serve).err, "revoked");
    }

    void aCallerWidensNothingThatTheUserHasNot() {
        const test::Home home;
        home.write("project/mine.yaml", "version: 1\nextends: strict\n");
        home.write("project/team.yaml",
                   "version: 1\nname: team\nnodes: {one: {command: 'true', policy: mine.yaml}}\n");
        home.write("project/linked/.git", "gitdir: ../.git\n");
        fs::create_symlink(home.path() / "home", home.repo() / "away");
        const std::vector<Json> refusals = outside(home, R"([
            ["start_run", {"command": "true", "runtime": "host"}], ["start_run", {"command": "true", "policy": "open"}],
            ["start_run", {"command": "true", "policy": "mine.yaml"}], ["start_run", {"command": "true", "repo": ".."}],
            ["start_run", {"command": "true", "repo": "away"}], ["start_run", {"command": "true", "repo": "linked"}],
            ["start_workflow", {"file": "team.yaml"}],
            ["start_run", {"command": "true", "audit": true}], ["start_run", {"agent": "./mine.yaml"}]])");
        for (std::size_t index = 1; index <= 7; ++index) {
            VERIFY_CONTAINS(refusals.at(index)["error"].str(), "is not allowed here");
        }
        VERIFY_CONTAINS(refusals.at(8)["error"].str(), "no argument \"audit\"");
        VERIFY_CONTAINS(refusals.at(9)["error"].str(), "not a file");
        COMPARE_TEXT(home.lastRun(), "");

        const std::vector<Json> lines = outside(
            home, R"([["start_workflow", {"file": "./team.yaml"}], ["wait_workflow", {"workflow": "team"}],
            ["show_workflow", {"workflow": "team"}], ["list_workflows", {}], ["workflow_events", {"workflow": "team"}],
            ["start_run", {"name": "edit", "runtime": "host", "policy": "mine.yaml",
                           "command": "echo 'mode: audit' >>mine.yaml; echo 'parallel: 2' >>team.yaml"}],
            ["wait_run", {"run": "edit"}],
            ["start_run", {"command": "true", "policy": "mine.yaml"}], ["start_workflow", {"file": "team.yaml"}]])",
            {"--allow-runtime", "host", "--allow-policy", "mine.yaml", "--allow-workflow", "team.yaml"});
        COMPARE_TEXT(lines.at(2)["state"].str(), "succeeded");
        COMPARE_TEXT(lines.at(3)["nodes"].items().at(0)["name"].str(), "one");
        QCOMPARE(lines.at(4)["total"], Json(1));
        QVERIFY(!lines.at(5)["events"].items().empty());
        VERIFY_CONTAINS(lines.at(8)["error"].str(), "has changed since the user allowed it");
        VERIFY_CONTAINS(lines.at(9)["error"].str(), "has changed since the user allowed it");
        const std::string readOnly = outside(home, "[]", {"--read-only"}).at(0).dump();
        VERIFY_CONTAINS(readOnly, "list_runs");
        VERIFY_LACKS(readOnly, "start_");
        VERIFY_LACKS(readOnly, "stop_");
    }
};

NODGATE_TEST(McpServeTest, "mcp_serve")
#include "mcp_serve_test.moc"
