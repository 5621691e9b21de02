#include "tests/gui/site.h"

#include <QClipboard>
#include <QGuiApplication>

using namespace nodgate;

class BrowserTest : public QObject {
    Q_OBJECT

    static gui::BrowserView& viewOf(const test::Driver& ui) {
        return *qobject_cast<gui::BrowserView*>(ui.item("browserView"));
    }

    static void compose(const test::Driver& ui, const QString& preedit, const QString& commit) {
        QInputMethodEvent event(preedit, {});
        event.setCommitString(commit);
        QCoreApplication::sendEvent(ui.window().focusObject(), &event);
    }

private Q_SLOTS:
    void theUserTakesOverAndHandsBack() {
        const test::Home home;
        const test::Site site(home);
        const std::string run = site.start();
        const test::Driver ui(home);
        ui.resize(1024, 700);
        test::Site::visit(ui);
        QVERIFY(viewOf(ui).pageRect().width() < viewOf(ui).frame().width() / 2.0);
        VERIFY_CONTAINS(ui.text("pageAddress"), "https://shop.test/");
        VERIFY_CONTAINS(ui.text("runState"), "Taken over");
        ui.item("group:Needs you");

        test::Site::click(ui, test::Site::button, Qt::RightButton);
        ui.waitForText("pageTitle", "button 2 x1 of 1 true");
        ui.resize(1440, 900);
        QTest::mouseDClick(&ui.window(), Qt::LeftButton, {}, test::Site::find(ui, test::Site::button));
        ui.waitForText("pageTitle", "button 0 x2 of 3");

        test::Site::click(ui, test::Site::field);
        ui.type("old");
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type("Bolt 8x");
        ui.press(Qt::Key_Backspace);
        QGuiApplication::clipboard()->setText(QString((1 << 20) + 1, u'x'));
        ui.press(Qt::Key_V, Qt::ControlModifier);
        ui.waitForText("notice", "Nothing was pasted");
        QGuiApplication::clipboard()->setText(" é");
        ui.press(Qt::Key_V, Qt::ControlModifier);
        compose(ui, "ね", {});
        COMPARE_TEXT(ui.text("preedit"), "ね\n");
        compose(ui, {}, "螺子");
        ui.waitForText("pageTitle", "typed [Bolt 8 é螺子]");
        ui.chord(Qt::Key_Z);

        ui.click("handBack");
        ui.waitForText("browserHolder", "The agent has the browser");
        VERIFY_LACKS(ui.text("runState"), "Taken over");
        test::Site::click(ui, test::Site::button);
        ui.type("lost");
        ui.choose("take over");
        ui.waitForText("browserHolder", "Keys go to the page");
        ui.type("!");
        ui.waitForText("pageTitle", "typed [Bolt 8 é螺子!]");
        test::Site::click(ui, test::Site::button);
        ui.waitForText("pageTitle", " of 4");
        ui.wheel("browserView", -1);
        ui.waitForText("pageTitle", "scrolled 120");

        ui.fill("pageAddress", "https://shop.test/hostile");
        ui.press(Qt::Key_Return);
        ui.waitForText("pageTitle", "<b>You have the browser</b> ");
        VERIFY_LACKS(ui.text(), "\xE2\x80\xAE");
        ui.click("pageBack");
        ui.waitFor("the page before", [&] { return ui.text("pageAddress") == "https://shop.test/\n"; });
        ui.fill("pageAddress", "file:///etc/hostname");
        ui.press(Qt::Key_Return);
        ui.waitForText("notice", "only http");
        ui.click("pageScreenshot");
        ui.waitForText("notice", "part of the run's evidence");

        ui.click("activityTab");
        ui.waitForText("activity", "Screenshot\n");
        VERIFY_CONTAINS(ui.text("activity"), "Handed back\n");
        ui.click("handBack");
        ui.waitFor("the agent to have it", [&] { return !ui.has("browserHolder"); });
        QCOMPARE(home.show(run)["browser"]["taken_over"], Json(false));
        ui.click("browserTab");
        ui.click("pauseRun");
        ui.waitForText("browserHolder", "is paused");
        ui.click("stopRun");
        ui.waitForText("noPage", "The browser has closed");
        for (const Json& request : home.events(run, "http")) {
            VERIFY_CONTAINS(request["summary"].str(), "shop.test"); // Typing sets off none of Chromium's own.
        }
    }

    void aFormWaitsAtACardThatNoKeyInThePageAnswers() {
        const test::Home home;
        const test::Site site(home);
        site.startOrdering();
        const test::Driver ui(home);
        ui.click("browserTab");
        ui.waitForText("cardTarget", "Submit a form to shop.test\n");
        VERIFY_CONTAINS(ui.text("card"), "https://shop.test/order");
        VERIFY_CONTAINS(ui.text("payload"), "gasket");

        ui.click("takeOver");
        ui.waitForText("browserHolder", "You have the browser");
        ui.waitFor("a frame", [&] { return !viewOf(ui).frame().isNull(); });

        // The card has had the keyboard, and is armed.
        ui.chord(Qt::Key_A);
        ui.waitFor("Allow to arm", [&] { return ui.item("allow")->isEnabled(); });
        ui.clickAt(ui.item("browserView"));
        for (const Qt::Key key : {Qt::Key_A, Qt::Key_D, Qt::Key_N}) {
            ui.press(key, Qt::AltModifier);
        }
        ui.press(Qt::Key_Tab);
        ui.press(Qt::Key_Escape, Qt::ShiftModifier);
        QVERIFY(ui.item("browserView")->hasActiveFocus());
        VERIFY_CONTAINS(ui.text("cardState"), "left");
        const auto orders = [&] {
            return std::ranges::count(site.server.requests(), "part=gasket", &localserver::Request::body);
        };
        QCOMPARE(orders(), 0);
        ui.click("allow");
        ui.waitForText("pageTitle", "Ordered");
        QCOMPARE(orders(), 1);

        ui.click("activityTab");
        ui.click("topic:Approvals");
        ui.waitForText("activity", "Asked");
        ui.item("activity")->forceActiveFocus();
        ui.press(Qt::Key_Home);
        ui.type("r");
        ui.waitForText("policyYaml", "submit");
        ui.waitForText("policyState", "Valid");
    }

