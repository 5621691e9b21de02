#include "core/agents/profile.h"

#include "core/base/json.h"
#include "core/base/resource.h"
#include "core/base/text.h"
#include "core/yaml/yaml.h"

namespace nodgate::resources {
std::span<const Resource> agents();
}

namespace nodgate::agents {
namespace {

std::map<std::string, std::string> stringMap(const yaml::Node& node) {
    std::map<std::string, std::string> map;
    for (const yaml::Node& entry : node.entries()) {
        map[entry.key()] = entry.string();
    }
    return map;
}

Profile readProfile(const Resource& resource) {
    const std::string name(resource.name);
    const yaml::Node root = yaml::Node::parse(resource.text, name + ".yaml");
    root.allowKeys({"version", "title", "description", "program", "install", "search", "native",
                    "credentials", "login", "arguments", "environment", "home"});
    root["version"].integer(1, 1);
    const yaml::Node arguments = root["arguments"];
    arguments.allowKeys({"isolated", "headless", "resume", "task"});
    return {.name = name,
            .title = root["title"].string(),
            .description = root["description"].string(),
            .program = root["program"].string(),
            .install = root["install"].string(),
            .search = root["search"].strings(),
            .native = root["native"].strings(),
            .credentials = root["credentials"].strings(),
            .login = root["login"].string(),
            .isolatedArguments = arguments["isolated"].strings(),
            .headlessArguments = arguments["headless"].strings(),
            .resumeArguments = arguments["resume"].strings(),
            .taskArguments = arguments["task"].strings(),
            .environment = stringMap(root["environment"]),
            .home = stringMap(root["home"])};
}

std::string escapedForJson(std::string_view text) {
    const std::string quoted = Json(text).dump();
    return quoted.substr(1, quoted.size() - 2);
}

} // namespace

std::vector<std::string> Profile::commandFor(const Start& start) const {
    std::vector<std::string> command{program};
    const auto append = [&command](bool wanted, const std::vector<std::string>& words) {
        command.insert(command.end(), words.begin(), wanted ? words.end() : words.begin());
    };
    append(start.isolated, isolatedArguments);
    append(start.headless, headlessArguments);
    append(start.resumed, resumeArguments);
    append(true, start.extra);
    // With nobody to type, a resumed agent needs its task again.
    if (!start.task.empty() && (!start.resumed || start.headless)) {
        for (const std::string& word : taskArguments) {
            command.push_back(replaced(word, "{task}", start.task));
        }
    }
    return command;
}

std::map<std::string, std::string>
Profile::homeFiles(const fs::path& directory, const std::map<std::string, std::string>& placeholders) const {
    constexpr std::size_t tailSize = 20;
    std::map<std::string, std::string> files = home;
    for (auto& [path, content] : files) {
        for (const std::string& credential : credentials) {
            const std::string placeholder =
                placeholders.contains(credential) ? placeholders.at(credential) : "";
            const std::string tail =
                placeholder.substr(placeholder.size() - std::min(placeholder.size(), tailSize));
            content = replaced(content, join({"{tail:", credential, "}"}, ""), escapedForJson(tail));
        }
        content = replaced(content, "{directory}", escapedForJson(directory.native()));
    }
    return files;
}

const std::vector<Profile>& allProfiles() {
    static const std::vector<Profile> all = [] {
        std::vector<Profile> profiles;
        for (const Resource& resource : resources::agents()) {
            profiles.push_back(readProfile(resource));
        }
        return profiles;
    }();
    return all;
}

const Profile& profileNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const Profile& profile : allProfiles()) {
        if (equalsIgnoringCase(profile.name, name)) {
            return profile;
        }
        names.push_back(profile.name);
    }
    throw badInput("there is no agent profile " + yaml::cited(name),
                   yaml::suggestion(name, names) + " Any other agent runs as a command, after --.");
}

} // namespace nodgate::agents
