#include "core/base/digest.h"
#include "tests/teams/flows.h"
#include "tests/teams/processes.h"

#include <csignal>

using namespace nodgate;

class WorkflowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void branchesRunTogetherUpToTheLimitAndTheChainNamesEachSeal() {
        const test::Flows user;
        user.detach("parallel: 2\nnodes:\n"
                    "  a: {command: 'echo up; read word; echo $word >$NODGATE_OUTPUTS/a', outputs: a}\n"
                    "  b: {command: 'echo up; read word; echo $word >$NODGATE_OUTPUTS/b', outputs: b}\n"
                    "  c: {command: [cat, README.md], repo: project}\n"
                    "  d: {command: 'cat $NODGATE_INPUTS/* >$NODGATE_OUTPUTS/both', inputs: [a/a, b/b], "
                    "outputs: both}\n");
        const std::string first = user.awaitUp("a");
        const std::string second = user.awaitUp("b");
        COMPARE_TEXT(user.states(), "a:running*1 b:running*1 c:pending*0 d:pending*0");
        user.home.output({"send", first, "one"});
        user.home.output({"send", second, "two"});
        QCOMPARE(user.workflow({"wait", "flow"}).status, 0);
        COMPARE_TEXT(user.artifact("d/both"), "one\ntwo\n");
        COMPARE_TEXT(user.node("d")["inputs"].items().at(0)["sha256"].str(), sha256Hex("one\n"));
        QCOMPARE(user.home.show(first)["workflow"], user.show()["id"]);
        QCOMPARE(Json::parse(user.home.output({"ls", "--json"})).items().size(), 4U);
        const std::vector<Json> ends = user.events("node.end");
        QCOMPARE(ends.size(), 4U);
        for (const Json& end : ends) {
            const Json seal = user.home.events(end["detail"]["run"].str(), "seal").at(0);
            COMPARE_TEXT(end["detail"]["seal"]["sha256"].str(), sha256Hex(seal.dump()));
        }

