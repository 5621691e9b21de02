#include "core/workflow/definition.h"

#include "core/base/text.h"
#include "core/workflow/fields.h"
#include "core/workflow/graph.h"
#include "core/yaml/version.h"

#include <algorithm>

namespace nodgate::workflow {
namespace {

constexpr std::int64_t usualGateSeconds = std::int64_t{24} * 3600;
constexpr std::int64_t mostRetries = 20;
constexpr std::int64_t mostParallel = 64;

/// Those that become a param of run.start as they are written.
const std::vector<std::string> plainKeys{"runtime", "image", "repo",   "identity",
                                         "setup",   "cpus",  "memory", "persistence"};

std::vector<std::string> withSharedKeys(std::vector<std::string> keys) {
    keys.insert(keys.end(), plainKeys.begin(), plainKeys.end());
    keys.insert(keys.end(), {"agent", "policy", "skills", "requires", "uncommitted", "timeout", "retries",
                             "retry_delay", "remote", "browser_profile"});
    return keys;
}

void readGate(Node& node) {
    const yaml::Node& place = node.place;
    place.allowKeys({"gate", "inputs", "needs", "timeout"});
    node.settings.set("task", field::text(place["gate"]));
    node.timeoutSeconds = place["timeout"] ? field::seconds(place["timeout"], 1) : usualGateSeconds;
    for (const Input& input : node.inputs) {
        node.approves.push_back(input.name);
    }
}

void readProgram(Node& node, const yaml::Node& defaults) {
    const yaml::Node command = node.place["command"];
    const yaml::Node agent = command || node.place["agent"] ? node.place["agent"] : defaults["agent"];
    if (const yaml::Node task = node.place["task"]) {
        node.settings.set("task", field::text(task));
    }
    if (agent) {
        if (!command && !node.settings.has("task")) {
            throw node.place.error("the agent has no task", "Add `task:`.");
        }
        node.settings.set("agent", field::text(agent)).set("command", Json::strings(command.strings()));
    } else if (!command || (command.isList() && command.items().empty())) {
        throw node.place.error("there is nothing to run",
                               "Add `agent:` or `command:`, or make it a `gate:`.");
    } else {
        node.settings.set("command", command.isList() ? Json::strings(command.strings())
                                                      : Json::array({"sh", "-c", field::text(command)}));
    }
    std::vector<std::string> words = node.settings["command"].toStrings();
    words.push_back(node.settings["task"].str());
    if (join(words, "").find('\0') != std::string::npos) {
        throw node.place.error("its command or task holds a NUL, at which a program's argument would end",
                               "Between double quotes, \\0 is one. Use single quotes.");
    }
}

void readApproves(Node& node) {
    const yaml::Node approves = node.place["approves"];
    for (const std::string& name : field::texts(approves)) {
        const auto found = std::ranges::find_if(node.inputs, [&name](const Input& input) {
            return equalsIgnoringCase(input.name, name) ||
                   equalsIgnoringCase(input.from + "/" + input.output, name);
        });
        if (found == node.inputs.end()) {
            throw approves.error("the node has no input " + yaml::cited(name), "List it under `inputs`.");
        }
        if (std::ranges::count(node.approves, found->name) == 0) {
            node.approves.push_back(found->name);
        }
    }
    if (node.approves.empty()) {
        return;
    }
    if (!node.settings.has("identity")) {
        throw approves.error("an approval is signed by an identity, and the node has none",
                             "Add `identity:`.");
    }
    std::erase_if(node.outputs, [](const std::string& name) { return toLower(name) == verdictName; });
    node.outputs.insert(node.outputs.begin(), verdictName);
}

/// What the defaults say of a place is for their own runtime alone.
void readPlacement(Node& node, const yaml::Node& defaults) {
    const std::string runtime = node.settings["runtime"].str();
    const std::string placed = defaults["runtime"] ? toLower(field::text(defaults["runtime"])) : "remote";
    const auto read = [&](const std::string& key, bool inherited) {
        yaml::Node value = node.place[key] || !inherited ? node.place[key] : defaults[key];
        if (value) {
            node.settings.set(key, field::text(value));
        }
        return value;
    };
    read("browser_profile", runtime == "browser");
    const yaml::Node remote = read("remote", runtime == placed);
    if (runtime == "browser" && node.settings["remote"].str().find_first_of("?@") != std::string::npos) {
        throw remote.error("the browser's address may hold a key, and this file becomes evidence",
                           "Put the address in a variable, and write $NAME here.");
    }
}

void readRun(Node& node, const yaml::Node& defaults) {
    const auto setting = [&](const std::string& key) {
        return node.place[key] ? node.place[key] : defaults[key];
    };
    static const std::vector<std::string> keys =
        withSharedKeys({"task", "command", "gate", "inputs", "outputs", "needs", "approves"});
    node.place.allowKeys(keys);
    readProgram(node, defaults);
    for (const std::string& key : plainKeys) {
        if (const yaml::Node value = setting(key)) {
            node.settings.set(key, field::text(value));
        }
    }
    node.settings
        .set("runtime", node.settings.has("runtime") ? toLower(node.settings["runtime"].str()) : "sandbox")
        .set("skills", Json::strings(field::texts(setting("skills"))))
        .set("uncommitted", setting("uncommitted") && setting("uncommitted").boolean());
    readPlacement(node, defaults);
    node.policy = setting("policy");
    node.requirement = trust::Requirement::read(setting("requires"));
    node.timeoutSeconds = setting("timeout") ? field::seconds(setting("timeout"), 1) : 0;
    node.retries = setting("retries") ? setting("retries").integer(0, mostRetries) : 0;
    node.retryDelaySeconds = setting("retry_delay") ? field::seconds(setting("retry_delay"), 0) : 0;
    node.outputs = field::outputs(node.place["outputs"]);
    readApproves(node);
}

Node readNode(const yaml::Node& place, const yaml::Node& defaults) {
    Node node{.place = place,
              .policy = place["policy"],
              .name = field::name(place.key(), place),
              .gate = static_cast<bool>(place["gate"]),
              .needs = field::texts(place["needs"]),
              .inputs = field::inputs(place["inputs"])};
    node.gate ? readGate(node) : readRun(node, defaults);
    return node;
}

std::size_t linksOf(const Node& node) {
    std::size_t links = node.needs.size() + node.outputs.size();
    for (const Input& input : node.inputs) {
        links += 1 + input.approvedBy.size();
    }
    return links;
}

} // namespace

Definition Definition::parse(std::string_view text, const fs::path& file) {
    const yaml::Node root = yaml::Node::parse(text, file.string());
    yaml::requireFirstVersion(root);
    root.allowKeys({"version", "name", "parallel", "policy", "identities", "defaults", "nodes"});
    const yaml::Node defaults = root["defaults"];
    defaults.allowKeys(withSharedKeys({}));
    Definition definition{.ceiling = root["policy"],
                          .name = elided(root["name"] ? field::text(root["name"]) : file.stem().string(), 80),
                          .identities = field::texts(root["identities"])};
    if (const yaml::Node parallel = root["parallel"]) {
        definition.parallel = static_cast<std::size_t>(parallel.integer(1, mostParallel));
    }
    const yaml::Node nodes = root["nodes"];
    if (nodes.isList() || nodes.entries().empty()) {
        throw nodes.error("expected a map of nodes, by their names",
                          "Write one like `nodes: {hello: {command: echo hello}}`.");
    }
    if (nodes.entries().size() > mostNodes) {
        throw nodes.error("more than the limit of " + std::to_string(mostNodes) + " nodes",
                          "Split the workflow.");
    }
    std::size_t links = 0;
    for (const yaml::Node& place : nodes.entries()) {
        links += linksOf(definition.nodes.emplace_back(readNode(place, defaults)));
        if (links > mostLinks) {
            throw place.error("the workflow is past its limit of " + std::to_string(mostLinks) +
                                  " inputs, outputs, needs and approvers",
                              "Pack files into archives, or split the workflow.");
        }
    }
    link(definition.nodes);
    return definition;
}

} // namespace nodgate::workflow
