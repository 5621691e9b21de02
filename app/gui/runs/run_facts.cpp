#include "app/gui/runs/run_facts.h"

#include "app/gui/typed.h"
#include "core/base/files.h"

#include <QDateTime>
#include <QLocale>

namespace nodgate::gui {
namespace {

Entry factEntry(const char* glyph, const QString& title, const QString& tip) {
    return {.title = title, .detail = title + "\n\n" + tip, .look = {glyph}};
}

Entry repositoriesFact(const Json& repos) {
    QStringList names;
    QStringList paths;
    for (const Json& repo : repos.items()) {
        names << shown(repo["name"].str());
        paths << shown(repo["repo"].str());
    }
    return factEntry("folder", names.join(", "), paths.join('\n'));
}

Entry originFact(const std::string& origin, const RunList& runs) {
    const std::string id = origin.substr(0, origin.rfind('@'));
    const Json parent = runs.find(id);
    return factEntry("fork",
                     Tone::tr("Forked from %1 at checkpoint %2")
                         .arg(shown(parent.isNull() ? id : parent["name"].str()),
                              shown(origin.substr(origin.rfind('@') + 1))),
                     shown(origin));
}

void addPlaceFacts(std::vector<Entry>& facts, const Json& run) {
    if (const QString remote = shown(run["remote"].str()); !remote.isEmpty()) {
        facts.push_back(
            run["runtime"].str() == "browser"
                ? factEntry("globe", remote, Tone::tr("Where its browser is. Only the host is kept."))
                : factEntry("server", remote, Tone::tr("Where the agent runs")));
    }
    if (const Look link = lookOfLink(run["link"].str()); !link.word.isEmpty() && !hasEnded(run)) {
        facts.push_back(factEntry("link", link.word,
                                  Tone::tr("The link to that machine carries the terminal, the files and all "
                                           "of the agent's traffic.")));
        facts.back().look = link;
    }
    if (const QString profile = shown(run["browser_profile"].str()); !profile.isEmpty()) {
        facts.push_back(
            factEntry("bookmark", profile, Tone::tr("The browser's profile, which outlasts the run")));
    }
}

QString roundedSpan(std::int64_t ms) {
    const std::int64_t minutes = ms / 60'000;
    if (minutes < 60) {
        return minutes < 1 ? Tone::tr("<1 min") : Tone::tr("%1 min").arg(minutes);
    }
    return minutes < 48 * 60 ? Tone::tr("%1 h").arg(minutes / 60)
                             : Tone::tr("%1 days").arg(minutes / 60 / 24);
}

std::int64_t lastStartOf(const Json& run) {
    return std::max(run["started_ms"].integer(), run["resumed_ms"].integer());
}

} // namespace

std::vector<Entry> factsOf(const Json& run, const RunList& runs) {
    std::vector<Entry> facts;
    addPlaceFacts(facts, run);
    if (const Json& identity = run["identity"]; identity.isObject()) {
        facts.push_back(factEntry("person", identityText(identity),
                                  Tone::tr("Its identity when it started: %2\nIt acts for the user %1")
                                      .arg(shown(identity["user"].str()), shown(identity["key"].str()))));
    }
    for (const Json& skill : run["skills"].items()) {
        facts.push_back(factEntry("book", shown(skill["name"].str()),
                                  Tone::tr("A skill, signed by %1").arg(shown(skill["signer"].str()))));
    }
    if (const Json& trace = run["trace"]; trace.isObject() && run["workflow"].str().empty()) {
        facts.push_back(factEntry("activity", shortDigest(trace["trace_id"]),
                                  Tone::tr("Its trace: %1").arg(shown(trace["trace_id"].str()))));
    }
    if (run["repos"].items().size() > 1) {
        facts.push_back(repositoriesFact(run["repos"]));
    }
    if (!run["image"].str().empty()) {
        facts.push_back(factEntry("box", shown(run["image"].str()), Tone::tr("The image that it runs in")));
    }
    for (const Json& port : run["ports"].items()) {
        facts.push_back(factEntry(
            "export",
            QStringLiteral("127.0.0.1:%1 → %2").arg(port["host"].integer()).arg(port["inside"].integer()),
            Tone::tr("A published port, while the run is going")));
    }
    if (!run["forked_from"].str().empty()) {
        facts.push_back(originFact(run["forked_from"].str(), runs));
    }
    if (run["persistence"].str() == "disposable") {
        facts.push_back(factEntry("trash", Tone::tr("Disposable"), Tone::tr("Its files go when it ends")));
    }
    for (const Json& credential : run["credentials"].items()) {
        facts.push_back(factEntry(
            "key", shown(credential["name"].str()),
            Tone::tr("The agent has a placeholder. Source: %1").arg(shown(credential["source"].str()))));
    }
    for (const Json& landing : run["landed"].items()) {
        const QString text =
            landing["partial"].boolean() ? Tone::tr("Partly landed as %1") : Tone::tr("Landed as %1");
        facts.push_back(factEntry("branch", text.arg(shown(landing["branch"].str())),
                                  Tone::tr("A branch in your repository")));
    }
    return facts;
}

std::vector<Entry> levelsOf(const Json& run) {
    std::vector<Entry> levels;
    for (const char* level : {"enforced", "cooperative", "off"}) {
        QStringList titles;
        for (const Json& control : run["controls"].items()) {
            if (control["level"].str() == level) {
                titles << shown(control["title"].str());
            }
        }
        if (!titles.isEmpty()) {
            levels.push_back(
                {.title = titles.join(", "), .look = lookOfControl(Json::object({{"level", level}}))});
        }
    }
    return levels;
}

QString taskOf(const Json& run) {
    constexpr std::size_t longest = 2000;
    const std::string& given = run["task"].str();
    const std::string text = given.empty() ? join(run["command"].toStrings(), " ") : given;
    return shown(elided(text, longest), Layout::KeepLines).simplified();
}

QString placeOf(const Json& run) {
    return shown(fs::path(run["repo"].str()).filename().string());
}

QString permissionsOf(const Json& run) {
    const std::string& policy = run["policy"].str();
    const QString text =
        namesPolicyFile(policy) ? shown(fs::path(policy).filename().string()) : capitalised(policy);
    return run["unattended"].boolean() ? Tone::tr("%1, unattended").arg(text) : text;
}

QString ageOf(const Json& run, std::int64_t now) {
    if (!hasEnded(run)) {
        return roundedSpan(now - lastStartOf(run));
    }
    const std::int64_t since = now - run["ended_ms"].integer(now);
    return since < 60'000 ? Tone::tr("just now") : Tone::tr("%1 ago").arg(roundedSpan(since));
}

QString timesOf(const Json& run) {
    const QString start =
        QLocale().toString(QDateTime::fromMSecsSinceEpoch(lastStartOf(run)), QLocale::ShortFormat);
    return run["ended_ms"].isNull()
               ? Tone::tr("Started %1").arg(start)
               : Tone::tr("Started %1, and took %2")
                     .arg(start, roundedSpan(run["ended_ms"].integer() - lastStartOf(run)));
}

} // namespace nodgate::gui
