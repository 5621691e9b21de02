#include "tests/faults/siege.h"

using namespace nodgate;

/// The workers that every run has.
class WorkerFaultsTest : public QObject {
    Q_OBJECT

    static void besiege(const std::string& program, int times, std::size_t mostInterrupted) {
        VERIFY_HOLDS([&] {
            test::Yard yard;
            test::Siege siege(yard, {{}, {"--runtime", "worktree"}, {"--runtime", "host"}});
            siege.kill(times, {.victims = siege.workers({program}), .mostInterrupted = mostInterrupted});
            siege.lift();
        });
    }

private Q_SLOTS:
    /// A gate that has been killed six times ends its run.
    void thirtyKillsOfAGate() { besiege("nodgate-gate", 30, 1); }
    void fourteenKillsOfAScreen() { besiege("nodgate-screen", 14, 0); }
    void thirtyKillsOfAGitWorker() { besiege("nodgate-git", 30, 0); }
};

NODGATE_TEST(WorkerFaultsTest, "workers")
#include "workers_test.moc"
