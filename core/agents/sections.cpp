#include "core/agents/sections.h"

#include "core/base/text.h"

#include <algorithm>

namespace nodgate::agents {
namespace {

using Words = std::vector<std::string>;

std::map<std::string, Section::Reader>& sectionReaders() {
    static std::map<std::string, Section::Reader> readers;
    return readers;
}

template <std::string Profile::*Member>
void readSentence(const yaml::Node& node, Profile& profile) {
    profile.*Member = trimmed(node.string());
}

template <Words Profile::*Member>
void readMoreWords(const yaml::Node& node, Profile& profile) {
    const Words words = node.strings();
    (profile.*Member).insert((profile.*Member).begin(), words.begin(), words.end());
}

void readArguments(const yaml::Node& node, Profile& profile) {
    node.allowKeys({"interactive", "headless", "isolated", "folder", "resume", "task", "headless_task"});
    for (const auto& [key, words] : {std::pair{"interactive", &profile.interactiveArguments},
                                     {"headless", &profile.headlessArguments},
                                     {"isolated", &profile.isolatedArguments},
                                     {"folder", &profile.folderArguments},
                                     {"resume", &profile.resumeArguments},
                                     {"task", &profile.taskArguments},
                                     {"headless_task", &profile.headlessTaskArguments}}) {
        if (node[key]) {
            *words = node[key].strings();
        }
    }
}

void readEnvironment(const yaml::Node& node, Profile& profile) {
    for (const yaml::Node& entry : node.entries()) {
        if (entry.key().empty() || entry.key().find_first_of("= ") != std::string::npos) {
            throw entry.error("this is no name of a variable", "Write NAME: value.");
        }
        profile.environment[entry.key()] = entry.string();
    }
}

void readDestinations(const yaml::Node& node, std::vector<Destination>& destinations) {
    for (const yaml::Node& item : node.items()) {
        Destination destination;
        if (item.isMap()) {
            item.allowKeys({"host", "methods", "paths"});
            destination.methods = item["methods"].strings();
            for (const yaml::Node& path : item["paths"].items()) {
                if (!path.string().starts_with('/')) {
                    throw path.error("a path must begin with /", "Write a pattern such as /v1/**.");
                }
                destination.paths.push_back(path.string());
            }
        }
        const yaml::Node host = item.isMap() ? item["host"] : item;
        destination.host = toLower(trimmed(host.string()));
        if (destination.host.find('.') == std::string::npos ||
            destination.host.find_first_of("/:@ ") != std::string::npos) {
            throw host.error(yaml::cited(host.string()) + " is no host name",
                             "Write the name alone, such as api.example.com.");
        }
        destinations.push_back(std::move(destination));
    }
}

void readHosts(const yaml::Node& node, Profile& profile) {
    node.allowKeys({"allow", "refuse"});
    readDestinations(node["allow"], profile.allowed);
    readDestinations(node["refuse"], profile.refused);
}

void readHome(const yaml::Node& node, Profile& profile) {
    for (const yaml::Node& entry : node.entries()) {
        profile.home[pathBelowHome(entry, entry.key())] = entry.string();
    }
}

void readMounts(const yaml::Node& node, Profile& profile) {
    for (const yaml::Node& entry : node.entries()) {
        const fs::path path = fs::path(entry.key()).lexically_normal();
        if (!path.native().starts_with("/etc/") || !path.has_filename()) {
            throw entry.error("this is no file under /etc", "Files for the agent's home go under `home`.");
        }
        profile.mounts[path] = entry.string();
    }
}

void readUserFiles(const yaml::Node& node, Profile& profile) {
    node.allowKeys({"copy", "settings", "moved"});
    for (const yaml::Node& item : node["copy"].items()) {
        profile.user.copy.push_back(pathBelowHome(item, item.string()));
    }
    for (const yaml::Node& entry : node["settings"].entries()) {
        entry.allowKeys({"only", "drop"});
        const std::string path = pathBelowHome(entry, entry.key());
        std::erase_if(profile.user.settings, [&path](const SettingsFile& file) { return file.path == path; });
        profile.user.settings.push_back({path, entry["only"].strings(), entry["drop"].strings()});
    }
    for (const yaml::Node& entry : node["moved"].entries()) {
        profile.user.moved[pathBelowHome(entry, entry.key())] = entry.string();
    }
}

const Section basicSections[] = {
    {"title", readSentence<&Profile::title>},
    {"description", readSentence<&Profile::description>},
    {"program", readSentence<&Profile::program>},
    {"install", readSentence<&Profile::install>},
    {"search", readMoreWords<&Profile::search>},
    {"native", readMoreWords<&Profile::native>},
    {"companions", readMoreWords<&Profile::companions>},
    {"node", [](const yaml::Node& node, Profile& to) { to.node = static_cast<int>(node.integer(0, 999)); }},
    {"arguments", readArguments},
    {"environment", readEnvironment},
    {"hosts", readHosts},
    {"home", readHome},
    {"conversations",
     [](const yaml::Node& node, Profile& to) { to.conversations = pathBelowHome(node, node.string()); }},
    {"skills", [](const yaml::Node& node, Profile& to) { to.skills = pathBelowHome(node, node.string()); }},
    {"mounts", readMounts},
    {"user", readUserFiles},
};

} // namespace

Section::Section(const char* key, Reader read) {
    sectionReaders()[key] = read;
}

void applySections(const yaml::Node& root, Profile& profile) {
    Words keys{"version", "extends"};
    for (const auto& [key, read] : sectionReaders()) {
        keys.push_back(key);
    }
    root.allowKeys(keys);
    for (const auto& [key, read] : sectionReaders()) {
        if (const yaml::Node node = root[key]) {
            read(node, profile);
        }
    }
}

std::string pathBelowHome(const yaml::Node& node, const std::string& text) {
    fs::path path = fs::path(text.starts_with("~/") ? text.substr(2) : text).lexically_normal();
    path = path.has_filename() ? path : path.parent_path();
    if (path.empty() || path.is_absolute() || path == "." || *path.begin() == "..") {
        throw node.error(yaml::cited(text) + " does not lie below the home",
                         "Write a path such as .config/agent/settings.json.");
    }
    return path;
}

} // namespace nodgate::agents
