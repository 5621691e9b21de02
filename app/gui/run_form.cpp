#include "app/gui/run_form.h"

#include "app/gui/path_picker.h"
#include "core/rpc/client.h"

#include <QProcess>

namespace nodgate::gui {
namespace {

std::vector<Entry> choicesOf(const Json& list) {
    std::vector<Entry> choices;
    for (const Json& item : list.items()) {
        const std::string& name = item["name"].str();
        choices.push_back({.key = QString::fromStdString(name),
                           .title = item.has("title") ? shown(item["title"].str()) : capitalised(name),
                           .detail = shown(item["description"].str()),
                           .note = shown(item["problem"].str(), Layout::KeepLines),
                           .available = item["available"].boolean(true)});
        if (!choices.back().available) {
            choices.back().look = {"ban", RunForm::tr("Unavailable")};
        }
    }
    return choices;
}

} // namespace

RunForm::RunForm(Connection& connection) : m_connection(connection), m_repo(QDir::currentPath()) {
    connect(&connection, &Connection::opened, this, &RunForm::loadCatalog);
    connect(this, &RunForm::edited, this, &RunForm::noticeEdit);
    connect(&m_options, &RunOptions::edited, this, &RunForm::noticeEdit);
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
    if (m_agents.count() == 0 && installed != choices.end()) {
        m_agent = installed->key;
        Q_EMIT edited();
    }
    choices.push_back({.title = tr("Any command"), .detail = tr("A program of your choice, run as typed.")});
    m_agents.setEntries(std::move(choices));

    // The default stays the sandbox even where it is unavailable: only the user picks a weaker one.
    choices = choicesOf(catalog["runtimes"]);
    for (Entry& choice : choices) {
        if (choice.available) {
            const bool isolated = choice.key == "sandbox" || choice.key == "container";
            choice.look = lookOfControl(Json::object({{"level", isolated ? "enforced" : "cooperative"}}));
        }
    }
    m_runtimes.setEntries(std::move(choices));

    choices = choicesOf(catalog["presets"]);
    choices.push_back({.title = tr("Policy file"), .detail = tr("Your own rules, written in YAML.")});
    m_presets.setEntries(std::move(choices));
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
    m_options.setRuntime(m_runtime);
    // What was found is about another run than the form now describes.
    if (!m_preflight.isNull()) {
        setStatus(false, {});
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
    if (m_agent.isEmpty() && QProcess::splitCommand(m_command).isEmpty()) {
        return tr("There is nothing to run.\nType a command, or pick an agent.");
    }
    if (m_preset.isEmpty() && m_policyFile.trimmed().isEmpty()) {
        return tr("No policy file is named.\nType its path, or pick a preset.");
    }
    return {};
}

void RunForm::submit(Json params) {
    if (m_busy) {
        return;
    }
    if (const QString missing = whatIsMissing(); !missing.isEmpty()) {
        setStatus(false, missing);
        return;
    }
    m_submitted = withAnswers(std::move(params));
    setStatus(true, {});
    m_connection.open();
    m_connection.call(
        "run.preflight", m_submitted,
        [this](const Json& found, std::string&) {
            found["exposed"].items().empty() ? launch() : setStatus(false, {}, found);
        },
        [this](const Error& error) { setStatus(false, shown(error)); });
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

Json RunForm::withAnswers(Json params) const {
    const Json options = m_options.params();
    for (const auto& [key, value] : options.members()) {
        params.set(key, value);
    }
    Json repos = Json::array({absolutePath(m_repo).toStdString()});
    for (const QString& path : m_furtherRepos) {
        repos.push(path.toStdString());
    }
    Json command = Json::array();
    for (const QString& word : QProcess::splitCommand(m_agent.isEmpty() ? m_command : QString())) {
        command.push(word.toStdString());
    }
    params.set("repos", std::move(repos))
        .set("cwd", absolutePath(m_repo).toStdString())
        .set("task", m_task.trimmed().toStdString())
        .set("agent", m_agent.toStdString())
        .set("command", std::move(command))
        .set("runtime", m_runtime.toStdString())
        .set("policy",
             m_preset.isEmpty() ? absolutePath(m_policyFile).toStdString() : m_preset.toStdString());
    return params;
}

void RunForm::launch() {
    setStatus(true, {});
    m_connection.open();
    m_connection.call(
        "run.start", m_submitted,
        [this](const Json& run, std::string&) {
            if (m_task.trimmed().toStdString() == m_submitted["task"].str()) {
                m_task.clear();
                Q_EMIT edited();
            }
            setStatus(false, {});
            Q_EMIT started(run);
        },
        [this](const Error& error) { setStatus(false, shown(error)); });
}

void RunForm::setStatus(bool busy, const QString& error, Json preflight) {
    m_preflight = std::move(preflight);
    m_busy = busy;
    m_error = error;
    Q_EMIT statusChanged();
}

} // namespace nodgate::gui
