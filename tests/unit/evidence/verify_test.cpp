#include "core/base/text.h"
#include "tests/unit/evidence/sample.h"

using namespace nodgate;

class VerifyTest : public QObject {
    Q_OBJECT

    test::Home m_home;
    fs::path m_sealed;
    fs::path m_unsealed;

private Q_SLOTS:
    void initTestCase() {
        const Json record = test::sampleRecord("a");
        m_home.play(record);
        m_unsealed = m_home.exportRun(record);
        m_home.seal(record);
        m_sealed = m_home.exportRun(record);
    }

    void needsNoStateAndNamesAnUncheckedSigner() {
        const test::TempDir elsewhere;
        const test::Outcome outcome = test::execute(
            {.arguments = {test::program("nodgate"), "verify", m_sealed},
             .environment = {{"NODGATE_HOME", elsewhere.path() / "state"}, {"HOME", elsewhere.path()}}});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.out, m_home.key.publicText());
        VERIFY_CONTAINS(outcome.out, "signer was not checked");
        VERIFY_LACKS(outcome.out, "Warning");
        QVERIFY(fs::is_empty(elsewhere.path()));
    }

    void takesTheKeyAsTextOrFile() {
        const std::string key = m_home.key.publicText();
        const std::string saved = m_home.folder.write("key.txt", "\xEF\xBB\xBF" + toUpper(key) + "\r\n");
        for (const std::string& given : {key, key.substr(8), saved}) {
            const test::Outcome outcome = test::verify(m_sealed, {"--key", given});
            QCOMPARE(outcome.status, 0);
            VERIFY_LACKS(outcome.out, "not checked");
        }
        for (const fs::path& bundle : {m_sealed, m_unsealed}) {
            const test::Outcome outcome = test::verify(bundle, {"--key", test::Home().key.publicText()});
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, "signed by another key");
        }
    }

    void badUsageIsNotABrokenBundle() {
        QCOMPARE(test::verify(m_home.folder.path() / "missing.zip").status, 2);
        QCOMPARE(test::verify(m_home.folder.path()).status, 2);
        for (const std::string& key : std::vector<std::string>{
                 "", "ed25519:12", "missing.txt", m_home.folder.path(), m_home.paths.signingKey()}) {
            QCOMPARE(test::verify(m_sealed, {"--key", key}).status, 2);
        }
    }

    void answersInJson() {
        const test::Outcome unsealed = test::verify(m_unsealed, {"--json"});
        QCOMPARE(unsealed.status, 3);
        QCOMPARE(Json::parse(unsealed.out), Json::object({{"status", "unsealed"},
                                                          {"problem", nullptr},
                                                          {"run", "a"},
                                                          {"receipts", 5},
                                                          {"signer", m_home.key.publicText()},
                                                          {"signer_checked", false},
                                                          {"signer_name", nullptr},
                                                          {"signer_state", nullptr},
                                                          {"gaps", Json::array()}}));
        const test::Outcome broken = test::verify(m_home.folder.write("text.zip", "text"), {"--json"});
        QCOMPARE(broken.status, 1);
        COMPARE_TEXT(Json::parse(broken.out)["status"].str(), "broken");
        VERIFY_CONTAINS(Json::parse(broken.out)["problem"].str(), "not a zip");
    }

    void survivesBeingUnzippedAndZippedAgain() {
        const test::TempDir folder;
        QCOMPARE(test::execute({.arguments = {"unzip", "-q", m_sealed}, .directory = folder.path()}).status,
                 0);
        // Stored, deflated, with zip64 records, and with sizes after the data.
        for (const std::string style : {"-0", "-9", "-fz", "-fd"}) {
            const fs::path again = m_home.folder.path() / ("again" + style + ".zip");
            QCOMPARE(
                test::execute({.arguments = {"zip", "-qr", style, again, "."}, .directory = folder.path()})
                    .status,
                0);
            const test::Outcome outcome = test::verify(again);
            COMPARE_TEXT(outcome.err, "");
            QCOMPARE(outcome.status, 0);
        }
    }
};

NODGATE_TEST(VerifyTest, "verify")
#include "verify_test.moc"
