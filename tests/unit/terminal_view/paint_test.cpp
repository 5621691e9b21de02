#include "tests/unit/terminal_view/terminal_window.h"

using namespace nodgate;

class ViewPaintTest : public QObject {
    Q_OBJECT

    /// How many pixels of some cells have a colour, as a fraction of all of them.
    static double share(test::TerminalWindow& ui, int row, int col, int cols, const QColor& color) {
        const QImage image = ui.window.grabWindow();
        const QRectF cells = ui.view.cellRect(row, col) | ui.view.cellRect(row, col + cols - 1);
        const qreal ratio = ui.window.effectiveDevicePixelRatio();
        const QRect area((cells.topLeft() * ratio).toPoint(), (cells.size() * ratio).toSize());
        int count = 0;
        for (int y = area.top(); y <= area.bottom(); ++y) {
            for (int x = area.left(); x <= area.right(); ++x) {
                count += image.pixelColor(x, y) == color ? 1 : 0;
            }
        }
        return static_cast<double>(count) / (area.width() * area.height());
    }

private Q_SLOTS:
    void drawsColoursAndBlocksWithoutGaps() {
        test::TerminalWindow ui(5, 20);
        ui.show("\033[38;2;255;0;0m███\033[48;5;21m▀▚▐\033[m\r\n\033[7m  \033[;8mxx\033[mxx");
        QCOMPARE(share(ui, 0, 0, 3, Qt::red), 1.0);
        QCOMPARE(share(ui, 0, 3, 3, Qt::red) + share(ui, 0, 3, 3, Qt::blue), 1.0);
        QVERIFY(qAbs(share(ui, 0, 3, 3, Qt::blue) - 0.5) < 0.1);
        QCOMPARE(share(ui, 1, 0, 2, ui.view.foreground()), 1.0);
        QCOMPARE(share(ui, 1, 2, 2, ui.view.background()), 1.0);
        QVERIFY(share(ui, 1, 4, 2, ui.view.background()) < 0.95);
    }

    void joinsBoxLines() {
        test::TerminalWindow ui(5, 20);
        ui.show("┌─┬─┐\r\n│ │ │\r\n└─┴─┘\033[?25l");
        const QImage image = ui.window.grabWindow();
        const auto lit = [&](int x, int y) { return image.pixelColor(x, y) == ui.view.foreground(); };
        const qreal ratio = ui.window.effectiveDevicePixelRatio();
        const QPoint far = (ui.view.cellRect(2, 4).topLeft() * ratio).toPoint();
        int start = 0;
        while (start < image.width() * image.height() && !lit(start % image.width(), start / image.width())) {
            ++start;
        }
        const QRect box(QPoint(start % image.width(), start / image.width()),
                        QSize(far.x() + 1, far.y() + 1));
        for (int x = box.left(); x <= box.right(); ++x) {
            QVERIFY(lit(x, box.top()) && lit(x, box.bottom()));
        }
        for (int y = box.top(); y <= box.bottom(); ++y) {
            QVERIFY(lit(box.left(), y) && lit(box.right(), y));
        }
    }

    void drawsEmojiInColourAndAsOnePicture() {
        test::TerminalWindow ui(5, 20);
        ui.show("\033[?25l😀 ❤️ 👩‍💻 👩 🇯🇵 漢");
        const QImage image = ui.window.grabWindow();
        const auto picture = [&](int col) {
            const QRectF cells = ui.view.cellRect(0, col) | ui.view.cellRect(0, col + 1);
            const qreal ratio = ui.window.effectiveDevicePixelRatio();
            return image.copy(QRect((cells.topLeft() * ratio).toPoint(), (cells.size() * ratio).toSize()));
        };
        const auto colourful = [](const QImage& part) {
            int count = 0;
            for (int at = 0; at < part.width() * part.height(); ++at) {
                const QColor color = part.pixelColor(at % part.width(), at / part.width());
                count += color.red() > color.blue() + 80 ? 1 : 0;
            }
            return count > 10;
        };
        for (const int col : {0, 3, 6, 9, 12}) {
            QVERIFY2(colourful(picture(col)), "Install fonts-noto-color-emoji.");
            QCOMPARE(share(ui, 0, col + 2, 1, ui.view.background()) > 0.8, true);
        }
        QVERIFY(picture(6) != picture(9));
        QVERIFY(!colourful(picture(15)) && share(ui, 0, 16, 1, ui.view.background()) < 0.9);
    }

    void shrinksOrCropsRatherThanAskForASize() {
        test::TerminalWindow ui(10, 60);
        ui.show(std::string(55, 'x'));
        ui.view.setFit(TerminalView::Fit::Whole);
        ui.fit(5, 30);
        QVERIFY(ui.view.cols() >= 55);
        ui.view.setFit(TerminalView::Fit::Glimpse);
        QVERIFY(ui.view.cols() < 55);
        QVERIFY(ui.view.boundingRect().contains(ui.view.inputMethodQuery(Qt::ImCursorRectangle).toRectF()));
    }

    void aGlimpseLeavesOutEmptyRows() {
        test::TerminalWindow ui(30, 20);
        ui.view.setFit(TerminalView::Fit::Glimpse);
        ui.fit(5, 20);
        ui.show("\033[?1049hlast words\033[30H> ");
        QCOMPARE(ui.topRow(), "last words");
        QCOMPARE(ui.view.inputMethodQuery(Qt::ImCursorRectangle).toRectF(), ui.view.cellRect(4, 2));
    }

    void hollowsTheCursorWithoutFocus() {
        test::TerminalWindow ui(5, 20);
        const auto cursor = [&ui] { return share(ui, 0, 0, 1, ui.view.foreground()); };
        QCOMPARE(cursor(), 1.0);
        ui.view.setFocus(false);
        QVERIFY(cursor() > 0.1 && cursor() < 0.6);
        ui.view.setInteractive(false);
        QCOMPARE(cursor(), 0.0);
    }

    void repaintsChangedRowsAsAWholeRepaintWould() {
        test::TerminalWindow ui(5, 20);
        for (const char* output :
             {"one\r\ngypsy\r\n\033[44m漢three", "\033[2H\033[m\033[K", "\033[5H\n\nx"}) {
            ui.show(output);
            const QImage patched = ui.window.grabWindow();
            ui.view.update();
            QCOMPARE(ui.window.grabWindow(), patched);
        }
    }
};

NODGATE_TEST(ViewPaintTest, "paint")
#include "paint_test.moc"
