// The ssh:// provider by itself, against a real sshd.

#include "tests/remote/far_account.h"
#include "tests/remote/far_user.h"

#include <csignal>
#include <random>

using namespace nodgate;

namespace {

using test::FarAccount;

std::string everyByte(std::size_t size) {
    std::mt19937 random(22);
    std::string bytes(size, '\0');
    std::ranges::generate(bytes, [&random] { return static_cast<char>(random()); });
    return "\n~." + bytes;
}

void awaitText(QProcess& process, const char* text) {
    QByteArray seen;
    test::await([&] { return (seen += process.readAllStandardOutput()).contains(text); }, text);
}

} // namespace

class SshTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRunsWholeLifeTakesOneConnection() {
        const FarAccount far;
        const provider::Machine machine = far.create();
        QVERIFY(machine.isolation == provider::Machine::Isolation::Shared && !machine.network.enforced);
        QCOMPARE(fs::status(machine.folder).permissions(), fs::perms::owner_all);

        const std::string bytes = everyByte(3'000'000);
        const std::string kept = machine.cache + "/a b/it's";
        QCOMPARE(far.ask("copy", {"in", kept, "750"}, bytes).status, 0);
        QCOMPARE(fs::status(kept).permissions(), static_cast<fs::perms>(0750));
        QVERIFY(far.ask("copy", {"out", kept}).out == bytes);
        QCOMPARE(far.ask("copy", {"out", kept + ".missing"}).status, 125);
        QCOMPARE(far.ask("copy", {"in", machine.folder, "600"}, "x").status, 125);

        const test::Outcome echoed = far.shell("cat; pwd >&2; exit 7", bytes);
        QVERIFY(echoed.out == bytes);
        COMPARE_TEXT(echoed.err, machine.folder + "\n");
        QCOMPARE(echoed.status, 7);
        VERIFY_CONTAINS(far.ask("exec", {"--pty", "--", "tty"}).out, "/dev/pts/");

        const test::Outcome left = far.shell("mkdir -p locked/in; chmod 0 locked; "
                                             "setsid sleep 600 </dev/null >/dev/null 2>&1 & echo $!");
        QCOMPARE(::kill(std::stoi(left.out), 0), 0);
        QCOMPARE(far.ask("renew", {"600"}).status, 0);
        QCOMPARE(far.ask("destroy").status, 0);
        test::awaitNothingLeft(far.sshd);
        QVERIFY(fs::exists(kept));
        QVERIFY(fs::is_empty(far.state.path() / "ssh"));
        QCOMPARE(far.sshd.connections(), std::size_t{1});

