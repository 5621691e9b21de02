#include "app/gui/changes.h"

namespace nodgate::gui {

Changes::Changes(Connection& connection)
    : m_read(connection), m_review(connection, m_files, m_rows), m_fileTree(m_files, m_review) {}

void Changes::setRun(const std::string& run) {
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
    Q_EMIT changed();
    m_read(
        "run.diff", Json::object({{"run", m_run}, {"review", true}}),
        [this](const Json& result, std::string& patch) { setDiff(result, std::move(patch)); },
        [this](const Error& error) { settle(shown(error)); });
}

void Changes::cancel() {
    m_read.forget();
    settle(tr("Reading the changes was cancelled.\nRefresh reads them again."));
}

void Changes::setDiff(const Json& diff, std::string patch) {
    m_rows.setPatch(std::move(patch));
    m_files.setFiles(diff["files"].items());
    m_review.place();
    m_tree = diff["tree"].str();
    m_warnings = shownLines(diff["warnings"]);
    settle({});
}

void Changes::settle(const QString& error) {
    m_loading = false;
    m_error = error;
    Q_EMIT changed();
}

} // namespace nodgate::gui
