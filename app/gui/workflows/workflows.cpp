#include "app/gui/workflows/workflows.h"

#include "app/gui/typed.h"
#include "app/gui/workbench.h"
#include "app/gui/workflows/workflow_looks.h"

#include <QDir>

namespace nodgate::gui {
namespace {

/// A node's run knows two things that the workflow does not: its identity's tier, and that it waits.
Json withRunsOfNodes(Json workflow, const RunList& runs) {
    Json::Array nodes = workflow["nodes"].items();
    for (Json& node : nodes) {
        const Json run = node["runs"].items().empty() ? Json() : runs.find(node["runs"].items().back().str());
        if (run["identity"].isObject()) {
            node.set("identity", run["identity"]);
        }
        if (node["state"].str() == "running" && run["state"].str() == "waiting") {
            node.set("state", "waiting");
        }
    }
    if (!workflow.isNull()) {
        workflow.set("nodes", std::move(nodes));
    }
    return workflow;
}

} // namespace

Workflows::Workflows(Workbench& app)
    : m_app(app), m_connection(*app.connection()), m_node(m_connection, *app.notice(), app.runList()) {
    connect(&m_connection, &Connection::eventArrived, this, &Workflows::handleEvent);
    connect(&m_nodes, &WorkflowNodes::selectedChanged, this, &Workflows::refreshNode);
    connect(&app, &Workbench::pageChanged, this, &Workflows::refresh);
    connect(&m_clock, &QTimer::timeout, this, &Workflows::refresh);
    m_clock.setInterval(1000);
    connect(&m_pause, &QTimer::timeout, this, [this] { setOpen(preview() ? m_open : m_list.find(id())); });
    m_pause.setInterval(100);
    m_pause.setSingleShot(true);
    connect(&m_removal, &Removal::removed, this, &Workflows::tellOfKeptRuns);
    addCommands();
}

void Workflows::setAll(const Json::Array& workflows) {
    const Json::Array before = m_list.all();
    m_list.setAll(workflows);
    if (!preview()) {
        setOpen(m_list.find(id()));
    }
    Q_EMIT listChanged();
    offerResumption(before);
}

void Workflows::handleEvent(const Json& head) {
    const std::string& event = head["event"].str();
    if (event == "run.changed" && !id().empty() && head["run"]["workflow"].str() == id() &&
        !m_pause.isActive()) {
        m_pause.start();
    }
    if (event != "workflow.changed" && event != "workflow.removed") {
        return;
    }
    const Json& workflow = head["workflow"];
    workflow.isObject() ? m_list.put(workflow) : m_list.remove(workflow.str());
    if (!id().empty() && id() == (workflow.isObject() ? workflow["id"] : workflow).str()) {
        setOpen(m_list.find(id()));
    }
    Q_EMIT listChanged();
}

void Workflows::show(const QString& workflow, const QString& node) {
    setOpen(m_list.find(workflow.toStdString()));
    if (!node.isEmpty()) {
        setTab(GraphTab);
    }
    m_app.showPage(Workbench::WorkflowsPage);
    if (!node.isEmpty()) {
        m_nodes.select(m_nodes.rowOf(node));
    }
}

void Workflows::setOpen(const Json& workflow) {
    const bool another = workflow["id"] != m_open["id"];
    m_open = withRunsOfNodes(workflow, m_app.runList());
    if (another) {
        setTab(GraphTab);
        m_receipts.setRun(id());
        setStatus(m_busy, {});
    }
    if (another || live()) {
        m_removal.setRun(id());
    }
    m_nodes.setWorkflow(m_open);
    refresh();
}

void Workflows::refresh() {
    const bool seen = m_app.page() == Workbench::WorkflowsPage;
    (seen && live()) ? m_clock.start() : m_clock.stop();
    if (!seen) {
        return;
    }
    const fs::path path = m_open["file"].str();
    std::vector<Entry> entries{
        {.title = shown(path.filename().string()), .detail = shown(path.string()), .look = {"file"}}};
    if (const QString taken = durationOf(m_open); !taken.isEmpty()) {
        entries.push_back({.title = taken, .detail = tr("How long it has taken"), .look = {"clock"}});
    }
    if (!id().empty()) {
        entries.push_back({.title = shortDigest(m_open["trace_id"]),
                           .detail = tr("Its trace: %1").arg(shown(m_open["trace_id"].str())),
                           .look = {"activity"}});
    }
    m_facts.setEntries(std::move(entries));
    m_receipts.setWanted(m_tab == ReceiptsTab);
    refreshNode();
    Q_EMIT changed();
}

void Workflows::setTab(int tab) {
    m_tab = tab;
    m_receipts.setWanted(tab == ReceiptsTab);
    Q_EMIT tabChanged();
}

bool Workflows::anyLive() const {
    return std::ranges::any_of(m_list.all(), isUnderWay);
}

bool Workflows::live() const {
    return !preview() && isUnderWay(m_open);
}

bool Workflows::resumable() const {
    return !id().empty() && !live() && m_open["state"].str() != "succeeded";
}

QString Workflows::error() const {
    return inWindowWords(shown(m_open["error"].str(), Layout::KeepLines));
}

QVariant Workflows::state() const {
    return preview() ? remark({"eye", tr("Checked"), Tone::Good}, tr("Nothing has started"))
                     : remark(lookOfProgress(m_open), tallyOf(m_open));
}

QVariant Workflows::summary() const {
    for (const auto& [state, words] : {std::pair{"waiting", tr("%1 waiting")},
                                       {"interrupted", tr("%1 interrupted")},
                                       {"running", tr("%1 running")}}) {
        if (const auto among = countInState(m_list.all(), state); among > 0) {
            return remark({{}, words.arg(among), lookOfProgress(Json::object({{"state", state}})).tone}, {});
        }
    }
    return remark({}, {});
}

bool Workflows::knows(const QString& typed) const {
    return std::ranges::any_of(m_list.all(), [name = typedText(typed)](const Json& each) {
        return each["id"].str() == name || each["name"].str() == name;
    });
}

void Workflows::showNodeRun() {
    if (const QString run = m_node.lastRun(); !run.isEmpty()) {
        m_app.showRun(run);
    }
}

QString Workflows::suggestedPath(const QString& name) const {
    return QDir::home().filePath(QFileInfo(name).fileName());
}

void Workflows::setStatus(bool busy, const QString& refusal) {
    m_busy = busy;
    m_refusal = refusal;
    Q_EMIT formChanged();
}

} // namespace nodgate::gui
