// What makes a start and a key quick must not change what they do.

#include "core/base/text.h"
#include "core/rpc/client.h"
#include "core/rpc/control_socket.h"
#include "core/terminal/frame_lane.h"
#include "tests/e2e/workers.h"
#include "tests/harness/home.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

using namespace nodgate;

class ShortcutsTest : public QObject {
    Q_OBJECT

    struct Pipe {
        Fd reading;
        Fd writing;

        explicit Pipe(int flags = 0) {
            std::array<int, 2> ends{-1, -1};
            if (::pipe2(ends.data(), O_CLOEXEC | flags) == 0) {
                reading.reset(ends[0]);
                writing.reset(ends[1]);
            }
        }
    };

    static rpc::Client clientOf(const test::Home& home) {
        return {rpc::connectToDaemon(home.paths()), "test"};
    }
    static Json named(const std::string& run) { return Json::object({{"run", run}}); }

    static std::string refusalOf(rpc::Client& daemon, const char* method, const std::string& run,
                                 int attached) {
        try {
            daemon.call(method, named(run), {}, attached);
        } catch (const Error& error) {
            return error.what();
        }
        return "it was taken";
    }

    /// Waits until it is the daemon's only child.
    static pid_t awaitSpareGitWorker(const test::Home& home) {
        std::multimap<std::string, pid_t> workers;
        test::await(
            [&] {
                workers = test::workersOf(home);
                return workers.size() == 1 && workers.contains("nodgate-git");
            },
            "only the spare git worker to be left");
        return workers.begin()->second;
    }

private Q_SLOTS:
    void keysKeepTheirOrderBetweenALaneAndRequests() {
        const test::Home home;
        const std::string run = home.start("stty raw -echo; echo ready; exec cat");
        home.awaitOutput(run, "ready");
        const Pipe keys;
        std::string typed;
        {
            rpc::Client daemon = clientOf(home);
            daemon.call("terminal.keyLane", named(run), {}, keys.reading.get());
            for (int round = 0; round < 200; ++round) {
                writeAll(keys.writing.get(), std::to_string(round));
                daemon.call("terminal.write", named(run), ",");
                typed += std::to_string(round) + ",";
            }
            writeAll(keys.writing.get(), "last");
        }
        home.awaitOutput(run, "last");
        COMPARE_TEXT(home.output({"transcript", run}), "ready\n" + typed + "last");
    }

    void aFrameLaneBringsMaskedCells() {
        test::Home home;
        home.environment["LANE_TOKEN"] = "a-value-to-keep-secret";
        const auto policy = home.write("secret.yaml", "secrets: [{env: LANE_TOKEN, hosts: [a.test]}]\n");
        const std::string run = home.start("stty raw -echo; echo ready; exec cat", {"--policy", policy});
        home.awaitOutput(run, "ready");
        rpc::Client daemon = clientOf(home);
        const Pipe frames(O_NONBLOCK | O_DIRECT);
        daemon.call("terminal.watch", named(run));
        daemon.call("terminal.frameLane", named(run), {}, frames.writing.get());
        daemon.call("terminal.write", named(run), "\033]52;c;c3RlYWw=\007a-value-to-keep-secret end.");
        std::string seen;
        test::await(
            [&] {
                std::array<char, terminal::largestLanePacket> packet{};
                seen.append(packet.data(),
                            std::max<ssize_t>(0, ::read(frames.reading.get(), packet.data(), packet.size())));
                return seen.find("end.") != std::string::npos;
            },
            "the echo on the lane");
        VERIFY_LACKS(seen, "keep-secret");
        VERIFY_LACKS(seen, "]52");
    }

    void aLaneIsTheRightEndOfAPipeAndNothingElse() {
        const test::Home home;
        const std::string run = home.start("exec cat");
        rpc::Client daemon = clientOf(home);
        const Pipe pipe;
        VERIFY_CONTAINS(refusalOf(daemon, "terminal.frameLane", run, pipe.writing.get()), "does not watch");
        daemon.call("terminal.watch", named(run));
        const auto sockets = socketPair();
        for (const int wrong : {-1, sockets.first.get(), pipe.reading.get()}) {
            VERIFY_CONTAINS(refusalOf(daemon, "terminal.frameLane", run, wrong), "end of a pipe");
        }
        for (const int wrong : {-1, sockets.first.get(), pipe.writing.get()}) {
            VERIFY_CONTAINS(refusalOf(daemon, "terminal.keyLane", run, wrong), "end of a pipe");
        }
    }

    void aBriefSubscriptionLeavesOutTheStoredRuns() {
        const test::Home home;
        QCOMPARE(home.run("true").status, 0);
        rpc::Client daemon = clientOf(home);
        COMPARE_TEXT(daemon.call("subscribe", Json::object({{"brief", true}})).head.dump(),
                     R"({"approvals":[]})");
        QCOMPARE(daemon.call("subscribe").head["runs"].items().size(), 1U);
    }

    void workersThatStartedEarlyEndWithARunOrAFailedStart() {
        const test::Home home;
        QCOMPARE(home.run("true").status, 0);
        QCOMPARE(home.run("true", {"--repo", home.path() / "home"}).status, 125);
        awaitSpareGitWorker(home);
    }

    void theSpareGitWorkerTakesEachClientsSettings() {
        test::Home home;
        for (const std::string name : {"First", "Second"}) {
            home.environment["HOME"] =
                home.write(name + "/.gitconfig", "[user]\nname = " + name + "\n").parent_path();
            VERIFY_CONTAINS(home.run("git config user.name").out, name);
        }
    }

    void aRunStartsAfterTheSpareGitWorkerHasDied() {
        const test::Home home;
        QCOMPARE(home.run("true").status, 0);
        const pid_t spare = awaitSpareGitWorker(home);
        QCOMPARE(::kill(spare, SIGKILL), 0);
        test::await([&] { return ::kill(spare, 0) != 0; }, "the daemon to reap it");
        QCOMPARE(home.run("true").status, 0);
    }

    void theSandboxsCopiesOfSettingsAreWholeAndReadOnly() {
        const test::Home home;
        const test::Outcome outcome =
            home.run("cat /etc/os-release; echo x >>/etc/os-release || echo refused; "
                     "ls -l /proc/self/fd | grep -c /etc/");
        VERIFY_CONTAINS(replaced(outcome.out, "\r", ""), readFile("/etc/os-release", 1 << 16));
        VERIFY_CONTAINS(replaced(outcome.out, "\r", ""), "refused\n0\n");
    }

    void theSandboxsAccountIsItsOwnAndReadOnly() {
        const test::Home home;
        const std::string script =
            "for f in passwd group hosts nsswitch.conf; do (echo x >>/etc/$f) 2>/dev/null || "
            "echo refused; done; cut -d: -f1 /etc/passwd";
        const std::string expected = "refused\nrefused\nrefused\nrefused\nagent\n";
        COMPARE_TEXT(home.run(script).out, expected);
        COMPARE_TEXT(home.run(script, {"--read", "/etc/passwd"}).out, expected);
    }

    void aSilentRunGetsItsCheckpointWhileOthersKeepStarting() {
        const test::Home home;
        const std::string run = home.start("echo new >file; exec sleep 1000");
        test::await(
            [&] {
                home.run("true", {"--runtime", "host"});
                return !home.events(run, "checkpoint").empty();
            },
            "the checkpoint");
        COMPARE_TEXT(home.state(run), "running");
    }
};

NODGATE_TEST(ShortcutsTest, "shortcuts")
#include "shortcuts_test.moc"
