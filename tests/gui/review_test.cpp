#include "tests/gui/driver.h"

using namespace nodgate;

class ReviewTest : public QObject {
    Q_OBJECT

    static std::string filesOn(const test::Home& home, const std::string& branch) {
        return test::git(home.repo(), {"ls-tree", "-r", "--name-only", branch});
    }

private Q_SLOTS:
    void showsRenamesModesBinariesAndFlags() {
        const test::Home home;
        home.commit("tool", "echo tool\n");
        home.run("mv README.md GUIDE.md; chmod +x tool; printf 'a\\0b' >blob; echo make >.envrc; "
                 "echo token=ghp_$(echo R8x2LqT7vNc4Zk9WbH3mYd6FsJ1pGu5AeK0o) >conf");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.waitForText("flagged", "3 flagged");
        const Json diff = Json::parse(home.output({"diff", home.lastRun(), "--json"}));
        for (const Json& file : diff["files"].items()) {
            const QString row = "file:" + QString::fromStdString(file["path"].str());
            for (const Json& flag : file["flags"].items()) {
                ui.click(row);
                VERIFY_CONTAINS(ui.text(row), flag["reason"].str());
                ui.waitForText("diff", flag["reason"].str());
            }
        }
        VERIFY_CONTAINS(ui.text("file:.envrc"), "Runs on your machine");
        VERIFY_CONTAINS(ui.text("file:conf"), "Secret");
        VERIFY_CONTAINS(ui.text("file:README.md → GUIDE.md"), "Renamed");
        VERIFY_CONTAINS(ui.text("file:blob"), "binary");
        VERIFY_CONTAINS(ui.text("file:tool"), "file → executable");
    }

    void landsTheChosenFilesAndThenAll() {
        const test::Home home;
        home.run("mv README.md GUIDE.md; echo 1 >one; echo 2 >two");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.click("chooseAll");
        ui.click("land");
        ui.click("confirmLand");
        ui.waitForText("landError", "No file is chosen");
        ui.click("file:README.md → GUIDE.md/choose");
        ui.click("file:two/choose");
        ui.fill("branchInput", "part");
        ui.click("squash");
        ui.fill("messageInput", "Take two");
        ui.press(Qt::Key_Return);
        QVERIFY(ui.item("confirmLand")->isEnabled());
        ui.press(Qt::Key_Return, Qt::ControlModifier);
        ui.waitForText("notice", "Made the branch part");
        COMPARE_TEXT(filesOn(home, "part"), "GUIDE.md\ntwo\n");
        COMPARE_TEXT(test::git(home.repo(), {"log", "--format=%s", "HEAD..part"}), "Take two\n");
        ui.waitForText("facts", "Partly landed as part");
        VERIFY_CONTAINS(ui.text("runList"), "To review");

        ui.click("chooseAll");
        ui.click("land");
        ui.waitFor("the keyboard", [&] { return ui.item("branchInput")->hasActiveFocus(); });
        ui.press(Qt::Key_Escape);
        QVERIFY(!ui.has("landSheet"));
        ui.waitFor("the keyboard to return", [&] { return ui.item("diff")->hasActiveFocus(); });
        ui.click("terminalTab");
        ui.choose("Land");
        ui.waitFor("the keyboard", [&] { return ui.item("branchInput")->hasActiveFocus(); });
        ui.type("whole");
        ui.press(Qt::Key_Return);
        ui.waitForText("runList", "Done");
        COMPARE_TEXT(filesOn(home, "whole"), "GUIDE.md\none\ntwo\n");
        COMPARE_TEXT(test::git(home.repo(), {"status", "--porcelain"}), "");
        ui.click("activityTab");
        ui.item("step:Land");
    }

    void landsWhatIsOnTheScreenNotWhatCameLater() {
        const test::Home home;
        const std::string run = home.start(
            "echo Ready; read go; touch seen; echo Seen; read go; touch unseen; echo Wrote; read go; "
            "touch last");
        home.awaitOutput(run, "Ready");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.waitForText("", "No changes");
        home.output({"send", run, "go"});
        ui.item("file:seen");
        ui.click("land");
        QVERIFY(!ui.has("newerChanges"));
        home.output({"send", run, "go"});
        ui.item("newerChanges");
        QVERIFY(!ui.has("file:unseen"));
        ui.click("confirmLand");
        ui.waitForText("notice", "Made the branch");
        COMPARE_TEXT(filesOn(home, "nodgate-" + run), "README.md\nseen\n");

        ui.click("newerChanges");
        ui.item("file:unseen");
        QVERIFY(!ui.has("newerChanges"));
        ui.click("land");
        home.output({"send", run, "go"});
        ui.waitForText("notice", "Read the diff again");
        QVERIFY(!ui.has("landSheet"));
    }

