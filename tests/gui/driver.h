#pragma once

#include "app/gui/main_window.h"
#include "tests/harness/home.h"

#include <QQuickItem>
#include <QQuickWindow>

namespace nodgate::test {

/// The real window, worked with the mouse and the keyboard. Any warning fails the test.
///
/// Items are named by objectName; "card/allow" is the first `allow` within the first `card`. What
/// waits throws where it waits in vain, with the window's text, and that fails the test.
class Driver {
public:
    /// Opens it as the user of `home` would: with that environment, in the repository.
    explicit Driver(const Home& home);
    ~Driver();

    QQuickWindow& window() const { return m_main->window(); }
    gui::Workbench& workbench() const { return m_main->workbench(); }

    /// The visible items of this name.
    QList<QQuickItem*> all(const QString& name, QQuickItem* within = nullptr) const;
    bool has(const QString& path) const { return lookUp(path) != nullptr; }
    /// Waits for the item to be visible.
    QQuickItem* item(const QString& path) const;
    /// All visible text in the item, a line a label; for "terminalView", its screen.
    std::string text(const QString& path = {}) const;

    void waitFor(const std::string& what, const std::function<bool()>& condition) const;
    /// Then waits for a frame, in which the lists catch up with the rest.
    void waitForText(const QString& path, const std::string& part) const;
    /// Waits until what has changed so far is laid out and drawn.
    void settle() const;

    /// Waits until the item is enabled, scrolls to it and clicks it.
    void click(const QString& path) const;
    /// Clicks where the item is now, whatever its state.
    void clickAt(const QQuickItem* target) const;
    void pointAt(const QString& path) const;
    void wheel(const QString& path, int notches) const;
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
    /// With Ctrl and Shift, as the window's own shortcuts are.
    void chord(Qt::Key key) const { press(key, Qt::ControlModifier | Qt::ShiftModifier); }
    void type(const std::string& keys) const;
    /// Types this into the palette, and takes its first match.
    void choose(const std::string& words) const;
    /// Replaces a field's text.
    void fill(const QString& path, const std::string& keys) const;
    /// Types a path into the open dialog, and accepts it.
    void pickPath(const fs::path& file) const;

    void resize(int width, int height) const;
    QImage picture() const;

private:
    QQuickItem* lookUp(const QString& path) const;
    void scrollTo(QQuickItem* target) const;

    std::unique_ptr<gui::MainWindow> m_main;
};

/// The item and all that are visible within it, in the order of the tree.
QList<QQuickItem*> visibleItems(QQuickItem* root);

} // namespace nodgate::test
