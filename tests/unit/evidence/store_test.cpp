#include "core/store/schema.h"
#include "tests/unit/evidence/sample.h"

using namespace nodgate;

class StoreTest : public QObject {
    Q_OBJECT

    static void expectRefusedAndUntouched(const fs::path& file, const char* message) {
        const std::string before = readFile(file, 1 << 20);
        VERIFY_CONTAINS(test::errorOf([&] { const store::Store store(file); }), message);
        QVERIFY(readFile(file, 1 << 20) == before);
    }

private Q_SLOTS:
    void keepsRunsApartAndInOrder() {
        const test::TempDir folder;
        store::Store store(folder.path() / "db");
        const std::string odd = "b'; DROP TABLE runs; --";
        const std::string binary("\0\xFF", 2);
        store.putRun(odd, "first");
        store.putRun("a", "second");
        store.putRun(odd, "changed");
        QCOMPARE(Json(store.runs()), Json::array({"changed", "second"}));

        for (const int seq : {1, 2, 3}) {
            store.addReceipt("a", {seq, "line " + std::to_string(seq)});
            store.addChunk("a", {.ms = seq, .data = binary});
            store.addChunk(odd, {.data = "other"});
        }
        QCOMPARE(store.receipts("a", 1, 1).size(), 1U);
        COMPARE_TEXT(store.receipts("a", 1, 1).at(0).line, "line 2");
        QCOMPARE(store.lastReceipt("a").seq, 3);
        QCOMPARE(store.lastReceipt(odd).seq, 0);
        VERIFY_CONTAINS(test::errorOf([&] { store.addReceipt("a", {3, "again"}); }), "UNIQUE");

        const auto chunks = store.chunks("a", 0, 3);
        QCOMPARE(chunks.size(), 2U);
        QCOMPARE(chunks[1].data, binary);
        QCOMPARE(store.chunks("a", chunks[1].id, 3).at(0).ms, 3);

        store.putFile("a", "empty", {});
        store.putFile("a", "binary", binary);
        QCOMPARE(store.file("a", "binary"), binary);
        QCOMPARE(Json::strings(store.fileNames("a")), Json::array({"binary", "empty"}));
    }

    void isPrivateWithItsSideFiles() {
        const test::Home home;
        home.play(test::sampleRecord("a"));
        for (const char* suffix : {"", "-wal", "-shm"}) {
            QCOMPARE(fs::status(home.paths.database().string() + suffix).permissions(), fs::perms(0600));
        }
    }

    void syncsEveryCommit() {
        const test::TempDir folder;
        store::Database database(folder.path() / "db");
        store::migrate(database, store::migrations());
        QCOMPARE(database.number("PRAGMA synchronous"), 2);
        QCOMPARE(database.number("SELECT journal_mode = 'wal' FROM pragma_journal_mode"), 1);
    }

    void undoesATransactionThatThrows() {
        const test::Home home;
        const auto work = [&] {
            home.store->putRun("a", "record");
            throw refused("no");
        };
        COMPARE_TEXT(test::errorOf([&] { home.store->transaction(work); }), "no");
        QVERIFY(home.store->runs().empty());
    }

    void aSnapshotDoesNotSeeOrBlockTheWriter() {
        const test::Home home;
        home.play(test::sampleRecord("a"));
        home.store->snapshot([&] {
            QCOMPARE(home.store->lastReceipt("a").seq, 5);
            COMPARE_TEXT(home.append("a", {"pause"}), "");
            QCOMPARE(home.store->lastReceipt("a").seq, 5);
        });
        QCOMPARE(home.store->lastReceipt("a").seq, 6);
    }

    void refusesWhatItCannotOwn() {
        const test::TempDir folder;
        expectRefusedAndUntouched(folder.write("text", std::string(5000, 'x')), "is damaged");

        store::Database(folder.path() / "foreign").runScript("CREATE TABLE other (x)");
        expectRefusedAndUntouched(folder.path() / "foreign", "not a nodgate database");

        const fs::path newer = folder.path() / "newer";
        store::Store(newer).putRun("a", "record");
        expectRefusedAndUntouched(folder.write("cut", readFile(newer, 1 << 20).substr(0, 9000)),
                                  "is damaged");
        store::Database(newer).runScript("PRAGMA user_version = 999");
        expectRefusedAndUntouched(newer, "has version 999");
    }

    void aFailedMigrationLeavesTheOldDatabaseWhole() {
        const test::TempDir folder;
        const fs::path file = folder.path() / "db";
        store::Store(file).putRun("a", "record");
        std::vector<const char*> scripts(store::migrations().begin(), store::migrations().end());
        scripts.insert(scripts.end(), {"DELETE FROM runs", "not SQL"});
        store::Database database(file);
        VERIFY_CONTAINS(test::errorOf([&] { store::migrate(database, scripts); }), "syntax error");
        QCOMPARE(store::Store(file).run("a"), Json("record"));
    }
};

NODGATE_TEST(StoreTest, "store")
#include "store_test.moc"
