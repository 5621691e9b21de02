#include "core/policy/fields.h"

#include "core/base/text.h"
#include "core/operations/sql.h"
#include "core/policy/containers.h"
#include "core/policy/matching.h"

#include <algorithm>
#include <cstdlib>

namespace nodgate::policy::field {
namespace {

constexpr std::size_t longestText = 4096;
constexpr std::size_t longestPathPattern = 512;

bool holdsAny(std::string_view value, std::string_view characters) {
    return value.find_first_of(characters) != std::string_view::npos;
}

/// Whether every character is an ASCII letter or one of `others`.
bool isLettersOr(std::string_view value, std::string_view others) {
    return std::ranges::all_of(value, [others](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || others.find(c) != std::string_view::npos;
    });
}

/// Gives the errors of `read` the place of `node`.
auto located(const yaml::Node& node, const auto& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw node.error(error.what(), error.remedy());
    }
}

} // namespace

std::string text(const yaml::Node& node) {
    const std::string_view value = trimmed(node.string());
    if (value.empty()) {
        throw node.error("the value is empty", "Give a value, or remove it.");
    }
    if (value.size() > longestText) {
        throw node.error("the value is longer than " + std::to_string(longestText) + " bytes", "Shorten it.");
    }
    if (revealed(value) != value) {
        throw node.error(yaml::cited(value) + " holds a control or invisible character", "Remove it.");
    }
    return std::string(value);
}

Verdict verdict(const yaml::Node& node) {
    static const std::vector<std::string> names{"allow", "ask", "deny"};
    return static_cast<Verdict>(node.oneOf(names));
}

std::string hostPattern(const yaml::Node& node) {
    std::string value = text(node);
    if (value == "*") {
        return value;
    }
    if (value.find("://") != std::string::npos) {
        throw node.error(yaml::cited(value) + " holds a scheme",
                         "Give the host alone, such as api.example.com; a rule has `ports` and `paths`.");
    }
    if (holdsAny(value, "/")) {
        throw node.error(yaml::cited(value) + " holds a path or an address range",
                         "Give one host or address; a rule takes paths under `paths`.");
    }
    if (std::ranges::count(value, ':') == 1 || value.find("]:") != std::string::npos) {
        throw node.error(yaml::cited(value) + " holds a port",
                         "Give the host alone; a rule takes ports under `ports`.");
    }
    const bool wildcard = value.starts_with("*.") || value.starts_with("?.");
    const std::string name = value.substr(wildcard ? 2 : 0);
    const std::string host =
        holdsAny(name, "*") ? "" : located(node, [&name] { return canonicalHost(name); });
    if (host.empty() || (wildcard && IpAddress::parse(host))) {
        throw node.error(yaml::cited(value) + " has a wildcard that is not supported",
                         "Use \"*.example.com\" for subdomains, or \"*\" for every host.");
    }
    return value.substr(0, wildcard ? 2 : 0) + host;
}

std::uint16_t port(const yaml::Node& node) {
    return static_cast<std::uint16_t>(node.integer(1, 65535));
}

std::string method(const yaml::Node& node) {
    static const std::vector<std::string> usual{"GET",    "HEAD",    "POST",  "PUT",    "PATCH",
                                                "DELETE", "OPTIONS", "TRACE", "CONNECT"};
    std::string value = toUpper(text(node));
    if (!isLettersOr(value, "-_")) {
        throw node.error(yaml::cited(value) + " is not an HTTP method",
                         "List methods as [GET, POST], or leave `methods` out to cover all.");
    }
    if (std::ranges::count(usual, value) > 0) {
        return value;
    }
    // Extension methods are welcome, but a deny rule for PSOT would never fire.
    if (const auto nearest = yaml::nearestWord(value, usual); nearest && *nearest != value) {
        throw node.error(yaml::cited(value) + " is not an HTTP method", yaml::suggestion(value, usual));
    }
    return value;
}

