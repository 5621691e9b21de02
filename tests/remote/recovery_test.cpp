#include "tests/remote/far_user.h"
#include "tests/teams/flows.h"

#include <csignal>

using namespace nodgate;

class RecoveryTest : public QObject {
    Q_OBJECT

    test::Sshd& sshd() { return *m_sshd; }
    test::Home& home() { return *m_home; }

    /// Starts a run, loses its link for good, and only then gives its far workspace the file `late`.
    std::string cutOffRun() {
        const std::string run = home().start("echo early >early; echo up; read line", test::overSsh());
        home().awaitOutput(run, "up\n");
        sshd().block();
        sshd().drop();
        test::await([&] { return home().show(run)["link"].str() == "lost"; }, "the link to be lost");
        writeFile(test::farFile(sshd(), "early").parent_path() / "late", "only far away\n", 0644);
        return run;
    }

    std::optional<test::Sshd> m_sshd;
    std::optional<test::Home> m_home;

private Q_SLOTS:
    void init() {
        m_sshd.emplace();
        m_home.emplace().environment["PATH"] = sshd().searchPath();
    }

    void cleanup() {
        m_home.reset();
        m_sshd.reset();
    }

    void aRunStoppedOutOfReachSaysSoAndRmDoesNotLoseItsWork() {
        const std::string run = cutOffRun();
        home().output({"stop", run});
        VERIFY_CONTAINS(home().show(run)["warnings"].dump(), "last changes may be only on ssh://far");
        VERIFY_CONTAINS(home().nodgate({"rm", run}).err, "cannot be fetched");
        VERIFY_CONTAINS(home().nodgate({"rewind", run, "1"}).err, "cannot be fetched");
        VERIFY_CONTAINS(home().nodgate({"diff", run}).err, "last changes may be only on ssh://far");
        QCOMPARE(sshd().runFolders().size(), 1U);

        sshd().block(false);
        VERIFY_CONTAINS(home().nodgate({"rm", run}).err, "unlanded work");
        VERIFY_CONTAINS(home().output({"diff", run}), "+only far away");
        test::awaitNothingLeft(sshd());
        home().output({"export", run, "-o", home().path() / "run.zip"});
        QCOMPARE(home().nodgate({"verify", home().path() / "run.zip"}).status, 0);
    }

    void afterADaemonsDeathAResumeFetchesWhatWasLeft() {
        const std::string run = cutOffRun();
        test::killDaemonUnder(home(), run);
        const test::Outcome refused = home().nodgate({"run", "--resume", run, "--", "cat", "late"});
        QCOMPARE(refused.status, 125);
        VERIFY_CONTAINS(refused.err, "--fork");

        sshd().block(false);
        VERIFY_CONTAINS(home().output({"run", "--resume", run, "--", "cat", "early", "late"}),
                        "only far away");
        test::awaitNothingLeft(sshd());
    }

    void aMachineThatHasLostTheRunEndsItAndItsFilesAreFetched() {
        const std::string run = cutOffRun();
        for (const pid_t process : sshd().processes()) {
            ::kill(process, SIGKILL);
        }
        sshd().block(false);
        QCOMPARE(home().nodgate({"wait", run}).status, 137);
        VERIFY_CONTAINS(home().show(run)["warnings"].dump(), "has lost the run");
        VERIFY_CONTAINS(home().output({"diff", run}), "+only far away");
        test::awaitNothingLeft(sshd());
    }

    void aBridgeThatDiesLeavesNoAgentAndLosesNoWork() {
        const std::string run = home().start("echo kept >~/note; echo up; read line", test::overSsh());
        home().awaitOutput(run, "up\n");
        ::kill(home().worker("nodgate-bridge"), SIGKILL);
        QCOMPARE(home().nodgate({"wait", run}).status, 137);
        test::awaitNothingLeft(sshd());
        COMPARE_TEXT(test::contentOf(home().paths().runs() / run / "home/note"), "kept\n");
    }

