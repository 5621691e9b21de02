#include "app/gui/review/changes.h"

#include "core/base/clock.h"

namespace nodgate::gui {

Changes::Changes(Connection& connection)
    : m_read(connection), m_watch(connection), m_review(connection, m_files, m_rows),
      m_fileTree(m_files, m_review) {
    connect(&m_watch, &CheckpointWatch::taken, this, &Changes::noteCheckpoint);
}

void Changes::setRun(const std::string& run) {
    rememberPlace();
    m_run = run;
    m_read.forget();
    m_review.setRun(run);
    setDiff({}, {});
}

void Changes::refresh() {
    if (m_run.empty()) {
        return;
    }
    m_loading = true;
    m_askedMs = nowMs();
    Q_EMIT changed();
    m_read(
        "run.diff", Json::object({{"run", m_run}, {"review", true}}),
        [this](const Json& result, std::string& patch) {
            rememberPlace();
            setDiff(result, std::move(patch));
        },
        [this](const Error& error) { settle(shown(error)); });
}

void Changes::cancel() {
    m_read.forget();
    settle(tr("Reading the changes was cancelled.\nRefresh reads them again."));
}

void Changes::noteCheckpoint(const std::string& tree, std::int64_t moment) {
    if (moment < m_askedMs) {
        return;
    }
    // A diff is never replaced under its reader, who may be about to land it.
    m_stale = tree != m_tree;
    if (m_stale && m_files.count() == 0 && m_error.isEmpty()) {
        refresh();
    } else {
        Q_EMIT changed();
    }
}

Changes::Spot Changes::spotOf(int line) const {
    const int file = m_rows.patch().fileOf(line);
    return file >= 0 && file < m_files.count()
               ? Spot{m_files.pathOf(file), line - m_rows.patch().startOf(file)}
               : Spot();
}

int Changes::lineOf(const Spot& spot) const {
    const PatchText& patch = m_rows.patch();
    const int file = m_files.rowOf(spot.path);
    return file >= 0 && file < patch.fileCount()
               ? std::min(patch.startOf(file) + spot.offset, patch.startOf(file + 1) - 1)
               : -1;
}

void Changes::rememberPlace() {
    if (m_files.count() > 0) {
        // At the very top, a file that is new to the diff should not arrive out of sight.
        m_places[m_run] = {m_rows.topLine() > 0 ? spotOf(m_rows.topLine()) : Spot(),
                           spotOf(m_rows.cursorLine()), m_files.leftOut()};
    }
}

void Changes::setDiff(const Json& diff, std::string patch) {
    const Place place = m_places.contains(m_run) ? m_places.at(m_run) : Place();
    m_rows.setPatch(std::move(patch));
    m_files.setFiles(diff["files"].items(), place.leftOut);
    m_review.place();
    m_rows.returnTo(m_tree != diff["tree"].str() ? lineOf(place.top) : -1, lineOf(place.cursor));
    m_tree = diff["tree"].str();
    m_stale = false;
    m_warnings = shownLines(diff["warnings"]);
    settle({});
}

void Changes::settle(const QString& error) {
    m_loading = false;
    m_error = error;
    Q_EMIT changed();
}

} // namespace nodgate::gui
