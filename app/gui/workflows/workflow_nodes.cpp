#include "app/gui/workflows/workflow_nodes.h"

#include "app/gui/workflows/workflow_looks.h"

namespace nodgate::gui {

WorkflowNodes::WorkflowNodes()
    : RowModel({"name", "place", "glyph", "word", "tone", "gate", "chain", "identity", "tierGlyph",
                "tierTone", "attempt", "signatures"}) {}

void WorkflowNodes::setWorkflow(const Json& workflow) {
    const Json::Array& nodes = workflow["nodes"].items();
    if (workflow["id"] != m_workflow || nodes.size() != m_nodes.size() || m_workflow.str().empty()) {
        select(-1);
        beginResetModel();
        m_workflow = workflow["id"];
        m_nodes = nodes;
        m_described.assign(nodes.size(), {});
        layOut();
        endResetModel();
        Q_EMIT laidOut();
        return;
    }
    for (int row = 0; row < count(); ++row) {
        if (m_nodes[row] != nodes[row]) {
            m_nodes[row] = nodes[row];
            m_described[row].clear();
            rowsChanged(row, row);
        }
    }
}

void WorkflowNodes::layOut() {
    constexpr double nodeWidth = 248;
    constexpr double nodeHeight = 76;
    QHash<QString, int> rows;
    for (int row = 0; row < count(); ++row) {
        rows.insert(shown(m_nodes[row]["name"].str()), row);
    }
    graph::Needs needs(m_nodes.size());
    for (int row = 0; row < count(); ++row) {
        for (const Json& need : m_nodes[row]["needs"].items()) {
            needs[row].push_back(rows.value(shown(need.str()), -1));
        }
    }
    m_drawing = graph::draw(needs, nodeWidth, nodeHeight);
}

void WorkflowNodes::select(int row) {
    m_selected = row >= 0 && row < count() ? row : -1;
    Q_EMIT selectedChanged();
}

int WorkflowNodes::rowOf(const QString& name) const {
    const auto found =
        std::ranges::find(m_nodes, name, [](const Json& node) { return shown(node["name"].str()); });
    return found == m_nodes.end() ? -1 : static_cast<int>(found - m_nodes.begin());
}

QRectF WorkflowNodes::placeOf(int row) const {
    const graph::Box box = row >= 0 && row < count() ? m_drawing.nodes[row] : graph::Box();
    return {box.x, box.y, box.width, box.height};
}

void WorkflowNodes::step(int right, int down) {
    int best = m_selected < 0 ? std::max(foremost(), 0) : m_selected;
    double least = std::numeric_limits<double>::max();
    for (int row = 0; row < count() && m_selected >= 0; ++row) {
        const QPointF way = placeOf(row).center() - placeOf(m_selected).center();
        // Rows come first, so that the arrows reach every node.
        const double cost = 1e6 * std::abs(way.y()) + std::abs(way.x());
        if (way.x() * right + way.y() * down > 0 && (down != 0 || way.y() == 0) && cost < least) {
            least = cost;
            best = row;
        }
    }
    select(best);
}

int WorkflowNodes::search(const QString& text, int row) const {
    for (int steps = 1; steps <= count() && !text.trimmed().isEmpty(); ++steps) {
        const int next = (std::max(row, -1) + steps) % count();
        const QString words = shown(m_nodes[next]["name"].str()) + ' ' + lookOfProgress(m_nodes[next]).word;
        if (words.contains(text.trimmed(), Qt::CaseInsensitive)) {
            return next;
        }
    }
    return -1;
}

int WorkflowNodes::foremost() const {
    for (const char* state : {"failed", "waiting", "running"}) {
        const auto found =
            std::ranges::find(m_nodes, state, [](const Json& node) { return node["state"].str(); });
        if (found != m_nodes.end()) {
            return static_cast<int>(found - m_nodes.begin());
        }
    }
    return -1;
}

QVariantList WorkflowNodes::values(int row) const {
    if (m_described[row].isEmpty()) {
        m_described[row] = describe(row);
    }
    return m_described[row];
}

QVariantList WorkflowNodes::describe(int row) const {
    const Json& node = m_nodes[row];
    const Json& identity = node["identity"];
    const Look look = lookOfProgress(node);
    const Look tier = lookOfTier(identity);
    const QString who = shown((identity.isObject() ? identity["name"] : identity).str());
    return {shown(node["name"].str()),
            placeOf(row),
            look.glyph,
            look.word,
            look.tone,
            node["kind"].str() == "gate",
            chainOf(node),
            identity.has("tier") ? who + " · " + tier.word : who,
            tier.tone == Tone::Good ? tier.glyph : "person",
            tier.tone,
            static_cast<int>(node["attempt"].integer()),
            static_cast<int>(node["signed"].items().size())};
}

} // namespace nodgate::gui
