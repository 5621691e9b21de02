#include "tests/gui/driver.h"

using namespace nodgate;

class FormTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBadPolicyShowsInPlaceAndLosesNothing() {
        const test::Home home;
        const fs::path policy = home.write("rules.yaml", "version: 1\nnetwork:\n  defualt: deny\n");
        const test::Driver ui(home);
        ui.click("newRun");
        ui.fill("taskInput", "Say it twice");
        ui.click("agent:");
        ui.fill("commandInput", "printf [%s] \"one word\" two");
        ui.click("preset:");
        ui.fill("policyInput", policy);
        ui.click("startRun");
        ui.waitForText("formError", "rules.yaml:3");
        VERIFY_CONTAINS(ui.text("formError"), "defualt");
        QVERIFY(home.lastRun().empty());

        ui.click("cancelRun");
        ui.click("newRun");
        home.write("rules.yaml", "version: 1\nnetwork:\n  default: deny\n");
        ui.click("startRun");
        ui.waitForText("terminalView", "[one word][two]");
        const Json run = home.show(home.lastRun());
        COMPARE_TEXT(run["task"].str(), "Say it twice");
        COMPARE_TEXT(run["repo"].str(), fs::canonical(home.repo()));
        COMPARE_TEXT(run["runtime"].str(), "sandbox");
    }

    void anEmptyCommandStartsNothing() {
        const test::Home home;
        const test::Driver ui(home);
        ui.click("newRun");
        ui.click("agent:");
        ui.click("startRun");
        VERIFY_CONTAINS(ui.text("formError"), "Type a command");
        QVERIFY(home.lastRun().empty());
    }

    void aHostRunIsNeverShownAsEnforced() {
        const test::Home home;
        const test::Driver ui(home);
        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "true");
        VERIFY_CONTAINS(ui.text("runtime:host"), "Cooperative");
        ui.click("runtime:host");
        ui.click("preset:strict");
        ui.click("startRun");
        ui.waitForText("controls", "Cooperative");
        VERIFY_LACKS(ui.text("controls"), "Enforced");
        COMPARE_TEXT(home.show(home.lastRun())["policy"].str(), "strict");
    }

    void offersToHideExposedFiles() {
        const test::Home home;
        home.commit(".env", "PASSWORD=swordfish\n");
        const test::Driver ui(home);
        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "true");
        ui.click("startRun");
        ui.waitForText("exposed", ".env: ");
        QVERIFY(home.lastRun().empty());
        ui.fill("commandInput", "sh -c \"cat .env; echo Status $?\"");
        QVERIFY(!ui.has("exposed"));
        ui.click("startRun");
        ui.click("hideAndStart");
        ui.waitForText("terminalView", "Status 1");

        ui.click("newRun");
        ui.click("startRun");
        ui.click("startAnyway");
        ui.waitForText("terminalView", "swordfish");
    }

    void furtherRepositoriesAndOptionsReachTheRun() {
        const test::Home home;
        test::git(home.path(), {"clone", "-q", "project", "library"});
        home.write("project/draft", "Draft\n");
        const fs::path notes = home.write("notes/one", "Note\n");
        const test::Driver ui(home);
        ui.click("newRun");
        ui.click("addRepo");
        ui.pickPath(home.path() / "library");
        ui.click("agent:");
        ui.fill("commandInput",
                "sh -c \"echo $(cat draft made ../library/README.md " + notes.string() + ")\"");
        ui.click("more");
        ui.click("runtime:container");
        ui.fill("option:image", "for-containers-only");
        ui.click("runtime:sandbox");
        QVERIFY(!ui.has("option:image"));
        ui.click("uncommitted");
        ui.click("disposable");
        ui.fill("option:setup", "echo Made >made");
        ui.fill("option:read", notes.parent_path());
        ui.fill("option:publish", "http");
        VERIFY_CONTAINS(ui.text("more"), "5 set");
        ui.click("startRun");
        ui.waitForText("formError", "http");
        ui.fill("option:publish", " ");
        ui.click("startRun");
        ui.waitForText("terminalView", "Draft Made # Project Note");
        VERIFY_CONTAINS(ui.text("facts"), "project, library\nDisposable");
    }

    void browsesToARepository() {
        const test::Home home;
        home.write("other é/file", "");
        const test::Driver ui(home);
        ui.click("newRun");
        ui.click("browseRepo");
        ui.click("entry:..");
        ui.click("entry:other é");
        ui.click("acceptPath");
        COMPARE_TEXT(ui.text("repoInput"), (fs::canonical(home.path()) / "other é").string() + "\n");
    }
};

NODGATE_TEST(FormTest, "form")
#include "form_test.moc"
