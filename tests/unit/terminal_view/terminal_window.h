#pragma once

#include "app/terminal_view/terminal_view.h"
#include "tests/unit/terminal/screen_process.h"

#include <QQuickWindow>

namespace nodgate::test {

/// A window with a focused TerminalView, wired to the real screen worker as the daemon wires it.
struct TerminalWindow {
    ScreenProcess worker;
    QQuickWindow window;
    TerminalView view{window.contentItem()};
    std::string written;

    TerminalWindow(int rows, int cols) {
        QObject::connect(&view, &TerminalView::input, &view, [this](const QByteArray& json) {
            worker.send("input", Json::object({{"input", Json::parse(json.toStdString())}}));
        });
        QObject::connect(&view, &TerminalView::sizeRequested, &view, [this](int newRows, int newCols) {
            worker.send("resize", Json::object({{"rows", newRows}, {"cols", newCols}}));
        });
        fit(rows, cols);
        window.resize(view.size().toSize());
        window.show();
        window.requestActivate();
        if (!QTest::qWaitForWindowActive(&window)) {
            throw refused("the test's window did not get the focus");
        }
        view.forceActiveFocus();
        worker.send("watch", Json::object({{"on", true}}));
        settle();
    }
    ~TerminalWindow() { view.disconnect(); }

    void fit(int rows, int cols) {
        const QPointF corner = view.cellRect(rows, cols).topLeft();
        view.setSize({corner.x() + 1, corner.y() + 1});
    }

    void settle() {
        for (const rpc::Message& message : worker.drain()) {
            if (message.head["type"].str() == "frame") {
                view.applyFrame(QByteArray::fromStdString(message.body));
            } else if (message.head["type"].str() == "write") {
                written += message.body;
            }
        }
    }

    void show(std::string_view output) {
        worker.output(output);
        settle();
    }

    /// What the agent has read since the last call.
    std::string received() {
        settle();
        return std::exchange(written, {});
    }

    /// A point just inside the left edge of a cell.
    QPoint at(int row, int col) const {
        const QRectF cell = view.cellRect(row, col);
        return QPointF(cell.left() + 1, cell.center().y()).toPoint();
    }

    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mousePress(&window, Qt::LeftButton, modifiers, from);
        QTest::mouseMove(&window, to);
        QTest::mouseRelease(&window, Qt::LeftButton, modifiers, to);
    }

    void wheel(int notches) {
        QWheelEvent event(at(1, 1), window.mapToGlobal(at(1, 1)), {}, {0, 120 * notches}, {}, {},
                          Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&window, &event);
    }

    /// The text of the view's top row, as dragging over it selects it.
    QString topRow() {
        drag(at(0, 0), at(0, view.cols() - 1));
        return view.selectedText();
    }
};

} // namespace nodgate::test
