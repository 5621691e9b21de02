// Not a test, though it is run as one: the `screenshots` target draws every view with it.

#include "tests/gui/api.h"
#include "tests/gui/driver.h"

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
