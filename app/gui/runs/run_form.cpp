#include "app/gui/runs/run_form.h"

#include "app/gui/runs/command_words.h"
#include "app/gui/typed.h"
#include "app/gui/wording.h"
#include "core/rpc/client.h"
#include "core/templates/templates.h"

#include <QDir>

namespace nodgate::gui {
namespace {

std::vector<Entry> choicesOf(const Json& list) {
    std::vector<Entry> choices;
    for (const Json& item : list.items()) {
        const std::string& name = item["name"].str();
        choices.push_back({.key = QString::fromStdString(name),
                           .title = item.has("title") ? shown(item["title"].str()) : capitalised(name),
                           .detail = shown(item["description"].str()),
                           .note = inWindowWords(shown(item["problem"].str(), Layout::KeepLines)),
                           .available = item["available"].boolean(true)});
        if (!choices.back().available) {
            choices.back().look = {"ban", RunForm::tr("Missing")};
        }
    }
    return choices;
}

} // namespace

RunForm::RunForm(Connection& connection, Starter& starter, WindowSettings& settings)
    : m_connection(connection), m_starter(starter), m_repo(QDir::currentPath()), m_place(settings) {
    connect(&connection, &Connection::opened, this, &RunForm::loadCatalog);
    connect(this, &RunForm::edited, this, &RunForm::noticeEdit);
    connect(&m_options, &RunOptions::edited, this, &RunForm::noticeEdit);
    connect(&m_place, &RunPlace::edited, this, &RunForm::noticeEdit);
    connect(&m_place, &RunPlace::edited, this, &RunForm::showRuntimes);
}

void RunForm::loadCatalog() {
    if (m_connection.online()) {
        m_connection.call("catalog", Json::object({{"env", rpc::environmentToJson()}}),
                          [this](const Json& catalog, std::string&) { setCatalog(catalog); });
    }
}

void RunForm::setCatalog(const Json& catalog) {
    std::vector<Entry> choices = choicesOf(catalog["agents"]);
    const auto installed = std::ranges::find_if(choices, &Entry::available);
    if (!std::exchange(m_agentChosen, true) && m_command.isEmpty() && installed != choices.end()) {
        m_agent = installed->key;
        Q_EMIT edited();
    }
    std::vector<Entry> known = choices;
    for (Entry& agent : known) {
        agent.look =
            agent.available ? Look{"check", tr("Installed"), Tone::Good} : Look{"minus", tr("Not found")};
    }
    m_installed.setEntries(std::move(known));
    choices.push_back({.title = tr("Any command"), .detail = tr("A program of your choice, run as typed.")});
    m_agents.setEntries(std::move(choices));

    // The default stays the sandbox even where it is unavailable: only the user picks a weaker one.
    m_runtimeCatalog = catalog["runtimes"];
    showRuntimes();

    choices = choicesOf(catalog["presets"]);
    choices.push_back({.title = tr("Policy file"), .detail = tr("Your own rules, written in YAML.")});
    m_presets.setEntries(std::move(choices));
}

void RunForm::showRuntimes() {
    std::vector<Entry> choices = choicesOf(m_runtimeCatalog);
    for (Entry& choice : choices) {
        const bool isolated = choice.key == "sandbox" || choice.key == "container" ||
                              (choice.key == "browser" && !m_place.hasAddress());
        if (choice.available) {
            choice.look =
                choice.key == "remote"
                    ? Look{"search", tr("Checked at the start")}
                    : lookOfControl(Json::object({{"level", isolated ? "enforced" : "cooperative"}}));
        }
    }
    m_runtimes.setEntries(std::move(choices));
}

void RunForm::addRepo(const QString& path) {
    m_furtherRepos << absolutePath(path);
    m_furtherRepos.removeDuplicates();
    showFurtherRepos();
}

void RunForm::removeRepo(int row) {
    m_furtherRepos.removeAt(row);
    showFurtherRepos();
}

void RunForm::showFurtherRepos() {
    std::vector<Entry> rows;
    for (const QString& path : m_furtherRepos) {
        rows.push_back({.title = shown(path.toStdString())});
    }
    m_furtherRepoRows.setEntries(std::move(rows));
    Q_EMIT edited();
}

void RunForm::noticeEdit() {
    using enum RunOptions::Machine;
    m_options.setMachine(m_runtime == "container"                          ? Container
                         : m_runtime == "remote" && m_place.makesMachine() ? Provided
                                                                           : None);
    // What was found is about another run than the form now describes.
    if (!m_preflight.isNull()) {
        setStatus({});
    }
}

QString RunForm::exposed() const {
    QStringList lines;
    for (const Json& file : m_preflight["exposed"].items()) {
        lines << tr("%1: %2").arg(shown(file["path"].str()), shown(file["reason"].str()));
    }
    return lines.isEmpty() ? QString() : tr("The agent would be able to read:") + '\n' + lines.join('\n');
}

QString RunForm::whatIsMissing() const {
    if (m_repo.trimmed().isEmpty()) {
        return tr("No repository is named.\nType its path, or browse to it.");
    }
    const std::optional<QStringList> words = splitWords(m_agent.isEmpty() ? m_command : m_arguments);
    if (!words) {
        return tr("A quote in the command is not closed.\nClose it, or put a backslash before it.");
    }
    if (m_agent.isEmpty() && words->isEmpty()) {
        return tr("There is nothing to run.\nType a command, or pick an agent.");
    }
    if (m_preset.isEmpty() && m_policyFile.trimmed().isEmpty()) {
        return tr("No policy file is named.\nType its path, or pick a preset.");
    }
    if (QString missing = m_place.whatIsMissing(m_runtime); !missing.isEmpty()) {
        return missing;
    }
    const Json now = answers();
    for (const auto& [key, before] : m_origin.answers.members()) {
        if (!isUnset(before) && isUnset(now[key]) && key != "agent" && key != "command" &&
            !leavesBehind(key)) {
            return tr("The run has the setting “%1”, which can be changed here but not taken away.\n"
                      "Put it back, or start a new run.")
                .arg(shown(key));
        }
    }
    return {};
}

void RunForm::submit(Json params) {
    setStatus(whatIsMissing());
    if (!m_error.isEmpty()) {
        return;
    }
    const Json given = continues() ? changedAnswers() : answers();
    for (const auto& [key, value] : given.members()) {
        params.set(key, value);
    }
    m_submitted = params.set("cwd", absolutePath(m_repo).toStdString()).set("headless", m_unattended);
    if (continues()) {
        launch();
        return;
    }
    m_starter.call(
        tr("Looking for files that seem secret…"), "run.preflight", m_submitted,
        [this](const Json& found) { found["exposed"].items().empty() ? launch() : setStatus({}, found); },
        [this](const Error& error) { setStatus(shown(error)); });
}

void RunForm::proceed(bool hideExposed) {
    if (m_preflight.isNull()) {
        return;
    }
    Json::Array hide = m_submitted["hide"].items();
    if (hideExposed) {
        std::ranges::copy(m_preflight["fix"].items(), std::back_inserter(hide));
    }
    m_submitted.set("hide", std::move(hide));
    launch();
}

void RunForm::launch() {
    setStatus({});
    m_starter.call(
        tr("Preparing the workspace and the runtime…"), "run.start", m_submitted,
        [this](const Json& run) { showStart(run); }, [this](const Error& error) { setStatus(shown(error)); });
}

void RunForm::showStart(const Json& run) {
    if (!m_draft.isNull()) {
        returnToDraft();
    } else if (typedText(m_task) == m_submitted["task"].str()) {
        m_task.clear();
        m_options.fill(m_options.params().set("name", ""));
        Q_EMIT edited();
    }
    Q_EMIT started(run);
}

void RunForm::setStatus(const QString& error, Json preflight) {
    m_preflight = std::move(preflight);
    m_error = error;
    Q_EMIT statusChanged();
}

} // namespace nodgate::gui
