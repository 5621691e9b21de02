#include "app/gui/workbench.h"

#include "core/rpc/client.h"

namespace nodgate::gui {

Workbench::Workbench(const Paths& paths, const fs::path& daemon)
    : m_connection(paths, daemon), m_settings(paths.config / "window.json"),
      m_run(m_connection, m_notice, m_runs), m_queue(m_connection), m_form(m_connection),
      m_machine(m_connection) {
    connect(&m_connection, &Connection::opened, this, &Workbench::subscribe);
    connect(&m_connection, &Connection::opened, &m_notice, &Notice::dismiss);
    connect(&m_connection, &Connection::lost, this, [this] { m_queue.setApprovals({}); });
    connect(&m_connection, &Connection::eventArrived, this, &Workbench::handleEvent);
    connect(&m_connection, &Connection::callFailed, this,
            [this](const QString& text) { m_notice.show(Tone::Bad, text); });
    connect(&m_form, &RunForm::started, this, &Workbench::showStarted);
    connect(&m_runs, &RowModel::dataChanged, this, &Workbench::runsChanged);
    connect(&m_runs, &RowModel::countChanged, this, &Workbench::runsChanged);
    connect(m_run.timeline(), &Timeline::momentRequested, this, [this](qint64 time) {
        terminals()->seek(time - m_runs.find(m_run.id())["started_ms"].integer());
    });
    connect(&m_evidence, &Evidence::opened, this, [this] { setPage(EvidencePage); });
    m_commands.add({"evidence",
                    tr("Open evidence"),
                    "Ctrl+Shift+E",
                    [this] { setPage(EvidencePage); },
                    {},
                    "shield_check"});
}

void Workbench::subscribe() {
    m_connection.call("subscribe", Json::object(), [this](const Json& state, std::string&) {
        const bool first = m_runs.count() == 0;
        m_runs.setRuns(state["runs"].items());
        m_queue.setApprovals(state["approvals"].items());
        m_run.set(m_runs.find(m_run.id()));
        if (first && m_page == HomePage && m_runs.count() > 0) {
            showRun(QString::fromStdString(m_runs.at(0)["id"].str()));
        } else if (m_page == RunPage && m_run.id().empty()) {
            showHome();
        }
    });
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
    m_runs.remove(run);
    if (run == m_run.id()) {
        m_run.set({});
        if (m_page == RunPage) {
            showHome();
        }
    }
}

void Workbench::showForm() {
    m_form.loadCatalog();
    setPage(FormPage);
}

void Workbench::showRun(const QString& id) {
    if (const Json found = m_runs.find(id.toStdString()); !found.isNull()) {
        m_run.set(found);
        setPage(RunPage);
    }
}

void Workbench::showStarted(const Json& run) {
    // Events may have told of a newer state than this reply does.
    if (m_runs.find(run["id"].str()).isNull()) {
        m_runs.put(run);
    }
    m_run.setTab(CurrentRun::TerminalTab);
    showRun(QString::fromStdString(run["id"].str()));
}

void Workbench::forkRun(const QString& checkpoint) {
    const std::string at = checkpoint.isEmpty() ? "" : "@" + checkpoint.toStdString();
    start("run.start", startParams().set("fork", m_run.id() + at));
}

void Workbench::start(std::string_view method, Json params) {
    setStarting(true);
    m_notice.dismiss();
    m_connection.open();
    m_connection.call(
        method, std::move(params),
        [this](const Json& run, std::string&) {
            setStarting(false);
            showStarted(run);
        },
        [this](const Error& error) {
            setStarting(false);
            m_notice.show(Tone::Bad, shown(error));
        });
}

void Workbench::setTerminalSize(int rows, int cols) {
    m_rows = rows;
    m_cols = cols;
}

Json Workbench::startParams() const {
    return Json::object({{"env", rpc::environmentToJson()}, {"rows", m_rows}, {"cols", m_cols}});
}

void Workbench::setPage(Page page) {
    m_page = page;
    Q_EMIT pageChanged();
}

void Workbench::setStarting(bool starting) {
    m_starting = starting;
    Q_EMIT startingChanged();
}

} // namespace nodgate::gui
