#pragma once

#include "app/gui/approvals/approval_queue.h"

#include <QElapsedTimer>
#include <QWindow>

#include <list>

class QDBusMessage;

namespace nodgate::gui {

/// Tells the desktop's notification server of cards that come while the window is not active. It never
/// waits for that server, and does nothing where there is none.
class ApprovalNotifier : public QObject {
    Q_OBJECT

public:
    /// Further cards get theirs as these are answered, so that an agent cannot flood the screen.
    static constexpr std::size_t mostShown = 3;

    ApprovalNotifier(ApprovalQueue& queue, QWindow& window);
    ~ApprovalNotifier() override;

Q_SIGNALS:
    void openRequested(nodgate::gui::Approval* card);

private Q_SLOTS:
    void actionInvoked(uint id, const QString& action);
    void closed(uint id);

private:
    struct Shown {
        QPointer<Approval> card; ///< Binds its actions to one request and its digest.
        uint id = 0;             ///< 0 until the server has answered.
        bool offersAllow = false;
        QElapsedTimer age;
    };
    using Place = std::list<Shown>::iterator;

    void update();
    void show(Place shown, const QStringList& capabilities);
    bool isWanted(const Shown& shown) const;
    void ask(const QDBusMessage& call, Place shown, const std::function<void(const QVariant&)>& answered);

    ApprovalQueue& m_queue;
    QWindow& m_window;
    std::list<Shown> m_shown;
    QList<QPointer<Approval>> m_told;
    bool m_listening = false;
};

} // namespace nodgate::gui
