#include "core/base/text.h"
#include "tests/faults/processes.h"
#include "tests/faults/siege.h"

using namespace nodgate;

class DatabaseFaultsTest : public QObject {
    Q_OBJECT

    static constexpr std::size_t page = 4096;
    static constexpr std::size_t frame = 24 + page;

    static std::string bytesOf(const fs::path& file) {
        return fs::exists(file) ? readFile(file, 64 << 20) : "";
    }

    /// Gives the file that holds the work.
    static fs::path work(test::Yard& yard, bool crash) {
        yard.home.output(yard.arguments("first", {}, 1));
        yard.home.output({"daemon", "stop"});
        yard.start("second");
        const fs::path workspace = yard.record("second")["workspace"].str();
        if (crash) {
            test::insist(test::killOwn(yard.daemon()), "no daemon");
        } else {
            yard.home.output({"daemon", "stop"});
        }
        yard.checkSupervision();
        return workspace / "second";
    }

    static void damage(const std::string& kind, const std::string& database) {
        const std::string file = kind.starts_with("log") ? database + "-wal" : database;
        std::string bytes = bytesOf(file);
        if (kind == "emptied") {
            bytes.clear();
        } else if (kind.ends_with("truncated")) {
            bytes.resize(bytes.size() / 2);
        } else if (kind.ends_with("header")) {
            bytes.replace(0, 16, "not a database!!");
        } else if (kind == "tables") {
            bytes.replace(page, bytes.size() - page, bytes.size() - page, '\xA5');
        } else {
            bytes.at(32 + 3 * frame + 100) ^= 1;
        }
        writeFile(file, bytes);
        if (kind.ends_with("power cut")) {
            fs::remove(database + "-shm"); // It is never synced.
        }
    }

private Q_SLOTS:
    void damageIsRefusedAndLeftAlone_data() {
        QTest::addColumn<bool>("inLog");
        for (const char* kind : {"emptied", "truncated", "header", "tables", "log header", "log truncated",
                                 "log frame", "log frame after a power cut"}) {
            QTest::newRow(kind) << std::string_view(kind).starts_with("log");
        }
    }

    void damageIsRefusedAndLeftAlone() {
        const std::string kind = QTest::currentDataTag();
        QFETCH(const bool, inLog);
        test::Yard yard;
        const fs::path file = work(yard, inLog);
        const std::string done = bytesOf(file);
        const std::string database = yard.home.paths().database();
        damage(kind, database);
        const std::string damaged = bytesOf(database) + bytesOf(database + "-wal");

        const test::Outcome listing = yard.home.nodgate({"ls"});
        QCOMPARE(listing.status, 1);
        for (const std::string& part :
             {database, std::string(" is damaged"), std::string("away"), yard.home.paths().runs().string()}) {
            VERIFY_CONTAINS(listing.err, part);
        }
        QCOMPARE(yard.home.run("echo ran >../ran", {"--runtime", "host"}).status, 125);
        QVERIFY(!fs::exists(yard.home.path() / "ran"));
        test::await([] { return test::adoptedDaemons().empty(); }, "the daemon to give up");
        QVERIFY(bytesOf(database) + bytesOf(database + "-wal") == damaged);

        // The remedy. A folder that has lost its record is no orphan.
        fs::rename(inLog ? database + "-wal" : database, yard.home.path() / "aside");
        QCOMPARE(yard.home.run("true").status, 0);
        QCOMPARE(yard.record("first").isNull(), !inLog);
        yard.home.output({"daemon", "stop"});
        QVERIFY(!done.empty());
        COMPARE_TEXT(bytesOf(file), done);
    }

    /// A page is found damaged only when it is read, and until then the rest can be saved.
    void aDamagedPageNeverPassesForEvidence() {
        test::Yard yard;
        work(yard, false);
        const fs::path database = yard.home.paths().database();
        const std::string events = yard.home.output({"events", "second", "--json"});
        yard.home.output({"daemon", "stop"});
        const std::string sound = bytesOf(database);
        std::mt19937 random = test::seededForFaults();
        int refusals = 0;
        for (std::size_t at = page; at < sound.size(); at += page) {
            std::string damaged = sound;
            std::generate_n(&damaged[at], page, [&random] { return static_cast<char>(random()); });
            writeFile(database, damaged);
            const test::Outcome listed = yard.home.nodgate({"events", "second", "--json"});
            const test::Outcome exported = yard.home.nodgate({"export", "second", "-o", "../run.zip"});
            for (const test::Outcome& outcome : {listed, exported}) {
                VERIFY_PRESENCE(outcome.err, "is damaged", outcome.status != 0);
                refusals += outcome.status != 0 ? 1 : 0;
            }
            QVERIFY(listed.status != 0 || listed.out == events);
            if (exported.status == 0) {
                const test::Outcome verified = yard.home.nodgate({"verify", "../run.zip"});
                QVERIFY2(verified.status == 0 || verified.status == 1, verified.err.c_str());
            }
            yard.home.output({"daemon", "stop"});
            test::await([] { return test::adoptedDaemons().empty(); }, "the daemon to end");
            QVERIFY(bytesOf(database) == damaged);
        }
        QVERIFY(refusals > 0);
    }

    /// Nobody was told of a commit that a power cut has torn.
    void aTornLastCommitIsNoDamage() {
        test::Yard yard;
        work(yard, true);
        const std::string database = yard.home.paths().database();
        std::string log = bytesOf(database + "-wal");
        log.at((log.size() - 32) / frame * frame) ^= 1;
        writeFile(database + "-wal", log);
        fs::remove(database + "-shm");
        VERIFY_HOLDS([&] { yard.checkShownInterrupted("second"); });
    }
};

NODGATE_TEST(DatabaseFaultsTest, "database")
#include "database_test.moc"
