#pragma once

#include "app/gui/row_model.h"
#include "core/graph/layout.h"

#include <QRectF>

namespace nodgate::gui {

/// A workflow's nodes, with their places in its graph, and which of them is selected.
class WorkflowNodes : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workflows own the nodes")
    Q_PROPERTY(QSizeF extent READ extent NOTIFY laidOut)
    Q_PROPERTY(int selected READ selected WRITE select NOTIFY selectedChanged)

public:
    WorkflowNodes();

    int count() const override { return static_cast<int>(m_nodes.size()); }
    /// Null where there is no such row.
    Json at(int row) const { return row >= 0 && row < count() ? m_nodes[row] : Json(); }
    bool hasSucceeded(int row) const { return m_nodes[row]["state"].str() == "succeeded"; }
    const graph::Drawing& drawing() const { return m_drawing; }
    QSizeF extent() const { return {m_drawing.width, m_drawing.height}; }
    /// A row, or -1.
    int selected() const { return m_selected; }
    void select(int row);
    /// Nothing moves unless it is another workflow.
    void setWorkflow(const Json& workflow);

    Q_INVOKABLE int rowOf(const QString& name) const;
    Q_INVOKABLE QRectF placeOf(int row) const;
    /// Selects the nearest node in this direction.
    Q_INVOKABLE void step(int right, int down);
    /// The next row after `row`, going round, whose name or state holds the text; or -1.
    Q_INVOKABLE int search(const QString& text, int row) const;
    /// The row that most needs the user: failed, then waiting, then running; or -1.
    Q_INVOKABLE int foremost() const;

Q_SIGNALS:
    void laidOut();
    void selectedChanged();

private:
    QVariantList values(int row) const override;
    QVariantList describe(int row) const;
    void layOut();

    Json m_workflow;
    Json::Array m_nodes;
    graph::Drawing m_drawing;
    /// A view asks for each role by itself.
    mutable std::vector<QVariantList> m_described;
    int m_selected = -1;
};

} // namespace nodgate::gui
