#include "core/agents/hooks.h"

#include "core/agents/sections.h"

namespace nodgate::agents {
namespace {

/// A map of text that has each of `needed`, and may have `optional`.
Json hookFields(const yaml::Node& node, const std::vector<std::string>& needed,
                std::vector<std::string> optional = {}) {
    optional.insert(optional.begin(), needed.begin(), needed.end());
    node.allowKeys(optional);
    Json fields = Json::object();
    for (const std::string& key : needed) {
        fields.set(key, node[key].string());
    }
    for (const yaml::Node& entry : node.entries()) {
        fields.set(entry.key(), entry.string());
    }
    return fields;
}

Json hookFormat(const yaml::Node& section) {
    Json shell = Json::object();
    for (const yaml::Node& tool : section["shell"].entries()) {
        shell.set(tool.key(), hookFields(tool, {"command"}, {"cwd"}));
    }
    Json edit = Json::object();
    for (const yaml::Node& tool : section["edit"].entries()) {
        edit.set(tool.key(), tool["patch"] ? hookFields(tool, {"patch"}, {"cwd"})
                                           : hookFields(tool, {"path"}, {"old", "new", "cwd"}));
    }
    const yaml::Node replies = section["replies"];
    if (const yaml::Node deny = replies["deny"];
        deny && deny.string().find("\"{reason}\"") == std::string::npos) {
        throw deny.error("it has no place for the reason", "Put \"{reason}\" in it, with the double quotes.");
    }
    return Json::object({{"input", hookFields(section["input"], {"tool", "arguments"}, {"cwd", "id"})},
                         {"shell", shell},
                         {"edit", edit},
                         {"mcp", hookFields(section["mcp"], {}, {"prefix", "separator", "server", "tool"})},
                         {"pass", Json::strings(section["pass"].strings())},
                         {"replies", hookFields(replies, {}, {"allow", "approved", "deny", "unanswered"})}});
}

void readHooks(const yaml::Node& section, Profile& profile) {
    section.allowKeys({"input", "shell", "edit", "mcp", "pass", "replies", "isolated", "host"});
    if (section.entries().empty()) {
        profile.hooks = {};
    } else if (section["isolated"] || section["host"]) {
        profile.hooks = {{readSetup(section["isolated"], true), readSetup(section["host"], false)},
                         hookFormat(section)};
    } else {
        throw section.error("nothing makes the agent call the hook", "Add `isolated`, `host` or both.");
    }
}

const Section hooksSection{"hooks", readHooks};

} // namespace

std::optional<HookSetup> readSetup(const yaml::Node& node, bool isolated) {
    if (!node) {
        return std::nullopt;
    }
    std::vector<std::string> keys{"files", "arguments", "environment", "off_with"};
    if (isolated) {
        keys.emplace_back("as_root");
    }
    node.allowKeys(keys);
    HookSetup setup{.arguments = node["arguments"].strings(),
                    .offWith = node["off_with"].strings(),
                    .asRoot = node["as_root"] && node["as_root"].boolean()};
    for (const yaml::Node& file : node["files"].entries()) {
        const fs::path path = file.key();
        const bool plain = path.has_filename() && path.filename() != "." && path.filename() != ".." &&
                           path.lexically_normal().native() == file.key();
        if (!plain || (isolated ? !file.key().starts_with("/etc/") : path.has_parent_path())) {
            throw file.error("a hook's file cannot lie there",
                             isolated ? "Give a plain path under /etc/."
                                      : "Give a name alone. The file is written to {folder}.");
        }
        setup.files[file.key()] = file.string();
    }
    for (const yaml::Node& variable : node["environment"].entries()) {
        setup.environment[variable.key()] = variable.string();
    }
    return setup;
}

} // namespace nodgate::agents
