#include "app/gui/workflows/workflow_list.h"

#include "app/gui/workflows/workflow_looks.h"

#include <QDateTime>
#include <QLocale>

namespace nodgate::gui {

QVariantList sharesOf(const Json& workflow) {
    const Json::Array& nodes = workflow["nodes"].items();
    QVariantList shares;
    for (const char* state : {"succeeded", "failed", "waiting", "running"}) {
        const auto among = countInState(nodes, state);
        shares << QVariantMap{
            {"tone", lookOfProgress(Json::object({{"state", state}})).tone},
            {"share", nodes.empty() ? 0 : static_cast<double>(among) / static_cast<double>(nodes.size())}};
    }
    return shares;
}

WorkflowList::WorkflowList()
    : RowModel({"key", "name", "tally", "started", "shares", "glyph", "word", "tone"}) {}

int WorkflowList::rowOf(const std::string& id) const {
    const auto found = std::ranges::find(m_workflows, id, [](const Json& each) { return each["id"].str(); });
    return found == m_workflows.end() ? -1 : static_cast<int>(found - m_workflows.begin());
}

Json WorkflowList::find(const std::string& id) const {
    const int row = rowOf(id);
    return row < 0 ? Json() : m_workflows[row];
}

void WorkflowList::setAll(Json::Array workflows) {
    std::ranges::stable_sort(workflows, std::greater(),
                             [](const Json& each) { return each["started_ms"].integer(); });
    replaceRows(workflows.size(), [&] { m_workflows = std::move(workflows); });
}

void WorkflowList::put(const Json& workflow) {
    if (const int row = rowOf(workflow["id"].str()); row >= 0) {
        m_workflows[row] = workflow;
        rowsChanged(row, row);
        return;
    }
    beginInsertRows({}, 0, 0);
    m_workflows.insert(m_workflows.begin(), workflow);
    endInsertRows();
}

void WorkflowList::remove(const std::string& id) {
    if (const int row = rowOf(id); row >= 0) {
        beginRemoveRows({}, row, row);
        m_workflows.erase(m_workflows.begin() + row);
        endRemoveRows();
    }
}

QVariantList WorkflowList::values(int row) const {
    const Json& workflow = m_workflows[row];
    const Look look = lookOfProgress(workflow);
    const QDateTime start = QDateTime::fromMSecsSinceEpoch(workflow["started_ms"].integer());
    return {shown(workflow["id"].str()),
            shown(workflow["name"].str()),
            tallyOf(workflow),
            QLocale().toString(start, "d MMM HH:mm"),
            sharesOf(workflow),
            look.glyph,
            look.word,
            look.tone};
}

} // namespace nodgate::gui
