#include "core/base/text.h"
#include "core/rpc/channel.h"
#include "core/rpc/control_socket.h"
#include "tests/harness/home.h"

#include <array>

using namespace nodgate;

class StartingTest : public QObject {
    Q_OBJECT

    /// The command would leave a mark if it ran on the host.
    static test::Outcome tryToMark(const test::Home& home, const std::vector<std::string>& options = {}) {
        return home.run("/bin/touch " + (home.path() / "ran").string(), options);
    }

private Q_SLOTS:
    void aMissingBubblewrapRefusesWithTheRemedy() {
        test::Home home;
        home.environment["PATH"] = home.path() / "nothing";
        const test::Outcome outcome = tryToMark(home);
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "apt install bubblewrap");
        QVERIFY(!fs::exists(home.path() / "ran"));
        QCOMPARE(home.nodgate({"doctor"}).status, 1);
    }

    void aCancelReachesAStartThatIsStillBeingPlanned() {
        const test::Home home;
        home.output({"ls"});
        const fs::path profile = home.write("agent.yaml", "version: 1\nprogram: /bin/true\n");
        const Json params = Json::object({{"agent", profile.string()},
                                          {"cwd", home.repo().string()},
                                          {"env", Json::object({{"PATH", "/usr/bin:/bin"}})}});
        // In one write, so that the daemon reads the cancel before the plan is back.
        std::string requests;
        rpc::encode(requests,
                    Json::object({{"id", 1},
                                  {"method", "hello"},
                                  {"params", Json::object({{"protocol", 1}, {"client", "window"}})}}));
        rpc::encode(requests, Json::object({{"id", 2}, {"method", "run.start"}, {"params", params}}));
        rpc::encode(requests, Json::object({{"method", "run.cancelStart"}}));
        rpc::Channel daemon(rpc::connectToDaemon(home.paths()));
        writeAll(daemon.fd(), requests);
        daemon.receive();
        VERIFY_CONTAINS(daemon.receive().value().head.dump(), "stopped before its agent started");
        COMPARE_TEXT(home.output({"ls", "--json"}), "[]\n");
    }

    // The stand-in fails as bubblewrap does under Ubuntu's AppArmor rules, which a test cannot load.
    void aBlockedBubblewrapRefusesWithTheRemedy() {
        test::Home home;
        const auto bwrap =
            home.write("bin/bwrap",
                       "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n", 0755);
        home.environment["PATH"] = bwrap.parent_path().string() + ":/usr/bin:/bin";
        const test::Outcome outcome = tryToMark(home);
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "setting up uid map");
        VERIFY_CONTAINS(outcome.err, "AppArmor");
        QVERIFY(!fs::exists(home.path() / "ran"));
        COMPARE_TEXT(home.state(home.lastRun()), "failed");
        QCOMPARE(home.nodgate({"wait", home.lastRun()}).status, 125);
        VERIFY_CONTAINS(home.nodgate({"doctor"}).out, "AppArmor");
    }

    void aRunThatChangesNothingSealsAnEmptyDiff() {
        const test::Home home;
        QCOMPARE(home.run("true").status, 0);
        const std::string untouched = home.lastRun();
        QCOMPARE(home.run("echo new >file").status, 0);
        const std::string rewound = home.lastRun();
        home.output({"rewind", rewound, "1"});
        for (const std::string& run : {untouched, rewound}) {
            const Json record = home.show(run);
            QVERIFY(record["sealed"].boolean());
            COMPARE_TEXT(record["tree"].str(),
                         std::string(trimmed(test::git(home.repo(), {"rev-parse", "HEAD^{tree}"}))));
            QCOMPARE(record["changed_files"].integer(-1), 0);
            COMPARE_TEXT(home.output({"diff", run}), "");
            VERIFY_LACKS(home.output({"diff", run, "--stat"}), "new");
        }
    }

    void doctorPassesWhereSandboxesWork() {
        const test::Home home;
        QVERIFY(Json::parse(home.output({"doctor", "--json"}))["ok"].boolean());
    }

    void aMisspeltPolicyStartsNothing() {
        const test::Home home;
        const auto policy = home.write("bad.yaml", "version: 1\nnetwork:\n  defualt: allow\n");
        const test::Outcome outcome = tryToMark(home, {"--runtime", "host", "--policy", policy});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.err, "bad.yaml:3: network.defualt");
        QVERIFY(!fs::exists(home.path() / "ran"));
        QVERIFY(home.lastRun().empty());
    }

    void badRequestsNameCauseAndRemedy() {
        const test::Home home;
        const auto needsSecret =
            home.write("secret.yaml", "secrets: [{env: UNSET_TOKEN, hosts: [a.test]}]\n");
        const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases{
            {{"run"}, 2, "--agent claude"},
            {{"run", "--runtime", "sandbx", "--", "true"}, 2, "Use sandbox, container"},
            {{"run", "--policy", "", "--", "true"}, 2, "empty value"},
            {{"run", "--polcy", "open"}, 2, "unknown option --polcy"},
            {{"run", "--", "no-such-program"}, 125, "no program"},
            {{"run", "--", "./absent.sh"}, 125, "cannot run ./absent.sh"},
            {{"run", "--repo", "absent", "--", "true"}, 125, "no folder"},
            {{"run", "--repo", home.path() / "home", "--", "true"}, 125, "git init"},
            {{"run", "--policy", needsSecret, "--", "true"}, 125, "UNSET_TOKEN"},
            {{"run", "--image", "debian", "--", "true"}, 2, "--runtime container"},
            {{"run", "--runtime", "host", "--publish", "8080:3000", "--", "true"}, 2, "shares your network"},
            {{"show", "nobody"}, 1, "nodgate ls"},
            {{"approve", "a0"}, 1, "nodgate approvals"},
            {{"stop"}, 2, "--all"},
            {{"send", "x"}, 2, "TEXT is missing"},
        };
        for (const auto& [arguments, status, message] : cases) {
            const test::Outcome outcome = home.nodgate(arguments);
            VERIFY_CONTAINS(outcome.err, message);
            QCOMPARE(outcome.status, status);
        }
        // Only the run that got as far as its sandbox left anything.
        QCOMPARE(std::distance(fs::directory_iterator(home.paths().runs()), {}), 1);
    }

    void oddPathsAndSymlinksStartAndLeaveNoTrace() {
        test::Home home;
        const fs::path project = home.path() / "mön projekt 日本";
        fs::rename(home.repo(), project);
        fs::create_symlink(project, home.repo());
        fs::create_symlink(
            home.write("dotfiles/gitconfig", "[user]\nname = Test\nemail = t@example.invalid\n"),
            home.path() / "home/.gitconfig");
        // Longer than a socket's name may be.
        home.environment["NODGATE_HOME"] = home.path() / ("état " + std::string(120, 'x'));
        for (const char* runtime : {"sandbox", "host"}) {
            const auto out = home.run("basename \"$PWD\"; git config user.email",
                                      {"--runtime", runtime, "--repo", home.repo()});
            COMPARE_TEXT(out.out, "mön projekt 日本\nt@example.invalid\n");
            COMPARE_TEXT(test::git(project, {"status", "--porcelain", "--ignored"}), "");
        }
    }

    void theAgentStartsInTheFolderThatWasNamed() {
        const test::Home home;
        home.commit("sub/file", "inside\n");
        COMPARE_TEXT(home.run("cat file; echo $NODGATE_TASK", {"--repo", "sub", "--task", "the task"}).out,
                     "inside\nthe task\n");
    }

    void clientsThatStartTogetherShareOneDaemon() {
        const test::Home home;
        std::array<QProcess, 6> clients;
        for (QProcess& client : clients) {
            test::start(client, home.command({"run", "--", "true"}));
        }
        for (QProcess& client : clients) {
            QCOMPARE(test::finish(client).status, 0);
        }
        QCOMPARE(Json::parse(home.output({"ls", "--json"})).items().size(), clients.size());
    }

    void aProgramComesIntoASandboxWithoutItsNeighbours() {
        const test::Home home;
        home.write("home/bin/secret", "planted");
        const auto tool = home.write("home/bin/tool", "#!/bin/sh\nls \"${0%/*}\"\n", 0755);
        COMPARE_TEXT(home.output({"run", "--", tool}), "tool\n");
    }

    void aHostRunCannotOpenlyApproveItself() {
        const test::Home home;
        const auto out = home.run(test::program("nodgate").string() + " approve a0", {"--runtime", "host"});
        VERIFY_CONTAINS(out.out, "a run cannot answer");
    }

    void theForegroundCommandBehavesInAShell() {
        const test::Home home;
        const auto shell = [&home](const std::string& line) {
            test::Command command = home.command({});
            command.arguments.insert(command.arguments.begin(), {"sh", "-c", line});
            return test::execute(command);
        };
        QCOMPARE(shell("\"$0\" run -- cat <&-").status, 0);
        COMPARE_TEXT(shell("\"$0\" run -- yes | head -n 1").out, "y\n");
        COMPARE_TEXT(home.state(home.lastRun()), "exited");

        QProcess foreground;
        test::start(foreground, home.command({"run", "--", "sh", "-c", "echo ready; sleep 1000"}));
        QVERIFY(foreground.waitForReadyRead(test::patienceMs));
        home.output({"daemon", "stop"});
        QCOMPARE(test::finish(foreground).status, 143);
    }

    void theDemoRunsThroughToVerifiedEvidence() {
        const test::Home home;
        const std::string out = home.output({"demo"});
        for (const char* part : {"HTTP 200", "Network interfaces: lo", "HTTP 201", "Keep the source private",
                                 "HTTP 403", "+echo \"Hello, world!\"", "Sealed and whole"}) {
            VERIFY_CONTAINS(out, part);
        }
    }
};

NODGATE_TEST(StartingTest, "starting")
#include "starting_test.moc"