        const test::Outcome refusal = user.home.nodgate({"rm", first});
        QCOMPARE(refusal.status, 1);
        VERIFY_CONTAINS(refusal.err, "evidence of workflow");
        const fs::path folder = user.home.paths().data / "workflows" / user.show()["id"].str();
        QVERIFY(fs::exists(folder));
        QCOMPARE(user.workflow({"rm", "flow"}).status, 0);
        QVERIFY(!fs::exists(folder));
        COMPARE_TEXT(user.home.output({"ls", "--json"}) + user.workflow({"ls", "--json"}).out, "[]\n[]\n");
    }

    void aFailedNodeKeepsTheOthersWorkAndAResumeRunsOnlyTheRest() {
        const test::Flows user;
        user.home.write("mend.yaml", "version: 1\ncommands: {rules: [{match: ls, verdict: deny}]}\n");
        const test::Outcome failed =
            user.run("nodes:\n"
                     "  good: {command: 'echo kept >$NODGATE_OUTPUTS/work', outputs: work}\n"
                     "  bad: {command: 'ls; exit $?', policy: mend.yaml, retries: 1}\n"
                     "  after: {command: 'true', needs: bad, inputs: good/work}\n"
                     "  apart: {command: 'echo mine >new', repo: project, needs: good}\n");
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.err, "bad failed: it exited with status");
        COMPARE_TEXT(user.states(), "good:succeeded*1 bad:failed*2 after:skipped*0 apart:succeeded*1");
        COMPARE_TEXT(user.artifact("work"), "kept\n");

        user.home.write("mend.yaml", "version: 1\n");
        user.home.output({"daemon", "stop"});
        const test::Outcome resumed = user.workflow({"resume", "flow"});
        QCOMPARE(resumed.status, 0);
        VERIFY_LACKS(resumed.out, "good:");
        COMPARE_TEXT(user.states(), "good:succeeded*1 bad:succeeded*3 after:succeeded*1 apart:succeeded*1");

        const std::string unlanded = user.node("apart")["runs"].items().at(0).str();
        VERIFY_CONTAINS(user.workflow({"rm", "flow"}).err, unlanded);
        VERIFY_CONTAINS(user.home.output({"diff", unlanded}), "+mine");
    }

    void aTimeoutOrAStopIsNoSuccessWhateverTheStatus() {
        const test::Flows user;
        const std::string obliging = "command: 'trap \"exit 0\" TERM; echo up; read word'";
        user.detach("nodes:\n  slow: {" + obliging + ", timeout: 1s}\n  one: {" + obliging +
                    ", retries: 3}\n" + "  rest: {" + obliging +
                    ", retries: 3}\n  ask: {gate: 'Go on?'}\n  last: {command: 'true', needs: ask}\n");
        user.home.output({"stop", user.awaitUp("one")});
        test::await([&] { return user.node("slow")["state"].str() == "failed"; }, "the timeout");
        VERIFY_CONTAINS(user.node("slow")["error"].str(), "its timeout of 1 s");
        user.home.output({"stop", "--all"});
        COMPARE_TEXT(user.show()["state"].str(), "stopped");
        COMPARE_TEXT(user.states(), "slow:failed*1 one:failed*1 rest:failed*1 ask:failed*1 last:skipped*0");
        QVERIFY(user.home.approvals().items().empty());
    }

    void anInterruptStopsItAndASecondLeavesWithoutWaiting() {
        const test::Flows user;
        QProcess foreground;
        test::start(
            foreground,
            user.command(
                {"run", user.file("nodes: {a: {command: 'trap \"\" TERM HUP; echo up; read word'}}\n")}));
        const std::string run = user.awaitUp("a");
        for (const char* cue : {"started as run", "Ctrl-C again"}) {
            test::awaitPrinted(foreground, cue);
            ::kill(static_cast<pid_t>(foreground.processId()), SIGTERM);
        }
        test::finish(foreground);
        QCOMPARE(foreground.exitStatus(), QProcess::CrashExit);
        user.home.nodgate({"send", run, "go"});
        VERIFY_CONTAINS(user.workflow({"wait", "flow"}).err, "stopped by user");
    }

    void whatANodeLacksIsNamedBeforeAnyStarts() {
        const test::Flows user;
        for (const auto& [lines, message] : std::map<std::string, std::string>{
                 {"command: 'true', needs: b", "a cycle: b needs b"},
                 {"command: 'true', inputs: ./gone.md", "gone.md"},
                 {"command: 'true', policy: gone.yaml", "gone.yaml"},
                 {"command: 'true', policy: {network: {default: maybe}}", "nodes.b.policy.network.default"},
                 {"command: 'true', policy: {secrets: [{env: NOT_SET, hosts: [a.test]}]}",
                  "the secret NOT_SET"},
                 {"command: 'true', identity: nobody", "nobody"},
                 {"command: 'true', requires: {tier: verified}", "verified"},
                 {"command: 'true', repo: .", "is not in a git repository"},
                 {"command: 'true', runtime: cloud", "no runtime \"cloud\""},
                 {"command: [no-such-program]", "no-such-program"},
                 {"agent: nobody, task: Go", "nobody"}}) {
            const test::Outcome outcome = user.run("nodes:\n  a: {command: 'true'}\n  b: {" + lines + "}\n");
            QVERIFY2(outcome.status == 2, lines.c_str());
            VERIFY_CONTAINS(outcome.err, "flow.yaml:4: nodes.b");
            VERIFY_CONTAINS(outcome.err, message);
        }
        COMPARE_TEXT(user.home.output({"ls", "--json"}) + user.workflow({"ls", "--json"}).out, "[]\n[]\n");
    }

    void aNodeCannotExceedTheWorkflowsPolicy() {
        const test::Flows user;
        user.run(
            "policy: {commands: {rules: [{match: ls, verdict: deny}]}}\nnodes:\n"
            "  wider: {command: 'ls; exit $?', policy: {commands: {rules: [{match: ls, verdict: allow}]}}}\n"
            "  narrower: {command: 'id; exit $?', policy: {commands: {rules: [{match: id, verdict: "
            "deny}]}}}\n"
            "  within: {command: 'id; exit $?'}\n");
        COMPARE_TEXT(user.states(), "wider:failed*1 narrower:failed*1 within:succeeded*1");
    }
};

NODGATE_TEST(WorkflowTest, "workflow")
#include "workflow_test.moc"
