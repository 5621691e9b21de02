#include "app/gui/run_list.h"

#include "core/base/files.h"

#include <algorithm>
#include <array>

namespace nodgate::gui {
namespace {

enum RunGroup { NeedsYou, ToReview, Working, Done };

bool isLanded(const Json& run) {
    return std::ranges::any_of(run["landed"].items(), [&](const Json& landing) {
        return landing["tree"] == run["tree"] && !landing["partial"].boolean();
    });
}

RunGroup groupOf(const Json& run) {
    if (hasEnded(run)) {
        return run["changed_files"].integer() > 0 && !isLanded(run) ? ToReview : Done;
    }
    return run["state"].str() == "waiting" || run["threat"].str() == "pause" ? NeedsYou : Working;
}

QString headingOf(RunGroup group) {
    return std::array{RowModel::tr("Needs you"), RowModel::tr("To review"), RowModel::tr("Working"),
                      RowModel::tr("Done")}[group];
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

RunList::RunList()
    : RowModel({"runId", "name", "place", "glyph", "word", "tone", "threat", "threatTone", "heading",
                "groupSize"}) {}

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
    rowsChanged(0, count() - 1); // The first row of each group carries its heading and size.
}

void RunList::remove(const std::string& id) {
    if (const int row = rowOf(id); row < count()) {
        beginRemoveRows({}, row, row);
        m_runs.erase(m_runs.begin() + row);
        endRemoveRows();
        rowsChanged(0, count() - 1);
    }
}

QVariantList RunList::values(int row) const {
    const Json& run = m_runs[row];
    const Look look = lookOfRun(run);
    const Look threat = lookOfThreat(run);
    const RunGroup group = groupOf(run);
    const bool first = row == 0 || groupOf(m_runs[row - 1]) != group;
    return {QString::fromStdString(run["id"].str()),
            shown(run["name"].str()),
            shown(fs::path(run["repo"].str()).filename().string()),
            look.glyph,
            look.word,
            look.tone,
            threat.word,
            threat.tone,
            first ? headingOf(group) : QString(),
            first ? static_cast<int>(std::ranges::count(m_runs, group, groupOf)) : 0};
}

} // namespace nodgate::gui
