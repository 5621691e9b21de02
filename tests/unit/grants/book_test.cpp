#include "core/base/text.h"
#include "tests/unit/grants/asks.h"

using namespace nodgate;

class BookTest : public QObject {
    Q_OBJECT

    const grants::Claim m_claim = grants::claimOf(test::httpAsk("GET"), {});
    std::unique_ptr<test::TempDir> m_folder;

    fs::path file() const { return m_folder->path() / "grants.json"; }
    grants::Book open() const {
        return {file(), [] {}};
    }
    bool covers(const grants::Book& book, std::vector<std::string> repos, std::int64_t now = 0) const {
        return !book.covering(m_claim.needs, {"later", std::move(repos)}, now).empty();
    }

private Q_SLOTS:
    void init() { m_folder = std::make_unique<test::TempDir>(); }

    void onlyGrantsThatOutlastTheirRunAreKept() {
        grants::Book book = open();
        book.add({.terms = m_claim.forRun, .run = "first"});
        const std::string id = book.add(test::repoGrant(m_claim.lasting)).id;
        book.countUse({id});
        book.save();
        QCOMPARE(open().toJson(), Json::array({book.find(id)->toJson()}));
        QCOMPARE(fs::status(file()).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        book.remove(id);
        book.save();
        QVERIFY(!covers(open(), {"/a"}));
    }

    void everyRepositoryOfARunMustBeNamed() {
        grants::Book book = open();
        book.add(test::repoGrant(m_claim.lasting, {"/a", "/b"}));
        QVERIFY(covers(book, {"/b"}) && covers(book, {"/b", "/a"}));
        QVERIFY(!covers(book, {"/a", "/c"}) && !covers(book, {"/a/sub"}) && !covers(book, {}));
    }

    void aTimedGrantEndsOnTimeWithNoTimer() {
        grants::Grant grant = test::repoGrant(m_claim.lasting);
        grant.scope = grants::Scope::Time;
        grant.expiresMs = 1000;
        open().add(grant);
        QVERIFY(covers(open(), {"/a"}, 999));
        QVERIFY(!covers(open(), {"/a"}, 1000));
    }

    void aDamagedFileAllowsNothingAndIsLeftAlone() {
        open().add(test::repoGrant(m_claim.lasting));
        const std::string whole = readFile(file(), 1 << 20);
        for (const std::string& damaged :
             {whole.substr(0, whole.size() / 2), std::string(),
              replaced(whole, "\"version\":1", "\"version\":2"), replaced(whole, "\"host\"", "\"hots\""),
              replaced(whole, "\"repo\"", "\"time\"")}) {
            writeFile(file(), damaged);
            grants::Book book = open();
            QVERIFY(!covers(book, {"/a"}));
            VERIFY_CONTAINS(test::errorOf([&] { book.add(test::repoGrant(m_claim.lasting)); }),
                            file().string());
            book.add({.terms = m_claim.forRun, .run = "first"});
            book.save();
            COMPARE_TEXT(readFile(file(), 1 << 20), damaged);
            writeFile(file(), "\xEF\xBB\xBF" + replaced(whole, "\n", "\r\n"));
            QVERIFY(!book.check() && covers(book, {"/a"}));
        }
        fs::permissions(file(), fs::perms::others_write, fs::perm_options::add);
        QVERIFY(!covers(open(), {"/a"}));
    }

    void aGrantThatCannotBeStoredIsNotMade() {
        grants::Book book(m_folder->path() / "missing/grants.json", [] {});
        QVERIFY(!test::errorOf([&] { book.add(test::repoGrant(m_claim.lasting)); }).empty());
        QVERIFY(!covers(book, {"/a"}));
    }

    void aRepositoryIsItsRealTopFolder() {
        const fs::path top = fs::canonical(m_folder->write("app/.git/HEAD", "")).parent_path().parent_path();
        m_folder->write("app/src/main.c", "");
        fs::create_symlink(top / "src", m_folder->path() / "link");
        COMPARE_TEXT(grants::repositoryOf(m_folder->path() / "link"), top.string());
    }

    void durations() {
        QCOMPARE(grants::parseDuration("1h30m").value(), 5400);
        QCOMPARE(grants::parseDuration("2d").value(), 172800);
        for (const char* bad : {"", "15", "m", "-5m", "1.5h", "5m1h", "5x", "99999999999999999999s", "run"}) {
            QVERIFY2(!grants::parseDuration(bad), bad);
        }
    }
};

NODGATE_TEST(BookTest, "book")
#include "book_test.moc"
