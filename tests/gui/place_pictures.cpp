// Remote and browser runs, for the `screenshots` target.

#include "tests/gui/camera.h"
#include "tests/gui/site.h"
#include "tests/harness/sshd.h"

using namespace nodgate;

class PlacePictures : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBrowser() {
        const test::Home home;
        const test::Site site(home);
        site.startOrdering();
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("browserTab");
        ui.item("card");
        test::saveView(ui, "browser-watched");
        ui.click("takeOver");
        ui.item("handBack");
        test::saveView(ui, "browser-taken");
        test::savePicture(ui, NODGATE_SOURCE_DIR "/docs/images/browser.png");
        ui.click("allow");
        ui.waitForText("pageTitle", "Ordered");
        ui.click("activityTab");
        test::saveView(ui, "browser-activity");
        ui.click("newRun");
        ui.click("runtime:browser");
        ui.fill("addressInput", "wss://browsers.test/?apiKey=123");
        test::saveView(ui, "form-browser");
        ui.chord(Qt::Key_Y);
        ui.click("cell:containers.default/choice:ask");
        test::saveView(ui, "policy-browser");
    }

    void theLink() {
        test::Sshd far;
        test::Home home;
        home.environment["PATH"] = far.searchPath();
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("newRun");
        ui.fill("taskInput", "Build on the big machine");
        ui.click("agent:");
        ui.fill("commandInput", "sh -c \"echo Building; read end\"");
        ui.click("runtime:remote");
        ui.fill("targetInput", test::Sshd::target);
        ui.click("startRun");
        ui.waitForText("terminalView", "Building");
        far.block();
        far.drop();
        ui.item("linkLost");
        test::saveView(ui, "link-lost");
        far.block(false);
        ui.waitForText("facts", "Link up");
        ui.click("activityTab");
        test::saveView(ui, "link-activity");
        ui.click("newRun");
        ui.click("more");
        test::saveView(ui, "form-remote");
    }
};

NODGATE_TEST(PlacePictures, "place_pictures")
#include "place_pictures.moc"
