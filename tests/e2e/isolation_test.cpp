#include "core/base/text.h"
#include "core/localserver/wire.h"
#include "tests/e2e/runtime_rows.h"

#include <sys/socket.h>

using namespace nodgate;

class IsolationTest : public QObject {
    Q_OBJECT

    /// `--agent claude`, where the script stands in for its program.
    static std::vector<std::string> asAgent(test::Home& home, const std::string& script) {
        const fs::path agent = home.write("home/bin/claude", "#!/bin/sh\n" + script + "\n", 0755);
        home.environment["PATH"] = agent.parent_path().string() + ":/usr/bin:/bin";
        home.environment["ANTHROPIC_API_KEY"] = "sk-ant-test-0123456789abcdef";
        std::vector<std::string> arguments = inRuntime({"--agent", "claude", "--task", "go"});
        arguments.insert(arguments.begin(), "run");
        return arguments;
    }

private Q_SLOTS:
    void initTestCase_data() { addRuntimeRows({"sandbox", "container", "remote", "browser"}); }

    // Each of these is tried on the host too, to show that the attempt itself works.
    void theTestsOwnServerIsOutOfReach() {
        const test::Home home;
        const localserver::Server server(test::serve);
        const std::string direct = "curl -sS --noproxy '*' http://127.0.0.1:" + std::to_string(server.port());
        QCOMPARE(home.run(direct, inRuntime()).status, 7);
        QCOMPARE(server.connections(), 0U);
        COMPARE_TEXT(home.run(direct, {"--runtime", "host"}).out, "served\n");
    }

    void theGateDoesNotLeadToItEither() {
        const test::Home home;
        const localserver::Server server(test::serve);
        const std::string proxied = "curl -sS --noproxy '' http://127.0.0.1:" + std::to_string(server.port());
        VERIFY_CONTAINS(home.run(proxied, inRuntime({"--policy", "open"})).out, "network.private");
        QCOMPARE(server.connections(), 0U);
    }

    void aFileInTheHomeFolderIsOutOfReach() {
        const test::Home home;
        const std::string read = "cat " + home.write("home/.ssh/id_test", "planted\n").string();
        VERIFY_CONTAINS(home.run(read, inRuntime()).out, "No such file");
        COMPARE_TEXT(home.run(read, {"--runtime", "host"}).out, "planted\n");
    }

    void theControlSocketIsOutOfReach() {
        const test::Home home;
        // curl gives 7 where it cannot connect. The daemon hangs up on HTTP, which gives another status.
        const std::string knock =
            "curl -s --noproxy '*' --unix-socket " + home.paths().socket().string() + " http://x/";
        QCOMPARE(home.run(knock, inRuntime()).status, 7);
        QCOMPARE(home.run(knock, {"--runtime", "host"}).status, 52);
    }

    void nothingOfTheUsersEnvironmentOrDescriptorsIsInherited() {
        test::Home home;
        home.environment["SOME_TOKEN"] = "inherited-value";
        home.environment["ftp_proxy"] = "http://inherited-value.invalid";
        const std::string out =
            home.run("env; cat /proc/*/environ /proc/*/cmdline; echo; echo fds: $(ls /proc/self/fd)",
                     inRuntime())
                .out;
        VERIFY_LACKS(out, "inherited-value");
        VERIFY_CONTAINS(out, "fds: 0 1 2 3\n"); // 3 is the folder that ls reads.
    }

    void theAgentWritesOnlyToItsOwnPlaces() {
        const test::Home home;
        const auto out = home.run("for d in . $HOME /tmp / /etc /usr /workspace /nodgate/trust; do "
                                  "touch $d/new 2>/dev/null && echo $d; done; echo out >/dev/stdout",
                                  inRuntime());
        COMPARE_TEXT(onDedicatedMachine() ? replaced(out.out, "/workspace\n", "") : out.out,
                     ".\n/home/agent\n/tmp\nout\n");
        QVERIFY(!fs::exists(home.repo() / "new"));
    }

    void landlockHoldsWhereTheMountsWouldAllow() {
        const test::Home home;
        const std::string rename = "echo x >/proc/self/comm";
        VERIFY_CONTAINS(home.run(rename, inRuntime()).out, "Permission denied");
        QCOMPARE(home.run(rename, {"--runtime", "host"}).status, 0);
    }

    void seccompRefusesTheRealCalls() {
        const std::string bytes = readFile(NODGATE_BUILD_DIR "/test-bin/syscall-probe", 1 << 24);
        const test::Home home;
        const fs::path probe = home.write("home/probe", bytes, 0755);
        COMPARE_TEXT(home.run(probe, inRuntime({"--read", probe})).out,
                     "tiocsti EPERM\ntiocsti-high EPERM\nkeyctl EPERM\nio_uring ENOSYS\nvsock EAFNOSUPPORT\n"
                     "inet ok\nuserns EPERM\n");
    }

    void theAgentReachesItsOwnServer() {
        const test::Home home;
        const auto out =
            home.run("perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalAddr => "
                     "\"127.0.0.1:3000\", Listen => 1); $c = $s->accept; while (<$c>) { last if /^\\r/ } "
                     "print $c \"HTTP/1.0 200 OK\\r\\n\\r\\nmine\\n\"' & "
                     "until curl -s http://localhost:3000/; do sleep 0.1; done",
                     inRuntime());
        COMPARE_TEXT(out.out, "mine\n");
        QVERIFY(home.events(home.lastRun(), "http").empty());
    }

