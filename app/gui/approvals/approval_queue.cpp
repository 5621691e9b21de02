#include "app/gui/approvals/approval_queue.h"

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
            constexpr int mostUnfolded = 2;
            auto* card = new Approval(m_connection, approval, this);
            card->setFolded(std::ranges::count_if(m_cards, &Approval::open) >= mostUnfolded);
            connect(card, &Approval::tickedChanged, this, &ApprovalQueue::tickedChanged);
            beginInsertRows({}, count(), count());
            m_cards << card;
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
            // Qt takes a card's items apart over several turns of the loop, and they read it until then.
            QTimer::singleShot(1000, card, &QObject::deleteLater);
            if (row == 0 && count() > 0) {
                m_cards.front()->setFolded(false);
            }
        }
    }
}

QList<Approval*> ApprovalQueue::tickedCards() const {
    QList<Approval*> cards = m_cards;
    cards.removeIf([](const Approval* card) { return !card->ticked(); });
    return cards;
}

void ApprovalQueue::tickAll(bool ticked) {
    for (Approval* card : std::as_const(m_cards)) {
        card->setTicked(ticked);
    }
}

void ApprovalQueue::tickWholeRuns() {
    const QList<Approval*> chosen = tickedCards();
    for (Approval* card : std::as_const(m_cards)) {
        card->setTicked(std::ranges::count(chosen, card->runId(), &Approval::runId) > 0);
    }
}

void ApprovalQueue::allowTicked() {
    std::ranges::for_each(tickedCards(), &Approval::allowOnce);
}

void ApprovalQueue::denyTicked() {
    for (Approval* card : tickedCards()) {
        card->deny({});
    }
}

} // namespace nodgate::gui
