#include "app/gui/policy/policy_editor.h"
#include "app/gui/policy/policy_presets.h"
#include "app/gui/runs/run_facts.h"
#include "app/gui/typed.h"

#include <QDir>

namespace nodgate::gui {
namespace {

/// Whether a file's effective policy is still what the run has. Its options and its agent's profile
/// add to that, so the run may have more.
bool isInForce(const QString& file, const QString& inForce, bool hasAgent) {
    const QStringList fileLines = file.split('\n');
    const QStringList runLines = inForce.split('\n');
    const auto isRule = [](const QString& line) {
        return line.contains("verdict: ") || line.contains("default: ");
    };
    return std::ranges::all_of(
               fileLines, [&](const QString& line) { return !isRule(line) || runLines.contains(line); }) &&
           std::ranges::all_of(runLines, [&](const QString& line) {
               return !isRule(line) || fileLines.contains(line) || (hasAgent && line.contains("{host: "));
           });
}

/// The decisions that would change, and then those that could not be judged.
std::vector<Entry> entriesOfReplay(const Json& report) {
    std::vector<Entry> entries;
    for (const Json& each : report["changes"].items()) {
        const std::string& verdict = each["new"]["verdict"].str();
        const Look look = verdict == "allow" ? Look{"check", PolicyEditor::tr("Would allow"), Tone::Good}
                          : verdict == "ask" ? Look{"bell", PolicyEditor::tr("Would ask"), Tone::Warn}
                                             : Look{"ban", PolicyEditor::tr("Would deny"), Tone::Bad};
        entries.push_back(
            {.title = shown(each["summary"].str()),
             .detail = PolicyEditor::tr("By %1. It was %2, by %3.")
                           .arg(shown(each["new"]["rule"].str()), shown(each["old"]["verdict"].str()),
                                shown(each["old"]["rule"].str())),
             .look = look});
    }
    for (const Json& each : report["partial"].items()) {
        entries.push_back({.title = shown(each["summary"].str()),
                           .detail = capitalised(each["gap"].str()) + '.',
                           .look = {"warning", PolicyEditor::tr("Not judged in full")}});
    }
    return entries;
}

} // namespace

QString PolicyEditor::runName() const {
    return shown(m_runs.find(m_run)["name"].str());
}

bool PolicyEditor::runLive() const {
    const Json run = m_runs.find(m_run);
    return !run.isNull() && !hasEnded(run);
}

QVariantList PolicyEditor::runChoices() const {
    QVariantList choices;
    for (int row = 0; row < m_runs.count(); ++row) {
        const Json& run = m_runs.at(row);
        choices += QVariantMap{{"id", shown(run["id"].str())},
                               {"name", shown(run["name"].str())},
                               {"word", lookOfRun(run).word}};
    }
    return choices;
}

void PolicyEditor::chooseRun(const QString& id) {
    m_run = id.toStdString();
    Q_EMIT runChanged();
}

void PolicyEditor::propose(const QString& run, const QString& fragment, const Json& denied) {
    wake();
    chooseRun(run);
    if (m_openedFor == m_run && m_draft.modified() && !fragment.isEmpty()) {
        return addRules(fragment, denied);
    }
    if (const Json record = m_runs.find(m_run); !record.isNull()) {
        openPolicyOf(record, [this, fragment, denied, id = m_run] {
            m_openedFor = id;
            addRules(fragment, denied);
        });
    }
}

void PolicyEditor::beginWith(const Json& run, const QString& text, const QString& note,
                             const std::function<void()>& then) {
    m_draft.guard([=, this] {
        m_draft.replace(text, {}, tr("Policy of %1").arg(shown(run["name"].str())), true);
        say(Tone::Accent, note);
        then();
    });
}

void PolicyEditor::openPolicyOf(const Json& run, const std::function<void()>& then) {
    const QString name = QString::fromStdString(run["policy"].str());
    if (const PolicyPreset* preset = findPolicyPreset(name)) {
        const char* mode = run["mode"].str() == "audit" ? "\nmode: audit\n" : "\n";
        return beginWith(run, "version: 1\nextends: " + preset->name + mode, {}, then);
    }
    const auto openIn = [=, this](const Json& folder) {
        openPolicyFile(run,
                       name.startsWith('~')
                           ? absolutePath(name)
                           : QDir(QString::fromStdString(folder.str())).absoluteFilePath(name),
                       then);
    };
    if (run.has("policy_origin")) {
        return openIn(run["policy_origin"]["folder"]);
    }
    // An older record has only the name as it was typed, most likely where the run was started.
    m_read(
        "run.settings", Json::object({{"run", run["id"]}}),
        [=](const Json& settings, std::string&) { openIn(settings["cwd"]); },
        [=](const Error&) { openIn(run["repo"]); });
}

void PolicyEditor::openPolicyFile(const Json& run, const QString& file, const std::function<void()>& then) {
    const bool hasAgent = !run["agent"].str().empty();
    m_read("run.policy", Json::object({{"run", run["id"]}}), [=, this](const Json&, std::string& body) {
        const QString inForce = QString::fromStdString(body);
        const auto fallBack = [=, this] {
            beginWith(
                run, inForce,
                tr("%1 has changed or gone, so this is the policy in force.").arg(shown(run["policy"].str())),
                then);
        };
        const auto compare = [=, this](const QString& effective, const QString&) {
            if (!isInForce(effective, inForce, hasAgent)) {
                return fallBack();
            }
            m_draft.guard([=, this] {
                try {
                    m_draft.load(file);
                    then();
                } catch (const Error& error) {
                    say(Tone::Bad, shown(error));
                }
            });
        };
        work({"policy", "show", file}, compare, fallBack);
    });
}

void PolicyEditor::addRules(const QString& fragment, const Json& denied) {
    const QString note = m_tone == Tone::Accent && !m_draft.modified() ? m_message : QString();
    QString marked;
    std::string markedSection;
    Json markedRule;
    const auto add = [&](yamledit::Document& document) {
        const Json sections = yamledit::Document(fragment.toStdString()).at({});
        for (const auto& [section, content] : sections.members()) {
            for (const auto& [key, list] : content.members()) {
                for (const Json& rule : list.items()) {
                    const Json rules = document.at({section, key});
                    const auto at = std::ranges::find(rules.items(), rule);
                    if (at == rules.items().end()) {
                        document.append({section, key}, rule);
                    }
                    marked = QString::fromStdString(
                        join({section, ".", key, "[", std::to_string(at - rules.items().begin()), "]"}, ""));
                    markedSection = section;
                    markedRule = rule;
                }
            }
        }
    };
    if (fragment.isEmpty() || !m_draft.edit({}, add) || marked.isEmpty()) {
        return;
    }
    showRule(marked);
    const QString added = runLive() ? tr("The marked rule was added. It takes effect when you apply it.")
                                    : tr("The marked rule was added. Save the policy for later runs.");
    say(Tone::Accent, (note + ' ' + added).trimmed());
    if (m_trial.tryRule(markedSection, markedRule, denied)) {
        m_proposed = QString::fromStdString(markedRule["verdict"].str());
    }
}

void PolicyEditor::judgeProposal() {
    const QString verdict = m_trial.result().value("verdict").toString();
    if (verdict.isEmpty() || m_proposed.isEmpty() || std::exchange(m_proposed, {}) == verdict) {
        return;
    }
    const QString rule = m_trial.result().value("rule").toString();
    const QString remedy = rule.contains(':')
                               ? tr("It is inherited: build on other presets, or change that file.")
                           : isOwnRule(rule) ? tr("Change or remove that rule.")
                                             : m_trial.result().value("reason").toString();
    say(Tone::Warn,
        tr("The marked rule is not enough: %1 still wins, with %2. %3").arg(rule, verdict, remedy));
}

QString PolicyEditor::editedName() const {
    QString name = QFileInfo(m_draft.file()).fileName();
    if (name.isEmpty() && m_openedFor == m_run) {
        name = permissionsOf(Json::object({{"policy", m_runs.find(m_run)["policy"]}}));
    }
    const QString pattern = tr("%1 (edited)");
    return name.isEmpty() ? tr("Unsaved policy") : name.contains(pattern.arg("")) ? name : pattern.arg(name);
}

void PolicyEditor::apply() {
    // The run's record names the file, so an unsaved draft goes where it can be opened again.
    QString file = m_draft.file();
    try {
        const bool onDisk = !file.isEmpty() && QFileInfo::exists(file) &&
                            cleanText(readFile(file.toStdString(), 1 << 20)) == m_draft.text().toStdString();
        if (!onDisk) {
            const fs::path folder = m_connection.paths().config / "applied" / m_run;
            makePrivateDirectory(folder);
            file = QString::fromStdString(folder / editedName().toStdString());
            writeFileAtomically(file.toStdString(), m_draft.portableText());
        }
    } catch (const Error& error) {
        return say(Tone::Bad, shown(error));
    }
    work({"policy", "set", QString::fromStdString(m_run), file},
         [this, name = runName()](const QString&, const QString& notes) {
             say(notes.isEmpty() ? Tone::Good : Tone::Warn,
                 (tr("%1 now runs under this policy.").arg(name) + '\n' + notes).trimmed());
         });
}

void PolicyEditor::suggest() {
    work({"policy", "suggest", QString::fromStdString(m_run)},
         [this, name = runName()](const QString& text, const QString& notes) {
             adopt(tr("Suggested for %1").arg(name), text, notes);
         });
}

void PolicyEditor::replay() {
    const auto show = [this, name = runName(), text = m_draft.text()](const QString& output,
                                                                      const QString& notes) {
        if (text != m_draft.text()) {
            return say(Tone::Warn, tr("The policy changed during the replay. Replay it again."));
        }
        const Json report = Json::parse(output.toStdString());
        m_replayed.setEntries(entriesOfReplay(report));
        m_replaySummary = tr("%1 of the %2 decisions of %3 would change.")
                              .arg(report["changed"].integer())
                              .arg(report["decisions"].integer())
                              .arg(name);
        m_tab = ReplayTab;
        say(Tone::Warn, notes);
    };
    work({"policy", "replay", "--json", QString::fromStdString(m_run), scratchFile()}, show);
}

} // namespace nodgate::gui
