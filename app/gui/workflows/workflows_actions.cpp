// What the user does to a workflow.

#include "app/gui/typed.h"
#include "app/gui/workbench.h"
#include "app/gui/workflows/workflow_looks.h"
#include "core/rpc/client.h"

#include <QDir>

namespace nodgate::gui {

void Workflows::addCommands() {
    const auto here = [this] { return m_app.page() == Workbench::WorkflowsPage; };
    const auto started = [this, here] { return here() && m_connection.online() && !id().empty(); };
    const auto runRecord = [this] { return m_app.runList().find(m_app.run()->id()); };
    for (const WindowCommand& command : std::initializer_list<WindowCommand>{
             // A second press leads from the open workflow to the list.
             {"workflows",
              tr("Show the workflows"),
              "Ctrl+Shift+O",
              [this, here] { show(here() ? QString() : workflowId()); },
              {},
              "workflow"},
             {"workflow.new", tr("Start a workflow from a file"), {}, [this] { show({}); }, {}, "workflow"},
             {"workflow.stop",
              tr("Stop this workflow"),
              {},
              [this] {
                  m_connection.call("workflow.stop", Json::object({{"workflow", id()}}));
              },
              [this, started] { return started() && live(); },
              "stop",
              true},
             {"workflow.resume",
              tr("Resume this workflow"),
              {},
              [this] { resume(id()); },
              [this, started] { return started() && resumable() && !m_busy; },
              "play",
              true},
             {"workflow.resumeUnattended",
              tr("Resume this workflow unattended"),
              {},
              [this] { resume(id(), true); },
              [this, started] { return started() && resumable() && !m_busy; },
              "play",
              true},
             {"workflow.export", tr("Export this workflow's evidence…"), {}, {}, started, "export"},
             {"workflow.copyId",
              tr("Copy this workflow's id"),
              {},
              [this] { m_app.copy(workflowId()); },
              started,
              "copy"},
             {"workflow.remove",
              tr("Remove this workflow…"),
              {},
              [this] { m_removal.ask(); },
              [this, started] { return started() && !live(); },
              "trash"},
             {"run.workflow",
              tr("Show this run's workflow"),
              {},
              [this, runRecord] {
                  show(shown(runRecord()["workflow"].str()), shown(runRecord()["node"].str()));
              },
              [this, runRecord] {
                  return m_app.page() == Workbench::RunPage && !runRecord()["workflow"].str().empty();
              },
              "workflow"}}) {
        m_app.commands()->add(command);
    }
}

void Workflows::submit(const std::string& method) {
    if (m_busy) {
        return;
    }
    if (m_file.trimmed().isEmpty()) {
        setStatus(false, tr("No workflow file is named.\nType its path, or browse to it."));
        return;
    }
    setStatus(true, {});
    m_connection.open();
    m_connection.call(
        method,
        Json::object({{"file", absolutePath(m_file).toStdString()},
                      {"cwd", QDir::currentPath().toStdString()},
                      {"env", rpc::environmentToJson()},
                      {"unattended", m_unattended}}),
        [this, starts = method == "workflow.start"](const Json& workflow, std::string&) {
            setStatus(false, {});
            m_app.notice()->show(Tone::Warn, inWindowWords(shownLines(workflow["warnings"])));
            // Events may have told of a newer state than this reply does.
            if (starts && m_list.find(workflow["id"].str()).isNull()) {
                m_list.put(workflow);
                Q_EMIT listChanged();
            }
            setOpen(starts ? m_list.find(workflow["id"].str()) : Json(workflow).set("id", ""));
        },
        [this](const Error& error) { setStatus(false, shown(error)); });
}

void Workflows::resume(const std::string& workflow, bool unattended) {
    setStatus(true, {});
    m_connection.call(
        "workflow.resume",
        Json::object({{"workflow", workflow}, {"unattended", unattended}, {"env", rpc::environmentToJson()}}),
        [this](const Json&, std::string&) { setStatus(false, {}); },
        [this](const Error& error) { setStatus(false, shown(error)); });
}

void Workflows::tellOfKeptRuns(const Json& removal) {
    QStringList lines;
    for (const Json& kept : removal["kept"].items()) {
        lines << tr("A run was kept: %1.").arg(shown(kept["reason"].str()));
    }
    m_app.notice()->show(Tone::Warn, lines.join('\n'));
}

void Workflows::offerResumption(const Json::Array& before) {
    // One whose node was cut off with no retry left has failed by now, or is about to.
    const auto fails = [](const Json& workflow) {
        const Json::Array& nodes = workflow["nodes"].items();
        return workflow["state"].str() == "failed" ||
               (workflow["state"].str() == "running" && countInState(nodes, "failed") > 0 &&
                countInState(nodes, "running") == 0);
    };
    const auto found = std::ranges::find_if(m_list.all(), [&](const Json& now) {
        const auto was = std::ranges::find(before, now["id"], [](const Json& each) { return each["id"]; });
        return now["state"].str() == "interrupted" || (fails(now) && was != before.end() && isUnderWay(*was));
    });
    if (found == m_list.all().end() ||
        (m_app.page() == Workbench::WorkflowsPage && (*found)["id"].str() == id())) {
        return;
    }
    m_app.notice()->offer(
        tr("The workflow %1 was interrupted when the daemon ended.").arg(shown((*found)["name"].str())),
        tr("Resume"),
        [this, workflow = (*found)["id"].str()] {
            show(shown(workflow));
            resume(workflow);
        },
        Tone::Warn);
}

} // namespace nodgate::gui
