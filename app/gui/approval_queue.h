#pragma once

#include "app/gui/approval.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// The cards of all runs. New ones join at the end.
class ApprovalQueue : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the queue")
    Q_PROPERTY(int waiting READ waiting NOTIFY waitingChanged)
    Q_PROPERTY(bool held READ held WRITE setHeld NOTIFY heldChanged)

public:
    explicit ApprovalQueue(Connection& connection) : RowModel({"approval"}), m_connection(connection) {}

    int count() const override { return static_cast<int>(m_cards.size()); }
    int waiting() const { return m_waiting; }
    /// While the pointer is over the queue an answered card keeps its place, so that a second
    /// click cannot land on the Allow of the card below.
    bool held() const { return m_held; }
    void setHeld(bool held);

    void setApprovals(const Json::Array& approvals);

Q_SIGNALS:
    void waitingChanged();
    void heldChanged();

private:
    QVariantList values(int row) const override { return {QVariant::fromValue(m_cards[row])}; }
    void sweep();

    Connection& m_connection;
    QList<Approval*> m_cards;
    int m_waiting = 0;
    bool m_held = false;
};

} // namespace nodgate::gui
