#include "tests/gui/api.h"
#include "tests/gui/driver.h"
#include "tests/gui/tool_call.h"

using namespace nodgate;

class FirewallTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFindingShowsOnItsCardAndRaisesTheThreat() {
        const test::Home home;
        const test::WrappedCall call(home);
        const Json approval = home.awaitApproval();
        const Json& finding = approval["findings"].items().at(0);
        const test::Driver ui(home);
        ui.waitForText("cardTarget", "Call a tool on chat");
        VERIFY_CONTAINS(ui.text("card"), approval["summary"].str());
        VERIFY_CONTAINS(ui.text("payload"), "general");
        QVERIFY(!ui.has("headTab"));
        ui.waitForText("card/findings", finding["detail"].str());
        VERIFY_CONTAINS(ui.text("card/findings"), "Secret · " + finding["severity"].str());
        ui.click("allow");
        ui.waitFor("the server to hear", [&] { return !readFile(call.heard, 1000).empty(); });
        ui.waitForText("runList", "Threat: warned");
        ui.click("activityTab");
        ui.waitForText("step:Allowed", finding["detail"].str());
        ui.click("step:Allowed");
        VERIFY_CONTAINS(ui.text("receiptFields"), "Findings 1 › id\n" + finding["id"].str());

        ui.click("threat/lowerThreat");
        ui.waitFor("the level to fall", [&] { return !ui.has("threat"); });
        COMPARE_TEXT(home.show("chat")["threat"].str(), "normal");
        VERIFY_LACKS(ui.text("runList"), "Threat");
    }

    void auditModeIsNeverShownAsEnforcing() {
        const test::Home home;
        const test::Api api(home, "deny", "mode: audit");
        home.run("curl -sS https://api.test/x", {"--policy", api.policy});
        const test::Driver ui(home);
        ui.item("auditMode");
        ui.click("activityTab");
        ui.waitForText("step:Would deny", "api.test/x");
    }
};

NODGATE_TEST(FirewallTest, "firewall")
#include "firewall_test.moc"
