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