    void aConflictIsExplainedAndLosesNothing() {
        const test::Home home;
        home.run("echo Agent >README.md");
        home.commit("README.md", "User\n");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.click("land");
        ui.fill("branchInput", "mine");
        ui.click("ontoHead");
        ui.click("confirmLand");
        ui.waitForText("landError", "README.md");
        COMPARE_TEXT(test::git(home.repo(), {"branch", "--list", "mine"}), "");
        ui.click("ontoHead");
        ui.click("confirmLand");
        ui.waitForText("notice", "Made the branch mine");
        COMPARE_TEXT(test::git(home.repo(), {"show", "mine:README.md"}), "Agent\n");
    }

    void rewindsUndoesAndForks() {
        const test::Home home;
        home.run("ls; echo Listed; echo Work >work", {"--name", "first"});
        const std::string run = home.lastRun();
        const fs::path work = fs::path(home.show(run)["workspace"].str()) / "work";
        const test::Driver ui(home);
        ui.item("checkpointsTab");
        ui.choose("Rewind");
        ui.click("checkpoint:1/rewind");
        ui.waitForText("notice", "Rewound to checkpoint 1");
        QVERIFY(!fs::exists(work));
        ui.click("changesTab");
        ui.waitForText("", "No changes");
        ui.click("noticeAction");
        ui.item("file:work");
        COMPARE_TEXT(readFile(work, 100), "Work\n");

        ui.click("checkpointsTab");
        ui.click("checkpoint:2/fork");
        ui.waitForText("facts", "Forked from first at checkpoint 2");
        ui.waitForText("terminalView", "work");
        QVERIFY(home.lastRun() != run);
    }

    void removingUnlandedWorkTakesASecondWord() {
        const test::Home home;
        home.run("touch work");
        const fs::path workspace = home.show(home.lastRun())["workspace"].str();
        const test::Driver ui(home);
        const auto pressAt = [&ui](const QString& button, Qt::Key key) {
            ui.waitFor("the keyboard", [&] { return ui.item(button)->hasActiveFocus(); });
            ui.press(key);
        };
        ui.click("terminalView");
        ui.choose("Remove this run");
        pressAt("confirmRemove", Qt::Key_Escape);
        QVERIFY(!ui.has("removal"));
        ui.waitFor("the keyboard to return", [&] { return ui.item("terminalView")->hasActiveFocus(); });
        ui.click("removeRun");
        pressAt("confirmRemove", Qt::Key_Return);
        ui.waitForText("removal", "unlanded work");
        pressAt("keepRun", Qt::Key_Return);
        QVERIFY(!ui.has("removal"));
        ui.click("removeRun");
        QVERIFY(!ui.has("forceRemove"));
        ui.click("confirmRemove");
        ui.waitForText("removal", "unlanded work");
        QVERIFY(fs::exists(workspace / "work"));
        ui.click("forceRemove");
        ui.waitForText("runList", "No runs yet");
        ui.item("homeNewRun");
        QVERIFY(!fs::exists(workspace));
    }

    void aResumedRunIsFollowedAgain() {
        const test::Home home;
        home.run(
            "test -e once || exec touch once; echo Again; read word; echo $word >twice; echo Wrote; read go");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.item("file:once");
        ui.click("terminalTab");
        ui.click("resumeRun");
        ui.waitForText("terminalView", "Again");
        ui.waitForText("runList", "Working");
        ui.click("terminalView");
        ui.type("Typed");
        ui.press(Qt::Key_Return);
        ui.waitForText("terminalView", "Wrote");
        ui.click("activityTab");
        ui.item("step:Reopened");
        ui.click("changesTab");
        ui.waitForText("diff", "Typed");
        ui.click("stopAll");
        ui.waitForText("runList", "To review");
        QVERIFY(!ui.item("stopAll")->isEnabled());
    }
};

NODGATE_TEST(ReviewTest, "review")
#include "review_test.moc"
