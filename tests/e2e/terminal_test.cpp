#include "core/base/text.h"
#include "runtimes/pty/pty.h"
#include "tests/e2e/runtime_rows.h"
#include "tests/harness/home.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>

using namespace nodgate;

class TerminalTest : public QObject {
    Q_OBJECT

    /// The command line on a terminal of its own.
    struct UserTerminal {
        runtime::Pty pty{{.rows = 30, .cols = 100}, true};
        QProcess process;
        std::string seen;

        UserTerminal(const test::Home& home, const std::vector<std::string>& arguments) {
            process.setChildProcessModifier([slave = pty.slaveFd()] {
                ::setsid();
                ::ioctl(slave, TIOCSCTTY, 0);
                for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
                    ::dup2(slave, standard);
                }
            });
            test::start(process, home.command(arguments));
        }

        void await(const std::string& text) {
            test::await([&] { return pty.read(seen) && seen.find(text) != std::string::npos; },
                        text + " on the terminal");
        }
    };

private Q_SLOTS:
    void initTestCase_data() { addRuntimeRows(); }

    void resizeAndCtrlCReachTheAgent() {
        const test::Home home;
        const std::string run =
            home.start("trap 'stty size' WINCH; trap 'echo interrupted; exit 9' INT; echo ready; "
                       "while :; do sleep 0.1; done",
                       inRuntime());
        home.awaitOutput(run, "ready");
        UserTerminal terminal(home, {"attach", run});
        terminal.await("30 100");
        terminal.pty.resize({.rows = 41, .cols = 123});
        terminal.await("41 123");
        terminal.pty.write("\x03");
        terminal.await("interrupted");
        QCOMPARE(test::finish(terminal.process).status, 9);
    }

    void jobControlWorksAndSurvivesAPause() {
        const test::Home home;
        const std::string run = home.start("exec bash --norc -i", inRuntime());
        UserTerminal terminal(home, {"attach", run});
        home.output({"send", run, "sh -c 'echo job$((1+1)); exec cat'"});
        terminal.await("job2");
        home.output({"pause", run});
        home.output({"resume", run});
        home.output({"send", run, "still cat"});
        home.awaitOutput(run, "still cat\nstill cat");
        terminal.pty.write("\x1A");
        terminal.await("Stopped");
        home.output({"send", run, "kill -9 %1; exit 5"});
        home.output({"stop", run});
        VERIFY_LACKS(home.output({"transcript", run}), "no job control");
    }

    void detachingLeavesTheRunGoing() {
        const test::Home home;
        const std::string run = home.start("echo ready; read line; echo \"got $line\"", inRuntime());
        UserTerminal terminal(home, {"attach", run});
        terminal.await("ready");
        terminal.pty.write("\x1D");
        terminal.await("the run goes on");
        QCOMPARE(test::finish(terminal.process).status, 0);
        home.output({"send", run, "héllo"});
        home.awaitOutput(run, "got héllo");
    }

    void keysArriveInOrderWhetherOrNotTheyAreConfirmed() {
        const test::Home home;
        const std::string run = home.start("stty raw -echo; echo ready; exec cat", inRuntime());
        UserTerminal terminal(home, {"attach", run});
        terminal.await("ready");
        std::string typed;
        for (const int size : {1, 1, 600, 600, 1, 3000, 1, 1}) {
            const std::string end = "<" + std::to_string(typed.size()) + ">";
            const std::string keys = std::string(size, 'k') + "\r\n" + end;
            terminal.pty.write(keys);
            terminal.await(end);
            typed += keys;
        }
        terminal.pty.write("last\x1D");
        terminal.await("the run goes on");
        home.awaitOutput(run, "last");
        COMPARE_TEXT(home.output({"transcript", run}), "ready\n" + replaced(typed, "\r", "") + "last");
    }

    void aWaitingApprovalShowsOnTheTerminal() {
        const test::Home home;
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const std::string run = home.start("curl -s https://api.test/",
                                           inRuntime({"--policy", home.policy({{"api.test", &server}})}));
        UserTerminal terminal(home, {"attach", run});
        const std::string id = home.awaitApproval()["id"].str();
        terminal.await("nodgate approve " + id);
        home.output({"approve", id});
        terminal.await("served");
    }

    void anAgentCannotSteerTheUsersTerminal() {
        const test::Home home;
        std::vector<std::string> arguments =
            inRuntime({"--", "printf", "\\033]52;c;c3RlYWw=\\007\\033[31mred\\n"});
        arguments.insert(arguments.begin(), "run");
        UserTerminal terminal(home, arguments);
        terminal.await("31mred");
        QCOMPARE(test::finish(terminal.process).status, 0);
        VERIFY_LACKS(terminal.seen, "]52");
        COMPARE_TEXT(home.output({"transcript", home.lastRun()}), "red\n");
    }

    void pipedInputArrivesWholeAndEnds() {
        const test::Home home;
        std::vector<std::string> arguments = inRuntime({"--", "wc", "-c"});
        arguments.insert(arguments.begin(), "run");
        COMPARE_TEXT(home.nodgate(arguments, std::string(200'000, 'x') + "\nno line end").out, "200012\n");
    }

    void aFloodOfOutputIsKeptWhole() {
        const test::Home home;
        const std::string expected = test::execute({.arguments = {"seq", "300000"}}).out;
        QVERIFY(home.run("seq 300000", inRuntime()).out == expected);
        QVERIFY(home.output({"transcript", home.lastRun()}) == expected);
    }

    void terminatingTheForegroundCommandStopsItsRun() {
        const test::Home home;
        std::vector<std::string> arguments = inRuntime({"--", "sh", "-c", "echo ready; sleep 1000"});
        arguments.insert(arguments.begin(), "run");
        QProcess foreground;
        test::start(foreground, home.command(arguments));
        QVERIFY(foreground.waitForReadyRead(test::patienceMs));
        foreground.terminate();
        QCOMPARE(test::finish(foreground).status, 128 + SIGTERM);
    }
};

NODGATE_TEST(TerminalTest, "terminal")
#include "terminal_test.moc"
