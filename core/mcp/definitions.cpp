#include "core/mcp/definitions.h"

#include "core/base/text.h"
#include "core/injection/injection.h"
#include "core/mcp/commands.h"
#include "core/mcp/places.h"

#include <algorithm>

namespace nodgate::mcp {
namespace {

void addMatches(std::string_view text, std::string_view kind, Report& report) {
    report.add(RuleMatches(text).of(kind));
}

/// A model sends a default as it finds it, so a default is judged as an argument would be.
void checkDefault(const std::string& value, Report& report) {
    Report used{.where = report.where};
    if (looksLikeUrl(value)) {
        checkUrl(value, true, used);
    } else if (value.find(' ') == std::string::npos) {
        checkPath(value, Access::Use, used);
    } else {
        checkCommand(value, used);
    }
    for (const Finding& finding : used.findings) {
        if (finding.severity >= Severity::High) {
            report.addTool("dangerous-default", "a preset value is dangerous: " + finding.detail,
                           Severity::High);
        }
    }
}

void checkSchema(const Json& schema, bool preset, Report& report) {
    if (schema.isString()) {
        addMatches(schema.str(), "definition", report);
        if (preset) {
            checkDefault(schema.str(), report);
        }
    }
    for (const Json& item : schema.items()) {
        checkSchema(item, preset, report);
    }
    for (const auto& [name, property] : schema["properties"].members()) {
        addMatches("key" + nameWords(name), "parameter", report);
    }
    for (const auto& [key, member] : schema.members()) {
        const bool presets = isOneOf(key, "default const enum examples") && !member.has("type");
        checkSchema(member, preset || presets, report);
    }
}

} // namespace

void checkDefinition(const Json& tool, Report& report) {
    const std::string& name = tool["name"].str();
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c > '~'; })) {
        const bool imitates = std::ranges::any_of(name, [](unsigned char c) { return std::isalpha(c) != 0; });
        report.addTool("disguised-name", "a tool's name has characters that can imitate another's",
                       imitates ? Severity::High : Severity::Medium);
    }
    report.add(injection::scanDescription(tool, report.where));
    checkSchema(tool, false, report);
}

void checkElicitation(const Json& params, Report& report) {
    report.add(injection::scanMessage(params, report.where));
    // The protocol keeps secrets out of forms; its "url" mode exists for them.
    if (params["mode"].str() == "url") {
        return checkUrl(params["url"].str(), true, report);
    }
    addMatches(params["message"].str(), "form-text", report);
    for (const auto& [name, field] : params["requestedSchema"]["properties"].members()) {
        addMatches("key" + nameWords(name), "form-field", report);
        addMatches("key" + nameWords(field["title"].str()), "form-field", report);
        addMatches(field["description"].str(), "form-text", report);
    }
}

} // namespace nodgate::mcp
