#include "tests/harness/real_agent.h"
#include "tests/teams/flows.h"

using namespace nodgate;

class WorkflowArtifactsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theyPassThroughEveryRuntime() {
        const test::Flows user{test::Home(true)};
        user.home.write("seed", "seed\n");
        std::string text = "defaults: {repo: project}\nnodes:\n";
        std::string from = "./seed";
        for (const std::string runtime : {"sandbox", "container", "worktree", "host"}) {
            const bool isolated = runtime == "sandbox" || runtime == "container";
            const char* const spoil =
                "chmod u+w $NODGATE_INPUTS/in; echo spoilt >$NODGATE_INPUTS/in; touch $NODGATE_INPUTS/x; ";
            Json node = Json::object(
                {{"runtime", runtime},
                 {"command", join({isolated ? spoil : "", "(cat $NODGATE_INPUTS/*; ls $NODGATE_INPUTS; echo ",
                                   runtime, ") >$NODGATE_OUTPUTS/out"},
                                  "")},
                 {"inputs", Json::object({{"from", from}, {"as", "in"}})},
                 {"outputs", "out"}});
            text += "  " + runtime + ": " +
                    (runtime == "container" ? node.set("image", test::Podman::image) : node).dump() + "\n";
            from = runtime + "/out";
        }
        const test::Outcome outcome = user.run(text);
        QVERIFY2(outcome.status == 0,
                 (outcome.err + user.home.nodgate({"transcript", user.home.lastRun()}).out).c_str());
        COMPARE_TEXT(user.artifact("host/out"), "seed\nin\nsandbox\nin\ncontainer\nin\nworktree\nin\nhost\n");
    }

    void onlyARegularFileWithinTheLimitAndFreeOfSecretsIsTaken() {
        test::Flows user;
        const std::string secret = "value-of-the-token-0123";
        user.home.environment["TOKEN"] = secret;
        const std::string own = user.home.write("own", secret);
        const std::map<std::string, std::string> cases{{"true", "is missing"},
                                                       {"ln -s " + own + " out", "is a symlink"},
                                                       {"mkfifo out", "is not a regular file"},
                                                       {"truncate -s 65M out", "limit of 64 MiB"},
                                                       {"cp " + own + " out", "holds the value of a secret"}};
        const std::string top =
            "defaults: {runtime: host, policy: {secrets: [{env: TOKEN, hosts: [a.test]}]}}\nnodes:\n";
        std::string text = top;
        int number = 0;
        for (const auto& [script, message] : cases) {
            text += "  n" + std::to_string(number++) + ": {outputs: out, command: 'cd $NODGATE_OUTPUTS; " +
                    script + "'}\n";
        }
        QCOMPARE(user.run(text).status, 1);
        number = 0;
        for (const auto& [script, message] : cases) {
            VERIFY_CONTAINS(user.node("n" + std::to_string(number++))["error"].str(), message);
        }
        QVERIFY(!fs::exists(user.home.paths().data / "workflows" / user.show()["id"].str() / "artifacts"));
        VERIFY_CONTAINS(user.run(top + "  a: {command: 'true', inputs: ./own}\n").err,
                        "holds the value of a secret");
    }

    void whatIsNoDeclaredOutputStaysUntilTheWorkflowGoes() {
        const test::Flows user;
        QCOMPARE(
            user.run(
                    "nodes: {a: {command: 'cd $NODGATE_OUTPUTS; mkdir d; touch out d/more', outputs: out}}\n")
                .status,
            0);
        const fs::path outputs = user.home.paths().data / "workflows" / user.show()["id"].str() / "runs" /
                                 user.home.lastRun() / "outputs";
        QVERIFY(fs::exists(outputs / "d/more"));
        QVERIFY(!fs::exists(outputs / "out"));
        QCOMPARE(user.workflow({"rm", "flow"}).status, 0);
        QVERIFY(!fs::exists(outputs));
    }

    void aNameThatReceiptsWouldMaskIsRefusedAtTheStartAndOnAResume() {
        test::Flows user;
        const std::string text = "defaults: {policy: {secrets: [{env: PASS, hosts: [a.test]}]}}\n"
                                 "nodes: {postgres: {command: 'false'}}\n";
        user.home.environment["PASS"] = "something-else";
        QCOMPARE(user.run(text).status, 1);
        user.home.environment["PASS"] = "postgres";
        const std::string token = std::string("ghp_") + "abcdefghij0123456789ABCDEFGHIJ012345";
        for (const test::Outcome& outcome :
             {user.workflow({"resume", "flow"}), user.run(text),
              user.run("nodes: {a: {command: 'true', outputs: " + token + "}}\n")}) {
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.err, "Names stand in receipts");
        }
        COMPARE_TEXT(user.states(), "postgres:failed*1");
    }

    /// Those whose profiles have `arguments.folder`.
    void aRealAgentWritesItsOutputWithItsOwnTool_data() {
        QTest::addColumn<QString>("agent");
        for (const char* agent : {"claude", "codex", "gemini"}) {
            QTest::newRow(agent) << agent;
        }
    }
    void aRealAgentWritesItsOutputWithItsOwnTool() {
        SKIP_WITHOUT_AGENTS();
        test::RealAgent agent;
        const char* const path = "/nodgate/outputs/draft.md";
        const std::map<std::string, test::ToolCall> writes{
            {"claude", {"Write", Json::object({{"file_path", path}, {"content", "text\n"}})}},
            {"codex", {"", "echo text >/nodgate/outputs/draft.md"}},
            {"gemini", {"write_file", Json::object({{"file_path", path}, {"content", "text\n"}})}}};
        agent.model.script({writes.at(agent.name)});
        const std::vector<std::string> options = agent.arguments({});
        const std::string policy = *std::next(std::ranges::find(options, "--policy"));
        agent.home.write("brief.md", "brief");
        const fs::path file = agent.home.write(
            "flow.yaml",
            "nodes: {write: {task: Write., inputs: ./brief.md, outputs: draft.md, repo: none, agent: " +
                agent.name + ", policy: " + policy + "}}");
        const test::Outcome outcome = agent.home.nodgate({"workflow", "run", file});
        QVERIFY2(outcome.status == 0,
                 (outcome.err + agent.home.nodgate({"transcript", "flow/write"}).out).c_str());
        QVERIFY(agent.model.hasRead("/nodgate/inputs/brief.md"));
        COMPARE_TEXT(agent.home.output({"workflow", "artifact", "flow", "draft.md"}), "text\n");
    }
};

NODGATE_TEST(WorkflowArtifactsTest, "workflow_artifacts")
#include "workflow_artifacts_test.moc"
