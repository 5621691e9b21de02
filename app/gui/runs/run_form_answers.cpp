// The form's fields as params of run.start, and back.

#include "app/gui/runs/command_words.h"
#include "app/gui/runs/run_form.h"
#include "app/gui/typed.h"
#include "core/templates/templates.h"

namespace nodgate::gui {
namespace {

QString typedCommand(const Json& words) {
    QStringList typed;
    for (const Json& word : words.items()) {
        typed << QString::fromStdString(word.str());
    }
    return joinWords(typed);
}

} // namespace

QString RunForm::title() const {
    if (!continues()) {
        return tr("New run");
    }
    return (resumes() ? tr("Resume %1") : tr("Fork %1")).arg(m_origin.name);
}

Json RunForm::answers() const {
    Json params = m_options.params();
    const Json placed = m_place.params(m_runtime);
    for (const auto& [key, value] : placed.members()) {
        params.set(key, value);
    }
    const fs::path repo = absolutePath(m_repo).toStdString();
    for (const char* key : {"read", "write"}) {
        Json paths = Json::array();
        for (const std::string& path : params[key].toStrings()) {
            paths.push(path.starts_with('~') ? path : (repo / path).string());
        }
        params.set(key, paths);
    }
    const QString typed = m_agent.isEmpty() ? m_command : m_arguments;
    const bool untouched = !typed.isEmpty() && typed == typedCommand(m_filledCommand);
    params.set("repos", stringsOf(QStringList{absolutePath(m_repo)} + m_furtherRepos))
        .set(resumes() ? "message" : "task", typedText(m_task))
        .set("agent", m_agent.toStdString())
        .set("command", untouched ? m_filledCommand : stringsOf(splitWords(typed).value_or(QStringList())))
        .set("runtime", m_runtime.toStdString())
        .set("unattended", m_unattended)
        .set("audit", m_audit)
        .set("policy", (m_preset.isEmpty() ? absolutePath(m_policyFile) : m_preset).toStdString());
    return params;
}

Json RunForm::changedAnswers() const {
    const Json now = answers();
    Json changed = Json::object({{m_origin.verb, m_origin.run}, {"audit", m_audit}});
    const bool otherProgram =
        now["agent"] != m_origin.answers["agent"] || now["command"] != m_origin.answers["command"];
    for (const auto& [key, value] : now.members()) {
        if (value != m_origin.answers[key] || leavesBehind(key) ||
            (otherProgram && (key == "agent" || key == "command"))) {
            changed.set(key, value);
        }
    }
    return changed;
}

bool RunForm::leavesBehind(const std::string& key) const {
    return m_origin.answers["runtime"].str() != m_runtime.toStdString() &&
           (key == "remote" || key == "browser_profile" || key == "image");
}

void RunForm::fill(const Json& settings) {
    const auto text = [&](const char* key, const QString& fallback = {}) {
        return isUnset(settings[key]) ? fallback : QString::fromStdString(settings[key].str());
    };
    m_furtherRepos.clear();
    for (const std::string& repo : settings["repos"].toStrings()) {
        m_furtherRepos << QString::fromStdString(repo);
    }
    if (!m_furtherRepos.isEmpty()) {
        m_repo = m_furtherRepos.takeFirst();
    }
    m_task = text("task", m_task);
    m_agent = text("agent");
    m_agentChosen = m_agents.count() > 0 || !m_agent.isEmpty();
    m_filledCommand = settings["command"];
    m_command = m_agent.isEmpty() ? typedCommand(m_filledCommand) : QString();
    m_arguments = m_agent.isEmpty() ? QString() : typedCommand(m_filledCommand);
    m_runtime = text("runtime", "sandbox").toLower();
    const QString policy = text("policy", "balanced");
    const bool isFile = namesPolicyFile(policy.toStdString());
    m_preset = isFile ? QString() : policy.toLower();
    m_policyFile = isFile ? policy : QString();
    m_unattended = settings["unattended"].boolean();
    m_audit = settings["audit"].boolean();
    m_place.fill(settings);
    m_options.fill(settings);
    showFurtherRepos();
    setStatus({});
}

void RunForm::borrow(const Json& settings) {
    returnToDraft();
    m_draft = answers();
    m_task.clear();
    fill(settings);
}

void RunForm::continueRun(const std::string& verb, const std::string& run, const QString& name,
                          const Json& settings) {
    borrow(Json(settings).set(verb == "resume" ? "task" : "name", ""));
    m_origin = {verb, run, name, {}};
    m_origin.answers = answers();
    Q_EMIT edited();
}

void RunForm::returnToDraft() {
    if (!m_draft.isNull()) {
        m_origin = {};
        m_task.clear();
        fill(std::exchange(m_draft, {}));
    }
}

} // namespace nodgate::gui
