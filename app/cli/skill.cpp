#include "app/cli/session.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

bool printedSkillJson(const Arguments& arguments, const Json& value) {
    if (arguments.has("json")) {
        print(value.dump() + "\n");
    }
    return arguments.has("json");
}

std::vector<std::string> needsInWords(const Json& needs) {
    std::vector<std::string> words;
    for (const Json& host : needs["hosts"].items()) {
        std::string line = "host " + host["host"].str();
        for (const char* key : {"ports", "methods", "paths"}) {
            line += host[key].items().empty() ? "" : " " + replaced(host[key].dump(), "\"", "");
        }
        words.push_back(line);
    }
    for (const auto& [label, list] : {std::pair{"command ", &needs["commands"]},
                                      {"tool ", &needs["tools"]},
                                      {"secret ", &needs["secrets"]},
                                      {"read ", &needs["files"]["read"]},
                                      {"write ", &needs["files"]["write"]}}) {
        for (const Json& item : list->items()) {
            words.push_back(label + item.str());
        }
    }
    return words;
}

int printSkill(const Arguments& arguments, const Json& skill) {
    tellWarnings(skill);
    if (printedSkillJson(arguments, skill)) {
        return 0;
    }
    Table rows{{"name", skill["name"].str()},
               {"description", skill["description"].str()},
               {"signer", skill["signer"].str() + " (" + skill["signer_name"].str() + ")"},
               {"digest", skill["digest"].str()},
               {"files", std::to_string(skill["files"].items().size())}};
    const std::vector<std::string> needs = needsInWords(skill["permissions"]);
    for (const std::string& need : needs.empty() ? std::vector<std::string>{"nothing"} : needs) {
        rows.push_back({"needs", need});
    }
    for (const Json& finding : skill["findings"].items()) {
        rows.push_back({"finding", finding["id"].str() + " in " + finding["where"].str()});
    }
    printTable(rows);
    return 0;
}

Json aboutSkillFolder(const Arguments& arguments) {
    const std::string& folder = arguments.operands[0];
    if (folder.empty()) {
        throw badInput("the folder's name is empty", "Name the folder that holds the skill's SKILL.md.");
    }
    return Json::object({{"path", fs::absolute(folder).string()}});
}

int signSkill(const Arguments& arguments) {
    return printSkill(arguments, connect().call("skill.sign", aboutSkillFolder(arguments)).head);
}

int addSkill(const Arguments& arguments) {
    const Json params = aboutSkillFolder(arguments)
                            .set("replace", arguments.has("replace"))
                            .set("accept_findings", arguments.has("accept-findings"));
    return printSkill(arguments, connect().call("skill.add", params).head);
}

int showSkill(const Arguments& arguments) {
    return printSkill(arguments,
                      connect().call("skill.get", Json::object({{"skill", arguments.operands[0]}})).head);
}

int removeSkill(const Arguments& arguments) {
    connect().call("skill.remove", Json::object({{"skill", arguments.operands[0]}}));
    return 0;
}

int listSkills(const Arguments& arguments) {
    const std::string query = join(arguments.operands, " ");
    const Json skills = connect().call("skill.list", Json::object({{"query", query}})).head["skills"];
    if (printedSkillJson(arguments, skills)) {
        return 0;
    }
    if (skills.items().empty()) {
        tell(query.empty() ? "there are no skills. `nodgate skill add FOLDER` adds one."
                           : "no skill matches.");
        return 0;
    }
    Table rows{{"NAME", "SIGNER", "DESCRIPTION"}};
    for (const Json& skill : skills.items()) {
        const std::string& problem = skill["problem"].str();
        rows.push_back({skill["name"].str(), skill["signer_name"].str(),
                        problem.empty() ? elided(skill["description"].str(), 90) : "Unusable: " + problem});
    }
    printTable(rows);
    return 0;
}

const bool skillSignVerb = add({"skill sign",
                                "FOLDER",
                                "Sign a skill's files and the permissions that it needs",
                                {jsonOption},
                                signSkill});
const bool skillAddVerb = add({"skill add",
                               "FOLDER",
                               "Check a signed skill and copy it into the registry",
                               {{"replace", nullptr, "Replace a skill of the same name from another signer"},
                                {"accept-findings", nullptr, "You have read what the injection scan reports"},
                                jsonOption},
                               addSkill});
const bool skillLsVerb = add({"skill ls", "", "List the registry's skills", {jsonOption}, listSkills});
const bool skillSearchVerb = add(
    {"skill search", "WORD...", "Find skills by name and description, best first", {jsonOption}, listSkills});
const bool skillShowVerb =
    add({"skill show", "NAME", "Check a skill, and show its signer and needs", {jsonOption}, showSkill});
const bool skillRmVerb = add({"skill rm", "NAME", "Remove a skill from the registry", {}, removeSkill});

} // namespace
} // namespace nodgate::cli
