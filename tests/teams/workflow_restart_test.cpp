#include "core/rpc/unix_socket.h"
#include "tests/teams/flows.h"
#include "tests/teams/processes.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <csignal>

using namespace nodgate;

class WorkflowRestartTest : public QObject {
    Q_OBJECT

    /// Runs a workflow in `foreground` until its node `a`, which has one retry, waits for a line.
    static void startOneNode(const test::Flows& user, QProcess& foreground) {
        test::start(
            foreground,
            user.command({"run", user.file("nodes: {a: {command: 'echo up; read word', retries: 1}}\n")}));
        user.awaitUp("a");
    }

private Q_SLOTS:
    void aForegroundRunGoesOnByItselfAndRepeatsNothingBeyondItsRetries_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("SIGKILL") << SIGKILL;
        QTest::newRow("SIGTERM") << SIGTERM;
    }
    void aForegroundRunGoesOnByItselfAndRepeatsNothingBeyondItsRetries() {
        QFETCH(int, signal);
        const test::Flows user;
        QProcess foreground;
        test::start(
            foreground,
            user.command(
                {"run", user.file("nodes:\n"
                                  "  first: {command: 'echo kept >$NODGATE_OUTPUTS/work', outputs: work}\n"
                                  "  safe: {command: 'echo up; read word; grep kept $NODGATE_INPUTS/work', "
                                  "inputs: work, retries: 1}\n"
                                  "  once: {command: 'echo up; read word', needs: first}\n"
                                  "  ask: {gate: 'Go on?', inputs: work}\n")}));
        user.awaitUp("safe");
        user.awaitUp("once");
        const Json before = user.home.awaitApproval();
        test::killDaemon(user.home, signal);

        user.home.output({"send", user.awaitUp("safe", 2), "go"});
        const Json after = user.home.awaitApproval();
        QCOMPARE(after["digest"], before["digest"]);
        QCOMPARE(after["expires_ms"], before["expires_ms"]);
        user.home.output({"approve", after["id"].str()});
        const test::Outcome outcome = test::finish(foreground);
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "once failed: it was cut off");
        COMPARE_TEXT(user.states(), "first:succeeded*1 safe:succeeded*2 once:failed*1 ask:succeeded*1");

        user.workflow({"resume", "flow", "--detach"});
        user.home.output({"send", user.awaitUp("once", 2), "go"});
        QCOMPARE(user.workflow({"wait", "flow"}).status, 0);
    }

    void aForegroundRunOutlastsASocketThatTakesItsConnectionAndDropsIt() {
        const test::Flows user;
        QProcess foreground;
        startOneNode(user, foreground);
        const auto follower = static_cast<pid_t>(foreground.processId());
        QCOMPARE(::kill(follower, SIGSTOP), 0);
        test::killDaemon(user.home);
        {
            const Fd dying = rpc::listenAt(user.home.paths().socket());
            QCOMPARE(::kill(follower, SIGCONT), 0);
            pollfd waiting{dying.get(), POLLIN, 0};
            QCOMPARE(::poll(&waiting, 1, test::patienceMs), 1);
        }
        user.home.output({"send", user.awaitUp("a", 2), "go"});
        QCOMPARE(test::finish(foreground).status, 0);
    }

    void aRunThatNeverBeganSpendsNoRetry() {
        const test::Flows user;
        // Opening this file waits for a writer, so the run stays in its preparation.
        const fs::path config = user.home.repo() / ".git/config";
        fs::rename(config, user.home.path() / "config");
        QCOMPARE(::mkfifo(config.c_str(), 0600), 0);
        user.detach("nodes: {one: {command: 'test -f README.md', repo: project}}\n");
        test::await([&] { return !user.events("node.start").empty(); }, "the node's start");
        test::await([&] { return !fs::is_empty(user.home.paths().runs()); }, "the run's folder");
        test::killDaemon(user.home);
        const Fd releasesTheOldWorker(::open(config.c_str(), O_RDWR | O_CLOEXEC));
        fs::rename(user.home.path() / "config", config);
        const test::Outcome outcome = user.workflow({"wait", "flow"});
        QVERIFY2(outcome.status == 0, outcome.err.c_str());
        VERIFY_CONTAINS(user.events("node.end").at(0).dump(), "before its run began");
    }

    void aGateComesBackByItselfAndARunWaitsForAClientWithItsSecret() {
        test::Flows user;
        const std::string secret = "value-of-the-token-0123";
        user.home.environment["TOKEN"] = secret;
        user.detach(
            "nodes:\n  ask: {gate: 'Go on?'}\n"
            "  use: {command: 'true', needs: ask, policy: {secrets: [{env: TOKEN, hosts: [a.test]}]}}\n");
        user.home.awaitApproval();
        test::killDaemon(user.home);
        user.home.environment.erase("TOKEN");
        user.home.output({"approve", user.home.awaitApproval()["id"].str()});
        COMPARE_TEXT(user.show()["state"].str(), "interrupted");
        VERIFY_CONTAINS(user.workflow({"resume", "flow"}).err, "the secret TOKEN");
        COMPARE_TEXT(user.states(), "ask:succeeded*1 use:pending*0");

        user.home.environment["TOKEN"] = secret;
        QCOMPARE(user.workflow({"resume", "flow"}).status, 0);
        for (const auto& entry : fs::recursive_directory_iterator(user.home.paths().data)) {
            QVERIFY2(!entry.is_regular_file() || readFile(entry.path(), 64 << 20).find(secret) == secret.npos,
                     entry.path().c_str());
        }
    }

    void aForegroundRunEndsWithADaemonThatIsToldToAndStopsOnAnInterrupt() {
        const test::Flows user;
        QProcess foreground;
        startOneNode(user, foreground);
        user.home.output({"daemon", "stop"});
        const test::Outcome outcome = test::finish(foreground);
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "nodgate workflow resume");
        COMPARE_TEXT(user.show()["state"].str(), "interrupted");

        test::start(foreground, user.command({"resume", "flow"}));
        user.awaitUp("a", 2);
        ::kill(static_cast<pid_t>(foreground.processId()), SIGINT);
        QCOMPARE(test::finish(foreground).status, 1);
        COMPARE_TEXT(user.show()["state"].str(), "stopped");
    }
};

NODGATE_TEST(WorkflowRestartTest, "workflow_restart")
#include "workflow_restart_test.moc"