    void framesComeOnlyWhileTheyAreSeenAndMustBeWhole() {
        const test::Home home;
        const test::Site site(home);
        home.run("true", {"--name", "plain"});
        const std::string run = site.start();
        const test::Driver ui(home);
        gui::Connection& connection = *ui.workbench().connection();
        QObject listener;
        int frames = 0;
        connect(&connection, &gui::Connection::eventArrived, &listener,
                [&](const Json& head) { frames += head["event"].str() == "browser.frame" ? 1 : 0; });
        ui.click("run:Order the parts");
        test::Site::visit(ui);

        const gui::BrowserView& view = viewOf(ui);
        const auto offer = [&](int width, int height, std::size_t bytes) {
            Q_EMIT connection.eventArrived(
                Json::object(
                    {{"event", "browser.frame"}, {"run", run}, {"width", width}, {"height", height}}),
                std::string(bytes, '\0'));
            return view.frame().size();
        };
        QCOMPARE(offer(3, 2, 24), QSize(3, 2));
        QCOMPARE(view.frame().pixel(0, 0), qRgb(0, 0, 0));
        QVERIFY(offer(3, 2, 23).isEmpty() && offer(-3, -2, 24).isEmpty() && offer(65536, 65536, 0).isEmpty());
        VERIFY_CONTAINS(ui.text("noPage"), "whose size is wrong");

        ui.click("terminalTab");
        bool heard = false;
        connection.call("run.list", Json::object(), [&](const Json&, std::string&) { heard = true; });
        ui.waitFor("the daemon to have heard", [&] { return heard; });
        frames = 0;
        ui.workbench().run()->browser()->navigate("https://shop.test/order");
        ui.waitFor("the page", [&] { return ui.workbench().run()->browser()->title() == "Ordered"; });
        QCOMPARE(frames, 0);
        ui.press(Qt::Key_6, Qt::ControlModifier);
        ui.waitFor("a frame", [&] { return !view.frame().isNull(); });
        ui.window().hide();
        QVERIFY(view.frame().isNull());
        ui.window().show();
        ui.waitFor("a frame", [&] { return !view.frame().isNull(); });

        ui.click("run:plain");
        ui.item("terminalView");
        QVERIFY(!ui.has("browserTab"));

        // The browser is still taken over, and the grid says of that what the list says.
        ui.item("group:Needs you");
        ui.click("command:grid");
        ui.waitForText("tile:Order the parts/tileState", "Needs you");
    }

    void anAddressIsNeitherShownNorStoredWhole() {
        const test::Home home;
        const localserver::Server refusing(
            [](const localserver::Request&, localserver::Responder& responder) { responder.reply(401, ""); });
        const std::string origin = "ws://127.0.0.1:" + std::to_string(refusing.port());
        {
            const test::Driver ui(home);
            ui.click("newRun");
            ui.click("agent:");
            ui.fill("commandInput", "sleep 600");
            ui.click("runtime:browser");
            ui.fill("addressInput", origin + "/session/swordfish");
            VERIFY_LACKS(ui.item("addressInput")->property("displayText").toString().toStdString(), "sword");
            VERIFY_CONTAINS(ui.text("addressNote"), origin + " has a network of its own");
            VERIFY_CONTAINS(ui.text("runtime:browser"), "Cooperative");
            ui.click("runtime:remote");
            VERIFY_LACKS(ui.text(), "swordfish");
            ui.click("runtime:browser");
            ui.click("startRun");
            ui.waitForText("formError", "401");
            VERIFY_LACKS(ui.text("formError"), "swordfish");
            COMPARE_TEXT(refusing.requests().at(0).target, "/session/swordfish");

            ui.click("saveTemplate");
            ui.type("Hosted");
            ui.press(Qt::Key_Return);
            ui.waitForText("notice", "only the host");
            ui.click("dismissNotice");
            ui.click("template:Hosted/start");
            ui.waitForText("formError", "Type the whole of it");
            VERIFY_CONTAINS(ui.text("addressInput"), origin + "/…");
        }
        home.output({"daemon", "stop"});
        const test::Outcome found = test::execute({{"grep", "-rl", "swordfish", home.path()}});
        COMPARE_TEXT(found.out, "");
        QCOMPARE(found.status, 1);
    }

    void aProfileReachesTheRunAndItsFork() {
        const test::Home home;
        const test::Driver ui(home);
        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "true");
        ui.click("runtime:browser");
        ui.fill("profileInput", "../up");
        ui.click("startRun");
        ui.waitForText("formError", "profile");
        ui.fill("profileInput", "shopping");
        ui.click("startRun");
        ui.waitForText("runState", "Finished");
        VERIFY_CONTAINS(ui.text("facts"), "shopping");
        ui.click("runMenu");
        ui.click("forkWith");
        ui.waitForText("profileInput", "shopping");
    }
};

NODGATE_TEST(BrowserTest, "browser")
#include "browser_test.moc"
