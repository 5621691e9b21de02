#include "core/base/digest.h"
#include "core/receipts/receipt.h"
#include "tests/unit/evidence/sample.h"

#include <atomic>
#include <future>

using namespace nodgate;

class LedgerTest : public QObject {
    Q_OBJECT

    const Json m_a = test::sampleRecord("a");
    const Json m_b = test::sampleRecord("b");

    /// Parks the ledger's thread, so that what `queue` adds is taken up all at once.
    static void queueTogether(const test::Home& home, const std::function<void()>& queue) {
        std::promise<void> queued;
        test::Home::await([&](const auto& parked) {
            home.ledger->flush([parked, go = queued.get_future().share()](const std::string&, std::int64_t) {
                parked("", 0);
                go.wait();
            });
        });
        queue();
        queued.set_value();
        home.flush();
    }

private Q_SLOTS:
    void reportsInOrderOnceOnDisk() {
        const test::Home home;
        home.play(m_a);
        std::vector<std::int64_t> seen;
        for (int index = 0; index < 1200; ++index) {
            home.ledger->append("a", {"http"}, [&](const std::string& failure, std::int64_t seq) {
                seen.push_back(failure.empty() && home.store->lastReceipt("a").seq >= seq ? seq : -1);
            });
        }
        home.flush();
        QCOMPARE(seen.size(), 1200U);
        for (int index = 0; index < 1200; ++index) {
            QCOMPARE(seen[index], index + 6);
        }
        QCOMPARE(test::verify(home.exportRun(m_a)).status, 3);
    }

    void anUnhurriedReceiptIsStoredWithNothingAfterIt() {
        const test::Home home;
        home.play(m_a);
        COMPARE_TEXT(
            home.await([&](const auto& done) { home.ledger->appendUnhurried("a", {"result"}, done); }), "");
        COMPARE_TEXT(home.lastReceipt("a")["kind"].str(), "result");
    }

    void anUnhurriedReceiptHoldsNothingUp() {
        test::Home home;
        home.play(m_a);
        std::atomic<int> groups = 0;
        home.ledger = std::make_unique<receipts::Ledger>(
            home.paths.database(), home.key,
            [&groups](const std::function<void()>& report) {
                ++groups;
                report();
            },
            std::chrono::hours(1));
        std::int64_t storedThen = 0;
        home.ledger->appendUnhurried("a", {"result"}, [&](const std::string&, std::int64_t) {
            storedThen = home.store->lastReceipt("a").seq;
        });
        COMPARE_TEXT(home.append("a", {"http"}), "");
        QCOMPARE(groups, 1);
        QCOMPARE(storedThen, 7);

        // Neither a seal nor the ledger's end waits for it, or loses it.
        home.ledger->appendUnhurried("a", {"result"});
        COMPARE_TEXT(home.seal(m_a), "");
        QCOMPARE(home.lastReceipt("a")["seq"].integer(), 9);
        QCOMPARE(test::verify(home.exportRun(m_a)).status, 0);
        home.play(m_b);
        home.ledger->appendUnhurried("b", {"result"});
        home.reopen();
        QCOMPARE(home.lastReceipt("b")["seq"].integer(), 6);
    }

