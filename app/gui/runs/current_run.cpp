#include "app/gui/runs/current_run.h"

#include "app/gui/runs/run_facts.h"

#include <QDir>

namespace nodgate::gui {

CurrentRun::CurrentRun(Connection& connection, Notice& notice, const RunList& runs)
    : m_connection(connection), m_notice(notice), m_runs(runs), m_receipts(connection),
      m_timeline(m_receipts), m_changes(connection), m_landing(connection, notice, m_changes),
      m_checkpoints(connection, notice), m_removal(connection), m_browser(connection, notice) {
    connect(&m_checkpoints, &CheckpointList::rewound, this, &CurrentRun::refreshTab);
    connect(&m_timeline, &Timeline::receiptRequested, this, &CurrentRun::showReceipt);
}

void CurrentRun::set(const Json& run) {
    const bool another = run["id"].str() != id();
    const bool newlySealed = run["sealed"].boolean() && (!sealed() || run["tree"] != m_run["tree"]);
    m_run = run;
    std::vector<Entry> entries;
    for (const Json& control : run["controls"].items()) {
        entries.push_back({.title = shown(control["title"].str()),
                           .detail = shown(control["detail"].str()),
                           .look = lookOfControl(control)});
    }
    m_controls.setEntries(std::move(entries));
    m_levels.setEntries(levelsOf(run));
    m_facts.setEntries(factsOf(run, m_runs));
    m_browser.setRun(run);
    if (m_tab == BrowserTab && !m_browser.present()) {
        m_tab = TerminalTab;
        Q_EMIT tabChanged();
    }
    if (another) {
        m_receipts.setRun(id());
        m_landing.setRun(id());
        m_changes.setRun(id());
        m_checkpoints.setRun(id());
    }
    if (another || live()) {
        m_removal.setRun(id());
    }
    if (another || newlySealed) {
        refreshTab();
    }
    Q_EMIT changed();
}

void CurrentRun::refreshTab() {
    m_receipts.setWanted(m_tab == ActivityTab || m_tab == ReceiptsTab);
    m_changes.setShown(m_tab == ChangesTab);
    if (m_tab == ChangesTab) {
        m_changes.refresh();
    } else if (m_tab == CheckpointsTab) {
        m_checkpoints.refresh();
    }
}

QString CurrentRun::threat() const {
    const QString word = lookOfThreat(m_run).word;
    return word.isEmpty() ? word : word + '\n' + tr("The findings that raised the level are under Activity.");
}

QString CurrentRun::linkLoss() const {
    if (!live() || m_run["link"].str() != "lost") {
        return {};
    }
    const bool enforced = std::ranges::any_of(m_run["controls"].items(), [](const Json& control) {
        return control["name"].str() == "network" && control["level"].str() == "enforced";
    });
    return (enforced ? tr("The link to %1 is lost, so the agent is cut off from the network. nodgate is "
                          "reconnecting.")
                     : tr("The link to %1 is lost, so the agent is cut off from the gate, though that "
                          "machine may have a network of its own. nodgate is reconnecting."))
        .arg(shown(m_run["remote"].str()));
}

QString CurrentRun::task() const {
    return taskOf(m_run);
}

QString CurrentRun::permissions() const {
    return permissionsOf(m_run);
}

QString CurrentRun::suggestedBundle() const {
    return QDir::home().filePath("nodgate-" + runId() + ".zip");
}

void CurrentRun::setTab(int tab) {
    m_tab = tab;
    refreshTab();
    Q_EMIT tabChanged();
}

void CurrentRun::togglePause() {
    m_connection.call(paused() ? "run.resume" : "run.pause", Json::object({{"run", id()}}));
}

void CurrentRun::stop() {
    m_connection.call("run.stop", Json::object({{"run", id()}}));
}

void CurrentRun::lowerThreat() {
    m_connection.call("run.lowerThreat", Json::object({{"run", id()}}));
}

void CurrentRun::showReceipt(int row) {
    setTab(ReceiptsTab);
    m_receipts.select(row);
}

} // namespace nodgate::gui
