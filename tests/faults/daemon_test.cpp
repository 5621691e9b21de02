#include "tests/faults/processes.h"
#include "tests/faults/siege.h"

using namespace nodgate;

class DaemonFaultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fortyKillsOfTheDaemon() {
        VERIFY_HOLDS([] {
            test::Yard yard;
            test::Siege siege(yard, {{}, {"--runtime", "worktree"}, {"--runtime", "host"}});
            const int interrupted = siege.kill(
                40, {.victims = [&yard] { return std::vector{yard.daemon()}; }, .mostInterrupted = 3});
            QCOMPARE(interrupted, 3 * 40);
            siege.lift();
        });
    }
};

NODGATE_TEST(DaemonFaultsTest, "daemon")
#include "daemon_test.moc"
