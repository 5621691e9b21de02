#include "core/operations/form.h"
#include "core/policy/matching.h"
#include "core/policy/rules.h"

#include <functional>

namespace nodgate::policy {
namespace {

/// An argument's value as text, or each item of a list.
std::vector<std::string> argumentTexts(const Json& value) {
    std::vector<std::string> texts;
    for (const Json& item : value.isArray() ? value.items() : Json::Array{value}) {
        texts.push_back(item.isString() ? item.str() : item.dump());
    }
    return texts;
}

/// A value as a server might read it, if it takes it for a path or a URL.
std::string decodedPath(std::string_view value) {
    return replaced(operations::percentDecoded(operations::percentDecoded(value)), "\\", "/");
}

bool argumentAllowed(const std::vector<std::string>& patterns, const std::string& value) {
    const std::string path = "/" + decodedPath(value) + "/";
    const bool escapes = path.find("/../") != std::string::npos || path.find('\0') != std::string::npos;
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return pattern == value || pattern == "**" || (!escapes && globMatches(pattern, value));
    });
}

bool argumentRestricted(const std::vector<std::string>& patterns, const std::string& value) {
    const std::string tidy = fs::path(decodedPath(trimmed(value))).lexically_normal().string();
    // The slashes let "/a/**" cover "/a" itself, and "**/.env" cover ".env".
    return std::ranges::any_of(
        std::array{value, tidy, tidy + "/", "/" + tidy},
        [&](const std::string& reading) { return nameMatches(patterns, reading, Verdict::Deny); });
}

/// An allow needs every value of the argument, and a restriction any. Some servers read names in
/// any letter case.
bool coversArgument(const NamedPatterns& wanted, const Json& arguments, Verdict verdict) {
    std::vector<std::string> values;
    for (const auto& [name, value] : arguments.members()) {
        if (equalsIgnoringCase(name, wanted.name)) {
            std::ranges::move(argumentTexts(value), std::back_inserter(values));
        }
    }
    if (verdict != Verdict::Allow) {
        return std::ranges::any_of(values, std::bind_front(argumentRestricted, wanted.patterns));
    }
    return arguments.has(wanted.name) && !values.empty() &&
           std::ranges::all_of(values, std::bind_front(argumentAllowed, wanted.patterns));
}

bool coversCall(const ToolRule& rule, const std::string& server, const std::string& tool,
                const Json& arguments) {
    return (rule.server.empty() || nameMatches({rule.server}, server, rule.verdict)) &&
           nameMatches({rule.tool}, rule.verdict == Verdict::Allow ? std::string_view(tool) : trimmed(tool),
                       rule.verdict) &&
           std::ranges::all_of(rule.arguments, [&](const NamedPatterns& wanted) {
               return coversArgument(wanted, arguments, rule.verdict);
           });
}

} // namespace

Decision applyToolRules(const RuleSection<ToolRule>& tools, const std::string& server,
                        const std::string& tool, const Json& arguments) {
    const ToolRule* strictest = nullptr;
    for (const ToolRule& rule : tools.rules) {
        if (coversCall(rule, server, tool, arguments)) {
            keepStrictest(strictest, rule);
        }
    }
    return ruling(strictest, "tools", tools.fallback.value_or(Verdict::Allow),
                  "this call of the tool \"" + revealed(elided(tool, 64)) + "\"");
}

} // namespace nodgate::policy
