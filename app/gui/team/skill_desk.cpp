#include "app/gui/team/skill_desk.h"

#include "app/gui/typed.h"

namespace nodgate::gui {
namespace {

QString needsOfSkill(const Json& needs) {
    Json hosts = Json::array();
    for (const Json& host : needs["hosts"].items()) {
        std::string words = host["host"].str();
        for (const char* key : {"ports", "methods", "paths"}) {
            words += host[key].items().empty() ? "" : " " + replaced(host[key].dump(), "\"", "");
        }
        hosts.push(words);
    }
    QStringList lines;
    for (const auto& [words, list] : {std::pair{SkillDesk::tr("Reaches %1"), hosts},
                                      {SkillDesk::tr("Runs %1"), needs["commands"]},
                                      {SkillDesk::tr("Calls %1"), needs["tools"]},
                                      {SkillDesk::tr("Uses the secret %1"), needs["secrets"]},
                                      {SkillDesk::tr("Reads %1"), needs["files"]["read"]},
                                      {SkillDesk::tr("Writes %1"), needs["files"]["write"]}}) {
        if (!list.items().empty()) {
            lines << words.arg(shown(join(list.toStrings(), ", ")));
        }
    }
    return lines.isEmpty() ? SkillDesk::tr("Needs no permissions") : lines.join('\n');
}

Entry entryOfSkill(const Json& skill) {
    const QString name = shown(skill["name"].str());
    if (const std::string& problem = skill["problem"].str(); !problem.empty()) {
        return {name, name, capitalised(problem), {}, {"warning", SkillDesk::tr("Unusable"), Tone::Bad},
                false};
    }
    return {name,
            name,
            shown(skill["description"].str()),
            needsOfSkill(skill["permissions"]),
            {"signature", SkillDesk::tr("Signed by %1").arg(shown(elided(skill["signer_name"].str(), 24))),
             Tone::Good}};
}

} // namespace

void SkillDesk::refresh() {
    read("list", "skill.list", Json::object({{"query", typedText(m_query)}}),
         [this, query = m_query](const Json& result) {
             if (query != m_query) {
                 return;
             }
             std::vector<Entry> entries;
             m_usable.clear();
             for (const Json& skill : result["skills"].items()) {
                 if (entries.emplace_back(entryOfSkill(skill)).available) {
                     m_usable << entries.back().key;
                 }
             }
             m_list.setEntries(std::move(entries));
             Q_EMIT listed();
         });
    read("trust", "skill.signers", Json::object(), [this](const Json& result) {
        std::vector<Entry> entries;
        for (const Json& signer : result["signers"].items()) {
            const QString key = shown(signer["key"].str());
            entries.push_back({.key = key, .title = shown(signer["name"].str()), .note = key});
        }
        m_signers.setEntries(std::move(entries));
    });
}

void SkillDesk::search(const QString& query) {
    m_query = query;
    refresh();
}

void SkillDesk::report(const QString& place, const QString& success, const Json& skill) {
    QStringList lines{success.arg(shown(skill["name"].str()))};
    for (const Json& finding : skill["findings"].items()) {
        lines << findingText(finding);
    }
    lines << shownLines(skill["warnings"]);
    lines.removeAll(QString());
    setReply(place, lines.size() > 1 ? Tone::Warn : Tone::Good, lines.join('\n'));
}

void SkillDesk::sign(const QString& folder) {
    act("sign", "skill.sign", Json::object({{"path", absolutePath(folder).toStdString()}}),
        [this](const Json& skill) { report("sign", tr("Signed %1 with your key."), skill); });
}

void SkillDesk::add(const QString& folder, bool replace, bool acceptFindings) {
    act("add", "skill.add",
        Json::object({{"path", absolutePath(folder).toStdString()},
                      {"replace", replace},
                      {"accept_findings", acceptFindings}}),
        [this](const Json& skill) { report("add", tr("Added %1."), skill); });
}

void SkillDesk::check(const QString& name) {
    act("list", "skill.get", Json::object({{"skill", typedText(name)}}), [this](const Json& skill) {
        report("list", tr("The files of %2 are as signed. Digest: %1").arg(shown(skill["digest"].str())),
               skill);
    });
}

void SkillDesk::remove(const QString& name) {
    act("list", "skill.remove", Json::object({{"skill", typedText(name)}}));
}

void SkillDesk::trust(const QString& key, const QString& name) {
    if (const auto text = textOrFile("trust", key)) {
        act("trust", "skill.trust", Json::object({{"key", *text}, {"name", typedText(name)}}));
    }
}

void SkillDesk::distrust(const QString& key) {
    act("trust", "skill.distrust", Json::object({{"key", typedText(key)}}));
}

} // namespace nodgate::gui
