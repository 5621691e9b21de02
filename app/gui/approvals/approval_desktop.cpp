#include "app/gui/approvals/approval_desktop.h"

#include "app/gui/icon.h"
#include "app/gui/workbench.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusServiceWatcher>
#include <QDBusVariant>
#include <QPainter>
#include <QQmlComponent>
#include <QQmlEngine>
#include <QQuickImageProvider>

namespace nodgate::gui {
namespace {

constexpr const char* trayService = "org.kde.StatusNotifierWatcher";
constexpr const char* trayPath = "/StatusNotifierWatcher";

/// An image's name is the count to draw on it. A panel's colour is unknown, so it has its own.
class TrayImages : public QQuickImageProvider {
public:
    TrayImages() : QQuickImageProvider(Pixmap) {}

    QPixmap requestPixmap(const QString& count, QSize* /*size*/, const QSize& /*requested*/) override {
        QPixmap pixmap = applicationIcon().pixmap(QSize(64, 64), 1);
        if (count != "0") {
            const QRectF badge(20, 20, 44, 44);
            QPainter painter(&pixmap);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(QColor(0xF0, 0xB9, 0x55));
            painter.drawEllipse(badge);
            QFont font;
            font.setBold(true);
            font.setPixelSize(count.size() == 1 ? 34 : 26);
            painter.setFont(font);
            painter.setPen(Qt::black);
            painter.drawText(badge, Qt::AlignCenter, count.size() > 2 ? "…" : count);
        }
        return pixmap;
    }
};

} // namespace

ApprovalDesktop::ApprovalDesktop(Workbench& app, QQmlEngine& engine, QWindow& window)
    : m_app(app), m_engine(engine), m_window(window), m_notifier(*app.queue(), window) {
    connect(app.queue(), &ApprovalQueue::waitingChanged, this, &ApprovalDesktop::waitingChanged);
    connect(&m_notifier, &ApprovalNotifier::openRequested, this, [this](Approval* card) {
        showQueue();
        card->reveal();
    });
    QTimer::singleShot(0, this, [this] {
        connect(new QDBusServiceWatcher(trayService, QDBusConnection::sessionBus(),
                                        QDBusServiceWatcher::WatchForRegistration, this),
                &QDBusServiceWatcher::serviceRegistered, this, &ApprovalDesktop::watchForTray);
        watchForTray();
    });
}

/// Qt complains of a missing tray, and then never looks again, so it is asked only once there is one.
void ApprovalDesktop::watchForTray() {
    auto call =
        QDBusMessage::createMethodCall(trayService, trayPath, "org.freedesktop.DBus.Properties", "Get");
    call << trayService << "IsStatusNotifierHostRegistered";
    call.setAutoStartService(false);
    auto* pending = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(call), this);
    connect(pending, &QDBusPendingCallWatcher::finished, this, [this, pending] {
        constexpr int hostlessRetryMs = 5000;
        pending->deleteLater();
        if (pending->isError() || m_tray) {
            return;
        }
        const bool hosted = pending->reply().arguments().value(0).value<QDBusVariant>().variant().toBool();
        hosted ? addTray() : QTimer::singleShot(hostlessRetryMs, this, &ApprovalDesktop::watchForTray);
    });
}

void ApprovalDesktop::addTray() {
    m_engine.addImageProvider("tray", new TrayImages);
    QQmlComponent component(&m_engine, QUrl("qrc:/qml/Nodgate/approvals/Tray.qml"));
    m_tray.reset(component.createWithInitialProperties(
        {{"app", QVariant::fromValue(&m_app)}, {"desktop", QVariant::fromValue(this)}}));
    if (!m_tray) {
        qWarning("There is no tray icon: %s", qPrintable(component.errorString()));
    }
}

QUrl ApprovalDesktop::trayIcon() const {
    return {"image://tray/" + QString::number(m_app.queue()->waiting())};
}

void ApprovalDesktop::showQueue() {
    m_app.layout()->setProperty("queueOpen", true);
    m_app.queue()->records()->setView(ApprovalRecords::Waiting);
    m_window.setWindowStates(m_window.windowStates() & ~Qt::WindowMinimized);
    m_window.setVisible(true);
    m_window.raise();
    m_window.requestActivate();
}

} // namespace nodgate::gui
