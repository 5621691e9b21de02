#pragma once

#include <QKeySequence>
#include <QObject>
#include <QPointer>
#include <QtQml/qqmlregistration.h>

#include <functional>
#include <vector>

namespace nodgate::gui {

/// Something that the user can do from the palette, and by its shortcut where it has one.
struct WindowCommand {
    QString id;
    QString title;
    /// Such as "Ctrl+Shift+G". A terminal with the keyboard keeps the keys that an agent can use.
    QString shortcut;
    std::function<void()> action;
    /// Asked whenever it matters. Without it, the command is always enabled.
    std::function<bool()> enabled;
    QString glyph = "arrow";
    /// It acts on runs with no question, so the palette offers it only for the start of its title.
    bool drastic = false;

    bool isEnabled() const { return !enabled || enabled(); }
};

/// Every command of the window. The palette, the shortcuts and their help sheet are made from it.
class Commands : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the commands")

public:
    /// A second command with the same id or shortcut is a mistake, and gets a warning.
    void add(WindowCommand command);
    /// Adds commands that are listed before all so far.
    void addFirst(std::initializer_list<WindowCommand> commands);
    const std::vector<WindowCommand>& all() const { return m_commands; }
    /// Makes the shortcuts work in this window, those of commands yet to come too.
    void attach(QObject* window);

    /// Does nothing while the command is disabled.
    Q_INVOKABLE void run(const QString& id);
    Q_INVOKABLE bool has(const QString& id) const { return find(id) != nullptr; }
    /// As the user's keyboard names it; empty where the command has none.
    Q_INVOKABLE QString keysOf(const QString& id) const;
    Q_INVOKABLE bool isEnabled(const QString& id) const { return has(id) && find(id)->isEnabled(); }
    Q_INVOKABLE QString titleOf(const QString& id) const { return has(id) ? find(id)->title : QString(); }
    Q_INVOKABLE QString glyphOf(const QString& id) const { return has(id) ? find(id)->glyph : QString(); }

Q_SIGNALS:
    /// A command with no `action` was run: a view carries it out, such as by moving the focus.
    void requested(const QString& id);

private:
    const WindowCommand* find(const QString& id) const;
    void bind(const WindowCommand& command);

    std::vector<WindowCommand> m_commands;
    QPointer<QObject> m_window;
};

} // namespace nodgate::gui