std::string pathPattern(const yaml::Node& node) {
    std::string value = text(node);
    if (value.starts_with("**")) {
        value.insert(0, "/");
    }
    if (!value.starts_with('/')) {
        throw node.error(yaml::cited(value) + " does not begin with /", "Write it like \"/repos/**\".");
    }
    if (holdsAny(value, "?#")) {
        throw node.error(yaml::cited(value) + " holds a query or fragment",
                         "Remove it: rules see the path alone, and the wildcards are * and **.");
    }
    const std::string closed = value + "/";
    if (holdsAny(value, "\\;") || value.find("//") != std::string::npos ||
        closed.find("/./") != std::string::npos || closed.find("/../") != std::string::npos ||
        toLower(value).find("%2a") != std::string::npos) {
        throw node.error(yaml::cited(value) + " can be read in more than one way",
                         "Write it with no dot segment, doubled slash, backslash, semicolon or %2A.");
    }
    if (value.size() > longestPathPattern) {
        throw node.error("the pattern is longer than " + std::to_string(longestPathPattern) + " bytes",
                         "Shorten it with * or **.");
    }
    return value;
}

Route route(const yaml::Node& entry) {
    const std::string target = text(entry);
    return located(entry, [&] {
        Endpoint from = Endpoint::parse(entry.key());
        Endpoint to = Endpoint::parse(target);
        return Route{std::move(from), std::move(to)};
    });
}

std::string variableName(const yaml::Node& node) {
    std::string value = text(node);
    if (!isLettersOr(value.substr(0, 1), "_") || !isLettersOr(value, "_0123456789")) {
        // The text is not repeated: it may be the secret itself.
        throw node.error("not the name of an environment variable",
                         "Give the name alone, such as GITHUB_TOKEN, with no $ and no value.");
    }
    return value;
}

std::string sqlStatement(const yaml::Node& node) {
    std::string value = toLower(text(node));
    const std::vector<std::string>& names = operations::sqlNames();
    if (std::ranges::find(names, value) == names.end()) {
        throw node.error(yaml::cited(value) + " is not a kind of statement", yaml::suggestion(value, names));
    }
    return value;
}

std::string gitOperation(const yaml::Node& node) {
    static const std::vector<std::string> names{"fetch", "push", "prepare"};
    return names.at(node.oneOf(names));
}

std::string refPattern(const yaml::Node& node) {
    std::string value = text(node);
    if (holdsAny(value, " ~^:?[\\") || value.starts_with('/') || value.find("..") != std::string::npos) {
        throw node.error(yaml::cited(value) + " can match no ref",
                         "Write it like main, \"refs/heads/agent/*\" or \"refs/tags/*\".");
    }
    const bool whole = value.starts_with("refs/") || value.find_first_not_of('*') == std::string::npos;
    return whole ? value : "refs/heads/" + value;
}

std::string graphqlOperation(const yaml::Node& node) {
    static const std::vector<std::string> names{"query", "mutation", "subscription"};
    return names.at(node.oneOf(names));
}

std::string graphqlName(const yaml::Node& node) {
    std::string value = text(node);
    if (!isLettersOr(value, "_0123456789*")) {
        throw node.error(yaml::cited(value) + " can match no GraphQL name",
                         "Use letters, digits, _ and the wildcard *.");
    }
    return value;
}