    void aMachineThatIsGoneEndsTheRunAndSaysWhatIsLost() {
        const std::string live = cutOffRun();
        fs::remove_all(sshd().home() / ".cache/nodgate/runs" / sshd().runFolders().at(0) / "files");
        sshd().block(false);
        QCOMPARE(home().nodgate({"wait", live}).status, 137);
        VERIFY_CONTAINS(home().show(live)["warnings"].dump(), "last changes may be lost");
        QVERIFY(sshd().runFolders().empty());
    }

    void aResumeGoesOnWhereWhatWasLeftIsGone() {
        const std::string run = home().start("echo up; read line", test::overSsh());
        home().awaitOutput(run, "up\n");
        test::killDaemonUnder(home(), run);
        fs::remove_all(sshd().home() / ".cache/nodgate/runs" / sshd().runFolders().at(0) / "files");
        const test::Outcome resumed = home().nodgate({"run", "--resume", run, "--", "true"});
        QCOMPARE(resumed.status, 0);
        VERIFY_CONTAINS(resumed.err, "last changes may be lost");
        test::awaitNothingLeft(sshd());
    }

    void aNodeThatWasCutOffIsFetchedBeforeItIsRewound() {
        test::Flows flows;
        flows.home.environment["PATH"] = sshd().searchPath();
        flows.detach(
            "nodes:\n  there: {runtime: remote, remote: 'ssh://far', repo: project, outputs: [never],\n"
            "          command: 'echo kept >~/note; echo bad >made; echo up; sleep 1000'}\n");
        const std::string run = flows.awaitUp("there");
        const fs::path outputs =
            flows.home.paths().data / "workflows" / flows.show()["id"].str() / "runs" / run;
        QVERIFY(fs::exists(outputs));
        ::kill(flows.home.daemon(), SIGKILL);
        test::await([&] { return flows.workflow({"ls"}).status == 0 && !fs::exists(outputs); },
                    "the node to fail");
        flows.home.output({"rewind", run, "1"});
        test::awaitNothingLeft(sshd());
        COMPARE_TEXT(test::contentOf(flows.home.paths().runs() / run / "home/note"), "kept\n");
        COMPARE_TEXT(flows.home.output({"diff", run}), "");
    }

    void onADedicatedMachineNoSkillComesBackWithTheHome() {
        home().write("bin/nodgate-provider-box", R"(#!/bin/sh
box=${2#*://}/$3
case $1 in
create) mkdir -p $box/far $box/tmp; echo '{"version": 1, "isolation": "dedicated", "folder": "/far"}' ;;
copy) cat >$box$5; chmod 700 $box$5 ;;
destroy) chmod -R u+rwx $box; rm -r $box ;;
exec) shift 4; exec env -i bwrap --bind $box / --ro-bind /usr /usr --ro-bind /bin /bin --ro-bind /lib /lib \
    --ro-bind-try /lib64 /lib64 --dev /dev --bind /proc /proc "$@" ;;
esac
)",
                     0755);
        home().environment["PATH"] = home().path() / "bin:/usr/bin:/bin";
        const fs::path skill =
            home()
                .write("notes/SKILL.md", "---\nname: notes\ndescription: Takes notes.\n---\n")
                .parent_path();
        home().output({"skill", "sign", skill});
        home().output({"skill", "add", skill});
        const std::string run(trimmed(home().output(
            {"run", "--detach", "--runtime", "remote", "--remote",
             "box://" + (home().path() / "boxes").string(), "--agent",
             home().write("shell.yaml", "version: 1\nprogram: sh\nskills: skills\n"), "--skill", "notes",
             "--", "-c", "cp ~/skills/notes/SKILL.md ~/note; echo >made; echo up; read line"})));
        home().awaitOutput(run, "up\n");
        test::killDaemonUnder(home(), run);
        VERIFY_CONTAINS(home().nodgate({"rm", run}).err, "unlanded work");
        VERIFY_CONTAINS(test::contentOf(home().paths().runs() / run / "home/note"), "Takes notes.");
        QVERIFY(!fs::exists(home().paths().runs() / run / "home/skills/notes/SKILL.md"));
    }
};

NODGATE_TEST(RecoveryTest, "recovery")
#include "recovery_test.moc"
