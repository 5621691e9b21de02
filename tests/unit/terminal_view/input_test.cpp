#include "tests/unit/terminal_view/terminal_window.h"

#include <QClipboard>
#include <QShortcut>
#include <QSignalSpy>

#include <random>

using namespace nodgate;

class ViewInputTest : public QObject {
    Q_OBJECT

    static constexpr auto controlShift = Qt::ControlModifier | Qt::ShiftModifier;

    static std::string counting(int from, int to) {
        std::string out;
        for (int number = from; number < to; ++number) {
            out += std::to_string(number) + "\r\n";
        }
        return out;
    }

private Q_SLOTS:
    void keysReachTheAgentPastShortcutsAndFocusChains() {
        test::TerminalWindow ui(5, 20);
        QQuickItem neighbour(ui.window.contentItem());
        neighbour.setActiveFocusOnTab(true);
        QShortcut escape(Qt::Key_Escape, &ui.window);
        QShortcut windowKey(QKeySequence("Ctrl+Shift+N"), &ui.window);
        const QSignalSpy windowKeyUsed(&windowKey, &QShortcut::activated);

        QTest::keyClick(&ui.window, 'a');
        for (const Qt::Key key : {Qt::Key_Tab, Qt::Key_Escape, Qt::Key_Return, Qt::Key_Backtab, Qt::Key_Up}) {
            QTest::keyClick(&ui.window, key);
        }
        QTest::keyClick(&ui.window, Qt::Key_C, Qt::ControlModifier);
        QTest::keyClick(&ui.window, Qt::Key_B, Qt::AltModifier);
        QTest::keyClick(&ui.window, Qt::Key_N, controlShift);
        COMPARE_TEXT(ui.received(), "a\t\033\r\033[Z\033[A\003\033b");
        QCOMPARE(windowKeyUsed.count(), 1);

        ui.show("\033[?1004h");
        QTest::keyClick(&ui.window, Qt::Key_Tab, Qt::ControlModifier);
        QVERIFY(neighbour.hasActiveFocus());
        COMPARE_TEXT(ui.received(), "\033[O");
    }

    void inputMethodsSendOnlyCommittedText() {
        test::TerminalWindow ui(5, 20);
        ui.show("\r\n> ");
        QCOMPARE(ui.view.inputMethodQuery(Qt::ImCursorRectangle).toRectF(), ui.view.cellRect(1, 2));
        QInputMethodEvent composing("kan", {});
        QInputMethodEvent commit;
        commit.setCommitString("漢字");
        QCoreApplication::sendEvent(ui.window.focusObject(), &composing);
        QCoreApplication::sendEvent(ui.window.focusObject(), &commit);
        COMPARE_TEXT(ui.received(), "漢字");
    }

    void selectsByDragWordAndLine() {
        test::TerminalWindow ui(6, 12);
        ui.show("see src/long/name.cpp now\r\n漢字 end   \r\nx");
        ui.drag(ui.at(0, 4), ui.at(4, 1));
        QCOMPARE(ui.view.selectedText(), "src/long/name.cpp now\n漢字 end\nx");
        ui.drag(ui.at(3, 4), ui.at(3, 2));
        QCOMPARE(ui.view.selectedText(), "字");

        const auto click = [&ui] {
            QTest::mouseClick(&ui.window, Qt::LeftButton, {}, ui.at(1, 2), 10);
            QTest::lastMouseTimestamp -= QTest::mouseDoubleClickInterval; // Qt Test keeps clicks apart.
        };
        click();
        QCOMPARE(ui.view.selectedText(), "");
        click();
        QCOMPARE(ui.view.selectedText(), "src/long/name.cpp");
        click();
        QTest::keyClick(&ui.window, Qt::Key_C, controlShift);
        QCOMPARE(QGuiApplication::clipboard()->text(), "see src/long/name.cpp now");
        COMPARE_TEXT(ui.received(), "");
    }

    void pastesUpToTheLimit() {
        test::TerminalWindow ui(5, 20);
        const QSignalSpy problems(&ui.view, &TerminalView::problem);
        ui.show("\033[?2004h");
        const std::string large(TerminalView::maxPasteBytes - 1, 'x');
        QGuiApplication::clipboard()->setText(QString::fromStdString(large + "\n"));
        QTest::keyClick(&ui.window, Qt::Key_V, controlShift);
        QVERIFY(ui.received() == "\033[200~" + large + "\r\033[201~");

        QGuiApplication::clipboard()->setText(QString(TerminalView::maxPasteBytes + 1, u'x'));
        ui.view.paste();
        COMPARE_TEXT(ui.received(), "");
        QCOMPARE(problems.count(), 1);
    }

