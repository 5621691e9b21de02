#include "tests/remote/far_user.h"

using namespace nodgate;

class LinkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void whileTheLinkIsDownNothingGetsOutAndNoOutputIsLost() {
        test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const fs::path policy = home.policy({{"api.test", &server}}, {}, "  default: allow");
        // One process with no further command, since each start would wait for its ruling.
        home.write("project/agent.pl", R"(use IO::Socket::INET; $| = 1;
            sub mark { open my $file, '>', shift; }
            mark 'started'; print "up\n";
            select undef, undef, undef, 0.02 until -e 'cut';
            print "$_\n" for 1 .. 20000;
            my $gate = IO::Socket::INET->new($ENV{HTTPS_PROXY} =~ m{([\d.]+:\d+)/?$});
            print $gate "CONNECT api.test:443 HTTP/1.1\r\nHost: api.test:443\r\n\r\n" if $gate;
            unless (fork) { mark 'tried'; exec 'touch', 'ruled'; }
            wait; close $gate; <STDIN>; exec 'curl', '-s', 'https://api.test/';)");
        test::git(home.repo(), {"add", "."});
        test::git(home.repo(), {"commit", "-m", "Agent"});
        const std::string run = home.start("exec perl agent.pl", test::overSsh({"--policy", policy}));
        home.awaitOutput(run, "up\n");
        const fs::path workspace = test::farFile(sshd, "started").parent_path();

        sshd.block();
        sshd.drop();
        writeFile(workspace / "cut", "", 0644);
        test::await([&] { return fs::exists(workspace / "tried"); }, "the agent to go on alone");
        COMPARE_TEXT(home.output({"transcript", run}), "up\n");
        QVERIFY(!fs::exists(workspace / "ruled"));
        QCOMPARE(server.connections(), 0U);

        sshd.block(false);
        home.awaitOutput(run, "\n20000\n");
        home.output({"send", run, ""});
        home.output({"wait", run});
        QVERIFY(home.output({"transcript", run}) ==
                "up\n" + test::execute({{"seq", "20000"}}).out + "\nserved\n");
        VERIFY_CONTAINS(home.output({"diff", run}), "b/tried");
        test::awaitNothingLeft(sshd);
    }

    void aSilentLinkIsNoticedAndReplaced() {
        test::Sshd sshd;
        test::Home home;
        // The first value wins, so this ssh gives up after 8 seconds and not 20.
        home.write("bin/ssh",
                   "#!/bin/sh\nexec " + sshd.path().string() + "/bin/ssh -oServerAliveInterval=2 \"$@\"",
                   0755);
        home.environment["PATH"] = (home.path() / "bin:").string() + sshd.searchPath();
        const std::string run = home.start("echo up; read line; echo \"got $line\"", test::overSsh());
        home.awaitOutput(run, "up\n");
        sshd.stall();
        home.output({"send", run, "this"});
        home.awaitOutput(run, "got this");
        home.output({"wait", run});
        COMPARE_TEXT(home.output({"transcript", run}), "up\nthis\ngot this\n");
        COMPARE_TEXT(home.events(run, "link").at(0)["detail"]["link"].str(), "lost");
        test::awaitNothingLeft(sshd);
    }

    void whatAKilledDaemonLeftThereIsFetchedAndRemoved() {
        test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        const std::string run = home.start("echo last >work; echo up; sleep 1000", test::overSsh());
        home.awaitOutput(run, "up\n");
        test::killDaemonUnder(home, run);
        VERIFY_CONTAINS(home.nodgate({"wait", run}).err, "the daemon ended");

        sshd.block();
        sshd.drop();
        VERIFY_CONTAINS(home.nodgate({"rm", run}).err, "cannot be fetched");
        QCOMPARE(sshd.runFolders().size(), std::size_t{1});
        sshd.block(false);
        QCOMPARE(home.nodgate({"rm", run}).status, 1); // The work is here now, and not landed.
        VERIFY_CONTAINS(home.output({"diff", run}), "+last");
        test::awaitNothingLeft(sshd);
    }

    void dropsInTheMiddleOfAFloodLoseAndRepeatNothing() {
        test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        const std::string run = home.start(
            "stty -echo; echo up; for part in 1 2 3; do read go; seq ${part}00000 ${part}99999; done",
            test::overSsh());
        home.awaitOutput(run, "up\n");
        for (const std::string part : {"1", "2", "3"}) {
            home.output({"send", run, "go"});
            home.awaitOutput(run, part + "00000\n");
            sshd.drop();
        }
        home.output({"wait", run});
        QVERIFY(home.output({"transcript", run}) ==
                "up\n" + test::execute({{"seq", "100000", "399999"}}).out);
    }
};

NODGATE_TEST(LinkTest, "link")
#include "link_test.moc"
