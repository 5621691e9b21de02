// The main views, for the `screenshots` target.

#include "tests/gui/api.h"
#include "tests/gui/camera.h"
#include "tests/gui/tool_call.h"

using namespace nodgate;

class Pictures : public QObject {
    Q_OBJECT

    static void startOtherRuns(const test::Home& home) {
        home.run("echo 'Run make.' >>README.md", {"--task", "Document the build"});
        home.start("exec sleep 600", {"--task", "Profile the parser"});
        home.run("true", {"--task", "Check the licences", "--runtime", "host"});
    }

private Q_SLOTS:
    void everyView() {
        const test::Home home;
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.item("checks");
        test::saveView(ui, "home");
        ui.click("newRun");
        ui.item("runtime:host");
        test::saveView(ui, "form");
        ui.click("cancelRun");

        startOtherRuns(home);
        ui.click("startDemo");
        ui.waitForText("terminalView", "/v1/releases");
        ui.waitForText("meters", "CPU");
        ui.resize(1440, 700);
        test::savePicture(ui, fs::path(NODGATE_SOURCE_DIR) / "docs/images/window.png");
        ui.resize(1440, 900);
        test::saveView(ui, "terminal");

        ui.click("allow");
        ui.click("activityTab");
        ui.waitForText("card", "paste.demo.test");
        ui.click("denyWithNote");
        ui.type("Keep the source here");
        test::saveView(ui, "activity");
        ui.click("sendNote");
        ui.waitForText("activity", "Sealed");
        ui.click("changesTab");
        ui.item("file:greet.sh");
        test::saveView(ui, "changes");
        ui.click("receiptsTab");
        ui.click("receipt:3");
        ui.click("exportRun");
        test::savePicture(ui, test::pictureFolder() / "export-dark.png");
        ui.pickPath(home.path() / "demo.zip");
        ui.waitForText("notice", "Exported");
        test::saveView(ui, "receipts");
        ui.click("dismissNotice");
        ui.click("run:Check the licences");
        home.output({"daemon", "stop"});
        ui.item("connectionBanner");
        test::saveView(ui, "offline");
    }

    void reviewing() {
        const test::Home home;
        home.commit(".env", "PASSWORD=swordfish\n");
        test::git(home.path(), {"clone", "-q", "project", "library"});
        home.run("mv README.md GUIDE.md; printf 'a\\0b' >logo.png; echo make >.envrc; seq 9 >build; "
                 "chmod +x build; echo token=ghp_$(echo R8x2LqT7vNc4Zk9WbH3mYd6FsJ1pGu5AeK0o) >settings.ini",
                 {"--task", "Tidy the build", "--hide", ".env", "--repo", home.repo(), "--repo",
                  home.path() / "library", "--publish", "3000"});
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("changesTab");
        ui.click("choose");
        test::saveView(ui, "review");
        ui.resize(1920, 900);
        test::savePicture(ui, test::pictureFolder() / "review-wide.png");
        ui.resize(1440, 900);
        ui.click("land");
        ui.click("squash");
        ui.fill("branchInput", "two words");
        ui.click("confirmLand");
        ui.item("landError");
        test::saveView(ui, "land");
        ui.click("checkpointsTab");
        ui.click("checkpoint:1/rewind");
        ui.click("noticeAction");
        ui.item("checkpoint:4");
        ui.click("removeRun");
        ui.click("confirmRemove");
        ui.item("forceRemove");
        test::saveView(ui, "checkpoints");
        ui.click("dismissNotice");
        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "make");
        ui.click("more");
        ui.click("option:write");
        ui.click("startRun");
        ui.item("exposed");
        test::saveView(ui, "options");
    }

    void findings() {
        const test::Home home;
        const test::WrappedCall call(home);
        home.awaitApproval();
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("activityTab");
        ui.item("findings");
        test::saveView(ui, "findings");
        ui.click("deny");
    }

    void aRealAgent() {
        test::Home home;
        const test::MockModel model;
        const test::Api api(home, model);
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("newRun");
        ui.fill("taskInput", "run: curl -sS https://api.test/release -d v=1");
        ui.click("preset:");
        ui.fill("policyInput", home.write("misspelt.yaml", "version: 1\nnetwrok: {}\n"));
        ui.click("startRun");
        ui.item("formError");
        test::saveView(ui, "form-error");
        ui.fill("policyInput", api.policy);
        ui.click("startRun");
        ui.item("card");
        test::saveView(ui, "agent");
    }
};

NODGATE_TEST(Pictures, "pictures")
#include "pictures.moc"
