#include "core/base/text.h"
#include "tests/e2e/runtime_rows.h"
#include "tests/harness/home.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

using namespace nodgate;

class LifecycleTest : public QObject {
    Q_OBJECT

    /// A number for `sleep` that marks this test's processes.
    static std::string uniqueSeconds() {
        return std::to_string(100'000'000 + QCoreApplication::applicationPid());
    }

    /// The state letter of each such `sleep` on the machine.
    static std::string sleepers() {
        const std::string wanted = std::string("sleep") + '\0' + uniqueSeconds() + '\0';
        std::string states;
        for (const auto& entry : fs::directory_iterator("/proc")) {
            std::string commandLine;
            std::string stat;
            std::getline(std::ifstream(entry.path() / "cmdline"), commandLine);
            if (commandLine == wanted && std::getline(std::ifstream(entry.path() / "stat"), stat)) {
                states += stat.at(stat.rfind(')') + 2);
            }
        }
        return states;
    }

    /// One ordinary child, one orphan in a session of its own, and one that ignores polite signals.
    static std::string startSleepers(const test::Home& home) {
        const std::string sleep = "sleep " + uniqueSeconds();
        std::string run = home.start(
            "(setsid " + sleep + " &); (trap '' TERM HUP; exec " + sleep + ") & " + sleep, inRuntime());
        test::await([] { return sleepers() == "SSS"; }, "three sleepers");
        return run;
    }

private Q_SLOTS:
    void initTestCase_data() { addRuntimeRows(); }

    void runAndWaitGiveTheAgentsStatus() {
        const test::Home home;
        const test::Outcome outcome =
            home.run("echo out; echo err >&2; exit 42", inRuntime({"--name", "answer"}));
        QCOMPARE(outcome.status, 42);
        COMPARE_TEXT(outcome.out, "out\nerr\n");
        QCOMPARE(home.nodgate({"wait", "answer"}).status, 42);
        QCOMPARE(home.show("answer")["exit_code"].integer(), 42);
        COMPARE_TEXT(home.output({"screen", "answer"}), "out\nerr\n");
        QCOMPARE(home.run("kill -USR1 $$", inRuntime()).status, 128 + SIGUSR1);
    }

    void pauseResumeAndStopReachEveryDescendant() {
        const test::Home home;
        const std::string run = startSleepers(home);
        home.output({"pause", run});
        COMPARE_TEXT(home.state(run), "paused");
        test::await([] { return sleepers() == "TTT"; }, "all to stop");
        home.output({"resume", run});
        COMPARE_TEXT(home.state(run), "running");
        test::await([] { return sleepers() == "SSS"; }, "all to go on");
        home.output({"pause", run});
        home.output({"stop", run});
        COMPARE_TEXT(sleepers(), "");
        COMPARE_TEXT(home.state(run), "exited");

        std::vector<std::string> kinds;
        for (const Json& event : home.events(run)) {
            kinds.push_back(event["kind"].str());
        }
        std::erase(kinds, "command");
        QCOMPARE(std::erase(kinds, "placed") == 1, currentRuntime() == "remote");
        COMPARE_TEXT(join(kinds, " "), "start running pause resume pause stop exit seal");
        VERIFY_CONTAINS(home.nodgate({"pause", run}).err, "has ended");
    }

    void stopAllEndsEvenAnAgentThatIgnoresSignals() {
        const test::Home home;
        const std::string stubborn = home.start("trap '' TERM HUP; echo ready; sleep 1000", inRuntime());
        const std::string polite =
            home.start("trap 'echo tidied; exit 3' TERM; sleep 1000 & echo ready; wait", inRuntime());
        home.awaitOutput(stubborn, "ready");
        home.awaitOutput(polite, "ready");
        home.output({"stop", "--all"});
        QCOMPARE(home.show(stubborn)["exit_code"].integer(), 128 + SIGKILL);
        QCOMPARE(home.show(polite)["exit_code"].integer(), 3);
    }

    void anAgentThatEndsLeavesNoOrphan() {
        const test::Home home;
        const std::string run =
            home.start("(setsid sleep " + uniqueSeconds() + " &); read line", inRuntime());
        test::await([] { return sleepers() == "S"; }, "the orphan");
        home.output({"send", run, ""});
        QCOMPARE(home.nodgate({"wait", run}).status, 0);
        COMPARE_TEXT(sleepers(), "");
    }

    void aKilledDaemonTakesItsAgentsAlongAndTheNextSealsThem() {
        const test::Home home;
        const std::string run = startSleepers(home);
        ::kill(home.daemon(), SIGKILL);
        test::await([] { return sleepers().empty(); }, "the sleepers to end");
        VERIFY_CONTAINS(home.nodgate({"wait", run}).err, "the daemon ended");
        COMPARE_TEXT(home.state(run), "failed");
        home.output({"export", run, "-o", "../run.zip"});
        QCOMPARE(home.nodgate({"verify", "../run.zip"}).status, 0);
    }

