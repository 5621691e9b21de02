#include "app/gui/workflows/graph_edges.h"

#include <QPainter>
#include <QPainterPath>

namespace nodgate::gui {

GraphEdges::GraphEdges(QQuickItem* parent) : QQuickPaintedItem(parent) {
    connect(this, &GraphEdges::changed, this, [this] { update(); });
}

void GraphEdges::setNodes(WorkflowNodes* nodes) {
    m_nodes = nodes;
    if (nodes != nullptr) {
        connect(nodes, &WorkflowNodes::dataChanged, this, [this](const QModelIndex& changed) {
            // All that lies above is drawn anew with it, and no other change shows in an edge.
            if (m_nodes->hasSucceeded(changed.row())) {
                update();
            }
        });
        connect(nodes, &WorkflowNodes::selectedChanged, this, [this] { update(); });
        connect(nodes, &WorkflowNodes::laidOut, this, [this] { update(); });
    }
    Q_EMIT changed();
}

void GraphEdges::paint(QPainter* painter) {
    if (!m_nodes) {
        return;
    }
    paintDots(*painter);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(m_corner);
    painter->scale(m_zoom, m_zoom);
    const graph::Drawing& drawing = m_nodes->drawing();
    painter->setPen(QPen(m_ahead, 1 / m_zoom));
    for (const auto& [members, box] : drawing.blocks) {
        if (members.size() > 1) {
            painter->drawRoundedRect(QRectF(box.x, box.y, box.width, box.height), 16, 16);
        }
    }
    const auto holdsSelected = [&](int block) {
        return std::ranges::count(drawing.blocks[block].nodes, m_nodes->selected()) > 0;
    };
    const double top = -m_corner.y() / m_zoom;
    for (const bool marked : {false, true}) {
        for (const graph::Edge& edge : drawing.edges) {
            const bool inView = edge.points.back().y > top && edge.points.front().y < top + height() / m_zoom;
            if (inView && marked == (holdsSelected(edge.from) || holdsSelected(edge.to))) {
                paintEdge(*painter, edge, marked);
            }
        }
    }
}

void GraphEdges::paintDots(QPainter& painter) const {
    constexpr int pitch = 20;
    const QPoint start = m_corner.toPoint();
    for (int y = start.y() % pitch; y < height(); y += pitch) {
        for (int x = start.x() % pitch; x < width(); x += pitch) {
            painter.fillRect(x, y, 1, 1, m_faint);
        }
    }
}

void GraphEdges::paintEdge(QPainter& painter, const graph::Edge& edge, bool marked) const {
    constexpr double head = 7;
    const bool passed = std::ranges::all_of(m_nodes->drawing().blocks[edge.from].nodes,
                                            [this](int row) { return m_nodes->hasSucceeded(row); });
    const QColor colour = marked ? m_chosen : passed ? m_passed : m_ahead;
    QPainterPath path({edge.points.front().x, edge.points.front().y});
    for (const graph::Point& point : edge.points) {
        const QPointF from = path.currentPosition();
        const QPointF to(point.x, point.y - (&point == &edge.points.back() ? head : 0));
        const double middle = (from.y() + to.y()) / 2;
        path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
    }
    painter.strokePath(
        path, QPen(colour, std::max(1.5, 1 / m_zoom), passed ? Qt::SolidLine : Qt::DashLine, Qt::FlatCap));
    const QPointF end = path.currentPosition();
    QPainterPath arrow(end + QPointF(0, head));
    arrow.lineTo(end + QPointF(-4.5, 0));
    arrow.lineTo(end + QPointF(4.5, 0));
    painter.fillPath(arrow, colour);
}

} // namespace nodgate::gui
