#include "tests/unit/evidence/sample.h"

using namespace nodgate;

/// version1/ holds a database, a key that signs nothing else and a bundle, as format version 1 wrote
/// them. Every release must read them, so they are never made again.
class Version1Test : public QObject {
    Q_OBJECT

    const fs::path m_fixture = NODGATE_SOURCE_DIR "/tests/unit/evidence/version1";
    const std::string m_key = "ed25519:682fc19379d93fe7d123d2c62bfe99a74f94521caafd7055bcbe46b79aa8e155";

private Q_SLOTS:
    void theBundleVerifies() { QCOMPARE(test::verify(m_fixture / "sealed.zip", {"--key", m_key}).status, 0); }

    void aSealedRunStillExports() {
        const test::Home home(m_fixture);
        QCOMPARE(home.key.publicText(), m_key);
        const fs::path again = home.exportRun(home.store->run("sealed"));
        QCOMPARE(test::verify(again, {"--key", m_key}).status, 0);
        QCOMPARE(test::Unpacked(again)["receipts.jsonl"],
                 test::Unpacked(m_fixture / "sealed.zip")["receipts.jsonl"]);
    }

    void anOpenRunCanBeSealed() {
        const test::Home home(m_fixture);
        const Json record = home.store->run("open");
        COMPARE_TEXT(home.seal(record), "");
        QCOMPARE(test::verify(home.exportRun(record), {"--key", m_key}).status, 0);
    }
};

NODGATE_TEST(Version1Test, "version1")
#include "version1_test.moc"
