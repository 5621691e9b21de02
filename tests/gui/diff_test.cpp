#include "tests/gui/driver.h"

#include <QClipboard>

using namespace nodgate;

class DiffTest : public QObject {
    Q_OBJECT

    static QQuickItem* lineWith(const test::Driver& ui, const QString& text) {
        ui.waitForText("diff", text.toStdString());
        for (QQuickItem* item : test::visibleItems(ui.item("diff"))) {
            if (item->inherits("nodgate::gui::CodeText") && item->property("text").toString() == text) {
                return item;
            }
        }
        throw refused("no line reads " + text.toStdString());
    }

    static void comment(const test::Driver& ui, const QString& line, const std::string& text) {
        ui.clickAt(lineWith(ui, line));
        ui.type("c");
        ui.item("commentInput");
        ui.type(text);
        ui.press(Qt::Key_Return, Qt::ControlModifier);
        QVERIFY(!ui.has("commentInput"));
    }

private Q_SLOTS:
    void showsATreeAndBothLayouts() {
        const test::Home home;
        home.commit("sum.py", "total = price * count\n");
        home.run("echo 'total = cost * count' >sum.py; mkdir -p src/deep/er doc; touch src/deep/er/a "
                 "src/deep/er/b src/deep/c doc/d doc/e");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.waitForText("changedFiles", "src/deep/\n");
        ui.resize(1024, 700);
        QVERIFY(!ui.has("changedFiles"));
        ui.click("land");
        ui.item("landSheet");
        ui.settle();
        QVERIFY(ui.item("diff")->height() > 250);
        ui.click("landChosen");
        ui.item("changedFiles");
        ui.click("cancelLand");
        ui.click("switchFiles");
        QVERIFY(!ui.has("changedFiles"));
        ui.resize(1440, 900);
        QVERIFY(ui.all("folder:src/").isEmpty());
        ui.fill("fileFilter", "SUM");
        QCOMPARE(ui.item("changedFiles")->property("count").toInt(), 1);
        ui.click("file:sum.py");
        QCOMPARE(lineWith(ui, "total = cost * count")->property("ranges").value<QList<int>>(),
                 (QList<int>{8, 4, 0, 1}));
        const auto placeOf = [&](const char* text) { return lineWith(ui, text)->mapToScene({0, 0}); };
        QCOMPARE(placeOf("total = price * count").x(), placeOf("total = cost * count").x());
        ui.choose("Side by side");
        QCOMPARE(placeOf("total = price * count").y(), placeOf("total = cost * count").y());
        ui.clickAt(lineWith(ui, "total = cost * count"));
        ui.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), "total = cost * count");

        ui.click("fileFilter");
        ui.press(Qt::Key_Escape);
        ui.settle();
        const int rows = ui.item("changedFiles")->property("count").toInt();
        ui.clickAt(ui.all("folder:doc/").value(0));
        QCOMPARE(ui.item("changedFiles")->property("count").toInt(), rows - 2);
    }

    void theReaderKeepsTheirPlace() {
        const test::Home home;
        home.run("touch other");
        home.run("for n in $(seq 10 49); do seq ${n}00 ${n}99 >f$n; done", {"--name", "long"});
        const test::Driver ui(home);
        ui.click("run:long");
        ui.click("changesTab");
        ui.click("file:f11/choose");
        QVERIFY(!ui.has("pinnedHeading"));
        ui.clickAt(lineWith(ui, "1003"));
        ui.type(std::string(35, 'n'));
        for (int page = 0; page < 3; ++page) {
            ui.press(Qt::Key_PageDown);
        }
        ui.waitForText("pinnedHeading", "f45");
        const QQuickItem* row = ui.item("file:f45");
        QVERIFY(row->property("current").toBool());
        QVERIFY(ui.item("changedFiles")
                    ->boundingRect()
                    .contains(row->mapToItem(ui.item("changedFiles"), {1, 14})));

        const QObject* rows = ui.item("diff")->property("rows").value<QObject*>();
        const auto place = [rows] {
            return QVariantList{rows->property("topRow"), rows->property("cursor")};
        };
        const QVariantList before = place();
        ui.press(Qt::Key_PageDown, Qt::ControlModifier);
        ui.item("file:other");
        ui.press(Qt::Key_PageUp, Qt::ControlModifier);
        ui.waitForText("pinnedHeading", "f45");
        QCOMPARE(place(), before);
        QVERIFY(!ui.item("chooseAll")->property("ticked").toBool());

        ui.clickAt(lineWith(ui, "4560"));
        ui.press(Qt::Key_PageUp);
        ui.press(Qt::Key_PageUp);
        ui.settle();
        QVERIFY(lineWith(ui, "4510")->mapToItem(ui.item("diff"), {}).y() >=
                ui.item("pinnedHeading")->height());
        ui.click("pinnedHeading/viewed");
        ui.waitForText("file:f45", "Viewed");
    }

    void aViewedMarkLastsUntilTheFileChanges() {
        const test::Home home;
        const std::string run =
            home.start("echo One >a; echo Two >b; echo Ready; read go; echo More >>a; echo Wrote; read go");
        home.awaitOutput(run, "Ready");
        {
            const test::Driver ui(home);
            ui.click("changesTab");
            ui.click("diff/viewed");
            ui.clickAt(lineWith(ui, "Two"));
            ui.type("v");
            ui.waitForText("changesSummary", "2 viewed");
            QCOMPARE(ui.item("diff")->property("count").toInt(), 2);
        }
        home.output({"send", run, "go"});
        home.awaitOutput(run, "Wrote");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.waitForText("diff", "More");
        VERIFY_CONTAINS(ui.text("file:b"), "Viewed");
        VERIFY_LACKS(ui.text("file:a"), "Viewed");
    }

    void commentsFollowTheirLineAndReachALiveAgent() {
        const test::Home home;
        const std::string run = home.start("printf 'Slow\\033[2J\\n' >a; echo Ready; read go; sed -i 1iFirst "
                                           "a; echo Wrote; exec cat >$HOME/heard");
        home.awaitOutput(run, "Ready");
        {
            const test::Driver ui(home);
            ui.click("changesTab");
            comment(ui, "Slow<U+001B>[2J", "Make it quick");
        }
        home.output({"send", run, "go"});
        home.awaitOutput(run, "Wrote");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.waitForText("comment", "Make it quick");
        ui.click("terminalTab");
        ui.choose("Send comments");
        ui.waitForText("comment", "Sent");
        QVERIFY(!ui.has("commentBar"));
        const fs::path heard = home.paths().runs() / run / "home/heard";
        ui.waitFor("the agent to hear it",
                   [&] { return readFile(heard, 999).ends_with("a:2\n> Slow<U+001B>[2J\nMake it quick\n"); });
    }

    void commentsResumeAnAgentThatHasEnded() {
        const test::Home home;
        home.run("echo Line >a; echo \"Told: $NODGATE_TASK\"", {"--task", "Write a"});
        const std::string run = home.lastRun();
        const test::Driver ui(home);
        ui.click("changesTab");
        comment(ui, "Line", "Dropped");
        ui.click("comment");
        ui.click("deleteComment");
        comment(ui, "Line", "Say more");
        ui.click("sendComments");
        ui.waitForText("comment", "Sent");
        home.output({"wait", run});
        VERIFY_CONTAINS(home.output({"transcript", run}), "Say more");
        VERIFY_LACKS(home.output({"transcript", run}), "Dropped");
        COMPARE_TEXT(home.show(run)["task"].str(), "Write a");
        COMPARE_TEXT(home.show(run)["name"].str(), "Write a");
        VERIFY_CONTAINS(home.nodgate({"run", "--resume", run}).out, "Told: Write a");
    }
};

NODGATE_TEST(DiffTest, "diff")
#include "diff_test.moc"