        VERIFY_CONTAINS(far.shell("true").err, "far folder is gone");
        VERIFY_CONTAINS(far.ask("renew", {"600"}).err, "no longer has the run's folder");
        QCOMPARE(far.ask("destroy").status, 0);
    }

    void anyLoginShellAndItsNoiseWillDo_data() {
        QTest::addColumn<QString>("shell");
        QTest::addColumn<QString>("startUpFile");
        QTest::newRow("bash") << "/bin/bash"
                              << ".bashrc";
        QTest::newRow("fish") << "/usr/bin/fish"
                              << ".config/fish/config.fish";
        QTest::newRow("tcsh") << "/usr/bin/tcsh"
                              << ".cshrc";
    }

    void anyLoginShellAndItsNoiseWillDo() {
        QFETCH(QString, shell);
        QFETCH(QString, startUpFile);
        const FarAccount far(shell.toStdString());
        far.put(startUpFile.toStdString(), "seq 5000; sh -c 'echo Grumble >&2'; printf Welcome\n");
        VERIFY_CONTAINS(test::execute(far.ssh({"far", "true"})).out, "Welcome");
        far.create();
        std::string word = "\\\\ \\' !! $HOME %s \\n {a,b} ~ \n";
        for (int byte = 1; byte < 128; ++byte) {
            word += static_cast<char>(byte);
        }
        const test::Outcome outcome = far.ask("exec", {"--", "printf", "[%s]", word, "", "é"});
        COMPARE_TEXT(outcome.out, "[" + word + "][][é]");
        COMPARE_TEXT(outcome.err, "");
        COMPARE_TEXT(far.ask("exec", {"--pty", "--", "printf", "only"}).out, "only");
        QCOMPARE(far.ask("destroy").status, 0);
        QVERIFY(far.sshd.runFolders().empty());
    }

    void lendsTheFarSideNothing() {
        FarAccount far;
        const std::string here = far.state.path();
        QProcess agent;
        test::start(agent, {{"ssh-agent", "-D", "-a", here + "/agent"}});
        awaitText(agent, "Agent pid");
        far.environment.insert({{"SSH_AUTH_SOCK", here + "/agent"}, {"SERVICE_KEY", "kept-at-home"}});
        const std::string tunnel = far.sshd.home() / "tunnel";
        const std::string generous = "IdentityAgent SSH_AUTH_SOCK\nForwardAgent yes\nSendEnv SERVICE_*\n"
                                     "PermitLocalCommand yes\nLocalCommand touch " +
                                     here +
                                     "/local\n"
                                     "RemoteForward " +
                                     tunnel + " " + here + "/agent\n";
        far.sshd.configureClient(generous + "RemoteCommand false\nRequestTTY force\nSessionType none\n"
                                            "StdinNull yes\nForkAfterAuthentication yes\n");
        far.create();
        const test::Outcome seen = far.shell("env; cat; tty", "typed\n");
        VERIFY_CONTAINS(seen.out, "typed\nnot a tty");
        VERIFY_LACKS(seen.out, "kept-at-home");
        QVERIFY(!fs::exists(here + "/local") && !fs::exists(tunnel));
        // The login's own files see the session before nodgate's command does.
        far.sshd.configureClient("");
        far.put(".ssh/rc", "env >seen");
        far.sshd.configureClient(generous);
        far.run = "r2";
        far.create();
        VERIFY_LACKS(readFile(far.sshd.home() / "seen", 1 << 16), "SSH_AUTH_SOCK");

        test::execute(far.ssh({"far", "true"}));
        VERIFY_CONTAINS(readFile(far.sshd.home() / "seen", 1 << 16), "SSH_AUTH_SOCK");
        VERIFY_CONTAINS(readFile(far.sshd.home() / "seen", 1 << 16), "kept-at-home");
        QVERIFY(fs::exists(here + "/local") && fs::exists(tunnel));
        agent.terminate();
        agent.waitForFinished();
    }

    void goesThroughAJumpHost() {
        FarAccount far;
        far.sshd.configureClient("Host inner\nProxyJump gateway\n");
        far.target = "ssh://inner";
        far.create();
        COMPARE_TEXT(far.shell("echo there").out, "there\n");
        QCOMPARE(far.ask("destroy").status, 0);
        QCOMPARE(far.sshd.connections(), std::size_t{2});

        // The jump's own ssh would ask about the key.
        far.environment.insert({{"SSH_ASKPASS", far.state.write("ask", "#!/bin/sh\necho yes", 0755)},
                                {"SSH_ASKPASS_REQUIRE", "force"}});
        writeFile(far.sshd.path() / "known_hosts", "");
        VERIFY_CONTAINS(far.tryCreate().err, "the host key of inner or its jump host is not known");
        QVERIFY(fs::is_empty(far.sshd.path() / "known_hosts"));
    }

    void joinsTheUsersMasterAndLeavesItRunning() {
        const FarAccount far;
        const std::string socket = far.state.path() / "master";
        far.sshd.configureClient("ControlMaster auto\nControlPath " + socket + "\n");
        QProcess master;
        test::start(master, far.ssh({"far", "echo up; cat"}));
        awaitText(master, "up");
        fs::remove(far.sshd.path() / "key");
        far.create();
        QCOMPARE(far.ask("destroy").status, 0);
        QCOMPARE(far.sshd.connections(), std::size_t{1});
        QCOMPARE(test::finish(master).status, 0);
    }

    void aDroppedLinkEndsExecAndSparesWhatItLeft() {
        FarAccount far;
        far.create();
        QProcess link;
        test::start(link, far.command("exec", {"--", "sh", "-c",
                                               "setsid sleep 600 </dev/null >/dev/null 2>&1 & echo $! >pid; "
                                               "echo up; cat"}));
        awaitText(link, "up");
        far.sshd.block();
        far.sshd.drop();
        test::await([&link] { return link.state() == QProcess::NotRunning; }, "the link's end");
        const test::Outcome dropped = test::finish(link);
        QCOMPARE(dropped.status, 125);
        VERIFY_CONTAINS(dropped.err, "the link to far broke");
        VERIFY_CONTAINS(far.shell("true").err, "cannot reach far");
        far.sshd.block(false);
        QCOMPARE(far.shell("kill -0 $(cat pid)").status, 0);
    }

    void aCopyThatIsCutLeavesNoFile() {
        FarAccount far("/bin/bash");
        const provider::Machine machine = far.create();
        far.put("bin/cat", "#!/bin/sh\nexec head -c 1000");
        far.put(".bashrc", "PATH=$HOME/bin:$PATH");
        QCOMPARE(far.ask("copy", {"in", machine.cache + "/program", "755"}, everyByte(5000)).status, 125);
        QVERIFY(fs::is_empty(machine.cache));
    }

    void anAbandonedFolderRemovesItself() {
        FarAccount far;
        far.create();
        far.shell("setsid sleep 600 </dev/null >/dev/null 2>&1 &");
        QCOMPARE(far.ask("renew", {"1"}).status, 0);
        far.sshd.drop();
        test::awaitNothingLeft(far.sshd);
    }

    void theNextRunRemovesWhatARestartLeft() {
        FarAccount far;
        const fs::path expired = far.create().folder;
        far.run = "r2";
        far.create();
        writeFile(expired.parent_path() / "expires", "1\n", 0644);
        far.run = "r3";
        far.create();
        COMPARE_TEXT(join(far.sshd.runFolders(), " "), "r2 r3");
    }

    void anUnfitMachineIsRefusedAndLeftAsItWas() {
        const FarAccount far("/bin/bash");
        const auto refusal = [&far](const std::string& startUp) {
            far.put(".bashrc",
                    "PATH=/usr/bin:/bin; case $BASH_EXECUTION_STRING in exec*) " + startUp + ";; esac");
            const test::Outcome outcome = far.tryCreate();
            return outcome.status == 125 ? outcome.err : "accepted";
        };
        far.put("other/uname", "#!/bin/sh\necho Darwin arm64");
        VERIFY_CONTAINS(refusal("PATH=$HOME/other:$PATH"),
                        "far is Darwin arm64, and this nodgate is built for");
        far.put("locked/bwrap", "#!/bin/sh\necho No permissions to create a namespace >&2; exit 1");
        VERIFY_CONTAINS(refusal("PATH=$HOME/locked:$PATH"), "cannot start a sandbox: No permissions");
        VERIFY_CONTAINS(refusal("mkdir few; ln -s /bin/{sh,cat,uname} few; PATH=$HOME/few"),
                        "has no bubblewrap");
        VERIFY_CONTAINS(refusal("export XDG_CACHE_HOME=/dev/null"), "write to /dev/null/nodgate");
        VERIFY_CONTAINS(refusal("echo Not today; exit 1"), "did not run `sh`: Not today");
        test::awaitNothingLeft(far.sshd);
        QVERIFY(fs::is_empty(far.state.path() / "ssh"));
    }

    void doctorListsProvidersAndTriesATarget() {
        test::Sshd sshd;
        test::Home home;
        home.write("bin/nodgate-provider-lab", "#!/bin/sh\necho 'no lab here' >&2; exit 125", 0755);
        home.environment["PATH"] = (home.path() / "bin:").string() + sshd.searchPath();
        const std::string listed = home.output({"doctor"});
        VERIFY_CONTAINS(listed, "tested against a real sshd");
        VERIFY_CONTAINS(listed, "no lab here");
        QCOMPARE(sshd.connections(), std::size_t{0});

        const Json report = Json::parse(home.output({"doctor", "--json", "--remote", test::Sshd::target}));
        const Json& last = report["checks"].items().back();
        COMPARE_TEXT(last["name"].str(), "provider.ssh.target");
        QVERIFY(last["ok"].boolean() && last["required"].boolean());
        QVERIFY(fs::is_empty(sshd.home()));

        sshd.block();
        const test::Outcome cut = home.nodgate({"doctor", "--remote", test::Sshd::target});
        QCOMPARE(cut.status, 1);
        VERIFY_CONTAINS(cut.out, "cannot reach far");
        QCOMPARE(home.nodgate({"doctor", "--remote", "nowhere://"}).status, 1);
        QCOMPARE(home.nodgate({"doctor", "--remote", "far"}).status, 2);
    }
};

NODGATE_TEST(SshTest, "ssh")
#include "ssh_test.moc"
