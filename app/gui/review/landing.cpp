#include "app/gui/review/landing.h"

#include "app/gui/typed.h"
#include "core/rpc/client.h"

namespace nodgate::gui {

Landing::Landing(Connection& connection, Notice& notice, Changes& changes)
    : m_connection(connection), m_notice(notice), m_changes(changes) {
    connect(changes.files(), &ChangedFiles::changed, this, &Landing::followChoice);
    connect(&changes, &Changes::changed, this, &Landing::followDiff);
}

void Landing::setRun(const std::string& run) {
    m_run = run;
    m_branch = "nodgate-" + QString::fromStdString(run);
    m_message.clear();
    m_squash = m_ontoHead = m_awaitsDiff = false;
    Q_EMIT edited();
    close();
}

void Landing::show() {
    m_awaitsDiff = m_changes.loading();
    if (m_awaitsDiff || !m_changes.landable()) {
        return;
    }
    m_tree = m_changes.tree();
    m_notice.dismiss();
    followChoice();
    setStatus(true, {});
}

void Landing::followChoice() {
    m_onlyChosen = m_changes.files()->chosenCount() < m_changes.files()->count();
    Q_EMIT edited();
}

void Landing::followDiff() {
    if (m_awaitsDiff) {
        show();
    }
    // A run that ends has its diff read again, and the next click must not land what nobody saw.
    if (m_open && m_changes.tree() != m_tree) {
        close();
        m_notice.show(Tone::Warn,
                      tr("The run's files have changed.\nRead the diff again before you land it."));
    }
}

void Landing::land() {
    const std::vector<std::string> chosen = m_changes.files()->chosenPaths();
    if (!m_open || m_busy) {
        return;
    }
    if (m_onlyChosen && chosen.empty()) {
        setStatus(true, tr("No file is chosen.\nTick one in the list, or land all files."));
        return;
    }
    const bool partial = m_onlyChosen && std::ssize(chosen) < m_changes.files()->count();
    m_busy = true;
    setStatus(true, {});
    m_connection.call(
        "run.land",
        Json::object({{"run", m_run},
                      {"tree", m_tree},
                      {"branch", typedText(m_branch)},
                      {"files", partial ? Json::strings(chosen) : Json::array()},
                      {"squash", m_squash},
                      {"message", m_squash ? typedText(m_message) : ""},
                      {"onto", m_ontoHead ? "HEAD" : ""},
                      {"env", rpc::environmentToJson()}}),
        [this, run = m_run](const Json& result, std::string&) { finish(run, result); },
        [this, run = m_run](const Error& error) {
            m_busy = false;
            const bool inPlace = m_open && run == m_run;
            setStatus(m_open, inPlace ? shown(error) : m_error);
            if (!inPlace) {
                m_notice.show(Tone::Bad, shown(error));
            }
        });
}

void Landing::finish(const std::string& run, const Json& result) {
    m_busy = false;
    setStatus(m_open && run != m_run, {});
    QStringList lines;
    for (const Json& landed : result["landed"].items()) {
        lines
            << tr("Made the branch %1 in %2").arg(shown(result["branch"].str()), shown(landed["repo"].str()));
    }
    const QString warnings = shownLines(result["warnings"]);
    m_notice.show(warnings.isEmpty() ? Tone::Good : Tone::Warn, (lines << warnings).join('\n').trimmed());
}

void Landing::setStatus(bool open, const QString& error) {
    m_open = open;
    m_error = error;
    Q_EMIT changed();
}

} // namespace nodgate::gui