    void newOutputNeverMovesAScrolledView() {
        test::TerminalWindow ui(5, 20);
        ui.show(counting(0, 49));
        QCOMPARE(ui.view.scrollSize(), 0.1);
        QCOMPARE(ui.view.scrollPosition(), 0.9);
        ui.wheel(1);
        QTest::keyClick(&ui.window, Qt::Key_PageUp, Qt::ShiftModifier);
        QCOMPARE(ui.topRow(), "38");
        ui.show(counting(49, 99));
        QCOMPARE(ui.view.selectedText(), "38");
        QCOMPARE(ui.topRow(), "38");
        ui.view.setScrollPosition(0.2);
        QCOMPARE(ui.topRow(), "20");
        QTest::keyClick(&ui.window, 'q');
        ui.show(counting(99, 101));
        QCOMPARE(ui.topRow(), "97");
    }

    void findsAsOutputComesWhatAFreshSearchFinds() {
        test::TerminalWindow ui(4, 7);
        ui.view.find("Aб漢", false);
        std::mt19937 random(8);
        std::string all;
        for (int round = 0; round < 150; ++round) {
            const std::string piece = std::array{"aБ漢", "aб", "漢", "x", "\r\n"}.at(random() % 5);
            all += piece;
            ui.show(piece);
        }
        const QString text = QString::fromStdString(all);
        QCOMPARE(ui.view.matchCount(), text.count("aб漢", Qt::CaseInsensitive));
        ui.view.find("aБ漢", true);
        QCOMPARE(ui.view.matchCount(), text.count("aБ漢"));
        ui.show("\033[?1049haБ漢");
        ui.view.setScrollPosition(1);
        ui.show("\033[?1049l");
        QCOMPARE(ui.view.matchCount(), text.count("aБ漢"));
    }

    void findsAUrlAcrossWrappedLinesAndNamesItsRealHost() {
        test::TerminalWindow ui(5, 20);
        ui.show("at <https://\u0430pple.test/a/long/path?q=1>, or http://");
        QTest::mouseMove(&ui.window, ui.at(1, 3));
        QCOMPARE(ui.view.link(), "https://xn--pple-43d.test/a/long/path?q=1");
        QTest::mouseMove(&ui.window, ui.at(0, 1));
        QCOMPARE(ui.view.link(), "");
        ui.show("\033[H\033]8;;javascript:x\aab");
        QCOMPARE(ui.view.link(), "javascript:x");
        QVERIFY(!ui.view.linkOpens());
    }

    void reportsTheMouseUnlessShiftIsHeld() {
        test::TerminalWindow ui(5, 20);
        ui.show("\033[?1049hhello");
        ui.wheel(-1);
        COMPARE_TEXT(ui.received(), "\033[B\033[B\033[B");
        ui.show("\033[?1002;1006h");
        ui.drag(ui.at(0, 1), ui.at(2, 3));
        ui.wheel(1);
        COMPARE_TEXT(ui.received(), "\033[<0;2;1M\033[<32;4;3M\033[<0;4;3m\033[<64;2;2M");
        ui.drag(ui.at(0, 0), ui.at(0, 4), Qt::ShiftModifier);
        QCOMPARE(ui.view.selectedText(), "hell");
        COMPARE_TEXT(ui.received(), "");
    }

    void anEndedRunTakesNoInput() {
        test::TerminalWindow ui(5, 20);
        ui.show("\033[?1000hdone");
        ui.view.setInteractive(false);
        QCOMPARE(ui.topRow(), "done");
        QTest::keyClick(&ui.window, 'a');
        QTest::keyClick(&ui.window, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), "done");
        ui.view.paste();
        COMPARE_TEXT(ui.received(), "");
    }

    void asksForItsSizeAndSurvivesABadFrame() {
        test::TerminalWindow ui(5, 20);
        ui.show("0123456789");
        QSignalSpy sizes(&ui.view, &TerminalView::sizeRequested);
        ui.fit(4, 6);
        QVERIFY(sizes.wait());
        ui.settle();
        const QSignalSpy problems(&ui.view, &TerminalView::problem);
        ui.view.applyFrame("\001junk");
        QCOMPARE(problems.count(), 1);
        QCOMPARE(ui.view.screenText(), "012345\n6789\n");
        ui.view.reset();
        QCOMPARE(ui.view.screenText(), "");
    }
};

NODGATE_TEST(ViewInputTest, "input")
#include "input_test.moc"
