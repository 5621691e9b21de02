#include "core/supervisor/workspace_settings.h"

#include "core/base/text.h"
#include "core/yaml/version.h"
#include "core/yaml/yaml.h"

#include <charconv>
#include <map>

namespace nodgate::supervisor {
namespace {

/// The number that `text` begins with, which is taken off it; 0 where there is none.
double takeNumber(std::string_view& text) {
    double value = 0;
    const auto result =
        std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
    text.remove_prefix(static_cast<std::size_t>(result.ptr - text.data()));
    return value;
}

fs::path placed(const std::string& path, const fs::path& folder, const fs::path& home) {
    return path == "~" || path.starts_with("~/") ? fs::path(home.string() + path.substr(1)) : folder / path;
}

Json readEntry(const yaml::Node& entry, const fs::path& repository, const fs::path& home) {
    using Check = void (*)(std::string_view);
    static const std::map<std::string, Check> checks{
        {"publish", [](std::string_view text) { parsePublishedPort(text); }},
        {"cache", [](std::string_view text) { parseCache(text); }},
        {"cpus", [](std::string_view text) { parseCpus(text); }},
        {"memory", [](std::string_view text) { parseMemory(text); }}};
    entry.allowKeys(
        {"setup", "image", "remote", "cpus", "memory", "copy", "hide", "publish", "cache", "read", "write"});
    Json settings = Json::object();
    for (const yaml::Node& member : entry.entries()) {
        const std::string& key = member.key();
        const auto valueOf = [&](const yaml::Node& node) {
            const std::string& text = node.string();
            try {
                if (checks.contains(key)) {
                    checks.at(key)(text);
                }
            } catch (const Error& error) {
                throw node.error(error.what(), error.remedy());
            }
            return key == "read" || key == "write" ? placed(text, repository, home).string() : text;
        };
        if (key == "setup" || key == "image" || key == "remote" || key == "cpus" || key == "memory") {
            settings.set(key, valueOf(member));
            continue;
        }
        Json values = Json::array();
        for (const yaml::Node& item : member.items()) {
            values.push(valueOf(item));
        }
        settings.set(key, values);
    }
    return settings;
}

} // namespace

std::pair<std::uint16_t, std::uint16_t> parsePublishedPort(std::string_view text) {
    const std::vector<std::string> parts = split(trimmed(text), ':');
    const std::int64_t host = parseInteger(parts.front()).value_or(-1);
    const std::int64_t inside = parseInteger(parts.back()).value_or(-1);
    if (parts.size() > 2 || host < 0 || host > 65535 || inside < 1 || inside > 65535) {
        throw badInput(yaml::cited(text) + " is not a port to publish",
                       "Write 3000, or 8080:3000 for another port on the host.");
    }
    return {static_cast<std::uint16_t>(host), static_cast<std::uint16_t>(inside)};
}

std::int64_t parseMemory(std::string_view text) {
    std::string_view rest = trimmed(text);
    const double number = takeNumber(rest);
    const std::string unit = toLower(trimmed(rest));
    const std::size_t power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit.front());
    const bool known =
        power != std::string::npos && (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
    const double bytes = known ? number * static_cast<double>(std::int64_t{1024} << (10 * power)) : 0;
    if (!(bytes >= 16e6 && bytes < 1e15)) {
        throw badInput(yaml::cited(text) + " is not an amount of memory of 16m or more",
                       "Write it like 512m or 4g.");
    }
    return static_cast<std::int64_t>(bytes);
}

double parseCpus(std::string_view text) {
    std::string_view rest = trimmed(text);
    const double number = takeNumber(rest);
    if (!rest.empty() || !(number >= 0.01 && number <= 4096)) {
        throw badInput(yaml::cited(text) + " is not a number of CPUs", "Write it like 2 or 0.5.");
    }
    return number;
}

std::string parseCache(std::string_view text) {
    static const std::map<std::string, std::string> known{
        {"cargo", ".cargo/registry"},  {"go", "go/pkg/mod"}, {"gradle", ".gradle/caches"},
        {"maven", ".m2/repository"},   {"npm", ".npm"},      {"pip", ".cache/pip"},
        {"pnpm", ".local/share/pnpm"}, {"uv", ".cache/uv"},  {"yarn", ".cache/yarn"}};
    if (const auto found = known.find(toLower(trimmed(text))); found != known.end()) {
        return found->second;
    }
    const fs::path path =
        text.starts_with("~/") ? (fs::path(text.substr(2)) / "").lexically_normal().parent_path() : "";
    if (path.empty() || path.is_absolute() || path == "." || *path.begin() == "..") {
        std::vector<std::string> names;
        names.reserve(known.size());
        for (const auto& entry : known) {
            names.push_back(entry.first);
        }
        throw badInput(yaml::cited(text) + " is not a cache",
                       yaml::suggestion(text, names) + " Or give '~/PATH', in quotes.");
    }
    return path;
}

Json repositorySettings(const fs::path& file, const fs::path& source, const fs::path& home) {
    Json settings = Json::object();
    std::error_code ignored;
    if (!fs::exists(file, ignored)) {
        return settings;
    }
    const yaml::Node root = yaml::Node::load(file);
    yaml::requireFirstVersion(root);
    root.allowKeys({"version", "repositories"});
    fs::path nearest;
    for (const yaml::Node& entry : root["repositories"].entries()) {
        if (!entry.key().starts_with('/') && !entry.key().starts_with("~/")) {
            throw entry.error("this is not a repository's path", "Begin it with / or ~/.");
        }
        const fs::path repository = fs::weakly_canonical(placed(entry.key(), "/", home), ignored);
        Json read = readEntry(entry, repository, home);
        if (!repository.empty() && isWithin(source, repository) &&
            (nearest.empty() || isWithin(repository, nearest))) {
            nearest = repository;
            settings = std::move(read);
        }
    }
    return settings;
}

} // namespace nodgate::supervisor
