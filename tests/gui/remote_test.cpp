#include "app/gui/workbench.h"
#include "tests/gui/driver.h"
#include "tests/harness/sshd.h"

using namespace nodgate;

class RemoteTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRunShowsItsPlaceAndItsLink() {
        test::Sshd far;
        test::Home home;
        home.environment["PATH"] = far.searchPath();
        {
            const test::Driver ui(home);
            ui.resize(1024, 700);
            ui.click("newRun");
            ui.click("agent:");
            ui.fill("commandInput", "sh -c \"echo Ready; read word; echo Heard $word\"");
            ui.click("runtime:remote");
            ui.waitFor("the target to be in view", [&] {
                const QQuickItem* input = ui.item("targetInput");
                const QQuickItem* view = ui.item("formScroller");
                ui.settle();
                return input->mapToItem(view, {0, input->height()}).y() <= view->height();
            });
            VERIFY_LACKS(ui.text("runtime:remote"), "Enforced");
            ui.click("startRun");
            ui.waitForText("formError", "No machine is named");

            ui.click("more");
            ui.fill("targetInput", "k8s://lab/agents");
            ui.fill("option:image", "for-pods-only");
            ui.fill("targetInput", test::Sshd::target);
            QVERIFY(!ui.has("option:image"));
            far.block();
            ui.click("startRun");
            ui.waitForText("formError", "far");
            QVERIFY(!ui.has("recentTargets"));

            far.block(false);
            ui.click("startRun");
            ui.waitForText("terminalView", "Ready");
            ui.waitForText("facts", "ssh://far\nLink up");
            ui.waitForText("controls", "Enforced");

            far.block();
            far.drop();
            ui.waitForText("linkLost", "cut off from the network. nodgate is reconnecting");
            VERIFY_CONTAINS(ui.text("runState"), "Reconnecting");
            VERIFY_CONTAINS(ui.text("facts"), "Link lost");
            gui::CurrentRun& current = *ui.workbench().run();
            current.set(Json(current.record()).set("controls", Json::array()));
            VERIFY_CONTAINS(ui.text("linkLost"), "may have a network of its own");
            far.block(false);
            ui.waitForText("facts", "Link up");
            QVERIFY(!ui.has("linkLost"));
            ui.type("again");
            ui.press(Qt::Key_Return);
            ui.waitForText("terminalView", "Heard again");
            ui.waitForText("runState", "Finished");
            VERIFY_LACKS(ui.text("facts"), "Link");
            ui.click("activityTab");
            ui.waitForText("activity", "Sealed");
            for (const char* word : {"Placed\n", "Link lost\n", "Link up\n"}) {
                VERIFY_CONTAINS(ui.text("activity"), word);
            }
            ui.click("runMenu");
            ui.click("saveRunTemplate");
            ui.fill("templateName", "Far");
            ui.click("confirmTemplate");
            ui.click("dismissNotice");
        }

        const test::Driver ui(home);
        ui.waitForText("runState", "Finished");
        ui.click("newRun");
        ui.click("runtime:remote");
        ui.click("targetInput");
        ui.clickAt(ui.all("chip:ssh://far").at(0));
        VERIFY_CONTAINS(ui.text("targetInput"), "ssh://far");
        VERIFY_CONTAINS(ui.text("template:Far"), "→ ssh://far →");

        // A fork may come home, and leaves the target behind.
        ui.click("cancelRun");
        ui.click("runMenu");
        ui.click("forkWith");
        ui.waitForText("targetInput", "ssh://far");
        ui.click("runtime:sandbox");
        ui.fill("taskInput", "At home");
        ui.click("startRun");
        ui.waitForText("runName", "At home");
        COMPARE_TEXT(home.show("At home")["runtime"].str(), "sandbox");
    }
};

NODGATE_TEST(RemoteTest, "remote")
#include "remote_test.moc"
