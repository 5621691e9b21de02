#include "core/agents/activity.h"

#include "core/agents/sections.h"

#include <re2/re2.h>

namespace nodgate::agents {

Json Activity::toJson() const {
    Json list = Json::array();
    for (const Rule& rule : rules) {
        list.push(
            Json::object({{"source", rule.source}, {"activity", rule.activity}, {"pattern", rule.pattern}}));
    }
    return list;
}

namespace {

void readActivity(const yaml::Node& section, Profile& profile) {
    const std::vector<std::string> sources{"status", "title", "screen"};
    const std::vector<std::string> activities{"working", "waiting"};
    section.allowKeys(sources);
    std::vector<Activity::Rule> rules;
    for (const std::string& source : sources) {
        section[source].allowKeys(activities);
        for (const std::string& activity : activities) {
            const yaml::Node node = section[source][activity];
            if (!node) {
                continue;
            }
            if (const RE2 pattern(node.string(), RE2::Quiet); !pattern.ok()) {
                throw node.error(
                    yaml::cited(node.string()) + " is not a regular expression",
                    "Write it in RE2's syntax, with a backslash before ( [ + * ? where they are text.");
            }
            rules.push_back({source, activity, node.string()});
        }
    }
    profile.activity = rules.empty() ? Activity() : Activity{rules};
}

const Section activitySection{"activity", readActivity};

} // namespace
} // namespace nodgate::agents
