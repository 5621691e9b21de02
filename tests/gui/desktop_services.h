#pragma once

#include <QDBusConnection>
#include <QDBusContext>
#include <QDBusMessage>
#include <QMap>
#include <QStringList>

namespace nodgate::test {

/// A notification server, as the Desktop Notifications Specification has it.
class NotificationServer : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.Notifications")

public:
    struct Shown {
        QString body;
        QStringList actions;
    };
    QMap<uint, Shown> shown;
    uint lastId = 0;

    // NOLINTBEGIN(readability-identifier-naming): the bus knows them by these names.
public Q_SLOTS:
    static QStringList GetCapabilities() { return {"actions", "body", "body-markup"}; }
    uint Notify(const QString& /*program*/, uint /*replaces*/, const QString& /*icon*/,
                const QString& /*summary*/, const QString& body, const QStringList& actions,
                const QVariantMap& /*hints*/, int /*timeout*/) {
        shown[++lastId] = {body, actions};
        return lastId;
    }
    void CloseNotification(uint id) { shown.remove(id); }

Q_SIGNALS:
    void ActionInvoked(uint id, const QString& action);
};

/// A panel's list of tray icons. Qt waits for its answers, so it needs a thread of its own.
class TrayWatcher : public QObject, protected QDBusContext {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.kde.StatusNotifierWatcher")
    Q_PROPERTY(bool IsStatusNotifierHostRegistered MEMBER m_hosted CONSTANT)

public Q_SLOTS:
    void RegisterStatusNotifierItem(const QString& /*item*/) { Q_EMIT registered(message().service()); }
    // NOLINTEND(readability-identifier-naming)

Q_SIGNALS:
    void registered(const QString& service);

private:
    bool m_hosted = true;
};

} // namespace nodgate::test
