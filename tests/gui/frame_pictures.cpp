// The list of runs, the popups and the home page, for the `screenshots` target.

#include "tests/gui/api.h"
#include "tests/gui/camera.h"

using namespace nodgate;

class FramePictures : public QObject {
    Q_OBJECT

    static void savePopup(const test::Driver& ui, Qt::Key key, const std::string& typed,
                          const std::string& name) {
        for (const char* theme : {"-dark.png", "-light.png"}) {
            ui.chord(key);
            ui.type(typed);
            test::savePicture(ui, test::pictureFolder() / (name + theme));
            ui.click("switchTheme");
        }
    }

private Q_SLOTS:
    void aBusyDay() {
        const test::Home home;
        const test::Api api(home);
        home.run("true", {"--task", "Check the licences", "--runtime", "host"});
        for (const char* task : {"Document the build", "Rename the settings module"}) {
            home.run("echo 'Run make.' >>README.md", {"--task", task});
        }
        for (const char* task :
             {"Profile the parser", "Port the importer to the new API", "Fix the flaky upload test"}) {
            home.start("cat README.md; exec sleep 600", {"--task", task, "--policy", "strict"});
        }
        home.start("echo Publishing; curl -sS https://api.test/v1/releases -d version=2",
                   {"--task", "Publish the release", "--policy", api.policy});
        home.awaitApproval();
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.waitForText("runList", "CPU");
        test::saveView(ui, "runs");
        savePopup(ui, Qt::Key_P, "th", "palette");
        savePopup(ui, Qt::Key_H, "", "shortcuts");
        ui.click("controls");
        test::savePicture(ui, test::pictureFolder() / "controls-dark.png");
        ui.click("runMenu");
        test::savePicture(ui, test::pictureFolder() / "menu-dark.png");
        ui.click("saveRunTemplate");
        ui.fill("templateName", "Release");
        ui.click("confirmTemplate");
        ui.click("dismissNotice");
        ui.click("newRun");
        ui.item("runtime:host");
        test::saveView(ui, "templates");
        ui.click("showHome");
        ui.click("command:list");
        ui.click("command:queue");
        ui.item("checks");
        ui.item("agents");
        ui.item("secretError");
        ui.fill("wrapServer", "npx files-server");
        ui.click("stopDaemon");
        ui.wheel("homePage", -10);
        test::saveView(ui, "machine");
    }
};

NODGATE_TEST(FramePictures, "frame_pictures")
#include "frame_pictures.moc"
