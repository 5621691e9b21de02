#pragma once

#include "app/gui/approvals/approval.h"
#include "app/gui/approvals/approval_records.h"

namespace nodgate::gui {

/// The cards of all runs. New ones join at the end, folded where others wait before them.
class ApprovalQueue : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the queue")
    Q_PROPERTY(int waiting READ waiting NOTIFY waitingChanged)
    Q_PROPERTY(bool held READ held WRITE setHeld NOTIFY heldChanged)
    Q_PROPERTY(int ticked READ ticked NOTIFY tickedChanged)
    Q_PROPERTY(nodgate::gui::ApprovalRecords* records READ records CONSTANT)

public:
    explicit ApprovalQueue(Connection& connection)
        : RowModel({"approval"}), m_connection(connection), m_records(connection) {}

    int count() const override { return static_cast<int>(m_cards.size()); }
    const QList<Approval*>& cards() const { return m_cards; }
    ApprovalRecords* records() { return &m_records; }
    int waiting() const { return m_waiting; }
    /// While the pointer is over the queue an answered card keeps its place, so that a second
    /// click cannot land on the Allow of the card below.
    bool held() const { return m_held; }
    void setHeld(bool held);

    void setApprovals(const Json::Array& approvals);

    /// A tick belongs to one card, so a batch never holds a request that came later.
    int ticked() const { return static_cast<int>(tickedCards().size()); }
    Q_INVOKABLE void tickAll(bool ticked);
    /// Ticks every card of the runs that have a ticked one.
    Q_INVOKABLE void tickWholeRuns();
    Q_INVOKABLE void allowTicked();
    Q_INVOKABLE void denyTicked();

Q_SIGNALS:
    void waitingChanged();
    void heldChanged();
    void tickedChanged();

private:
    QVariantList values(int row) const override { return {QVariant::fromValue(m_cards[row])}; }
    QList<Approval*> tickedCards() const;
    void sweep();

    Connection& m_connection;
    ApprovalRecords m_records;
    QList<Approval*> m_cards;
    int m_waiting = 0;
    bool m_held = false;
};

} // namespace nodgate::gui