    void aStoppedDaemonSealsItsRunsAndTheNextKnowsThem() {
        const test::Home home;
        const std::string run = home.start("echo made >made; echo ready; sleep 1000", inRuntime());
        home.awaitOutput(run, "ready");
        home.output({"daemon", "stop"});
        QCOMPARE(home.nodgate({"daemon", "status"}).status, 1);
        QCOMPARE(home.show(run)["exit_code"].integer(), 128 + SIGTERM);
        VERIFY_CONTAINS(home.output({"diff", run}), "+made");
        VERIFY_CONTAINS(home.output({"screen", run.substr(0, 6)}), "ready");
    }

    void theDiffHoldsCommitsEditsAndNewFiles() {
        const test::Home home;
        const fs::path copy = home.path() / "copy";
        test::git(home.path(), {"clone", home.repo(), copy});
        const std::string run = home.start("echo one >committed; git add committed; git -c user.name=A -c "
                                           "user.email=a@example.invalid commit -qm One; "
                                           "echo two >>README.md; echo three >new; echo ready; read line",
                                           inRuntime());
        home.awaitOutput(run, "ready");
        const std::string live = home.output({"diff", run});
        home.output({"export", run, "-o", "../early.zip"});
        QCOMPARE(home.nodgate({"verify", "../early.zip"}).status, 3);

        home.output({"send", run, "go"});
        home.output({"wait", run});
        COMPARE_TEXT(home.output({"diff", run}), live);
        test::git(copy, {"apply", home.write("run.patch", live)});
        COMPARE_TEXT(readFile(copy / "committed", 99) + readFile(copy / "README.md", 99) +
                         readFile(copy / "new", 99),
                     "one\n# Project\ntwo\nthree\n");
    }

    void theAgentCommitsInEachTreeAndItsFilesAreTheUsers() {
        const test::Home home;
        const fs::path library = home.path() / "library, \"odd\"=one";
        test::git(home.path(), {"clone", home.repo(), library});
        const test::Outcome outcome =
            home.run("for tree in . \"${NODGATE_WORKSPACES#*:}\"; do cd \"$tree\"; echo work >made; "
                     "git add made; git -c user.name=A -c user.email=a@example.invalid commit -qm Made; "
                     "git log -1 --format='%s' | cat; done; basename \"$PWD\"",
                     inRuntime({"--repo", ".", "--repo", library, "--memory", "1g"}));
        COMPARE_TEXT(outcome.out, "Made\nMade\n" + library.filename().string() + "\n");

        const Json run = home.show(home.lastRun());
        struct stat made {};
        QCOMPARE(::stat((run["workspace"].str() + "/made").c_str(), &made), 0);
        QCOMPARE(made.st_uid, ::getuid());
        QCOMPARE(fs::exists(library / "made"), currentRuntime() == "host");

        std::map<std::string, std::string> levels;
        for (const Json& control : run["controls"].items()) {
            levels[control["name"].str()] = control["level"].str();
        }
        const std::map<std::string, std::string> expected{
            {"sandbox", "enforced enforced"},        {"container", "enforced enforced"},
            {"remote", "enforced enforced"},         {"browser", "enforced enforced"},
            {"worktree", "cooperative cooperative"}, {"host", "cooperative off"}};
        COMPARE_TEXT(levels["network"] + " " + levels["files"], expected.at(currentRuntime()));
        // A limit holds, or the user is told.
        VERIFY_PRESENCE(outcome.err, "1024 MiB of memory is not enforced", levels.at("resources") == "off");
        QVERIFY(levels["resources"] == "off" || currentRuntime() == "container" || onDedicatedMachine());
    }

    void aFailedSetUpKeepsTheAgentFromStarting() {
        const test::Home home;
        const test::Outcome outcome = home.run("echo agent", inRuntime({"--setup", "echo broken; exit 3"}));
        QCOMPARE(outcome.status, 125);
        COMPARE_TEXT(outcome.out, "broken\n");
        VERIFY_CONTAINS(outcome.err, "set-up command ended with status 3");
        COMPARE_TEXT(home.state(home.lastRun()), "failed");
    }

    void aSetUpIsPausedAndStoppedLikeAnAgent() {
        const test::Home home;
        const std::string run = home.start(
            "echo agent", inRuntime({"--setup", "trap 'exit 0' TERM; sleep " + uniqueSeconds() + " & wait"}));
        test::await([] { return sleepers() == "S"; }, "the set-up to sleep");
        home.output({"pause", run});
        test::await([] { return sleepers() == "T"; }, "the set-up to stop");
        home.output({"stop", run});
        COMPARE_TEXT(sleepers(), "");
        VERIFY_CONTAINS(home.show(run)["error"].str(), "stopped before its agent started");
        VERIFY_LACKS(home.output({"transcript", run}), "agent");
    }
};

NODGATE_TEST(LifecycleTest, "lifecycle")
#include "lifecycle_test.moc"
