#include "app/gui/runs/run_rows.h"

#include "app/gui/runs/run_facts.h"
#include "core/base/clock.h"

#include <array>

namespace nodgate::gui {
namespace {

QString headingOf(RunGroup group) {
    return std::array{RunRows::tr("Needs you"), RunRows::tr("To review"), RunRows::tr("Working"),
                      RunRows::tr("Done")}[static_cast<int>(group)];
}

bool runMatches(const Json& run, const QStringList& words) {
    if (words.isEmpty()) {
        return true;
    }
    QStringList parts{taskOf(run), placeOf(run), permissionsOf(run), lookOfRun(run).word,
                      lookOfThreat(run).word};
    for (const char* key : {"id", "name", "agent", "runtime", "remote"}) {
        parts << shown(run[key].str());
    }
    const QString text = parts.join('\n');
    return std::ranges::all_of(words,
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace

RunRows::RunRows(const RunList& runs, const RunUsage& usage, WindowSettings& settings)
    : RowModel({"runId", "name", "subject", "route", "summary", "usage", "glyph", "word", "tone", "threat",
                "threatTone", "heading", "group", "groupSize", "folded", "age"}),
      m_runs(runs), m_usage(usage), m_settings(settings),
      m_folded(settings.value("foldedGroups", 0).toInt()) {
    connect(&runs, &RowModel::dataChanged, this, &RunRows::rebuild);
    connect(&runs, &RowModel::countChanged, this, &RunRows::rebuild);
    connect(&usage, &RunUsage::changed, this, &RunRows::rebuild);
    connect(&m_minute, &QTimer::timeout, this, &RunRows::rebuild);
    m_minute.start(std::chrono::minutes(1));
}

void RunRows::setSearch(const QString& search) {
    if (std::exchange(m_search, search) != search) {
        rebuild();
        Q_EMIT searchChanged();
    }
}

void RunRows::toggleGroup(int group) {
    // What needs the user is never hidden.
    if (group != static_cast<int>(RunGroup::NeedsYou)) {
        m_folded ^= 1 << group;
        m_settings.setValue("foldedGroups", m_folded);
        rebuild();
    }
}

void RunRows::rebuild() {
    const QStringList words = m_search.simplified().split(' ', Qt::SkipEmptyParts);
    std::vector<Row> rows;
    std::size_t heading = 0;
    int needing = 0;
    for (int at = 0; at < m_runs.count(); ++at) {
        const Json& run = m_runs.at(at);
        const RunGroup group = groupOf(run);
        needing += group == RunGroup::NeedsYou ? 1 : 0;
        if (!runMatches(run, words)) {
            continue;
        }
        const bool folded = words.isEmpty() && (m_folded >> static_cast<int>(group) & 1) != 0;
        const bool first = rows.empty() || rows.back().group != group;
        heading = first ? rows.size() : heading;
        if (first || !folded) {
            rows.push_back({run["id"].str(), group, 0, folded, {}});
        }
        ++rows[heading].groupSize;
    }
    replaceRows(rows.size(), [&] { m_rows = std::move(rows); });
    if (std::exchange(m_needing, needing) != needing) {
        Q_EMIT needingChanged();
    }
}

int RunRows::rowOf(const QString& run) const {
    const auto found = std::ranges::find(m_rows, run.toStdString(), &Row::run);
    return found == m_rows.end() || found->folded ? -1 : static_cast<int>(found - m_rows.begin());
}

QString RunRows::neighbour(const QString& run, int steps) const {
    QStringList listed;
    for (const Row& row : m_rows) {
        if (!row.folded) {
            listed << QString::fromStdString(row.run);
        }
    }
    const qsizetype from = listed.indexOf(run);
    return listed.value(from < 0 ? 0 : std::clamp<qsizetype>(from + steps, 0, listed.size() - 1));
}

QVariantList RunRows::values(int row) const {
    if (m_rows[row].values.isEmpty()) {
        m_rows[row].values = valuesOf(m_rows[row]);
    }
    return m_rows[row].values;
}

QVariantList RunRows::valuesOf(const Row& row) const {
    const Json run = m_runs.find(row.run);
    const Look look = lookOfRun(run);
    const Look threat = lookOfThreat(run);
    const QString name = shown(run["name"].str());
    const QString task = taskOf(run);
    const QString route = tr("%1 → %2").arg(capitalised(run["runtime"].str()), permissionsOf(run));
    // A run is mostly named after its task, and then its repository says more.
    const bool namedAfterTask = task.startsWith(name.left(40).simplified());
    return {QString::fromStdString(row.run),
            name,
            namedAfterTask ? placeOf(run) : task.left(80),
            route,
            tr("%1\n%2 → %3\n%4").arg(task.left(400), placeOf(run), route, timesOf(run)),
            m_usage.brief(run),
            look.glyph,
            look.word,
            look.tone,
            threat.word,
            threat.tone,
            row.groupSize > 0 ? headingOf(row.group) : QString(),
            static_cast<int>(row.group),
            row.groupSize,
            row.folded,
            ageOf(run, nowMs())};
}

} // namespace nodgate::gui
