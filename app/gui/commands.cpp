#include "app/gui/commands.h"

#include <QShortcut>

namespace nodgate::gui {

void Commands::add(WindowCommand command) {
    for (const WindowCommand& other : m_commands) {
        if (other.id == command.id || (!command.shortcut.isEmpty() && other.shortcut == command.shortcut)) {
            qWarning("The commands %s and %s clash", qPrintable(other.id), qPrintable(command.id));
        }
    }
    bind(m_commands.emplace_back(std::move(command)));
}

void Commands::addFirst(std::initializer_list<WindowCommand> commands) {
    for (const WindowCommand& command : commands) {
        add(command);
    }
    std::rotate(m_commands.begin(), m_commands.end() - std::ssize(commands), m_commands.end());
}

void Commands::attach(QObject* window) {
    m_window = window;
    for (const WindowCommand& command : m_commands) {
        bind(command);
    }
}

void Commands::bind(const WindowCommand& command) {
    if (m_window && !command.shortcut.isEmpty()) {
        auto* shortcut = new QShortcut(QKeySequence(command.shortcut), m_window);
        shortcut->setAutoRepeat(false);
        connect(shortcut, &QShortcut::activated, this, [this, id = command.id] { run(id); });
    }
}

const WindowCommand* Commands::find(const QString& id) const {
    const auto found = std::ranges::find(m_commands, id, &WindowCommand::id);
    return found != m_commands.end() ? &*found : nullptr;
}

void Commands::run(const QString& id) {
    const WindowCommand* command = find(id);
    if (command == nullptr) {
        qWarning("There is no command named %s", qPrintable(id));
    } else if (command->isEnabled()) {
        // A copy, since an action may add commands.
        if (const std::function<void()> action = command->action) {
            action();
        } else {
            Q_EMIT requested(id);
        }
    }
}

QString Commands::keysOf(const QString& id) const {
    const WindowCommand* command = find(id);
    return command != nullptr ? QKeySequence(command->shortcut).toString(QKeySequence::NativeText)
                              : QString();
}

} // namespace nodgate::gui
