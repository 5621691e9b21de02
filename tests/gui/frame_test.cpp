#include "tests/gui/api.h"
#include "tests/gui/driver.h"
#include "tests/harness/desktop.h"

#include <QClipboard>

#include <csignal>

using namespace nodgate;

class FrameTest : public QObject {
    Q_OBJECT

    static void choose(const test::Driver& ui, const std::string& query) {
        ui.choose(query);
        ui.waitFor("the palette to close", [&] { return !ui.has("palette"); });
    }

    static std::string listener(const test::Home& home, const std::string& name) {
        return home.start("echo Ready $NODGATE_TASK; exec cat -v",
                          {"--name", name, "--task", "Mend " + name});
    }

private Q_SLOTS:
    void searchesAndFoldsTheList() {
        const test::Home home;
        listener(home, "parser");
        home.run("true", {"--name", "docs", "--runtime", "host", "--policy", "strict"});
        const test::Driver ui(home);
        ui.waitForText("run:parser", "Mend parser\n → Sandbox → Balanced");
        ui.fill("runSearch", "STRICT host");
        ui.waitFor("one match", [&] { return ui.has("run:docs") && !ui.has("run:parser"); });
        ui.type("x");
        ui.waitForText("runList", "No run matches");
        ui.press(Qt::Key_Escape);
        ui.click("group:Done");
        ui.waitFor("the fold", [&] { return !ui.has("run:docs") && ui.has("run:parser"); });
        ui.fill("runSearch", "docs");
        ui.press(Qt::Key_Return);
        ui.waitForText("runName", "docs");
    }

    void resumesAndRemovesManyRunsAtOnce() {
        const test::Home home;
        const std::array live{listener(home, "one"), listener(home, "two")};
        ::kill(home.daemon(), SIGKILL);
        test::await([&] { return home.nodgate({"daemon", "status"}).status == 1; }, "the daemon to end");
        home.run("true", {"--name", "done"});
        const test::Driver ui(home);
        const auto fromMenu = [&](const QString& row, const QString& command) {
            const QQuickItem* item = ui.item(row);
            ui.settle();
            QTest::mouseClick(&ui.window(), Qt::RightButton, {}, item->mapToScene({40, 20}).toPoint());
            ui.click("rowMenu:" + command);
        };
        ui.waitForText("run:done", "just now");
        fromMenu("run:one", "resumeAll");
        ui.waitForText("runList", "Working\n2");
        fromMenu("run:done", "clearDone");
        ui.waitForText("notice", "Done (1)");
        ui.click("noticeAction");
        ui.waitFor("its neighbour", [&] { return !ui.has("run:done") && ui.text("runName") == "one\n"; });
        COMPARE_TEXT(home.state(live[0]) + home.state(live[1]), "runningrunning");
    }

    void showsWhatARunUses() {
        const test::Home home;
        const std::string run = home.start(
            "perl -e '$x = q(a) x $ARGV[0]; 1 until times > 0.1; print qq(Ready\\n); sleep 600' 100000000");
        home.awaitOutput(run, "Ready");
        const Json usage = home.show(run)["usage"];
        QVERIFY2(usage["memory"].integer() > 100'000'000 && usage["cpu_ms"].integer() >= 100,
                 usage.dump().c_str());
        const test::Driver ui(home);
        ui.waitForText("runList", "% CPU · ");
        VERIFY_CONTAINS(ui.text("meters"), " MiB");
        ui.click("stopRun");
        ui.waitForText("runList", "Done");
        VERIFY_LACKS(ui.text("runList"), "MiB");
    }

    void theKeyboardAloneReachesRunsAndLeavesTheAgentItsKeys() {
        const test::Home home;
        const std::string first = listener(home, "first");
        const std::string second = listener(home, "second");
        const test::Driver ui(home);
        ui.waitForText("terminalView", "Ready Mend second");
        for (const Qt::Key key : {Qt::Key_P, Qt::Key_N, Qt::Key_L, Qt::Key_B}) {
            ui.press(key, Qt::ControlModifier);
        }
        ui.waitForText("terminalView", "^P^N^L^B");

        choose(ui, "frst");
        ui.waitForText("terminalView", "Ready Mend first");
        ui.type("one");
        home.awaitOutput(first, "one");

        ui.press(Qt::Key_F6);
        QVERIFY(ui.item("runList")->hasActiveFocus());
        ui.press(Qt::Key_Up);
        ui.waitForText("runName", "second");
        QVERIFY(ui.item("runList")->hasActiveFocus());
        ui.press(Qt::Key_Return);
        ui.waitForText("terminalView", "Ready Mend second");
        ui.type("two");
        home.awaitOutput(second, "two");

        ui.chord(Qt::Key_Z);
        ui.waitForText("runState", "Paused");
        ui.press(Qt::Key_PageDown, Qt::ControlModifier);
        ui.waitForText("runName", "first");
        ui.chord(Qt::Key_H);
        ui.waitForText("shortcuts", "New run\nCtrl+Shift+N");
        ui.press(Qt::Key_Escape);
        ui.waitFor("the sheet to close", [&] { return !ui.has("shortcuts"); });
        ui.type("three");
        home.awaitOutput(first, "three");
        for (const char* stray : {"deny", "land", "all runs"}) {
            ui.chord(Qt::Key_P);
            ui.item("palette");
            ui.type(stray);
            ui.settle();
            VERIFY_LACKS(ui.text("palette"), "Stop ");
            ui.press(Qt::Key_Escape); // The first only clears the text.
            ui.press(Qt::Key_Escape);
            ui.waitFor("the palette to close", [&] { return !ui.has("palette"); });
        }
        choose(ui, "whole task");
        ui.waitForText("wholeTask", "Mend first");
        ui.press(Qt::Key_Escape);
        choose(ui, "stop this");
        ui.waitForText("runState", "Stopped");
    }

