#include "app/gui/runs/run_list.h"

#include <algorithm>

namespace nodgate::gui {
namespace {

bool isLanded(const Json& run) {
    return std::ranges::any_of(run["landed"].items(), [&](const Json& landing) {
        return landing["tree"] == run["tree"] && !landing["partial"].boolean();
    });
}

bool listedBefore(const Json& left, const Json& right) {
    const auto rank = [](const Json& run) {
        return std::tuple(groupOf(run), -run["started_ms"].integer(), std::string_view(run["id"].str()));
    };
    return rank(left) < rank(right);
}

} // namespace

bool hasEnded(const Json& run) {
    return run["state"].str() == "exited" || run["state"].str() == "failed";
}

RunGroup groupOf(const Json& run) {
    using enum RunGroup;
    if (hasEnded(run)) {
        return run["changed_files"].integer() > 0 && !isLanded(run) ? ToReview : Done;
    }
    const std::string& state = run["state"].str();
    const bool idle = state == "running" && run["activity"].str() == "waiting";
    const bool held = run["browser"]["taken_over"].boolean();
    return idle || held || state == "waiting" || run["threat"].str() == "pause" ? NeedsYou : Working;
}

RunList::RunList() : RowModel({"runId", "name"}) {}

bool RunList::anyLive() const {
    return !std::ranges::all_of(m_runs, hasEnded);
}

Json RunList::find(const std::string& id) const {
    const int row = rowOf(id);
    return row < count() ? m_runs[row] : Json();
}

int RunList::rowOf(const std::string& id) const {
    const auto found = std::ranges::find_if(m_runs, [&](const Json& run) { return run["id"].str() == id; });
    return static_cast<int>(found - m_runs.begin());
}

void RunList::setRuns(Json::Array runs) {
    std::ranges::sort(runs, listedBefore);
    replaceRows(runs.size(), [&] { m_runs = std::move(runs); });
}

void RunList::put(const Json& run) {
    const int from = rowOf(run["id"].str());
    const auto to = static_cast<int>(std::ranges::count_if(
        m_runs, [&](const Json& other) { return other["id"] != run["id"] && listedBefore(other, run); }));
    if (from == count()) {
        beginInsertRows({}, to, to);
        m_runs.insert(m_runs.begin() + to, run);
        endInsertRows();
    } else if (from == to) {
        m_runs[to] = run;
    } else {
        beginMoveRows({}, from, from, {}, to > from ? to + 1 : to);
        m_runs.erase(m_runs.begin() + from);
        m_runs.insert(m_runs.begin() + to, run);
        endMoveRows();
    }
    rowsChanged(to, to);
}

void RunList::remove(const std::string& id) {
    if (const int row = rowOf(id); row < count()) {
        beginRemoveRows({}, row, row);
        m_runs.erase(m_runs.begin() + row);
        endRemoveRows();
    }
}

QVariantList RunList::values(int row) const {
    return {QString::fromStdString(m_runs[row]["id"].str()), shown(m_runs[row]["name"].str())};
}

} // namespace nodgate::gui
