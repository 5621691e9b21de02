#include "app/gui/approvals/approval_notifier.h"

#include "app/gui/approvals/approval_wording.h"
#include "app/gui/approvals/arming.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusServiceWatcher>

namespace nodgate::gui {
namespace {

constexpr const char* notificationService = "org.freedesktop.Notifications";
constexpr const char* notificationPath = "/org/freedesktop/Notifications";

QDBusMessage notificationCall(const char* method, const QVariantList& arguments = {}) {
    auto call =
        QDBusMessage::createMethodCall(notificationService, notificationPath, notificationService, method);
    call.setArguments(arguments);
    return call;
}

void closeNotification(uint id) {
    auto call = notificationCall("CloseNotification", {id});
    call.setAutoStartService(false);
    QDBusConnection::sessionBus().send(call);
}

} // namespace

ApprovalNotifier::ApprovalNotifier(ApprovalQueue& queue, QWindow& window) : m_queue(queue), m_window(window) {
    connect(&queue, &ApprovalQueue::waitingChanged, this, &ApprovalNotifier::update);
    connect(&window, &QWindow::activeChanged, this, &ApprovalNotifier::update);
}

ApprovalNotifier::~ApprovalNotifier() {
    for (const Shown& shown : m_shown) {
        if (shown.id != 0) {
            closeNotification(shown.id);
        }
    }
}

bool ApprovalNotifier::isWanted(const Shown& shown) const {
    return shown.card && !shown.card->withdrawn() && !m_window.isActive();
}

void ApprovalNotifier::update() {
    m_shown.remove_if([this](const Shown& shown) {
        const bool stale = shown.id != 0 && !isWanted(shown);
        if (stale) {
            closeNotification(shown.id);
        }
        return stale;
    });
    m_told.removeAll(nullptr);
    for (Approval* card : m_queue.cards()) {
        if (!card->open() || m_told.contains(card) || (!m_window.isActive() && m_shown.size() >= mostShown)) {
            continue;
        }
        m_told << card;
        if (!m_window.isActive()) {
            // Asked each time, since another server may have taken over, and it decides what is escaped.
            const auto shown = m_shown.insert(m_shown.end(), {card});
            ask(notificationCall("GetCapabilities"), shown,
                [this, shown](const QVariant& capabilities) { show(shown, capabilities.toStringList()); });
        }
    }
}

/// Only this takes away an entry that has no id yet, so `shown` stays valid meanwhile.
void ApprovalNotifier::ask(const QDBusMessage& call, Place shown,
                           const std::function<void(const QVariant&)>& answered) {
    auto* pending = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(call), this);
    connect(pending, &QDBusPendingCallWatcher::finished, this, [this, pending, shown, answered] {
        pending->deleteLater();
        if (pending->isError()) {
            m_shown.erase(shown);
        } else {
            answered(pending->reply().arguments().value(0));
        }
    });
}

void ApprovalNotifier::show(Place shown, const QStringList& capabilities) {
    if (!isWanted(*shown)) {
        m_shown.erase(shown);
        update();
        return;
    }
    if (QDBusConnection bus = QDBusConnection::sessionBus(); !std::exchange(m_listening, true)) {
        bus.connect(notificationService, notificationPath, notificationService, "ActionInvoked", this,
                    SLOT(actionInvoked(uint, QString)));
        bus.connect(notificationService, notificationPath, notificationService, "NotificationClosed", this,
                    SLOT(closed(uint)));
        // A new server gives the same ids to other programs' notifications.
        connect(
            new QDBusServiceWatcher(notificationService, bus, QDBusServiceWatcher::WatchForOwnerChange, this),
            &QDBusServiceWatcher::serviceOwnerChanged, this,
            [this] { m_shown.remove_if([](const Shown& each) { return each.id != 0; }); });
    }
    const ApprovalWording wording = shown->card->wording();
    const QString whole = wording.whole();
    shown->offersAllow =
        !whole.isEmpty() && capabilities.contains("body") && capabilities.contains("actions");
    constexpr int longestSubject = 160;
    const QString subject = wording.subject();
    const QString start = subject.size() > longestSubject ? subject.left(longestSubject) + u'…' : subject;
    const QString body = tr("%1 asks: %2").arg(shown->card->runName().left(40), wording.title()) + '\n' +
                         (whole.isEmpty() ? start : whole);
    QStringList actions{"default", tr("Open"), "open", tr("Open"), "deny", tr("Deny")};
    if (shown->offersAllow) {
        actions << "allow" << tr("Allow once");
    }
    // Servers differ in what they make of markup in a summary, so it holds nobody's text but ours.
    const auto call =
        notificationCall("Notify", {"nodgate", 0U, "dialog-question", tr("An agent waits for your approval"),
                                    capabilities.contains("body-markup") ? body.toHtmlEscaped() : body,
                                    capabilities.contains("actions") ? actions : QStringList(),
                                    QVariantMap{{"desktop-entry", "nodgate"}}, 0});
    ask(call, shown, [this, shown](const QVariant& id) {
        shown->id = id.toUInt();
        shown->age.start();
        if (shown->id == 0) {
            m_shown.erase(shown);
        }
        update();
    });
}

void ApprovalNotifier::actionInvoked(uint id, const QString& action) {
    const auto found = std::ranges::find(m_shown, id, &Shown::id);
    if (id == 0 || found == m_shown.end() || !found->card) {
        return;
    }
    if (action == "deny") {
        found->card->deny({});
    } else if (action == "allow" && found->offersAllow && found->age.hasExpired(Arming::delayMs)) {
        found->card->allowOnce();
    } else {
        Q_EMIT openRequested(found->card);
    }
}

void ApprovalNotifier::closed(uint id) {
    m_shown.remove_if([id](const Shown& shown) { return id != 0 && shown.id == id; });
}

} // namespace nodgate::gui
