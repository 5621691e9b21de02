#include "core/dotfiles/formats.h"

#include "core/base/error.h"
#include "core/base/jsonc.h"
#include "core/base/text.h"

#include <toml++/toml.h>

#include <sstream>

namespace nodgate::dotfiles {
namespace {

std::string jsonOfToml(std::string_view text) {
    try {
        std::ostringstream json;
        json << toml::json_formatter(toml::parse(text));
        return json.str();
    } catch (const toml::parse_error& error) {
        throw badInput("line " + std::to_string(error.source().begin.line) + " is not TOML");
    }
}

/// JSON's strings, numbers and arrays are TOML's too.
std::string tomlValue(const Json& value, bool top = false) {
    std::vector<std::string> parts;
    for (const auto& [key, member] : value.members()) {
        parts.push_back(join({Json(key).dump(), tomlValue(member)}, " = "));
    }
    for (const Json& item : value.items()) {
        parts.push_back(tomlValue(item));
    }
    if (value.isObject()) {
        return top ? join(parts, "\n") : "{" + join(parts, ", ") + "}";
    }
    return value.isArray() ? "[" + join(parts, ", ") + "]" : value.dump();
}

} // namespace

Json parseSettings(const fs::path& name, std::string_view text) {
    const std::string clean = cleanText(text);
    const std::string json = name.extension() == ".toml" ? jsonOfToml(clean) : withoutComments(clean);
    Json settings;
    try {
        settings = trimmed(json).empty() ? Json::object() : Json::parse(json);
    } catch (const Error&) {
        throw badInput("it is not JSON, or has a key twice");
    }
    if (!settings.isObject()) {
        throw badInput("it holds no object");
    }
    return settings;
}

std::string writeSettings(const fs::path& name, const Json& settings) {
    return (name.extension() == ".toml" ? tomlValue(settings, true) : settings.dump()) + "\n";
}

} // namespace nodgate::dotfiles
