#pragma once

#include "app/gui/workflows/workflow_nodes.h"

#include <QPointer>
#include <QQuickPaintedItem>

namespace nodgate::gui {

/// What lies under a graph's nodes: a grid of dots, the edges, and the frames around parallel nodes.
/// It is as large as the view and not as the graph, so a large graph takes no more memory.
class GraphEdges : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(nodgate::gui::WorkflowNodes* nodes READ nodes WRITE setNodes NOTIFY changed)
    /// Where the graph's corner is in the view.
    Q_PROPERTY(QPointF corner MEMBER m_corner NOTIFY changed)
    Q_PROPERTY(double zoom MEMBER m_zoom NOTIFY changed)
    Q_PROPERTY(QColor faint MEMBER m_faint NOTIFY changed)
    Q_PROPERTY(QColor ahead MEMBER m_ahead NOTIFY changed)
    Q_PROPERTY(QColor passed MEMBER m_passed NOTIFY changed)
    Q_PROPERTY(QColor chosen MEMBER m_chosen NOTIFY changed)

public:
    explicit GraphEdges(QQuickItem* parent = nullptr);

    WorkflowNodes* nodes() const { return m_nodes; }
    void setNodes(WorkflowNodes* nodes);
    void paint(QPainter* painter) override;

Q_SIGNALS:
    void changed();

private:
    void paintDots(QPainter& painter) const;
    void paintEdge(QPainter& painter, const graph::Edge& edge, bool marked) const;

    QPointer<WorkflowNodes> m_nodes;
    QPointF m_corner;
    double m_zoom = 1;
    QColor m_faint;
    QColor m_ahead;
    QColor m_passed;
    QColor m_chosen;
};

} // namespace nodgate::gui
