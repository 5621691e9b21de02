#pragma once

#include "app/gui/approvals/approval_notifier.h"

#include <QUrl>

class QQmlEngine;

namespace nodgate::gui {

class Workbench;

/// The queue outside the window: notifications, and a tray icon once the desktop has a tray.
class ApprovalDesktop : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The main window makes it")
    Q_PROPERTY(QUrl trayIcon READ trayIcon NOTIFY waitingChanged)

public:
    ApprovalDesktop(Workbench& app, QQmlEngine& engine, QWindow& window);

    /// The logo, with the number of cards that wait.
    QUrl trayIcon() const;
    /// Raises the window. The keyboard stays where it was.
    Q_INVOKABLE void showQueue();

Q_SIGNALS:
    void waitingChanged();

private:
    void watchForTray();
    void addTray();

    Workbench& m_app;
    QQmlEngine& m_engine;
    QWindow& m_window;
    ApprovalNotifier m_notifier;
    std::unique_ptr<QObject> m_tray;
};

} // namespace nodgate::gui
