// The ways in which the window starts a run.

#include "app/gui/typed.h"
#include "app/gui/workbench.h"
#include "core/rpc/client.h"

namespace nodgate::gui {

void Workbench::showForm() {
    m_form.returnToDraft();
    m_form.loadCatalog();
    m_identities.refresh();
    m_skills.search({});
    m_templates.refresh();
    showPage(FormPage);
}

void Workbench::closeForm() {
    showPage(m_run.id().empty() ? HomePage : RunPage);
}

void Workbench::startRun() {
    m_followStart = true;
    m_form.submit(startParams());
}

void Workbench::startTemplate(int row) {
    const Json settings = m_templates.at(row).second;
    showForm();
    m_form.borrow(settings);
    // An agent's template without a task waits for one.
    if (settings.has("task") || !settings.has("agent")) {
        startRun();
    }
}

void Workbench::withSettings(const std::function<void(const Json&)>& use) {
    m_connection.call("run.settings", Json::object({{"run", m_run.id()}}),
                      [use, origin = m_run.record()["policy_origin"]](const Json& settings, std::string&) {
                          const fs::path folder =
                              (origin.isObject() ? origin["folder"] : settings["cwd"]).str();
                          const std::string& policy = settings["policy"].str();
                          const bool relative =
                              namesPolicyFile(policy) && !policy.starts_with('~') && !policy.starts_with('/');
                          use(relative ? Json(settings).set("policy", (folder / policy).string()) : settings);
                      });
}

void Workbench::saveRunAsTemplate(const QString& name) {
    withSettings(
        [this, name](const Json& settings) { m_templates.save(name, Json(settings).set("name", "")); });
}

void Workbench::continueInForm(const QString& verb) {
    withSettings([this, verb, id = m_run.id(), name = m_run.name()](const Json& settings) {
        showForm();
        m_form.continueRun(verb.toStdString(), id, name, settings);
    });
}

void Workbench::forkRun(const QString& checkpoint) {
    const std::string at = checkpoint.isEmpty() ? "" : "@" + checkpoint.toStdString();
    start("run.start", startParams().set("fork", m_run.id() + at));
}

void Workbench::start(std::string_view method, Json params) {
    m_notice.dismiss();
    m_followStart = true;
    m_starter.call(
        tr("Starting the run…"), method, std::move(params), [this](const Json& run) { showStarted(run); },
        [this](const Error& error) { m_notice.show(Tone::Bad, shown(error)); });
}

void Workbench::showStarted(const Json& run) {
    // Events may have told of a newer state than this reply does.
    if (m_runs.find(run["id"].str()).isNull()) {
        m_runs.put(run);
    }
    m_form.place()->remember(run);
    const auto show = [this, id = QString::fromStdString(run["id"].str())] {
        m_run.setTab(CurrentRun::TerminalTab);
        showRun(id);
    };
    // A user who has gone on to something else may be typing there.
    m_followStart ? show()
                  : m_notice.offer(tr("%1 has started.").arg(shown(run["name"].str())), tr("Show"), show);
}

void Workbench::setTerminalSize(int rows, int cols) {
    m_terminalSize = {cols, rows};
}

Json Workbench::startParams() const {
    return Json::object({{"env", rpc::environmentToJson()},
                         {"rows", m_terminalSize.height()},
                         {"cols", m_terminalSize.width()}});
}

} // namespace nodgate::gui
