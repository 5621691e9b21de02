#include "core/gateway/container.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/utf8.h"

#include <algorithm>

namespace nodgate::gateway {
namespace {

std::pair<std::string, std::string> nameAndValue(const std::string& entry) {
    const std::size_t equals = entry.find('=');
    return {entry.substr(0, equals), equals == std::string::npos ? "" : entry.substr(equals + 1)};
}

/// Each value is masked beside its name, by which a scanner may know it.
Json maskedSettings(const Json::Object& settings, const Mask& mask) {
    Json shown = Json::object();
    for (const auto& [name, value] : settings) {
        const std::string line = mask.text(join({name, value.str()}, "="));
        const bool secret = mask.text(name + "=x") != name + "=x";
        shown.set(mask.text(name),
                  !secret && line.starts_with(name + "=") ? line.substr(name.size() + 1) : Mask::marker);
    }
    return shown;
}

bool leadsToEngine(const std::string& path) {
    const std::string name = fs::path(path).filename();
    return name.ends_with(".sock") && (name.starts_with("docker") || name.starts_with("podman") ||
                                       name.starts_with("containerd") || name.starts_with("crio"));
}

} // namespace

std::vector<Container> Container::listFrom(std::string_view printed) {
    Json list;
    try {
        list = Json::parse(printed);
    } catch (const Error&) {
        list = nullptr; // The parser's message would quote the text, which nothing has masked yet.
    }
    if (!list.isArray()) {
        throw refused("the engine's answer is no list of containers");
    }
    return {list.items().begin(), list.items().end()};
}

std::string Container::name() const {
    const std::string& name = m_facts["Name"].str();
    return name.substr(name.starts_with('/') ? 1 : 0);
}

std::string Container::workdir() const {
    const std::string& folder = m_facts["Config"]["WorkingDir"].str();
    return folder.empty() ? "/" : folder;
}

std::vector<std::string> Container::command() const {
    std::vector<std::string> words = m_facts["Args"].toStrings();
    // Podman gives a lone program as its own argument too.
    if (words != std::vector{m_facts["Path"].str()}) {
        words.insert(words.begin(), m_facts["Path"].str());
    }
    return words;
}

bool Container::isNodgates() const {
    return toLower(name()).starts_with("nodgate-") || m_facts["Path"].str().starts_with("/nodgate/");
}

std::string Container::obstacleToCommands(const std::vector<std::string>& guarded) const {
    const Json& host = m_facts["HostConfig"];
    if (!m_facts["State"]["Running"].boolean() || m_facts["State"]["Paused"].boolean()) {
        return "The container is not running, and nodgate starts none. Ask the user to start it.";
    }
    if (host["Privileged"].boolean() || host["PidMode"].str() == "host") {
        return "The container is privileged or sees this machine's processes, so no command runs in it.";
    }
    for (const Json& mount : m_facts["Mounts"].items()) {
        const fs::path source = fs::path(mount["Source"].str()).lexically_normal();
        if (leadsToEngine(source) || leadsToEngine(mount["Destination"].str()) ||
            (source.is_absolute() && std::ranges::any_of(guarded, [&](const std::string& path) {
                 return isWithin(path, source) || isWithin(source, path);
             }))) {
            return "The container can reach an engine's socket or nodgate's own files, so no command runs in "
                   "it.";
        }
    }
    return {};
}

Mask Container::masking(Mask mask) const {
    for (const std::string& entry : m_facts["Config"]["Env"].toStrings()) {
        const auto [name, value] = nameAndValue(entry);
        mask.learn(name, value);
    }
    for (const auto& [name, value] : m_facts["Config"]["Labels"].members()) {
        mask.learn(name, value.str());
    }
    const std::vector<std::string> words = command();
    for (std::size_t at = 1; at < words.size(); ++at) {
        mask.learn("", words[at]);
        const std::string& option = words[at - 1];
        if (option.starts_with("--") && option.find('=') == std::string::npos &&
            !words[at].starts_with('-')) {
            mask.learn(option, words[at]);
        }
    }
    return mask;
}

Json Container::summary(const Mask& mask) const {
    Json ports = Json::array();
    for (const auto& [inside, bindings] : m_facts["NetworkSettings"]["Ports"].members()) {
        for (const Json& binding : bindings.items()) {
            ports.push(Json::object({{"inside", inside}, {"host", binding["HostPort"]}}));
        }
    }
    // An agent has to give the name back, and a password is often the same as it.
    return Json::object({{"name", name()},
                         {"id", id().substr(0, 12)},
                         {"image", mask.json(m_facts["Config"]["Image"])},
                         {"state", mask.json(m_facts["State"]["Status"])},
                         {"ports", mask.json(ports)}});
}

Json Container::details(const Mask& mask) const {
    const Json& state = m_facts["State"];
    const Json& config = m_facts["Config"];
    Json::Object variables;
    for (const std::string& entry : config["Env"].toStrings()) {
        variables.emplace_back(nameAndValue(entry));
    }
    Json mounts = Json::array();
    for (const Json& mount : m_facts["Mounts"].items()) {
        mounts.push(Json::object({{"type", mask.json(mount["Type"])},
                                  {"path", mask.json(mount["Destination"])},
                                  {"writable", mount["RW"].boolean()}}));
    }
    Json networks = Json::array();
    for (const auto& network : m_facts["NetworkSettings"]["Networks"].members()) {
        networks.push(mask.text(network.first));
    }
    return summary(mask)
        .set("created", m_facts["Created"].str())
        .set("started", state["StartedAt"].str())
        .set("finished", state["FinishedAt"].str())
        .set("exit_code", state["ExitCode"].integer())
        .set("out_of_memory", state["OOMKilled"].boolean())
        .set("health", state[state.has("Health") ? "Health" : "Healthcheck"]["Status"].str())
        .set("restarts", m_facts["RestartCount"].integer())
        .set("command", mask.json(Json::strings(command())))
        .set("workdir", mask.text(workdir()))
        .set("user", mask.text(config["User"].str()))
        .set("env", maskedSettings(variables, mask))
        .set("labels", maskedSettings(config["Labels"].members(), mask))
        .set("mounts", mounts)
        .set("networks", networks);
}

std::optional<Json> readLinks(std::string_view printed) {
    const std::vector<std::string> parts = split(printed, '\0');
    if (parts.size() % 2 == 0 || parts.back() != "end") {
        return std::nullopt;
    }
    Json links = Json::object();
    for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
        const std::string& line = parts[at + 1];
        const std::string target = line.ends_with('\n') ? line.substr(0, line.size() - 1) : "";
        // Bytes that are not UTF-8 would not reach the next probe as they are.
        links.set(parts[at], isUtf8(target) ? target : "");
    }
    return links;
}

} // namespace nodgate::gateway
