#include "runtimes/provider/messages.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <filesystem>

namespace nodgate::provider {
namespace {

constexpr std::size_t mostLines = 32;

std::string showable(const Json& text) {
    return revealed(elided(text.str(), 1000));
}

bool isOneLine(const std::string& text) {
    return text.size() <= 1024 && revealed(text) == text;
}

bool isPlainFolder(const std::string& text) {
    const std::filesystem::path folder = text;
    return isOneLine(text) && folder.is_absolute() && folder.has_filename() &&
           folder.lexically_normal().string() == text;
}

Json assuranceToJson(const Assurance& assurance) {
    return Json::object({{"enforced", assurance.enforced}, {"detail", assurance.detail}});
}

Assurance assuranceFromJson(const Json& json) {
    return {json["enforced"].boolean(), showable(json["detail"])};
}

const std::string& orderedText(const Json& order, const std::string& key) {
    const Json& value = order[key];
    if (!value.isNull() && (!value.isString() || !isOneLine(value.str()))) {
        throw badInput("the order's " + key + " is not one short line of text");
    }
    return value.str();
}

double orderedAmount(const Json& order, const std::string& key, std::int64_t most) {
    const Json& value = order[key];
    if (!value.isNull() &&
        (!value.isNumber() || value.number() < 0 || value.number() > static_cast<double>(most))) {
        throw badInput("the order's " + key + " is not a number from 0 to " + std::to_string(most));
    }
    return value.number();
}

std::vector<std::string> orderedFolders(const Json& order) {
    std::vector<std::string> folders = order["folders"].toStrings();
    if (!std::ranges::all_of(folders, isPlainFolder)) {
        throw badInput("the order's folders are not all plain absolute folders below /");
    }
    return folders;
}

} // namespace

Json Order::toJson() const {
    return Json::object({{"version", interfaceVersion},
                         {"image", image},
                         {"cpus", cpus},
                         {"memory_bytes", memoryBytes},
                         {"ttl_seconds", ttlSeconds},
                         {"snapshot", snapshot},
                         {"folders", Json::strings(folders)}});
}

Order Order::fromJson(const Json& json) {
    if (json["version"].integer() != interfaceVersion) {
        throw badInput("the order is not of version " + std::to_string(interfaceVersion),
                       "Use the provider that came with this nodgate.");
    }
    return {.image = orderedText(json, "image"),
            .cpus = orderedAmount(json, "cpus", 1 << 20),
            .memoryBytes = static_cast<std::int64_t>(orderedAmount(json, "memory_bytes", 1LL << 52)),
            .ttlSeconds = static_cast<std::int64_t>(orderedAmount(json, "ttl_seconds", (1LL << 31) - 1)),
            .snapshot = orderedText(json, "snapshot"),
            .folders = orderedFolders(json)};
}

Json Machine::toJson() const {
    return Json::object({{"version", interfaceVersion},
                         {"handle", handle},
                         {"folder", folder},
                         {"isolation", isolation == Isolation::Shared ? "shared" : "dedicated"},
                         {"network", assuranceToJson(network)},
                         {"resources", assuranceToJson(resources)},
                         {"warnings", Json::strings(warnings)},
                         {"cache", cache}});
}

Machine Machine::fromJson(const Json& json) {
    const auto fault = [](const std::string& why) {
        return cannotStart("the provider's answer to `create` " + why,
                           "Update the provider, or mend it as docs/providers.md describes.");
    };
    if (json["version"].integer() != interfaceVersion) {
        throw fault("is not of version " + std::to_string(interfaceVersion));
    }
    const std::string& isolation = json["isolation"].str();
    if (isolation != "shared" && isolation != "dedicated") {
        throw fault(R"(gives an isolation other than "shared" or "dedicated")");
    }
    Machine machine{.handle = json["handle"].str(),
                    .folder = json["folder"].str(),
                    .isolation = isolation == "shared" ? Isolation::Shared : Isolation::Dedicated,
                    .network = assuranceFromJson(json["network"]),
                    .resources = assuranceFromJson(json["resources"]),
                    .cache = json["cache"].str()};
    if (!isOneLine(machine.handle)) {
        throw fault("gives a handle that is not one short line");
    }
    if (!isPlainFolder(machine.folder) || (!machine.cache.empty() && !isPlainFolder(machine.cache))) {
        throw fault("gives no plain absolute folder below /");
    }
    for (const Json& warning : json["warnings"].items()) {
        if (machine.warnings.size() < mostLines) {
            machine.warnings.push_back(showable(warning));
        }
    }
    return machine;
}

Json checksToJson(const std::vector<Check>& checks) {
    Json list = Json::array();
    for (const Check& check : checks) {
        list.push(Json::object({{"name", check.name},
                                {"title", check.title},
                                {"ok", check.ok},
                                {"detail", check.detail},
                                {"remedy", check.remedy}}));
    }
    return Json::object({{"checks", list}});
}

std::vector<Check> checksFromJson(const Json& json) {
    const Json::Array& list = json["checks"].items();
    if (list.empty() || list.size() > mostLines) {
        throw refused("the provider's answer to `check` does not hold 1 to " + std::to_string(mostLines) +
                      " checks");
    }
    std::vector<Check> checks;
    for (const Json& check : list) {
        checks.push_back({showable(check["name"]), showable(check["title"]), check["ok"].boolean(),
                          showable(check["detail"]), showable(check["remedy"])});
    }
    return checks;
}

} // namespace nodgate::provider
