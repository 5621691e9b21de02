#include "core/base/text.h"
#include "tests/gui/driver.h"

#include <csignal>

using namespace nodgate;

class EvidenceTest : public QObject {
    Q_OBJECT

    /// A bundle from another user's nodgate, and that user's key.
    const test::Home m_stranger;
    const fs::path m_bundle = m_stranger.path() / "whole.zip";

    /// The bundle after `script` has been run on its files.
    fs::path changedBy(const std::string& script) const {
        test::outputOf({.arguments = {"sh", "-ec",
                                      "rm -rf x changed.zip; unzip -q whole.zip -d x; cd x; " + script +
                                          "; zip -qr ../changed.zip ."},
                        .directory = m_stranger.path()});
        return m_stranger.path() / "changed.zip";
    }

    static void open(const test::Driver& ui, const fs::path& file) {
        ui.chord(Qt::Key_E);
        ui.click("openBundle");
        ui.pickPath(file);
    }

private Q_SLOTS:
    void initTestCase() {
        m_stranger.run("echo Hello from $((6 * 7)); echo Fresh >néw.txt", {"--task", "<b>Greet</b>"});
        m_stranger.output({"export", m_stranger.lastRun(), "-o", m_bundle});
    }

    void opensAStrangersBundleWithNoDaemon() {
        const test::Home home;
        const test::Driver ui(home);
        home.output({"daemon", "stop"});
        ui.item("connectionBanner");
        open(ui, m_bundle);
        ui.waitForText("bundleVerdict", "Sealed and whole");
        VERIFY_CONTAINS(ui.text("fact:Signed by"), "anyone can sign");
        VERIFY_CONTAINS(ui.text("fact:Task"), "<b>Greet</b>");
        for (const auto& [tab, text] : {std::pair{"Changes", "\nnéw.txt\n"},
                                        {"Changes", "Fresh"},
                                        {"Transcript", "Hello from 42"},
                                        {"Policy", "version: 1"},
                                        {"Receipts", "Sealed"}}) {
            ui.click(QString("bundleTab:") + tab);
            ui.waitForText("evidencePage", text);
        }
        const std::string fields = ui.text("receiptFields");
        QVERIFY(fields.starts_with("Summary\n"));
        QVERIFY(fields.find("Repos 1 › workspace\n") < fields.find("In the chain\n"));
        VERIFY_CONTAINS(fields, "Signature\n");
        ui.fill("expectedKey", "nonsense");
        ui.click("verifyAgain");
        ui.waitForText("bundleVerdict", "the signer you gave is neither a public key");
        ui.fill("expectedKey", std::string(trimmed(m_stranger.output({"key"}))));
        ui.click("verifyAgain");
        ui.waitForText("fact:Signed by", "The key you expect");
        ui.fill("expectedKey", std::string(trimmed(home.output({"key"}))));
        ui.click("verifyAgain");
        ui.waitForText("bundleVerdict", "signed by another key");
        QVERIFY(!ui.has("bundleTab:Receipts"));
    }

    void showsWhereABundleBreaks() {
        const test::Home home;
        const test::Driver ui(home);
        open(ui, changedBy("sed -i '2s/\"summary\":\"/&x/' receipts.jsonl"));
        ui.waitForText("bundleVerdict", "receipts.jsonl, line 2");
        VERIFY_CONTAINS(ui.text("receipt:1"), "Started");
        VERIFY_CONTAINS(ui.text("receipt:2"), "Broken");
        VERIFY_CONTAINS(ui.text("receipt:3"), "Unverified");

        open(ui, changedBy("sed -i '$d' receipts.jsonl"));
        ui.waitForText("bundleVerdict", "ends after");
        VERIFY_CONTAINS(ui.text("tabWarning"), "being complete");

        open(ui, changedBy("sed -i s/Fresh/Faked/ changes.patch"));
        ui.waitForText("bundleVerdict", "changes.patch was changed");
        VERIFY_CONTAINS(ui.text("tabWarning"), "not what was signed");
        ui.click("bundleTab:Summary");
        ui.waitForText("fact:changes.patch", "Broken");
        VERIFY_CONTAINS(ui.text("fact:transcript.cast"), "As signed");

        open(ui, home.write("not.zip", "Text"));
        ui.waitForText("bundleVerdict", "not a zip");
        QVERIFY(!ui.has("bundleTab:Summary"));
    }

    void verifiesARunOfOnesOwn() {
        const test::Home home;
        home.start("exec sleep 600");
        const test::Driver ui(home);
        ui.click("receiptsTab");
        ui.click("verifyRun");
        ui.waitForText("bundleVerdict", "Whole but not sealed");
        ui.waitForText("fact:Signed by", "Your own key");
        home.output({"key", "rotate"});
        ui.click("verifyAgain");
        ui.waitForText("fact:Signed by", "A past key of yours");
        home.output({"key", "rotate", "--leaked"});
        ui.click("verifyAgain");
        ui.waitForText("fact:Signed by", "no longer trust");
        home.output({"signer", "add", m_stranger.output({"key"}), "--name", "<b>Ada</b>"});
        open(ui, m_bundle);
        ui.waitForText("fact:Signed by", "Trusted: <b>Ada</b>");
    }

    void aCancelledExportLeavesTheOldFile() {
        const test::Home home;
        home.run("seq 200000");
        const fs::path bundle = home.write("out/old.zip", "Older");
        const test::Driver ui(home);
        ui.item("receiptsTab");
        ui.settle();
        // A stopped daemon holds the export for as long as the test needs.
        const pid_t daemon = home.daemon();
        ui.click("exportRun");
        ::kill(daemon, SIGSTOP);
        const auto thaw = qScopeGuard([daemon] { ::kill(daemon, SIGCONT); });
        ui.pickPath(bundle);
        ui.click("cancelExport");
        QVERIFY(!ui.has("exportProgress"));
        ::kill(daemon, SIGCONT);
        home.output({"daemon", "stop"});
        COMPARE_TEXT(readFile(bundle, 99), "Older");
        QCOMPARE(std::distance(fs::directory_iterator(bundle.parent_path()), {}), 1);
    }
};

NODGATE_TEST(EvidenceTest, "evidence")
#include "evidence_test.moc"
