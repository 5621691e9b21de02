#include "core/grants/terms.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace nodgate::grants {
namespace {

/// The key without which a section's permit would cover anything.
const std::map<std::string, const char*> leadingKeys{
    {"network", "host"}, {"tools", "tool"},    {"sql", "statements"}, {"commands", "match"},
    {"edits", "paths"},  {"messages", "kind"}, {"exact", "digest"},   {"browser", "host"}};

std::string yamlOf(const Json& value) {
    if (value.isArray()) {
        std::vector<std::string> items;
        std::ranges::transform(value.items(), std::back_inserter(items), yamlOf);
        return "[" + join(items, ", ") + "]";
    }
    const std::string& text = value.str();
    const bool plain = text.size() > 1 && std::isalpha(static_cast<unsigned char>(text.front())) &&
                       !equalsIgnoringCase(text, "null") && std::ranges::all_of(text, [](unsigned char c) {
                           return std::isalnum(c) || c == '.' || c == '-' || c == '_' || c == '/';
                       });
    return plain ? text : value.dump();
}

std::string ruleOf(const Permit& permit) {
    std::vector<std::string> entries;
    for (const auto& [key, value] : permit.conditions.members()) {
        if (key != "at") {
            entries.push_back(join({key, yamlOf(value)}, ": "));
        }
    }
    return "{" + join(entries, ", ") + ", verdict: allow}";
}

std::string listed(std::vector<std::string> items) {
    if (items.size() < 2) {
        return join(items, "");
    }
    const std::string last = std::move(items.back());
    items.pop_back();
    return join(items, ", ") + " and " + last;
}

std::string networkWords(const Json& rule) {
    const std::vector<std::string> paths = rule["paths"].toStrings();
    std::string place = rule["host"].str();
    for (const Json& port : rule["ports"].items()) {
        place.append(":").append(port.dump());
    }
    place += replaced(listed(paths), "/**", "");
    if (rule.has("protocol")) {
        return "database connections to " + place;
    }
    if (rule["git"] == Json::array({"push"})) {
        return "git push of " + (rule.has("refs") ? listed(rule["refs"].toStrings()) : "any ref") + " to " +
               place;
    }
    if (rule.has("git")) {
        return "git fetch from " + place;
    }
    if (rule.has("graphql")) {
        return "the GraphQL " + listed(rule["graphql"].toStrings()) + " " +
               listed(rule["fields"].toStrings()) + " at " + place;
    }
    return (rule.has("methods") ? listed(rule["methods"].toStrings()) : "all") + " requests to " + place;
}

std::string wordsOf(const Permit& permit) {
    const Json& rule = permit.conditions;
    const std::string& kind = rule["kind"].str();
    if (permit.section == "network") {
        return networkWords(rule);
    }
    if (permit.section == "tools") {
        return "calls of the tool " + rule["tool"].str() + " on " + rule["server"].str() +
               " with any arguments";
    }
    if (permit.section == "sql") {
        return toUpper(join(rule["statements"].toStrings(), ", ")) + " statements at " + rule["at"].str();
    }
    if (permit.section == "commands") {
        return "commands that match " + rule["match"].dump();
    }
    if (permit.section == "edits") {
        return "edits of " + listed(rule["paths"].toStrings());
    }
    if (permit.section == "browser") {
        return "the browser's " + replaced(listed(rule["actions"].toStrings()), "submit", "form submission") +
               "s at " + rule["host"].str();
    }
    if (permit.section == "messages") {
        return (kind == "response" ? "replies from " : "messages to and from ") + rule["at"].str();
    }
    return "exactly this " + (kind == "command" || kind == "edit" ? kind : "request") + " (digest " +
           rule["digest"].str().substr(0, 12) + ")";
}

} // namespace

bool Permit::covers(const Permit& need) const {
    const auto holds = [&need](const Json::Member& condition) {
        const Json& wanted = need.conditions[condition.first];
        const Json& given = condition.second;
        return wanted.isArray() && given.isArray()
                   ? std::ranges::all_of(
                         wanted.items(),
                         [&](const Json& item) { return std::ranges::count(given.items(), item); })
                   : wanted == given;
    };
    return section == need.section && conditions["protocol"] == need.conditions["protocol"] &&
           std::ranges::all_of(conditions.members(), holds);
}

std::string Terms::rule() const {
    std::map<std::string, std::vector<std::string>> sections;
    std::vector<std::string> lines;
    std::string place;
    for (const Permit& permit : permits) {
        const std::string& at = permit.conditions["at"].str();
        if (!at.empty()) {
            place = " at " + at;
        }
        if (permit.section == "messages" && permit.conditions["kind"].str() != "message" &&
            !findings.empty()) {
            lines.push_back(join({"inspect: {exempt: [{hosts: [", yamlOf(at.substr(0, at.rfind(':'))),
                                  "], findings: ", yamlOf(Json::strings(findings)), "}]}"},
                                 ""));
        } else if (permit.section == "messages" || permit.section == "exact") {
            lines.push_back("# allow " + revealed(wordsOf(permit)));
        } else {
            sections[permit.section].push_back(ruleOf(permit));
        }
    }
    for (const auto& [section, rules] : sections) {
        lines.push_back(join({section, ": {rules: [", join(rules, ", "), "]}"}, ""));
    }
    lines.push_back(revealed("# only" + place + " where " + listed(under) +
                             (under.size() == 1 ? " asks" : " ask") +
                             (findings.empty() ? "" : ", with no finding but " + listed(findings))));
    return join(lines, "\n");
}

std::string Terms::words() const {
    std::vector<std::string> parts;
    std::ranges::transform(permits, std::back_inserter(parts), wordsOf);
    std::string text =
        listed(parts) + (findings.empty() ? "" : ", also where " + listed(findings) + " is found");
    if (!text.starts_with("git ")) {
        text.replace(0, 1, toUpper(text.substr(0, 1)));
    }
    return text;
}

Json Terms::toJson() const {
    Json list = Json::array();
    for (const Permit& permit : permits) {
        list.push(Json::object({{"section", permit.section}, {"conditions", permit.conditions}}));
    }
    return Json::object(
        {{"permits", list}, {"under", Json::strings(under)}, {"findings", Json::strings(findings)}});
}

Terms Terms::fromJson(const Json& json) {
    Terms terms{.under = json["under"].toStrings(), .findings = json["findings"].toStrings()};
    for (const Json& permit : json["permits"].items()) {
        const auto known = leadingKeys.find(permit["section"].str());
        if (known == leadingKeys.end() || !permit["conditions"].has(known->second)) {
            throw badInput("a grant has a rule that cannot be read");
        }
        terms.permits.push_back({known->first, permit["conditions"]});
    }
    if (terms.permits.empty() || terms.under.empty()) {
        throw badInput("a grant has no rule");
    }
    return terms;
}

} // namespace nodgate::grants
