#include "app/gui/workbench.h"
#include "app/terminal_view/terminal_view.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "tests/gui/driver.h"

#include <QClipboard>
#include <QDesktopServices>

using namespace nodgate;

class WindowTerminalTest : public QObject {
    Q_OBJECT

    QList<QUrl> m_opened;

    static TerminalView& viewIn(const test::Driver& ui, const QString& path = "terminalView") {
        return *qobject_cast<TerminalView*>(ui.item(path));
    }

    static QPoint cellAt(const test::Driver& ui, int row, int col) {
        const QRectF cell = viewIn(ui).cellRect(row, col);
        return viewIn(ui).mapToScene({cell.left() + 1, cell.center().y()}).toPoint();
    }

    static QString rowText(const test::Driver& ui, int row) {
        QTest::mousePress(&ui.window(), Qt::LeftButton, {}, cellAt(ui, row, 0));
        QTest::mouseMove(&ui.window(), cellAt(ui, row, 30));
        QTest::mouseRelease(&ui.window(), Qt::LeftButton, {}, cellAt(ui, row, 30));
        return viewIn(ui).selectedText();
    }

    static void choose(const test::Driver& ui, QPoint at, const QString& entry) {
        QTest::mouseMove(&ui.window(), at);
        QTest::mouseClick(&ui.window(), Qt::RightButton, {}, at);
        ui.click(entry);
    }

public Q_SLOTS:
    void open(const QUrl& url) { m_opened += url; }

private Q_SLOTS:
    void takesAnInputMethodWideCharactersAndALargePaste() {
        const test::Home home;
        home.start(
            "printf '> '; read word; echo \"[$word]|\"; stty raw -echo; printf '\\033[?2004hpaste now'; "
            "head -c 1000017 | sha256sum; sleep 600");
        const test::Driver ui(home);
        ui.waitForText("terminalView", ">");
        ui.click("terminalView");
        QCOMPARE(QGuiApplication::inputMethod()->cursorRectangle().topLeft(),
                 viewIn(ui).mapToScene(viewIn(ui).cellRect(0, 2).topLeft()));
        const QImage before = ui.picture();
        QInputMethodEvent composing("かんじ", {});
        QCoreApplication::sendEvent(ui.window().focusObject(), &composing);
        const QRect cells(cellAt(ui, 0, 3) - QPoint(0, 5), QSize(20, 10));
        QVERIFY(ui.picture().copy(cells) != before.copy(cells));
        QInputMethodEvent commit;
        commit.setCommitString("漢字👩‍💻");
        QCoreApplication::sendEvent(ui.window().focusObject(), &commit);
        ui.press(Qt::Key_Return);
        ui.waitForText("terminalView", "paste now");
        QCOMPARE(rowText(ui, 1), "[漢字👩‍💻]|");
        QCOMPARE(QGuiApplication::clipboard()->text(QClipboard::Selection), "[漢字👩‍💻]|");

        const std::string half(500'000, 'x');
        QGuiApplication::clipboard()->setText(QString::fromStdString(half + "\033[201~" + half));
        ui.chord(Qt::Key_V);
        ui.waitForText("terminalView", sha256Hex("\033[200~" + half + "[201~" + half + "\033[201~"));
    }

    void findsInTheScrollbackAndStaysThereUnderNewOutput() {
        const test::Home home;
        const std::string run =
            home.start("stty -echo; echo Needle; seq 200; echo needle; seq 200; echo ready; "
                       "read x; seq 100; echo NEEDLE; echo more; sleep 600");
        const test::Driver ui(home);
        ui.waitForText("terminalView", "ready");
        ui.click("terminalView");
        ui.chord(Qt::Key_F);
        ui.type("needle");
        ui.waitForText("matchCount", "2 of 2");
        const int middle = viewIn(ui).rows() / 2;
        QCOMPARE(rowText(ui, middle), "needle");
        home.output({"send", run, ""});
        ui.waitForText("matchCount", "2 of 3");
        QCOMPARE(rowText(ui, middle), "needle");

        ui.click("findInput");
        ui.press(Qt::Key_Return);
        ui.waitForText("matchCount", "1 of 3");
        QCOMPARE(viewIn(ui).scrollPosition(), 0.0);
        ui.click("previousMatch");
        ui.waitForText("matchCount", "3 of 3");
        ui.click("matchCase");
        ui.waitForText("matchCount", "1 of 1");
        ui.type("s");
        ui.waitForText("matchCount", "No match");
        ui.press(Qt::Key_Escape);
        QVERIFY(!ui.has("findBar") && viewIn(ui).hasActiveFocus());

        choose(ui, cellAt(ui, 1, 1), "selectAll");
        choose(ui, cellAt(ui, 1, 1), "copySelection");
        QVERIFY(QGuiApplication::clipboard()->text().startsWith("Needle\n1\n"));
        choose(ui, cellAt(ui, 1, 1), "saveTranscript");
        ui.pickPath(home.path() / "out.txt");
        ui.waitForText("notice", "Saved");
        COMPARE_TEXT(readFile(home.path() / "out.txt", 1 << 20), home.output({"transcript", run}));
    }

    void showsALinksTrueTargetAndOpensOnlyTheWeb() {
        QDesktopServices::setUrlHandler("https", this, "open");
        QDesktopServices::setUrlHandler("file", this, "open");
        const test::Home home;
        home.start("link() { printf '\\033]8;;%s\\a%s\\033]8;;\\a\\n' \"$@\"; }; "
                   "link https://good.test@other.test/x https://good.test; link file:///etc/passwd notes; "
                   "echo '(see https://plain.test/a_(b)).'; sleep 600");
        const test::Driver ui(home);
        ui.waitForText("terminalView", "see");
        const auto follow = [&ui](int row, int col, const std::string& target) {
            QTest::mouseMove(&ui.window(), cellAt(ui, row, col));
            ui.waitForText("linkTarget", target + '\n');
            QTest::mouseClick(&ui.window(), Qt::LeftButton, {}, cellAt(ui, row, col));
            QTest::mouseClick(&ui.window(), Qt::LeftButton, Qt::ControlModifier, cellAt(ui, row, col));
        };
        follow(0, 3, "https://other.test/x");
        follow(2, 8, "https://plain.test/a_(b)");
        follow(1, 2, "file:///etc/passwd");
        ui.waitForText("notice", "Only http and https");
        QCOMPARE(m_opened, (QList<QUrl>{QUrl("https://other.test/x"), QUrl("https://plain.test/a_(b)")}));
        choose(ui, cellAt(ui, 1, 2), "copyLink");
        QCOMPARE(QGuiApplication::clipboard()->text(), "file:///etc/passwd");
    }

    void zoomResizesTheAgentAndIsRemembered() {
        const test::Home home;
        home.start("while sleep 0.1; do echo Size $(stty size) .; done");
        int zoomed = 0;
        {
            const test::Driver ui(home);
            ui.click("terminalView");
            const int usual = viewIn(ui).cols();
            ui.press(Qt::Key_Plus, Qt::ControlModifier);
            ui.press(Qt::Key_Equal, Qt::ControlModifier);
            zoomed = viewIn(ui).font().pixelSize();
            QCOMPARE(zoomed, 15);
            QVERIFY(viewIn(ui).cols() < usual);
            ui.waitFor("the agent's terminal to fit", [&] {
                const TerminalView& view = viewIn(ui);
                return view.screenText().contains(QString("Size %1 %2 .").arg(view.rows()).arg(view.cols()));
            });
        }
        const test::Driver ui(home);
        QCOMPARE(viewIn(ui).font().pixelSize(), zoomed);
        ui.click("terminalView");
        ui.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(viewIn(ui).font().pixelSize(), 13);
    }

    void theGridShowsAndTypesWithoutResizing() {
        const test::Home home;
        const test::Driver ui(home);
        ui.chord(Qt::Key_G);
        ui.waitForText("gridPage", "No run is live");
        const std::string script = "echo ready; while read -r line; do eval \"$line\"; done";
        home.run("true", {"--name", "over"});
        ui.workbench().showHome();
        const std::string one = home.start(script, {"--name", "one"});
        const std::string two = home.start(script, {"--name", "two"});
        ui.chord(Qt::Key_G);
        ui.waitForText("tile:two", "ready");
        QVERIFY(!ui.has("tile:over"));

        ui.click("tile:one/terminalView");
        ui.type("stty size; printf '\\033]7501;state=idle\\a'");
        ui.press(Qt::Key_Return);
        ui.waitForText("tile:one", "24 80");
        ui.waitForText("tile:one/tileState", "Needs you");
        ui.waitForText("gridSummary", "2 live, 1 waiting");

        ui.chord(Qt::Key_G);
        QVERIFY(!ui.has("typing"));
        ui.press(ui.item("tile:two")->x() > 0 ? Qt::Key_Right : Qt::Key_Down);
        ui.press(Qt::Key_Return);
        ui.type("exit 3");
        ui.press(Qt::Key_Return);
        ui.waitForText("gridSummary", "1 live");
        QCOMPARE(home.show(two)["exit_code"], Json(3));
        VERIFY_CONTAINS(ui.text("tile:two"), "exit 3");

        ui.click("tile:one/terminalView");
        ui.chord(Qt::Key_Return);
        ui.item("replayBar");
        ui.type("echo $((6*7))");
        ui.press(Qt::Key_Return);
        ui.waitForText("terminalView", "42");
        VERIFY_CONTAINS(home.output({"screen", one}), "42");
    }

    void replaysALiveRunAndAnEndedOne() {
        const test::Home home;
        const std::string run = home.start(
            "stty -echo; echo first; while read word; do printf '\\033[2J\\033[H%s\\n' $word; done");
        const test::Driver ui(home);
        ui.waitForText("terminalView", "first");
        const std::int64_t first = nowMs() - home.show(run)["started_ms"].integer();
        QTest::qWait(5);
        home.output({"send", run, "second"});
        ui.waitForText("terminalView", "second");

        ui.click("activityTab");
        ui.workbench().terminals()->seek(first);
        ui.waitForText("terminalView", "first");
        ui.click("terminalView");
        ui.type("x");
        home.output({"send", run, "third"});
        home.awaitOutput(run, "third");
        COMPARE_TEXT(home.output({"screen", run}), "third\n");
        ui.settle();
        VERIFY_CONTAINS(ui.text("terminalView"), "first");
        ui.click("backToLive");
        ui.waitForText("terminalView", "third");
        ui.press(Qt::Key_D, Qt::ControlModifier);
        ui.waitFor("the end", [&] { return !ui.workbench().run()->live(); });

        const QQuickItem* scrubber = ui.item("scrubber");
        ui.settle();
        QTest::mouseClick(&ui.window(), Qt::LeftButton, {},
                          scrubber->mapToScene({1, scrubber->height() / 2}).toPoint());
        ui.waitForText("replayTime", "0:00 /");
        VERIFY_LACKS(ui.text("terminalView"), "third");
        ui.click("replaySpeed");
        ui.waitForText("replaySpeed", "2×");
        ui.press(Qt::Key_Space);
        ui.waitForText("terminalView", "third");
        ui.waitFor("the replay to stop", [&] { return !ui.workbench().terminals()->replay()->playing(); });
        for (int step = 0; step < 30; ++step) {
            ui.press(Qt::Key_Left);
        }
        ui.waitFor("the start", [&] { return ui.text("terminalView") == "\n"; });
    }

    void aReplayShortensIdleGaps() {
        const test::Home home;
        const std::string run = home.start("echo first; exec sleep 600");
        const test::Driver ui(home);
        ui.waitForText("terminalView", "first");
        // The same run, had it stood idle for a day.
        Json record = home.show(run);
        gui::Replay& replay = *ui.workbench().terminals()->replay();
        replay.setRun(record.set("ended_ms", record["started_ms"].integer() + 86'400'000));
        ui.click("playReplay");
        ui.waitForText("replayTime", "24:00:00 / 24:00:00");
        VERIFY_CONTAINS(ui.text("terminalView"), "first");
    }
};

NODGATE_TEST(WindowTerminalTest, "terminal")
#include "terminal_test.moc"
