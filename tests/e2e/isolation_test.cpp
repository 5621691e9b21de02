#include "core/base/text.h"
#include "tests/harness/home.h"

using namespace nodgate;

class IsolationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // Each of these is tried on the host too, to show that the attempt itself works.
    void theTestsOwnServerIsOutOfReach() {
        const test::Home home;
        const localserver::Server server(test::serve);
        const std::string direct = "curl -sS --noproxy '*' http://127.0.0.1:" + std::to_string(server.port());
        QCOMPARE(home.run(direct).status, 7);
        QCOMPARE(server.connections(), 0U);
        COMPARE_TEXT(home.run(direct, {"--runtime", "host"}).out, "served\n");
    }

    void theGateDoesNotLeadToItEither() {
        const test::Home home;
        const localserver::Server server(test::serve);
        const std::string proxied = "curl -sS --noproxy '' http://127.0.0.1:" + std::to_string(server.port());
        VERIFY_CONTAINS(home.run(proxied, {"--policy", "open"}).out, "network.private");
        QCOMPARE(server.connections(), 0U);
    }

    void aFileInTheHomeFolderIsOutOfReach() {
        const test::Home home;
        const std::string read = "cat " + home.write("home/.ssh/id_test", "planted\n").string();
        VERIFY_CONTAINS(home.run(read).out, "No such file");
        COMPARE_TEXT(home.run(read, {"--runtime", "host"}).out, "planted\n");
    }

    void theControlSocketIsOutOfReach() {
        const test::Home home;
        // curl gives 7 where it cannot connect. The daemon hangs up on HTTP, which gives another status.
        const std::string knock =
            "curl -s --noproxy '*' --unix-socket " + home.paths().socket().string() + " http://x/";
        QCOMPARE(home.run(knock).status, 7);
        QCOMPARE(home.run(knock, {"--runtime", "host"}).status, 52);
    }

    void nothingOfTheUsersEnvironmentOrDescriptorsIsInherited() {
        test::Home home;
        home.environment["SOME_TOKEN"] = "inherited-value";
        const std::string out =
            home.run("env; cat /proc/*/environ /proc/*/cmdline; echo; echo fds: $(ls /proc/self/fd)").out;
        VERIFY_LACKS(out, "inherited-value");
        VERIFY_CONTAINS(out, "fds: 0 1 2 3\n"); // 3 is the folder that ls reads.
    }

    void theAgentWritesOnlyToItsOwnPlaces() {
        const test::Home home;
        const auto out = home.run("for d in . $HOME /tmp / /etc /usr /workspace /nodgate/trust; do "
                                  "touch $d/new 2>/dev/null && echo $d; done; echo out >/dev/stdout");
        COMPARE_TEXT(out.out, ".\n/home/agent\n/tmp\nout\n");
        QVERIFY(!fs::exists(home.repo() / "new"));
    }

    void landlockHoldsWhereTheMountsWouldAllow() {
        const test::Home home;
        const std::string rename = "echo x >/proc/self/comm";
        VERIFY_CONTAINS(home.run(rename).out, "Permission denied");
        QCOMPARE(home.run(rename, {"--runtime", "host"}).status, 0);
    }

    void seccompRefusesTheRealCalls() {
        const test::Home home;
        COMPARE_TEXT(home.output({"run", "--", NODGATE_BUILD_DIR "/test-bin/syscall-probe"}),
                     "tiocsti EPERM\ntiocsti-high EPERM\nkeyctl EPERM\nio_uring ENOSYS\nvsock EAFNOSUPPORT\n"
                     "inet ok\nuserns EPERM\n");
    }

    void theAgentReachesItsOwnServer() {
        const test::Home home;
        const auto out =
            home.run("perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalAddr => "
                     "\"127.0.0.1:3000\", Listen => 1); $c = $s->accept; while (<$c>) { last if /^\\r/ } "
                     "print $c \"HTTP/1.0 200 OK\\r\\n\\r\\nmine\\n\"' & "
                     "until curl -s http://localhost:3000/; do sleep 0.1; done");
        COMPARE_TEXT(out.out, "mine\n");
        QVERIFY(home.events(home.lastRun(), "http").empty());
    }

    void listedFoldersAreMountedAsListed() {
        const test::Home home;
        home.write("home/docs/note", "read me\n");
        home.write("home/cache/old", "");
        const auto policy = home.write("policy.yaml", "files: {read: [~/docs], write: [~/cache]}\n");
        const std::string base = home.path() / "home";
        const auto out =
            home.run("cd " + base + "; cat docs/note; touch docs/new cache/new", {"--policy", policy});
        VERIFY_CONTAINS(out.out, "read me");
        QVERIFY(fs::exists(base + "/cache/new") && !fs::exists(base + "/docs/new"));
    }

    void aMountThatWouldExposeTheStateIsRefused() {
        const test::Home home;
        fs::create_symlink(home.path(), home.path() / "home/innocent");
        const auto out =
            home.run("true", {"--policy", home.write("policy.yaml", "files: {read: [~/innocent]}\n")});
        QCOMPARE(out.status, 125);
        VERIFY_CONTAINS(out.err, "way out of the sandbox");
    }

    void aProgramComesInWithoutItsNeighbours() {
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
};

NODGATE_TEST(IsolationTest, "isolation")
#include "isolation_test.moc"
