#include "tests/remote/far_user.h"

using namespace nodgate;

/// A remote run that cannot start says why, runs nowhere, and leaves nothing.
class RefusalsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBadStartRunsNowhere_data() {
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("remedy");
        QTest::newRow("unreachable") << "cannot reach far"
                                     << "`ssh far`";
        QTest::newRow("unknown key") << "host key of far is not known"
                                     << "compare the fingerprint";
        QTest::newRow("changed key") << "host key of far has changed"
                                     << "Someone may be in between";
        QTest::newRow("refused key") << "far refused the login"
                                     << "ssh-copy-id";
        QTest::newRow("bad config") << "cannot read its configuration"
                                    << "`ssh -G far`";
        QTest::newRow("no provider") << "no provider serves nowhere://"
                                     << "nodgate-provider-nowhere";
        QTest::newRow("no program") << "no-such-program"
                                    << "Check that ssh://far has it";
    }

    void aBadStartRunsNowhere() {
        QFETCH(QString, cause);
        QFETCH(QString, remedy);
        const std::string fault = QTest::currentDataTag();
        test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        const fs::path knownHosts = sshd.path() / "known_hosts";
        std::vector<std::string> arguments = test::overSsh({"--", "sh", "-c", "echo ran; touch ran"});
        if (fault == "unreachable") {
            sshd.block();
        } else if (fault == "unknown key") {
            writeFile(knownHosts, "");
        } else if (fault == "changed key") {
            // By itself, ssh would log in all the same.
            sshd.configureClient("StrictHostKeyChecking no\n");
            writeFile(knownHosts, "[127.0.0.1]:" + std::to_string(sshd.port()) + " " +
                                      readFile(sshd.path() / "key.pub", 999));
        } else if (fault == "refused key") {
            fs::resize_file(sshd.path() / "server/authorized_keys", 0);
        } else if (fault == "bad config") {
            sshd.configureClient("NoSuchSetting yes\n");
        } else if (fault == "no provider") {
            arguments.at(3) = "nowhere://far";
        } else {
            arguments.at(5) = "no-such-program";
        }
        arguments.insert(arguments.begin(), "run");
        const test::Outcome outcome = home.nodgate(arguments);
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, cause.toStdString());
        VERIFY_CONTAINS(outcome.err, remedy.toStdString());
        COMPARE_TEXT(outcome.out, "");
        COMPARE_TEXT(test::execute({{"find", home.path(), "-name", "ran"}}).out, "");
        test::awaitNothingLeft(sshd);
        VERIFY_PRESENCE(test::contentOf(sshd.path() / "server/log"), "Accepted", fault == "no program");
    }

    void aBrokenProviderIsNamedAndItsMachineDestroyed() {
        test::Home home;
        const fs::path log = home.path() / "verbs";
        home.environment["PATH"] = (home.path() / "bin:/usr/bin:/bin").string();
        const std::string machine = R"({"version": 1, "isolation": "shared", "folder": "/far"})";
        for (const auto& [branches, cause] : std::map<std::string, std::string>{
                 {"create) echo nonsense;;", "`create`"},
                 {"create) echo '" + machine + "';; copy|exec) echo 'the disk is full' >&2; exit 125;;",
                  "the disk is full"}}) {
            fs::remove(log);
            home.write("bin/nodgate-provider-lab",
                       join({"#!/bin/sh\necho $1 >>", log, "\ncase $1 in ", branches, " esac\n"}, ""), 0755);
            const test::Outcome outcome =
                home.run("echo ran", {"--runtime", "remote", "--remote", "lab://x"});
            QCOMPARE(outcome.status, 125);
            VERIFY_CONTAINS(outcome.err, cause);
            COMPARE_TEXT(outcome.out, "");
            test::await([&log] { return test::contentOf(log).ends_with("destroy\n"); }, "destroy");
        }
    }
};

NODGATE_TEST(RefusalsTest, "refusals")
#include "refusals_test.moc"
