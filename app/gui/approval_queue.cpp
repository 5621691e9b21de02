#include "app/gui/approval_queue.h"

namespace nodgate::gui {

void ApprovalQueue::setHeld(bool held) {
    m_held = held;
    Q_EMIT heldChanged();
    // This is called while Qt delivers a hover event to the very items that a sweep destroys.
    QMetaObject::invokeMethod(this, &ApprovalQueue::sweep, Qt::QueuedConnection);
}

void ApprovalQueue::setApprovals(const Json::Array& approvals) {
    for (Approval* card : std::as_const(m_cards)) {
        if (std::ranges::none_of(approvals, [&](const Json& approval) { return card->shows(approval); })) {
            card->withdraw();
        }
    }
    for (const Json& approval : approvals) {
        const auto found =
            std::ranges::find_if(m_cards, [&](Approval* card) { return card->shows(approval); });
        if (found != m_cards.end()) {
            (*found)->update(approval);
        } else {
            beginInsertRows({}, count(), count());
            m_cards << new Approval(m_connection, approval, this);
            endInsertRows();
        }
    }
    m_waiting = static_cast<int>(approvals.size());
    Q_EMIT waitingChanged();
    sweep();
}

void ApprovalQueue::sweep() {
    for (int row = count() - 1; row >= 0 && !m_held; --row) {
        if (m_cards[row]->withdrawn()) {
            beginRemoveRows({}, row, row);
            Approval* card = m_cards.takeAt(row);
            endRemoveRows();
            card->deleteLater();
        }
    }
}

} // namespace nodgate::gui