std::int64_t byteCount(const yaml::Node& node) {
    static constexpr auto units =
        std::to_array<std::pair<std::string_view, std::int64_t>>({{"", 1},
                                                                  {"b", 1},
                                                                  {"kb", 1000},
                                                                  {"mb", 1000'000},
                                                                  {"gb", 1000'000'000},
                                                                  {"kib", 1 << 10},
                                                                  {"mib", 1 << 20},
                                                                  {"gib", 1 << 30}});
    constexpr std::int64_t most = std::int64_t{1} << 50;
    const std::string value = toLower(text(node));
    const std::string digits = value.substr(0, value.find_first_not_of("0123456789"));
    const std::string_view unit = trimmed(std::string_view(value).substr(digits.size()));
    const auto count = parseInteger(digits);
    for (const auto& [name, size] : units) {
        if (count && name == unit && *count <= most / size) {
            return *count * size;
        }
    }
    throw node.error(yaml::cited(value) + " is not a number of bytes",
                     "Write a whole number, such as 500000, 10MB or 1GiB.");
}

Endpoint proxyUrl(const yaml::Node& node) {
    const std::string value = text(node);
    if (holdsAny(value, "@")) {
        // The text is not repeated: it may hold a password.
        throw node.error("the URL holds a user name",
                         "Remove it: a policy is copied into every bundle, so it must hold no password.");
    }
    const bool hasScheme = value.find("://") != std::string::npos;
    const Url url = located(node, [&] { return Url::parse(hasScheme ? value : "http://" + value); });
    if (url.secure || url.target != "/") {
        throw node.error(yaml::cited(value) + " is not the URL of an HTTP proxy",
                         "Write it like http://proxy.example.com:3128.");
    }
    return url.endpoint;
}

std::string hidePattern(const yaml::Node& node) {
    std::string value = text(node);
    if (value.starts_with('/') || value.starts_with("~/") ||
        ("/" + value + "/").find("/../") != std::string::npos) {
        throw node.error(yaml::cited(value) + " is not inside the repository",
                         "Write it relative to the repository, such as \"secrets/**\".");
    }
    while (value.starts_with("./") && value.size() > 2 && value[2] != '/') {
        value.erase(0, 2);
    }
    return value;
}

std::string editPattern(const yaml::Node& node) {
    const std::string value = text(node);
    if (value.starts_with('~') || value.starts_with('$') ||
        ("/" + value + "/").find("/../") != std::string::npos || tidyPath(value) == ".") {
        throw node.error(yaml::cited(value) + " can match no file",
                         "Write it relative to the repository, such as \"src/**\", or begin it with /.");
    }
    return value == "/" ? "/**" : tidyPath(value);
}

std::string containerPattern(const yaml::Node& node) {
    std::string value = text(node);
    if (!isContainerName(replaced(value, "*", "a"))) {
        throw node.error(yaml::cited(value) + " is not the name of a container",
                         "Write one as `podman ps` shows it, where * stands for any text.");
    }
    return value;
}

std::string blockedPath(const yaml::Node& node) {
    const std::string value = text(node);
    const std::string tidy = tidyPath(value);
    if (value.starts_with('~') || value.starts_with('$') || value.find('\\') != std::string::npos ||
        tidy == "." || value.size() > 512 || ("/" + value + "/").find("/../") != std::string::npos) {
        throw node.error(yaml::cited(value) + " can match no path in a container",
                         "Begin it with /, or give a name such as \"*.pem\", in at most 512 bytes.");
    }
    return tidy.empty() || tidy == "/" ? "/**" : tidy;
}

std::string filePath(const yaml::Node& node, const fs::path& folder) {
    const std::string value = text(node);
    if (value == "~" || value.starts_with("~/")) {
        const std::string rest = tidyPath("./" + value.substr(1));
        return rest == "." ? "~/" : "~/" + rest;
    }
    if (value.starts_with('~') || value.starts_with('$')) {
        throw node.error(yaml::cited(value) + " is not expanded",
                         "Begin with ~/ for your home directory, or give the full path.");
    }
    return tidyPath(folder / value);
}

std::string expandedPath(const yaml::Node& node, const fs::path& folder) {
    std::string path = filePath(node, folder);
    if (!path.starts_with("~/")) {
        return path;
    }
    const char* const home = std::getenv("HOME");
    if (home == nullptr || *home != '/') {
        throw node.error("HOME is not set, so ~ has no meaning", "Give the full path.");
    }
    return tidyPath(fs::path(home) / path.substr(2));
}

} // namespace nodgate::policy::field
