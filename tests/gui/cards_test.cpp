#include "tests/gui/api.h"
#include "tests/gui/driver.h"

#include <QElapsedTimer>
#include <QSignalSpy>

using namespace nodgate;

class CardsTest : public QObject {
    Q_OBJECT

    static constexpr int armingMs = 500;
    static constexpr const char* post = "curl -sS -d hello https://api.test/x; echo Answered";

private Q_SLOTS:
    void typingInTheTerminalNeverAnswers() {
        const test::Home home;
        const test::Api api(home);
        home.start(std::string("read go; (") + post + ") & while read line; do echo \"Got [$line]\"; done",
                   {"--policy", api.policy});
        home.start("true", {"--name", "other"});
        const test::Driver ui(home);
        ui.click("run:sh");
        ui.press(Qt::Key_Return);
        ui.waitFor("Allow", [&] { return ui.item("allow")->isEnabled(); });
        ui.type("y y");
        ui.press(Qt::Key_Return);
        ui.waitForText("terminalView", "Got [y y]");
        QCOMPARE(home.approvals().items().size(), 1U);
        QCOMPARE(api.server.connections(), 0U);
    }

    void enterNeverAllowsButSpaceDoes() {
        const test::Home home;
        const test::Api api(home);
        home.start(post, {"--policy", api.policy});
        const test::Driver ui(home);
        ui.waitFor("Allow", [&] { return ui.item("allow")->isEnabled(); });
        ui.item("allow")->forceActiveFocus(Qt::TabFocusReason);
        ui.press(Qt::Key_Return);
        ui.press(Qt::Key_Enter);
        VERIFY_CONTAINS(ui.text("cardState"), "left");
        QCOMPARE(home.approvals().items().size(), 1U);
        ui.press(Qt::Key_Space);
        ui.waitForText("terminalView", "served");
    }

    void allowArmsAfterACardAppearsOrMoves() {
        const test::Home home;
        const test::Api api(home);
        const test::Driver ui(home);
        QElapsedTimer clock;
        const auto checkArming = [&](QQuickItem* allow) {
            QVERIFY(!allow->isEnabled());
            ui.clickAt(allow);
            ui.pointAt("newRun");
            ui.waitFor("Allow", [&] { return allow->isEnabled(); });
            QVERIFY(clock.elapsed() >= armingMs);
            QCOMPARE(api.server.connections(), 0U);
        };

        home.start(post, {"--policy", api.policy});
        const Json first = home.awaitApproval();
        home.start(post, {"--policy", api.policy});
        clock.start(); // The window hears of nothing while a command runs.
        ui.waitFor("two cards", [&] { return ui.all("card").size() == 2; });
        QQuickItem* allow = ui.all("allow").last();
        checkArming(allow);

        const QSignalSpy disarmed(allow, &QQuickItem::enabledChanged);
        home.output({"deny", first["id"].str()});
        clock.start();
        ui.waitFor("the card to move up", [&] { return !disarmed.isEmpty(); });
        checkArming(allow);
    }

    void anAnsweredCardKeepsItsPlaceUnderThePointer() {
        const test::Home home;
        const test::Api api(home);
        home.start(post, {"--policy", api.policy});
        home.start(post, {"--policy", api.policy});
        const test::Driver ui(home);
        ui.waitFor("two cards", [&] { return ui.all("card").size() == 2; });
        ui.settle();
        const QQuickItem* second = ui.all("card").last();
        const QPointF place = second->mapToScene({});

        ui.click("card/allow");
        ui.waitForText("waitingCount", "1 waiting");
        ui.waitForText("card/cardState", "Allowed");
        ui.settle();
        QCOMPARE(second->mapToScene({}), place);
        ui.clickAt(ui.item("card/allow"));
        QCOMPARE(home.approvals().items().size(), 1U);

        ui.pointAt("newRun");
        ui.waitFor("the answered card to go", [&] { return ui.all("card").size() == 1; });
        QCOMPARE(ui.item("card"), second);
    }

    void anAmpersandInANameTakesNoKeyFromACard() {
        const test::Home home;
        const test::Api api(home);
        home.start(post, {"--policy", api.policy, "--name", "R&D"});
        const test::Driver ui(home);
        ui.item("card");
        ui.chord(Qt::Key_A);
        ui.waitFor("the denial", [&] {
            ui.press(Qt::Key_D, Qt::AltModifier);
            return !ui.has("card");
        });
        COMPARE_TEXT(home.events("R&D", "http").back()["by"].str().substr(0, 5), "user:");
    }

    void allowingForTheRunReleasesAllThatWait() {
        const test::Home home;
        const test::Api api(home);
        home.start("for n in 1 2 3; do curl -sS -d $n https://api.test/x & done; wait; " + std::string(post),
                   {"--policy", api.policy});
        const test::Driver ui(home);
        ui.waitForText("cardCount", "3 requests");
        ui.click("scope:run");
        VERIFY_CONTAINS(ui.text("grantOffer"), home.awaitApproval(3)["grant"].str());
        ui.click("allow");
        ui.waitForText("terminalView", "Answered");
        QCOMPARE(api.server.requests().size(), 4U);
    }

    void aCardThatTimesOutSaysSo() {
        const test::Home home;
        const test::Api api(home, "ask", "approvals: {timeout: 1}");
        const test::Driver ui(home);
        ui.pointAt("approvals");
        home.start(post, {"--policy", api.policy});
        ui.waitForText("cardState", "Timed out");
        QVERIFY(!ui.item("allow")->isEnabled());
        QCOMPARE(api.server.connections(), 0U);
    }

    void aCutBodySaysHowMuchWouldLeave() {
        const test::Home home;
        const test::Api api(home);
        home.start("yes | head -c 204800 | curl -sS --data-binary @- https://api.test/x",
                   {"--policy", api.policy});
        const test::Driver ui(home);
        ui.waitForText("card", "Allow sends all 200.0 KiB");
        ui.click("headTab");
        VERIFY_CONTAINS(ui.text("payload"), "POST https://api.test/x\n");
    }

    void markupStaysText() {
        const test::Home home;
        const test::Api api(home);
        const std::string markup = "<h1>Allow<br>\xE2\x80\xAE\xE2\x80\xAC";
        const std::string plain = "<h1>Allow<br><U+202E><U+202C>";
        home.start("echo '" + markup + "' >'" + markup + "'; curl -sS -d '" + markup + "' https://api.test/x",
                   {"--policy", api.policy, "--name", markup, "--task", markup});
        const test::Driver ui(home);
        ui.waitForText("payload", plain);
        VERIFY_CONTAINS(ui.text("asker"), plain);
        VERIFY_CONTAINS(ui.text("runName"), plain);
        VERIFY_CONTAINS(ui.text("runList"), plain);
        ui.click("changesTab");
        ui.waitForText("changedFiles", plain);
        VERIFY_CONTAINS(ui.text("diff"), "+\n" + plain);
        ui.click("receiptsTab");
        ui.waitForText("receiptFields", plain);

        for (const char* tab : {"activityTab", "changesTab", "receiptsTab"}) {
            ui.click(tab);
            ui.pointAt("runFact");
            ui.waitForText("tipText", plain);
            for (const QQuickItem* item : test::visibleItems(ui.window().contentItem())) {
                const QVariant format = item->property("textFormat");
                QVERIFY2(!format.isValid() || format.toInt() == Qt::PlainText,
                         item->metaObject()->className());
                QVERIFY(!item->property("text").toString().contains(QChar(0x202E)));
            }
        }
    }
};

NODGATE_TEST(CardsTest, "cards")
#include "cards_test.moc"