    void tabReachesEveryButtonOfTheForm() {
        const test::Home home;
        const test::Driver ui(home);
        ui.resize(1024, 700);
        ui.chord(Qt::Key_N);
        ui.item("preset:strict");
        QVERIFY(ui.item("taskInput")->hasActiveFocus());
        QList<QQuickItem*> left = test::visibleItems(ui.window().contentItem());
        left.removeIf(
            [](QQuickItem* item) { return !item->inherits("QQuickAbstractButton") || !item->isEnabled(); });
        for (int presses = 0; presses < 100 && !left.isEmpty(); ++presses) {
            ui.press(Qt::Key_Tab);
            QQuickItem* focused = ui.window().activeFocusItem();
            left.removeAll(focused);
            QVERIFY(focused->mapToScene({0, focused->height()}).y() <= 700);
        }
        QVERIFY2(left.isEmpty(), left.isEmpty() ? "" : qPrintable(left.first()->objectName()));
    }

    void remembersItsLayoutAndSelection() {
        const test::Home home;
        const test::Api api(home);
        home.run("true", {"--name", "older"});
        home.run("true", {"--name", "newer"});
        QColor colour;
        qreal width = 0;
        {
            const test::Driver ui(home);
            ui.resize(1300, 760);
            ui.click("run:older");
            ui.click("receiptsTab");
            ui.click("switchTheme");
            const QPoint grip = ui.item("listHandle")->mapToScene({3, 300}).toPoint();
            QTest::mousePress(&ui.window(), Qt::LeftButton, {}, grip);
            QTest::mouseMove(&ui.window(), {350, 300});
            QTest::mouseRelease(&ui.window(), Qt::LeftButton, {}, {350, 300});
            ui.click("command:queue");
            colour = ui.window().color();
            width = ui.item("runList")->width();
            QCOMPARE(width, 350);
        }
        const test::Driver ui(home);
        ui.waitForText("runName", "older");
        ui.item("receipts");
        QCOMPARE(ui.window().size(), QSize(1300, 760));
        QCOMPARE(ui.window().color(), colour);
        QCOMPARE(ui.item("runList")->width(), width);
        QVERIFY(!ui.has("approvals"));
        home.start("curl -sS https://api.test/", {"--name", "asks", "--policy", api.policy});
        ui.item("card");
        ui.chord(Qt::Key_J);
        ui.waitForText("runName", "asks");
    }

    void leavesANewerSettingsFileAlone() {
        const test::Home home;
        const std::string newer = "{\"version\": 2, \"values\": {\"listOpen\": false}}";
        fs::create_directories(home.paths().config);
        writeFile(home.paths().config / "window.json", newer);
        {
            const test::Driver ui(home);
            ui.waitForText("notice", "newer nodgate");
            QVERIFY(ui.has("runList"));
            ui.click("switchTheme");
        }
        COMPARE_TEXT(readFile(home.paths().config / "window.json", 100), newer);
    }

    void thisMachineHasKeyWrapperAndDaemon() {
        const test::Home home;
        const std::string run = home.start("exec sleep 600");
        const test::Driver ui(home);
        ui.item("runName");
        ui.click("showHome");
        ui.item("checks");
        ui.waitForText("agents", "Claude Code");
        ui.click("publicKey/copy");
        COMPARE_TEXT(QGuiApplication::clipboard()->text().toStdString() + "\n", home.output({"key"}));
        ui.waitFor("the notice to go", [&] { return !ui.has("notice"); });
        ui.fill("wrapServer", "npx files");
        ui.fill("wrapPolicy", "/my rules.yaml");
        VERIFY_CONTAINS(ui.text("wrapCommand"), "nodgate mcp wrap --policy '/my rules.yaml' -- npx files\n");
        VERIFY_CONTAINS(ui.text("daemon"), std::to_string(home.daemon()));
        ui.click("stopDaemon");
        ui.item("confirmStopDaemon");
        COMPARE_TEXT(home.state(run), "running");
        ui.click("confirmStopDaemon");
        ui.item("connectionBanner");
        COMPARE_TEXT(home.state(run), "exited");
    }

    void storesAndDeletesASecret() {
        test::Home home;
        const test::Desktop desktop(home);
        const test::Driver ui(home);
        ui.item("checks");
        ui.item("agents");
        ui.fill("secretName", "API_KEY");
        ui.fill("secretValue", "swordfish");
        ui.click("storeSecret");
        ui.item("secret:API_KEY");
        VERIFY_LACKS(ui.text(), "swordfish");
        COMPARE_TEXT(home.output({"secret", "ls"}), "API_KEY\n");
        ui.click("secret:API_KEY/delete");
        ui.click("confirmDelete");
        ui.waitFor("the secret to go", [&] { return !ui.has("secret:API_KEY"); });
        COMPARE_TEXT(home.output({"secret", "ls"}), "");
    }
};

NODGATE_TEST(FrameTest, "frame")
#include "frame_test.moc"
