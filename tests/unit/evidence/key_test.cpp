#include "core/base/text.h"
#include "tests/unit/evidence/sample.h"

using namespace nodgate;

class KeyTest : public QObject {
    Q_OBJECT

    static test::Command keyCommand(const fs::path& home) {
        return {.arguments = {test::program("nodgate"), "key"}, .environment = {{"NODGATE_HOME", home}}};
    }

private Q_SLOTS:
    void firstStartsAgreeOnOnePrivateKey() {
        const test::TempDir folder;
        const Paths paths = Paths::under(folder.path() / "new");
        std::array<QProcess, 8> processes;
        for (QProcess& process : processes) {
            test::start(process, keyCommand(folder.path() / "new"));
        }
        const std::string key = receipts::SigningKey::loadOrCreate(paths.signingKey()).publicText();
        QVERIFY(key.starts_with("ed25519:") && key.size() == 72);
        for (QProcess& process : processes) {
            COMPARE_TEXT(test::finish(process).out, key + "\n");
        }
        QCOMPARE(fs::status(paths.signingKey()).permissions(), fs::perms(0600));
        QCOMPARE(std::distance(fs::directory_iterator(paths.data), {}), 1);
    }

    void aDamagedKeyIsNeverReplaced() {
        const test::Home home;
        const std::string whole = readFile(home.paths.signingKey(), 4096);
        const std::string otherSeed = Json::parse(whole).set("seed", std::string(64, '1')).dump();
        const std::string newer = Json::parse(whole).set("version", 3).dump();
        for (const std::string& damaged : {std::string(), whole.substr(0, 100), otherSeed, newer}) {
            writeFile(home.paths.signingKey(), damaged);
            const test::Outcome outcome = test::execute(keyCommand(home.folder.path()));
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, damaged == newer ? "has version 3" : "is damaged");
            QCOMPARE(readFile(home.paths.signingKey(), 4096), damaged);
        }
        writeFile(home.paths.signingKey(), "\xEF\xBB\xBF" + replaced(whole, "\n", "\r\n"));
        COMPARE_TEXT(test::execute(keyCommand(home.folder.path())).out, home.key.publicText() + "\n");
    }

    void aSignatureServesOnePurposeAndHasOneSpelling() {
        using enum receipts::Purpose;
        const test::Home home;
        const std::string signature = home.key.sign(Receipt, "text");
        QVERIFY(home.key.publicKey().verifies(Receipt, "text", signature));
        QVERIFY(!home.key.publicKey().verifies(Manifest, "text", signature));
        QVERIFY(!home.key.publicKey().verifies(Receipt, "text", toUpper(signature)));
    }
};

NODGATE_TEST(KeyTest, "key")
#include "key_test.moc"
