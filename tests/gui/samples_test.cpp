#include "app/gui/workbench.h"
#include "core/base/text.h"
#include "tests/gui/driver.h"

using namespace nodgate;

/// The files that an earlier window wrote, which every build must open. They are never made again.
class WindowSamplesTest : public QObject {
    Q_OBJECT

    static std::string sample(const char* name) {
        return readFile(fs::path(NODGATE_SOURCE_DIR) / "tests/upgrade/samples/window-1" / name, 1 << 16);
    }

    static void commitAndChange(const test::Home& home) {
        home.commit("sum.py", "total = price * count\n");
        home.run("echo 'total = cost * count' >sum.py; echo Notes >notes", {"--name", "reviewed"});
    }

private Q_SLOTS:
    void everyPreferenceApplies() {
        const test::Home home;
        commitAndChange(home);
        const std::string run = home.lastRun();
        home.run("touch newer");
        home.run("true", {"--name", "folded"});
        const std::string stored = sample("window.json");
        const fs::path file = home.paths().config / "window.json";
        fs::create_directories(file.parent_path());
        writeFile(file, replaced(stored, Json::parse(stored)["values"]["run"].str(), run));

        const test::Driver ui(home);
        ui.waitForText("runName", "reviewed");
        ui.waitForText("diff", "total = cost * count");
        QVERIFY(!ui.has("notice"));
        QCOMPARE(ui.window().size(), QSize(1400, 800));
        QVERIFY(ui.window().color().lightness() < 127);
        QCOMPARE(ui.item("runList")->width(), 300);
        QVERIFY(ui.has("group:Done") && !ui.has("run:folded"));
        QVERIFY(ui.workbench().run()->changes()->rows()->sideBySide());
        QVERIFY(!ui.has("changedFiles") && !ui.has("approvals"));
        ui.click("command:queue");
        QCOMPARE(ui.item("approvals")->width(), 400);
        ui.item("changedFiles"); // Above the diff, now that there is no room beside it.
        ui.click("terminalTab");
        QCOMPARE(ui.item("terminalView")->property("font").value<QFont>().pixelSize(), 15);
        ui.click("activityTab");
        QCOMPARE(ui.item("switchChart")->property("text").toString(), "Show the traffic chart");
        ui.click("newRun");
        ui.click("runtime:remote");
        ui.waitForText("recentTargets", "ssh://builder");
    }

    void anUnsavedPolicyComesBack() {
        const test::Home home;
        const fs::path file = home.write("team.yaml", "version: 1\nextends: strict # Für alle\n");
        fs::create_directories(home.paths().config);
        writeFile(home.paths().config / "policy-draft.json",
                  replaced(sample("policy-draft.json"), "/srv/sample", home.path().string()));
        const test::Driver ui(home);
        ui.click("command:policy");
        ui.waitForText("policyTitle", "team.yaml");
        ui.item("unsaved");
        // It would ask first, had it lost what the file held before.
        ui.click("savePolicy");
        ui.waitForText("policyMessage", "Saved");
        COMPARE_TEXT(readFile(file, 1000), Json::parse(sample("policy-draft.json"))["text"].str());
        VERIFY_CONTAINS(readFile(file, 1000), "timeout: 45");
    }

    void marksAndCommentsFindTheirLines() {
        const test::Home home;
        commitAndChange(home);
        writeFile(home.paths().runs() / home.lastRun() / "review.json", sample("review.json"));
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.waitForText("file:notes", "Viewed");
        VERIFY_LACKS(ui.text("file:sum.py"), "Viewed");
        VERIFY_CONTAINS(ui.text("diff"), "total = price * count\nSent\nWhy not the price?\n");
        VERIFY_CONTAINS(ui.text("diff"), "total = cost * count\nNot sent\nRound it\n");
        VERIFY_CONTAINS(ui.text("commentBar"), "Comments to send: 1\n");
    }
};

NODGATE_TEST(WindowSamplesTest, "samples")
#include "samples_test.moc"
