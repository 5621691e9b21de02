// The approval queue, for the `screenshots` target.

#include "tests/gui/camera.h"
#include "tests/gui/every_ask.h"

using namespace nodgate;

class ApprovalPictures : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theQueue() {
        const test::Home home;
        const test::EveryAsk asks(home);
        asks.start("command", "Fix the flaky test");
        asks.start("tool", "Triage the failures");
        asks.start("push", "Release 2.4");
        asks.start("reply", "Read the changelog");
        asks.start("agent", "Plan the migration");
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("scope:repo");
        test::saveView(ui, "cards");

        ui.click("deny");
        ui.pointAt("logo");
        ui.waitForText("cardTarget", "Call a tool");
        ui.click("scope:time");
        test::saveView(ui, "card-scopes");
        ui.click("allow");
        ui.pointAt("logo");
        ui.waitForText("cardTarget", "Push");
        ui.click("scope:run");
        ui.click("tick");
        ui.click("tickAll");
        test::saveView(ui, "card-batch");
        const QRectF panel = ui.item("approvals")->mapRectToScene(ui.item("approvals")->boundingRect());
        ui.pointAt("logo");
        QTest::qWait(700);
        QVERIFY(ui.picture().copy(panel.toRect()).save(NODGATE_SOURCE_DIR "/docs/images/approvals.png"));

        ui.click("tickNone");
        ui.click("scope:repo");
        ui.click("allow");
        ui.click("grantsTab");
        ui.waitFor("two grants", [&] { return ui.all("grant").size() == 2; });
        test::saveView(ui, "grants");
        ui.click("historyTab");
        ui.item("answer");
        test::saveView(ui, "history");
    }
};

NODGATE_TEST(ApprovalPictures, "approval_pictures")
#include "approval_pictures.moc"
