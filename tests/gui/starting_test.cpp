#include "tests/gui/driver.h"

#include <sys/stat.h>

using namespace nodgate;

class StartingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTemplateStartsFromWindowAndCommandLine() {
        const test::Home home;
        const test::Driver ui(home);
        ui.click("newRun");
        ui.fill("taskInput", "Sweep");
        ui.click("agent:");
        ui.fill("commandInput", "sh -c \"echo Task $NODGATE_TASK\"");
        ui.click("preset:strict");
        ui.click("unattended");
        ui.click("saveTemplate");
        ui.type("Nightly");
        ui.press(Qt::Key_Return);
        ui.waitForText("template:Nightly", "Sweep → Sandbox → Strict, unattended");
        VERIFY_CONTAINS(home.output({"run", "--template", "nightly", "--task", "Dust"}), "Task Dust");
        QCOMPARE(home.show(home.lastRun())["unattended"], Json(true));
        VERIFY_CONTAINS(home.nodgate({"run", "--template", "daily"}).err, "Nightly");

        ui.click("dismissNotice");
        ui.fill("taskInput", "A draft");
        ui.click("template:Nightly/start");
        ui.waitForText("terminalView", "Task Sweep");
        ui.click("newRun");
        VERIFY_CONTAINS(ui.text("taskInput"), "A draft");
        ui.click("template:Nightly/delete");
        QCOMPARE(home.nodgate({"run", "--template", "Nightly"}).status, 2);
        ui.click("noticeAction");
        ui.item("template:Nightly");
    }

    void aRunBecomesATemplateWithItsExactCommand() {
        const test::Home home;
        home.write("project/rules.yaml", "version: 1\n");
        home.output({"run", "--policy", "rules.yaml", "--", "printf", "[%s]", "", "a \"b\""});
        const test::Driver ui(home);
        ui.click("runMenu");
        ui.click("saveRunTemplate");
        ui.fill("templateName", "Again");
        ui.click("confirmTemplate");
        ui.click("dismissNotice");
        ui.click("newRun");
        ui.click("template:Again/use");
        ui.click("more");
        ui.fill("option:name", "copy");
        ui.click("audit");
        ui.press(Qt::Key_Return, Qt::ControlModifier);
        ui.waitForText("runName", "copy");
        ui.waitForText("terminalView", "[][a \"b\"]");
        COMPARE_TEXT(home.show("copy")["mode"].str(), "audit");
        COMPARE_TEXT(home.show("copy")["policy"].str(), fs::canonical(home.repo()) / "rules.yaml");
    }

    void aDamagedFileOfTemplatesIsNamedAndKept() {
        const test::Home home;
        const fs::path file = home.paths().config / "templates.json";
        const std::string text = "{\"version\": 1, \"templates\": {\"a\": {\"polcy\": \"strict\"}}}";
        fs::create_directories(file.parent_path());
        writeFile(file, text);
        const test::Driver ui(home);
        ui.click("newRun");
        ui.waitForText("notice", "polcy");
        ui.click("dismissNotice");
        ui.click("saveTemplate");
        ui.type("b");
        ui.click("confirmTemplate");
        ui.waitForText("notice", "templates.json");
        COMPARE_TEXT(readFile(file, 100), text);
    }

    void resumingAndForkingKeepTheEarlierSettings() {
        const test::Home home;
        const fs::path note = home.write("notes/one", "Note\n");
        home.run(
            "echo x >>count; echo $NODGATE_TASK $(wc -l <count) $(cat " + note.string() + ")",
            {"--name", "first", "--task", "Count", "--policy", "strict", "--unattended", "--read", note});
        const Json before = home.show("first");
        const test::Driver ui(home);
        ui.click("resumeRun");
        ui.waitForText("terminalView", "Count 2 Note");
        ui.waitForText("runState", "Finished");
        ui.click("runMenu");
        ui.click("resumeWith");
        ui.waitForText("formTitle", "Resume first");
        ui.type("More");
        ui.click("startRun");
        ui.waitForText("terminalView", "More 3 Note");
        ui.waitForText("runState", "Finished");

        ui.click("runMenu");
        ui.click("forkWith");
        ui.fill("taskInput", "Recount");
        ui.click("unattended");
        ui.click("startRun");
        ui.waitForText("formError", "not taken away");
        ui.click("unattended");
        ui.click("startRun");
        ui.waitForText("terminalView", "Recount 4 Note");
        for (const char* key : {"policy_version", "unattended", "runtime", "command"}) {
            QCOMPARE(home.show("first")[key], before[key]);
            QCOMPARE(home.show("Recount")[key], before[key]);
        }
        ui.click("newRun");
        COMPARE_TEXT(ui.text("formTitle"), "New run\n");
    }

    void aSlowStartShowsProgressAndCancelLeavesNothing() {
        const test::Home home;
        home.run("true");
        // Opening the repository now waits for a writer that never comes.
        fs::remove(home.repo() / ".git/config");
        QCOMPARE(::mkfifo((home.repo() / ".git/config").c_str(), 0600), 0);
        const auto folders = [&] { return std::distance(fs::directory_iterator(home.paths().runs()), {}); };
        const test::Driver ui(home);
        ui.click("forkRun");
        ui.waitForText("startProgress", "Starting the run");
        ui.waitFor("the fork's folder", [&] { return folders() == 2; });
        ui.click("cancelStart");
        ui.waitFor("it to go", [&] { return folders() == 1 && !ui.has("startProgress"); });
        QCOMPARE(Json::parse(home.output({"ls", "--json"})).items().size(), 1);
        QVERIFY(!ui.has("notice"));
    }
};

NODGATE_TEST(StartingTest, "starting")
#include "starting_test.moc"
