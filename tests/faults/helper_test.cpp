#include "tests/faults/processes.h"
#include "tests/faults/siege.h"

#include <unistd.h>

#include <csignal>

using namespace nodgate;

class HelperFaultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thirtyKillsOfAHelperOrItsSandbox() {
        VERIFY_HOLDS([] {
            test::Yard yard;
            test::Siege siege(yard, {{}, {"--runtime", "worktree"}, {"--runtime", "host"}});
            // One run may notice a round late.
            const int interrupted = siege.kill(
                30, {.victims = siege.workers({"nodgate-helper", "helper", "bwrap"}), .mostInterrupted = 2});
            QVERIFY(interrupted > 0);
            siege.lift();
        });
    }

    /// A paused helper cannot act, and on the host no namespace ends its processes for it.
    void aPausedRunOnTheHostEndsWithEitherHelperOrTheDaemon() {
        VERIFY_HOLDS([] {
            test::Yard yard;
            yard.start("held", "host");
            for (std::size_t victim = 0; victim < 3; ++victim) {
                yard.home.output({"pause", "held"});
                std::vector<pid_t> victims = test::descendantsNamed(yard.daemon(), {"nodgate-helper"});
                victims.push_back(yard.daemon());
                QVERIFY(test::killOwn(victims.at(victim)));
                yard.checkSupervision();
                yard.checkShownInterrupted("held");
                QVERIFY(test::descendantsNamed(yard.daemon(), {"perl"}).empty());
                yard.resume("held");
            }
        });
    }

    /// As by `pkill -9 nodgate`. All are stopped first, so that none can clean up after another.
    void aRunOnTheHostEndsThoughBothHelpersAreKilledAtOnce() {
        VERIFY_HOLDS([] {
            test::Yard yard;
            yard.start("bereft", "worktree");
            for (const bool withTheDaemon : {false, true}) {
                std::vector<pid_t> victims = test::descendantsNamed(yard.daemon(), {"nodgate-helper"});
                QCOMPARE(victims.size(), 2U);
                QCOMPARE(test::descendantsNamed(yard.daemon(), {"perl"}).size(), 2U);
                if (withTheDaemon) {
                    victims.push_back(yard.daemon());
                }
                std::ranges::for_each(victims, [](pid_t victim) { ::kill(victim, SIGSTOP); });
                QVERIFY(std::ranges::all_of(victims, test::killOwn));
                // The agent itself needs no daemon to end. What it started ends with the next one.
                test::await([] { return test::descendantsNamed(::getpid(), {"perl"}).size() < 2; },
                            "the agent to end");
                yard.checkShownInterrupted("bereft");
                yard.checkSupervision();
                yard.resume("bereft");
            }
        });
    }

    void anAgentThatIsKilledOrStoppedWasNotInterrupted() {
        test::Yard yard;
        for (const char* runtime : {"sandbox", "host"}) {
            QCOMPARE(yard.home.run("kill -KILL $$", {"--runtime", runtime}).status, 137);
            QCOMPARE(yard.home.show(yard.home.lastRun())["interrupted"], Json(false));
            yard.start(runtime, runtime);
            yard.home.output({"stop", runtime});
            QCOMPARE(yard.record(runtime)["interrupted"], Json(false));
        }
    }
};

NODGATE_TEST(HelperFaultsTest, "helper")
#include "helper_test.moc"
