#include "app/gui/workbench.h"

#include <QDir>

namespace nodgate::gui {
namespace {

bool isInRepository(QDir folder) {
    while (!folder.exists(".git") && folder.cdUp()) {
    }
    return folder.exists(".git");
}

} // namespace

Workbench::Workbench(const Paths& paths, const fs::path& daemon)
    : m_connection(paths, daemon), m_settings(paths.config / "window.json"), m_templates(paths, m_notice),
      m_run(m_connection, m_notice, m_runs), m_queue(m_connection),
      m_form(m_connection, m_starter, m_settings), m_machine(m_connection) {
    connect(m_run.timeline(), &Timeline::ruleProposed, this, [this](const QString& yaml, const Json& denied) {
        setPage(PolicyPage);
        m_policy.propose(m_run.runId(), yaml, denied);
    });
    connect(&m_connection, &Connection::opened, this, &Workbench::subscribe);
    connect(&m_connection, &Connection::opened, this,
            [this] { m_notice.show(Tone::Warn, m_settings.problem()); });
    connect(&m_connection, &Connection::lost, this, &Workbench::restoreView);
    connect(&m_connection, &Connection::lost, this, [this] { m_queue.setApprovals({}); });
    connect(&m_connection, &Connection::eventArrived, this, &Workbench::handleEvent);
    connect(&m_connection, &Connection::callFailed, this,
            [this](const QString& text) { m_notice.show(Tone::Bad, text); });
    connect(&m_form, &RunForm::started, this, &Workbench::showStarted);
    connect(&m_runs, &RowModel::dataChanged, this, &Workbench::runsChanged);
    connect(&m_runs, &RowModel::countChanged, this, &Workbench::runsChanged);
    connect(&m_workflows, &Workflows::listChanged, this, &Workbench::runsChanged);
    connect(m_run.timeline(), &Timeline::momentRequested, this, [this](qint64 time) {
        terminals()->seek(time - m_runs.find(m_run.id())["started_ms"].integer());
    });
    connect(&m_evidence, &Evidence::opened, this, [this] { showPage(EvidencePage); });
    connect(&m_starter, &Starter::changed, this, &Workbench::startingChanged);
    const auto measure = [this] { m_meters.setEntries(m_usage.meters(m_runs.find(m_run.id()))); };
    connect(&m_usage, &RunUsage::changed, this, measure);
    connect(&m_run, &CurrentRun::changed, this, measure);
    connect(&m_run, &CurrentRun::tabChanged, this, &Workbench::rememberView);
    // No answer means deny, so a new card is never left out of sight.
    connect(&m_queue, &ApprovalQueue::waitingChanged, this, [this, before = 0]() mutable {
        if (std::exchange(before, m_queue.waiting()) < m_queue.waiting()) {
            m_layout.setProperty("queueOpen", true);
        }
    });
    addPageCommands();
    addBulkCommands();
    addRunCommands();
    addWindowCommands();
}

void Workbench::subscribe() {
    m_connection.call("subscribe", Json::object(), [this](const Json& state, std::string&) {
        m_runs.setRuns(state["runs"].items());
        m_queue.setApprovals(state["approvals"].items());
        m_run.set(m_runs.find(m_run.id()));
        restoreView();
        m_workflows.setAll(state["workflows"].items());
        if (m_page == RunPage && m_run.id().empty()) {
            setPage(HomePage);
        }
        if (m_page != HomePage) {
            m_machine.examineSoon();
        }
    });
}

void Workbench::restoreView() {
    if (m_page != NoPage) {
        return;
    }
    const int page = m_settings.value("page", static_cast<int>(RunPage)).toInt();
    Json run = m_runs.find(m_settings.value("run", QString()).toString().toStdString());
    if (run.isNull() && m_runs.count() > 0) {
        run = m_runs.at(0);
    }
    m_run.setTab(std::clamp<int>(m_settings.value("tab", m_run.tab()).toInt(), 0, CurrentRun::BrowserTab));
    m_run.set(run);
    // A window that was opened from a menu has no repository around it.
    if (!run["repo"].str().empty() && !isInRepository(QDir::current())) {
        m_form.setProperty("repo", QString::fromStdString(run["repo"].str()));
    }
    if (page == WorkflowsPage) {
        showPage(page);
        return;
    }
    showPage(run.isNull() ? HomePage : (page == GridPage ? GridPage : RunPage));
}

void Workbench::rememberView() {
    if (m_page == RunPage || m_page == GridPage || m_page == WorkflowsPage) {
        m_settings.setValue("page", static_cast<int>(m_page));
        m_settings.setValue("run", m_run.runId());
        m_settings.setValue("tab", m_run.tab());
    }
}

void Workbench::handleEvent(const Json& head) {
    const std::string& event = head["event"].str();
    if (event == "approvals.changed") {
        m_queue.setApprovals(head["approvals"].items());
    } else if (event == "run.changed") {
        m_runs.put(head["run"]);
        if (head["run"]["id"].str() == m_run.id()) {
            m_run.set(head["run"]);
        }
    } else if (event == "run.removed") {
        forget(head["run"].str());
    }
}

void Workbench::forget(const std::string& run) {
    const QString id = QString::fromStdString(run);
    const QString below = m_rows.neighbour(id, 1);
    const QString beside = below != id ? below : m_rows.neighbour(id, -1);
    m_runs.remove(run);
    if (run == m_run.id()) {
        m_run.set(m_runs.find(beside.toStdString()));
        if (m_page == RunPage && m_run.id().empty()) {
            showHome();
        }
    }
}

void Workbench::browseRun(const QString& id) {
    if (const Json found = m_runs.find(id.toStdString()); !found.isNull()) {
        m_run.set(found);
        setPage(RunPage);
    }
}

void Workbench::showRun(const QString& id) {
    if (!m_workflows.known().find(id.toStdString()).isNull()) {
        m_workflows.show(id);
        return;
    }
    browseRun(id);
    Q_EMIT pageEntered();
}

void Workbench::setOnScreen(bool onScreen) {
    m_onScreen = onScreen;
    m_usage.setWatched(onScreen);
    Q_EMIT onScreenChanged();
}

void Workbench::showPage(int page) {
    setPage(static_cast<Page>(page));
    Q_EMIT pageEntered();
}

void Workbench::setPage(Page page) {
    m_followStart = m_followStart && page == FormPage;
    m_page = page;
    rememberView();
    Q_EMIT pageChanged();
}

} // namespace nodgate::gui
