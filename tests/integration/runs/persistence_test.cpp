#include "tests/integration/runs/runs.h"

#include <csignal>

using namespace nodgate;

class PersistenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void checkpointsComeByThemselvesAndARewindCanBeUndone() {
        const test::Home home;
        const std::string run =
            home.start("echo one >f; read line; echo two >f; echo new >g; echo done; read line; cat f");
        test::await([&] { return !home.events(run, "checkpoint").empty(); }, "an automatic checkpoint");
        const std::string first = test::checkpointsOf(home, run).items().back()["id"].str();
        home.output({"send", run, ""});
        home.awaitOutput(run, "done");

        const std::string said = home.output({"rewind", run, first});
        COMPARE_TEXT(test::fileOf(home, run, "f") + test::fileOf(home, run, "g"), "one\nabsent");
        COMPARE_TEXT(home.state(run), "running");
        home.output({"stop", run});

        const std::string undo = split(said.substr(said.rfind(' ') + 1), '.').front();
        home.output({"rewind", run, undo});
        COMPARE_TEXT(test::fileOf(home, run, "f") + test::fileOf(home, run, "g"), "two\nnew\n");
        VERIFY_CONTAINS(home.output({"diff", run}), "+two");
        QCOMPARE(test::exportAndVerify(home, run), 0);
        VERIFY_CONTAINS(home.nodgate({"rewind", run, "99"}).err, "no checkpoint");
    }

    void removingNeverLosesUnlandedWork() {
        const test::Home home;
        const std::string run = test::finished(home, "echo a >a; echo b >b");
        VERIFY_CONTAINS(home.nodgate({"rm", run}).err, "unlanded work");
        home.output({"land", run, "--file", "a", "--branch", "part"});
        COMPARE_TEXT(test::git(home.repo(), {"diff", "--name-only", "main", "part"}), "a\n");
        QCOMPARE(home.nodgate({"rm", run}).status, 1);
        home.output({"land", run});
        home.output({"rm", run});

        const std::string stashed = test::finished(home, "echo work >>README.md; git stash -q");
        VERIFY_CONTAINS(home.nodgate({"rm", stashed}).err, "stash");
        home.output({"rm", stashed, "--force"});

        const std::string live = home.start("sleep 1000", {"--runtime", "worktree"});
        QCOMPARE(home.nodgate({"rm", live}).status, 1);
        home.output({"rm", live, "--force"});
        QCOMPARE(split(test::git(home.repo(), {"worktree", "list"}), '\n').size(), 2U);
        home.output({"daemon", "stop"});
        QVERIFY(home.lastRun().empty() && fs::is_empty(home.paths().runs()));
    }

    void workThatNoCheckpointHoldsIsNamedAndKept() {
        const test::Home home;
        const std::string hidden =
            test::finished(home, "echo work >notes", {"--hide", "notes", "--persistence", "disposable"});
        VERIFY_CONTAINS(home.nodgate({"diff", hidden}).err, "notes");
        COMPARE_TEXT(test::fileOf(home, hidden, "notes"), "work\n");
        QCOMPARE(home.nodgate({"rm", hidden}).status, 1);

        const std::string left =
            test::finished(home, "echo a >a; git add a; git commit -qm A; git checkout -q HEAD~1",
                           {"--runtime", "worktree"});
        VERIFY_CONTAINS(home.nodgate({"rm", left}).err, "left behind");

        const std::string host = test::finished(home, "echo a >a", {"--runtime", "host"});
        VERIFY_CONTAINS(home.nodgate({"rewind", host, "1"}).err, "your own checkout");
        QCOMPARE(home.nodgate({"rm", host}).status, 1);
    }

    void aPauseOutlastsARewindAndAFailedSetUpRunsAgain() {
        const test::Home home;
        const std::string run = home.start("echo a >a; echo ready; read line");
        home.awaitOutput(run, "ready");
        QProcess rewinding;
        test::start(rewinding, home.command({"rewind", run, "1"}));
        home.output({"pause", run});
        QCOMPARE(test::finish(rewinding).status, 0);
        COMPARE_TEXT(home.state(run), "paused");

        QCOMPARE(
            home.run("cat ready", {"--setup", "test -e tried && echo yes >ready || ! touch tried"}).status,
            125);
        COMPARE_TEXT(home.output({"run", "--resume", home.lastRun()}), "yes\n");
    }

    void aLaterDaemonSealsNoPatchThatItCannotMask() {
        test::Home home;
        const std::string secret = home.environment["ANTHROPIC_API_KEY"] = "made-up-value";
        const std::string run = home.start("echo ready; sleep 1000");
        home.awaitOutput(run, "ready");
        writeFile(fs::path(home.show(run)["workspace"].str()) / "leak", secret);
        QCOMPARE(::kill(home.daemon(), SIGKILL), 0);
        test::await([&] { return home.nodgate({"wait", run}).status == 137; }, "the next daemon's seal");
        const auto bundle = [&] {
            return test::exportAndVerify(home, run) == 0
                       ? test::execute({.arguments = {"unzip", "-p", home.path() / "run.zip"}}).out
                       : secret;
        };
        VERIFY_LACKS(bundle(), secret);
        home.output({"land", run});
        VERIFY_CONTAINS(bundle(), "+" + std::string(secret.size(), '*'));
    }

    void aDisposableRunLeavesNoFilesButCanStillBeLanded() {
        const test::Home home;
        const std::string run = test::finished(home, "echo a >a", {"--persistence", "disposable"});
        QVERIFY(!fs::exists(home.show(run)["workspace"].str()));
        VERIFY_CONTAINS(home.nodgate({"run", "--resume", run}).err, "--fork");
        home.output({"land", run, "--branch", "kept"});
        COMPARE_TEXT(test::git(home.repo(), {"show", "kept:a"}), "a\n");
    }

    void aResumedRunHasItsFilesHomeAndSettings() {
        const test::Home home;
        const fs::path policy = home.write("policy.yaml", "network: {default: deny}\n");
        const std::string run =
            test::finished(home, "echo $NODGATE_TASK >>log; echo x >>~/count; cat log ~/count",
                           {"--task", "again", "--policy", policy, "--setup", "echo setup >>log"});
        const Json before = home.show(run);
        home.output({"daemon", "stop"});
        fs::remove(policy);
        COMPARE_TEXT(home.output({"run", "--resume", run}), "setup\nagain\nagain\nx\nx\n");
        QCOMPARE(home.show(run)["policy_version"], before["policy_version"]);
        QCOMPARE(home.events(run, "seal").size(), 2U);
        QCOMPARE(test::exportAndVerify(home, run), 0);
        QCOMPARE(home.nodgate({"run", "--resume", run, "--task", "other"}).status, 2);
    }

    void aResumedRunKeepsItsPlaceholder() {
        test::Home home;
        home.environment["ANTHROPIC_API_KEY"] = "made-up-value";
        const std::string first = home.run("echo $ANTHROPIC_API_KEY").out;
        VERIFY_CONTAINS(first, "nodgate-placeholder-");
        QCOMPARE(home.output({"run", "--resume", home.lastRun()}), first);
    }

    void aForkStartsFromACheckpointAndOutlivesItsParent() {
        const test::Home home;
        const std::string parent = test::finished(home, "echo parent >p");
        const std::string fork = test::finished(home, "cat p >f", {"--fork", parent});
        const std::string early = test::finished(home, "ls >listing", {"--fork", parent + "@1"});
        COMPARE_TEXT(test::fileOf(home, early, "p"), "absent");
        home.output({"rm", parent, "--force"});
        home.output({"land", fork, "--branch", "forked"});
        COMPARE_TEXT(test::git(home.repo(), {"show", "forked:p", "forked:f"}), "parent\nparent\n");
    }
};

NODGATE_TEST(PersistenceTest, "persistence")
#include "persistence_test.moc"
