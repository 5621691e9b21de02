#include "tests/gui/driver.h"

#include "app/terminal_view/terminal_view.h"

#include <QAccessible>
#include <QQmlContext>
#include <QRegularExpression>
#include <QSignalSpy>

namespace nodgate::test {
namespace {

QPoint centreOf(const QQuickItem* item) {
    return item->mapToScene(item->boundingRect().center()).toPoint();
}

/// Runs at each click, and so on every page that any test reaches.
void warnOfUnnamedItems(QQuickItem* root) {
    for (QQuickItem* item : visibleItems(root)) {
        const bool edits = item->inherits("QQuickTextInput") ||
                           (item->inherits("QQuickTextEdit") && !item->property("readOnly").toBool());
        if (!edits && !item->inherits("QQuickAbstractButton") && !item->activeFocusOnTab()) {
            continue;
        }
        const QAccessibleInterface* face = QAccessible::queryAccessibleInterface(item);
        if (face == nullptr || face->text(QAccessible::Name).trimmed().isEmpty()) {
            qWarning("%s \"%s\" in %s has no Accessible.name", item->metaObject()->className(),
                     qPrintable(item->objectName()),
                     qmlContext(item) != nullptr ? qPrintable(qmlContext(item)->baseUrl().path()) : "C++");
        }
    }
}

/// Names an item that lies over its neighbour; empty where none does. After a resize, Qt can fail to lay a
/// row out again.
std::string firstOverlap(QQuickItem* root) {
    for (const QQuickItem* row : visibleItems(root)) {
        qreal edge = std::numeric_limits<qreal>::lowest();
        for (const QQuickItem* item :
             row->inherits("QQuickRowLayout") ? row->childItems() : QList<QQuickItem*>()) {
            if (item->isVisible() && item->width() > 0 &&
                std::exchange(edge, item->x() + item->width()) > item->x() + 1) {
                return (item->objectName() + " in " + qmlContext(row)->baseUrl().path()).toStdString();
            }
        }
    }
    return {};
}

} // namespace

QList<QQuickItem*> visibleItems(QQuickItem* root) {
    if (root == nullptr || !root->isVisible()) {
        return {};
    }
    QList<QQuickItem*> children = root->childItems();
    // A list makes its rows in any order.
    if (root->parentItem() != nullptr && root->parentItem()->inherits("QQuickListView")) {
        std::ranges::stable_sort(children, {}, &QQuickItem::y);
    }
    QList<QQuickItem*> items{root};
    for (QQuickItem* child : children) {
        items += visibleItems(child);
    }
    return items;
}

Driver::Driver(const Home& home) {
    QTest::failOnWarning(QRegularExpression(".*"));
    for (const auto& [name, value] : home.environment) {
        qputenv(name.c_str(), QByteArray::fromStdString(value));
    }
    fs::current_path(home.repo());
    m_main = std::make_unique<gui::MainWindow>(home.paths(), program("nodgate-daemon"));
    // The screen's own pointer rests at its centre, outside the window, where it sends no events.
    window().setPosition(0, 0);
    window().requestActivate();
    waitFor("the window", [this] { return window().isExposed() && window().isActive(); });
}

Driver::~Driver() {
    fs::current_path(fs::temp_directory_path());
}

QList<QQuickItem*> Driver::all(const QString& name, QQuickItem* within) const {
    QList<QQuickItem*> items = visibleItems(within != nullptr ? within : window().contentItem());
    items.removeIf([&](const QQuickItem* item) { return item->objectName() != name; });
    return items;
}

QQuickItem* Driver::lookUp(const QString& path) const {
    QQuickItem* found = window().contentItem();
    for (const QString& name : path.split('/', Qt::SkipEmptyParts)) {
        found = found != nullptr ? all(name, found).value(0) : nullptr;
    }
    return found;
}

QQuickItem* Driver::item(const QString& path) const {
    waitFor(path.toStdString(), [&] { return has(path); });
    return lookUp(path);
}

std::string Driver::text(const QString& path) const {
    QString lines;
    for (const QQuickItem* item : visibleItems(lookUp(path))) {
        if (const auto* terminal = qobject_cast<const TerminalView*>(item)) {
            lines += terminal->screenText() + '\n';
        } else if (item->inherits("QQuickText") || item->inherits("QQuickTextEdit") ||
                   item->inherits("QQuickTextInput") || item->inherits("nodgate::gui::CodeText")) {
            lines += item->property("text").toString() + '\n';
        }
    }
    return lines.toStdString();
}

void Driver::waitFor(const std::string& what, const std::function<bool()>& condition) const {
    if (!QTest::qWaitFor(condition, patienceMs)) {
        throw refused("waited in vain for " + what + "; the window shows:\n" + text());
    }
}

void Driver::waitForText(const QString& path, const std::string& part) const {
    waitFor("\"" + part + "\" in " + path.toStdString(),
            [&] { return text(path).find(part) != std::string::npos; });
    settle();
}

void Driver::settle() const {
    const QSignalSpy frames(&window(), &QQuickWindow::frameSwapped);
    window().update();
    waitFor("a frame", [&] { return !frames.isEmpty(); });
}

void Driver::scrollTo(QQuickItem* target) const {
    for (QQuickItem* view = target->parentItem(); view != nullptr; view = view->parentItem()) {
        const QRectF place = target->mapRectToItem(view, target->boundingRect());
        if (view->inherits("QQuickFlickable") && (place.top() < 0 || place.bottom() > view->height())) {
            const qreal step = place.top() < 0 ? place.top() : place.bottom() - view->height();
            view->setProperty("contentY", view->property("contentY").toReal() + step);
            settle();
        }
    }
}

void Driver::click(const QString& path) const {
    item(path);
    settle();
    warnOfUnnamedItems(window().contentItem());
    scrollTo(item(path));
    waitFor(path.toStdString() + " to be enabled", [&] { return has(path) && lookUp(path)->isEnabled(); });
    clickAt(lookUp(path));
}

void Driver::clickAt(const QQuickItem* target) const {
    const QPoint point = centreOf(target);
    QTest::mouseMove(&window(), point);
    QTest::mouseClick(&window(), Qt::LeftButton, {}, point);
}

void Driver::pointAt(const QString& path) const {
    QTest::mouseMove(&window(), centreOf(item(path)));
}

void Driver::wheel(const QString& path, int notches) const {
    const QQuickItem* view = item(path);
    settle();
    const QPoint point = centreOf(view);
    QWheelEvent event(point, window().mapToGlobal(point), {},
                      {0, notches * QWheelEvent::DefaultDeltasPerStep}, Qt::NoButton, {}, Qt::NoScrollPhase,
                      false);
    event.setTimestamp(QDeadlineTimer::current().deadline()); // A list ignores a wheel event with none.
    QCoreApplication::sendEvent(&window(), &event);
    waitFor("scrolling to end", [&] { return !view->property("moving").toBool(); });
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const {
    QTest::keyClick(&window(), key, modifiers);
}

void Driver::type(const std::string& keys) const {
    for (const char key : keys) {
        QTest::keyClick(&window(), key);
    }
}

void Driver::choose(const std::string& words) const {
    chord(Qt::Key_P);
    waitFor("the palette", [this] { return item("paletteInput")->hasActiveFocus(); });
    type(words);
    press(Qt::Key_Return);
}

void Driver::fill(const QString& path, const std::string& keys) const {
    click(path);
    press(Qt::Key_A, Qt::ControlModifier);
    type(keys);
}

void Driver::pickPath(const fs::path& file) const {
    fill("pathInput", file);
    click("acceptPath");
}

void Driver::resize(int width, int height) const {
    window().resize(width, height);
    waitFor("the new size", [&] { return window().contentItem()->size() == QSizeF(width, height); });
    settle();
    settle(); // Buttons change their size a frame later.
    const auto overlap = [this] { return firstOverlap(window().contentItem()); };
    waitFor("the overlap of " + overlap() + " to end", [&] { return overlap().empty(); });
}

QImage Driver::picture() const {
    settle();
    return window().grabWindow();
}

} // namespace nodgate::test