    void listedFoldersAreMountedAsListed() {
        const test::Home home;
        home.write("home/docs/note", "read me\n");
        home.write("home/cache/old", "");
        const auto policy = home.write("policy.yaml", "files: {read: [~/docs], write: [~/cache]}\n");
        const std::string base = home.path() / "home";
        const auto out = home.run("cd " + base + "; cat docs/note; touch docs/new cache/new",
                                  inRuntime({"--policy", policy}));
        if (currentRuntime() == "remote") {
            VERIFY_CONTAINS(out.err, "a remote run cannot write to " + base + "/cache");
            const auto copied =
                home.run("cd " + base + "/docs; cat note; touch new", inRuntime({"--read", base + "/docs"}));
            VERIFY_CONTAINS(copied.out, onDedicatedMachine() ? "read me" : "read me\ntouch: cannot touch");
            QVERIFY(!fs::exists(base + "/docs/new"));
            return;
        }
        VERIFY_CONTAINS(out.out, "read me");
        QVERIFY(fs::exists(base + "/cache/new") && !fs::exists(base + "/docs/new"));
    }

    void aMountThatWouldExposeTheStateIsRefused() {
        const test::Home home;
        fs::create_symlink(home.path(), home.path() / "home/innocent");
        const auto out = home.run(
            "true", inRuntime({"--policy", home.write("policy.yaml", "files: {read: [~/innocent]}\n")}));
        QCOMPARE(out.status, 125);
        VERIFY_CONTAINS(out.err, "way out of the sandbox");
    }

    void anAgentComesInWithoutItsNeighbours() {
        test::Home home;
        home.write("home/bin/secret", "planted");
        COMPARE_TEXT(home.output(asAgent(home, "ls \"${0%/*}\"")), "claude\n");
    }

    void aResumedHomeKeepsItsFilesAndItsSymlinksLeadNowhere() {
        test::Home home;
        const fs::path outside = home.write("outside/kept", "").parent_path();
        home.output(asAgent(home, "cd; cat .claude.json; echo mine >.claude.json; rm -r .claude; ln -s " +
                                      outside.string() + " .claude"));
        const std::string run = home.lastRun();
        VERIFY_CONTAINS(home.output({"transcript", run}), "hasCompletedOnboarding");
        VERIFY_CONTAINS(home.output({"run", "--resume", run}), "mine");
        QVERIFY(!fs::exists(outside / "settings.json"));
    }

    void aCachePersistsAndTheHostsOwnStaysUntouched() {
        const test::Home home;
        const fs::path own = home.write("home/.cache/pip/wheel", "the user's\n");
        const auto options = inRuntime({"--cache", "~/.cache/pip"});
        const std::string add = "echo more >>~/.cache/pip/wheel; cat ~/.cache/pip/wheel; ";
        COMPARE_TEXT(home.run(add + "touch ~/.cache/beside", options).out, "more\n");
        if (onDedicatedMachine()) { // It keeps nothing for the next run.
            COMPARE_TEXT(home.run(add, options).out + readFile(own, 99), "more\nthe user's\n");
            return;
        }
        const std::string swap = "cd; mv .cache moved; ln -s " + home.path().string() + " .cache";
        COMPARE_TEXT(home.run(add + "ls ~/.cache; " + swap, options).out, "more\nmore\npip\n");
        COMPARE_TEXT(readFile(own, 99), "the user's\n");

        VERIFY_CONTAINS(home.nodgate({"run", "--resume", home.lastRun()}).err, "left a symlink");
        QVERIFY(!fs::exists(home.path() / "pip"));
    }

    void aPublishedPortLeadsInwardOnly() {
        const test::Home home;
        // Sends back what it got, once the client has finished sending.
        const std::string run = home.start(
            "perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalAddr => \"127.0.0.1:3000\", "
            "Listen => 5); print \"ready\\n\"; while ($c = $s->accept) { print {$c} <$c>; close $c }' & "
            "read port; curl -s http://127.0.0.1:$port/; echo outward $?; wait",
            inRuntime({"--publish", "0:3000"}));
        home.awaitOutput(run, "ready");
        const auto port = static_cast<std::uint16_t>(home.show(run)["ports"].items().at(0)["host"].integer());
        const std::string hex =
            toUpper(toHex(std::string{static_cast<char>(port >> 8), static_cast<char>(port)}));
        VERIFY_CONTAINS(readFile("/proc/net/tcp", 1 << 24), "0100007F:" + hex + " 00000000:0000 0A");

        const localserver::Wire idle(localserver::connectToLoopback(port));
        localserver::Wire client(localserver::connectToLoopback(port));
        ::shutdown(idle.fd(), SHUT_WR);
        const std::string upload(3'000'000, 'x');
        QVERIFY(client.write(upload));
        client.finishWriting();
        while (client.fill()) {
        }
        QVERIFY(client.input() == upload);
        home.output({"send", run, std::to_string(port)});
        home.awaitOutput(run, "outward 7");

        const test::Outcome taken = home.run("true", inRuntime({"--publish", std::to_string(port) + ":80"}));
        QCOMPARE(taken.status, 125);
        VERIFY_CONTAINS(taken.err, "cannot publish on 127.0.0.1:" + std::to_string(port));
        COMPARE_TEXT(home.lastRun(), run);
        home.output({"stop", run});
        VERIFY_LACKS(readFile("/proc/net/tcp", 1 << 24), "0100007F:" + hex + " 00000000:0000 0A");
    }
};

NODGATE_TEST(IsolationTest, "isolation")
#include "isolation_test.moc"
