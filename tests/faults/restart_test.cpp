#include "core/base/text.h"
#include "core/store/store.h"
#include "tests/faults/processes.h"
#include "tests/faults/yard.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <list>

using namespace nodgate;

/// How a daemon starts, and what it makes of what it finds.
class RestartFaultsTest : public QObject {
    Q_OBJECT

    static void race(test::Yard& yard, const std::string& round, int count) {
        std::list<QProcess> clients(count);
        int number = 0;
        for (QProcess& client : clients) {
            test::start(client, yard.home.command(yard.arguments(round + std::to_string(++number), {}, 1)));
        }
        for (QProcess& client : clients) {
            const test::Outcome outcome = test::finish(client);
            test::insist(outcome.status == 0, outcome.err);
        }
        yard.await([&] { return test::adoptedDaemons() == std::vector{yard.daemon()}; },
                   "one daemon to be left");
        for (; number > 0; --number) {
            yard.checkEvidence(round + std::to_string(number));
            yard.home.output({"verify", "../run.zip", "--key", yard.call("key")["key"].str()});
        }
        yard.checkSupervision();
        yard.checkNoOrphans();
    }

private Q_SLOTS:
    void ofDaemonsThatRaceOneServesAll_data() {
        QTest::addColumn<int>("count");
        QTest::newRow("two") << 2;
        QTest::newRow("eight") << 8;
    }

    void ofDaemonsThatRaceOneServesAll() {
        QFETCH(const int, count);
        VERIFY_HOLDS([count] {
            test::Yard yard;
            race(yard, "fresh", count);
            yard.start("cut");
            QVERIFY(test::killOwn(yard.daemon()));
            race(yard, "stale", count);
            yard.checkShownInterrupted("cut");
            QCOMPARE(yard.home.events("cut", "seal").size(), 1U);
            yard.resume("cut");
        });
    }

    void aDaemonKilledAsItPreparesLeavesNoFolderAndNoWorker() {
        test::Yard yard;
        yard.daemon();
        // The git worker waits at this file before it is confined.
        const fs::path settings = yard.home.repo() / ".git/config";
        fs::rename(settings, yard.home.path() / "config");
        QCOMPARE(::mkfifo(settings.c_str(), 0600), 0);
        QProcess client;
        test::start(client, yard.home.command(yard.arguments("never", {})));
        Fd writer;
        test::await(
            [&] {
                writer.reset(::open(settings.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
                return static_cast<bool>(writer);
            },
            "the git worker to wait");
        QVERIFY(!fs::is_empty(yard.home.paths().runs()));
        QVERIFY(test::killOwn(yard.daemon()));
        QVERIFY(test::finish(client).status > 0);
        VERIFY_HOLDS([&] {
            yard.checkSupervision();
            yard.checkNoOrphans();
        });
        QVERIFY(fs::is_empty(yard.home.paths().runs()));
    }

    void anInterruptedSetUpRunsAgain() {
        test::Yard yard;
        const std::string run = yard.home.start(
            "cat tries", {"--setup", "echo try >>tries; echo begun; [ $(wc -l <tries) -gt 1 ] || sleep 600"});
        yard.home.awaitOutput(run, "begun");
        QVERIFY(test::killOwn(yard.daemon()));
        yard.awaitSeal(run);
        COMPARE_TEXT(yard.home.output({"run", "--resume", run}), "begun\ntry\ntry\n");
        COMPARE_TEXT(yard.home.output({"run", "--resume", run}), "try\ntry\n");
    }

    void anOldRecordsPolicyNameIsNotLookedUpAgain() {
        const test::Home home;
        const fs::path policy = home.write("own.yaml", "version: 1\nnetwork: {default: deny}\n");
        QCOMPARE(home.run("true", {"--policy", policy}).status, 0);
        const std::string run = home.lastRun();
        home.output({"daemon", "stop"});
        {
            store::Store store(home.paths().database());
            store.putRun(run, store.run(run).set("policy_origin", nullptr));
        }
        home.write("own.yaml", "version: 1\nextends: balanced\n");
        home.output({"run", "--resume", run});
        QCOMPARE(home.show(run)["policy_origin"]["on_preset"], Json(false));
    }

    void checkpointsGoOnFromPageToPageAndDaemonToDaemon() {
        test::Yard yard;
        const std::string run = yard.home.start("read line");
        const fs::path file = fs::path(yard.home.show(run)["workspace"].str()) / "file";
        for (int number = 2; number <= 36; ++number) {
            writeFile(file, std::string(number, 'x'));
            const Json list = yard.call("run.checkpoints", Json::object({{"run", run}}));
            QVERIFY(std::ssize(list["checkpoints"].items()) >= number);
        }
        QVERIFY(test::killOwn(yard.daemon()));
        writeFile(file, "last");
        yard.awaitSeal(run);
        const Json list = Json::parse(yard.home.output({"checkpoints", run, "--json"}));
        for (std::size_t at = 0; at < list.items().size(); ++at) {
            COMPARE_TEXT(list.items()[at]["id"].str(), std::to_string(at + 1));
        }
        yard.home.output({"rewind", run, std::to_string(list.items().size() - 1)});
        COMPARE_TEXT(readFile(file, 99), std::string(36, 'x'));
    }
};

NODGATE_TEST(RestartFaultsTest, "restart")
#include "restart_test.moc"