    void goesOnAfterARestartAndSaysSo() {
        test::Home home;
        home.play(m_a);
        home.ledger->append("a", {"pause"});
        home.reopen();
        COMPARE_TEXT(home.append("a", {"failed"}), "");
        COMPARE_TEXT(home.seal(m_a), "");
        const test::Outcome outcome = test::verify(home.exportRun(m_a));
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.out, "8 receipts");
        VERIFY_CONTAINS(outcome.out, "The daemon ended during the run");
    }

    void nothingFollowsASeal() {
        test::Home home;
        home.play(m_a);
        COMPARE_TEXT(home.seal(m_a), "");
        home.reopen();
        VERIFY_CONTAINS(home.append("a", {"http"}), "is sealed");
        VERIFY_CONTAINS(home.seal(m_a, "another patch"), "is sealed");
        VERIFY_CONTAINS(
            home.await([&](const auto& done) { home.ledger->addChunk("a", {.data = "x"}, done); }),
            "is sealed");
        VERIFY_CONTAINS(home.await([&](const auto& done) { home.ledger->open(m_a, "", {"start"}, done); }),
                        "taken");
        QCOMPARE(test::verify(home.exportRun(m_a)).status, 0);
    }

    void aReopenedRunIsSealedAgainUnderItsNewPolicy() {
        test::Home home;
        home.play(m_a);
        const auto reopen = [&] {
            return home.await([&](const auto& done) { home.ledger->reopen(m_a, {}, done); });
        };
        VERIFY_CONTAINS(reopen(), "is not sealed");
        COMPARE_TEXT(home.seal(m_a), "");
        COMPARE_TEXT(reopen(), "");
        QCOMPARE(test::verify(home.exportRun(m_a)).status, 3);
        home.ledger->changePolicy("a", "version: 1\n", {"policy"}, {});
        home.ledger->addChunk("a", {.data = "more"});
        COMPARE_TEXT(home.seal(m_a, "another patch"), "");
        QCOMPARE(home.lastReceipt("a")["policy"].str(), sha256Hex("version: 1\n"));
        const test::Outcome outcome = test::verify(home.exportRun(m_a));
        QCOMPARE(outcome.status, 0);
        VERIFY_LACKS(outcome.out, "gap");

        COMPARE_TEXT(home.await([&](const auto& done) { home.ledger->remove("a", done); }), "");
        QVERIFY(home.store->runs().empty() && home.store->fileNames("a").empty());
        QVERIFY(home.store->lastReceipt("a").seq == 0 && home.store->chunks("a", 0, 1).empty());
    }

    void aBadJobFailsAlone() {
        const test::Home home;
        home.play(m_a);
        Json deep = Json::object();
        for (std::size_t depth = 1; depth < Json::maxDepth; ++depth) {
            deep = Json::object({{"in", deep}});
        }
        Json seqs;
        const auto note = [&](const std::string& failure, std::int64_t seq) {
            seqs.push(failure.empty() ? seq : -1);
        };
        queueTogether(home, [&] {
            home.ledger->append("a", {"http"}, note);
            home.ledger->append("unknown", {"http"}, note);
            home.ledger->append("a", {"seal"}, note);
            home.ledger->append("a", {.summary = std::string(receipts::maxReceiptBytes, 'x')}, note);
            home.ledger->append("a", {.detail = deep}, note);
            home.ledger->append("a", {.detail = deep["in"]}, note);
        });
        QCOMPARE(seqs, Json::array({6, -1, -1, -1, -1, 7}));
        QCOMPARE(test::verify(home.exportRun(m_a)).status, 3);
    }

    void aFullDiskFailsTheGroupAndTheSealAdmitsIt() {
        const test::Home home;
        home.play(m_a);
        std::vector<std::string> failures;
        const auto note = [&](const std::string& failure, std::int64_t) { failures.push_back(failure); };
        {
            const test::FileSizeLimit full(1);
            queueTogether(home, [&] {
                home.ledger->append("a", {"http"}, note);
                home.ledger->open(m_b, "", {"start"}, note);
                home.ledger->addChunk("a", {.data = "lost"}, note);
                home.ledger->append("a", {"http"}, note);
            });
            failures.push_back(home.seal(m_a));
        }
        QCOMPARE(failures.size(), 5U);
        for (const std::string& failure : failures) {
            VERIFY_CONTAINS(failure, "Free some disk space");
        }
        VERIFY_CONTAINS(home.append("b", {"http"}), "no evidence");
        COMPARE_TEXT(home.append("a", {"exit"}), "");
        COMPARE_TEXT(home.seal(m_a), "");

        const test::Outcome outcome = test::verify(home.exportRun(m_a));
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.out, "7 receipts");
        VERIFY_CONTAINS(outcome.out, "Receipts that could not be stored: 2.");
        VERIFY_CONTAINS(outcome.out, "transcript that could not be stored: 1.");
    }

    void aLargeSealHoldsUpOnlyItsOwnRun() {
        const test::Home home;
        home.play(m_a);
        home.play(m_b);
        for (int index = 0; index < 16; ++index) {
            home.ledger->addChunk("a", {.data = std::string(65536, 'x')});
        }
        Json order;
        const auto note = [&order](const char* name) {
            return [&order, name](const std::string& failure, std::int64_t) { order.push(name + failure); };
        };
        queueTogether(home, [&] {
            home.ledger->seal(m_a, std::string(600'000, '+'), {}, note("seal"));
            home.ledger->append("a", {"http"}, note("late: "));
            home.ledger->flush(note("flush"));
            home.ledger->append("b", {"http"}, note("other run"));
        });
        QCOMPARE(order, Json::array({"other run", "seal", "late: run a is sealed", "flush"}));
        QCOMPARE(test::verify(home.exportRun(m_a)).status, 0);
    }

    void aTranscriptMeasuredAsItComesIsTheOneThatIsExported() {
        for (const bool sizeFirst : {true, false}) {
            const test::Home home;
            home.ledger->open(m_a, "", {"start"}, {});
            home.ledger->open(m_b, "", {"start"}, {});
            home.ledger->addChunk("a", {.kind = sizeFirst ? 'r' : 'o', .data = "90x20"});
            std::int64_t ms = 9;
            for (const char* data : {"\033[1m\xE6", "\xBC", "\xA2\xFF\r\n", "cut \xF0\x9F"}) {
                home.ledger->addChunk("a", {.ms = ms ^= 7, .data = data});
                home.ledger->addChunk("a", {.ms = ms, .kind = 'r', .data = "70x10"});
                home.ledger->addChunk("b", {.kind = 'r', .data = "50x5"});
            }
            queueTogether(home, [&] { home.ledger->seal(m_a, "", {}, {}); });
            QCOMPARE(test::verify(home.exportRun(m_a)).status, 0);

            queueTogether(home, [&] {
                home.ledger->reopen(m_a, {}, {});
                home.ledger->addChunk("a", {.ms = 20, .kind = 'r', .data = "60x10"});
                home.ledger->addChunk("a", {.ms = 20, .data = "\x98\x80 resumed"});
                home.ledger->seal(m_a, "", {}, {});
            });
            COMPARE_TEXT(home.lastReceipt("a")["kind"].str(), "seal");
            QCOMPARE(home.lastReceipt("a")["seq"].integer(), 4);
            QCOMPARE(test::verify(home.exportRun(m_a)).status, 0);
        }
    }

    void aSealCoversOutputQueuedJustBeforeIt() {
        const test::Home home;
        queueTogether(home, [&] {
            home.ledger->open(m_a, "", {"start"}, {});
            home.ledger->addChunk("a", {.kind = 'r', .data = "90x20"});
            home.ledger->addChunk("a", {.data = "last words"});
            home.ledger->seal(m_a, "", Json::object({{"files", 0}}), {});
        });
        QVERIFY(home.lastReceipt("a")["detail"].has("files"));
        QCOMPARE(test::verify(home.exportRun(m_a)).status, 0);
    }
};

NODGATE_TEST(LedgerTest, "ledger")
#include "ledger_test.moc"
