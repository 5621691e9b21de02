// Not a test, though it is run as one: the `screenshots` target draws every view with it.

#include "tests/gui/api.h"
#include "tests/gui/driver.h"
#include "tests/gui/tool_call.h"

using namespace nodgate;

class Pictures : public QObject {
    Q_OBJECT

    const fs::path m_folder = fs::path(NODGATE_BUILD_DIR) / "screenshots";

    static void save(const test::Driver& ui, const fs::path& file) {
        ui.pointAt("logo");
        QTest::qWait(700); // After a resize the agent redraws and Allow arms.
        fs::create_directories(file.parent_path());
        QVERIFY(ui.picture().save(QString::fromStdString(file)));
    }

    /// In both themes and at the smallest size.
    void saveView(const test::Driver& ui, const std::string& name) const {
        save(ui, m_folder / (name + "-dark.png"));
        ui.click("switchTheme");
        ui.resize(1024, 700);
        save(ui, m_folder / (name + "-light-small.png"));
        ui.click("switchTheme");
        ui.resize(1440, 900);
    }

    static void useDarkTheme(const test::Driver& ui) {
        if (ui.window().color().lightness() > 127) {
            ui.click("switchTheme");
        }
    }

    static void startOtherRuns(const test::Home& home) {
        home.run("echo 'Run make.' >>README.md", {"--task", "Document the build"});
        home.start("exec sleep 600", {"--task", "Profile the parser"});
        home.run("true", {"--task", "Check the licences", "--runtime", "host"});
    }

private Q_SLOTS:
    void everyView() {
        const test::Home home;
        const test::Driver ui(home);
        useDarkTheme(ui);
        ui.item("checks");
        saveView(ui, "home");
        ui.click("newRun");
        ui.item("runtime:host");
        saveView(ui, "form");
        ui.click("cancelRun");

        startOtherRuns(home);
        ui.click("startDemo");
        ui.waitForText("terminalView", "/v1/releases");
        ui.resize(1440, 700);
        save(ui, fs::path(NODGATE_SOURCE_DIR) / "docs/images/window.png");
        ui.resize(1440, 900);
        saveView(ui, "terminal");

        ui.click("allow");
        ui.click("activityTab");
        ui.waitForText("card", "paste.demo.test");
        ui.click("denyWithNote");
        ui.type("Keep the source here");
        saveView(ui, "activity");
        ui.click("sendNote");
        ui.waitForText("activity", "Sealed");
        ui.click("changesTab");
        ui.item("file:greet.sh");
        saveView(ui, "changes");
        ui.click("receiptsTab");
        ui.click("receipt:3");
        ui.click("exportRun");
        save(ui, m_folder / "export-dark.png");
        ui.saveAs(home.path() / "demo.zip");
        ui.waitForText("notice", "Exported");
        saveView(ui, "receipts");
        ui.click("dismissNotice");
        ui.click("run:Check the licences");
        home.output({"daemon", "stop"});
        ui.item("connectionBanner");
        saveView(ui, "offline");
    }

    void reviewing() {
        const test::Home home;
        home.write("project/.env", "PASSWORD=swordfish\n");
        test::git(home.repo(), {"add", ".env"});
        test::git(home.repo(), {"commit", "-m", "Add settings"});
        test::git(home.path(), {"clone", "-q", "project", "library"});
        home.run("mv README.md GUIDE.md; printf 'a\\0b' >logo.png; echo make >.envrc; seq 9 >build; "
                 "chmod +x build; echo token=ghp_$(echo R8x2LqT7vNc4Zk9WbH3mYd6FsJ1pGu5AeK0o) >settings.ini",
                 {"--task", "Tidy the build", "--hide", ".env", "--repo", home.repo(), "--repo",
                  home.path() / "library", "--publish", "3000"});
        const test::Driver ui(home);
        useDarkTheme(ui);
        ui.click("changesTab");
        ui.click("choose");
        saveView(ui, "review");
        ui.resize(1920, 900);
        save(ui, m_folder / "review-wide.png");
        ui.resize(1440, 900);
        ui.click("land");
        ui.click("squash");
        ui.fill("branchInput", "two words");
        ui.click("confirmLand");
        ui.item("landError");
        saveView(ui, "land");
        ui.click("checkpointsTab");
        ui.click("checkpoint:1/rewind");
        ui.click("noticeAction");
        ui.item("checkpoint:4");
        ui.click("removeRun");
        ui.click("confirmRemove");
        ui.item("forceRemove");
        saveView(ui, "checkpoints");
        ui.click("dismissNotice");
        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "make");
        ui.click("more");
        ui.click("option:write");
        ui.click("startRun");
        ui.item("exposed");
        saveView(ui, "options");
    }

    void findings() {
        const test::Home home;
        const test::ToolCall call(home);
        home.awaitApproval();
        const test::Driver ui(home);
        useDarkTheme(ui);
        ui.click("activityTab");
        ui.item("findings");
        saveView(ui, "findings");
        ui.click("deny");
    }

    void aRealAgent() {
        test::Home home;
        const test::MockModel model;
        const test::Api api(home, model);
        const test::Driver ui(home);
        useDarkTheme(ui);
        ui.click("newRun");
        ui.fill("taskInput", "run: curl -sS https://api.test/release -d v=1");
        ui.click("preset:");
        ui.fill("policyInput", home.write("misspelt.yaml", "version: 1\nnetwrok: {}\n"));
        ui.click("startRun");
        ui.item("formError");
        saveView(ui, "form-error");
        ui.fill("policyInput", api.policy);
        ui.click("startRun");
        ui.item("card");
        saveView(ui, "agent");
    }
};

NODGATE_TEST(Pictures, "pictures")
#include "pictures.moc"
