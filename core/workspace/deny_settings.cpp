#include "core/workspace/deny_settings.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/workspace/limits.h"
#include "core/workspace/path_filter.h"

#include <set>

namespace nodgate::workspace {
namespace {

/// Claude Code writes "//" before an absolute path; "/" and "./" start at the project. Empty for a
/// path outside the tree.
std::string patternOfReadRule(std::string_view path, const fs::path& top, const std::string& folder) {
    if (!path.starts_with("//") && !path.starts_with("~/")) {
        return patternFromTop(folder, path.substr(path.starts_with("./") ? 1 : 0));
    }
    const std::string absolute =
        (path.starts_with('~') ? environmentValue("HOME") : std::string()) + std::string(path.substr(1));
    if (absolute.starts_with(top.string() + '/')) {
        return absolute.substr(top.string().size());
    }
    const std::size_t stars = absolute.find("/**/");
    const bool fromAbove = stars != std::string::npos && isWithin(top, absolute.substr(0, stars + 1));
    return fromAbove ? absolute.substr(stars + 1) : "";
}

std::vector<std::string> readRulesIn(const std::string& text, const fs::path& top,
                                     const std::string& folder) {
    const Json settings = Json::parse(text);
    const Json& deny = settings["permissions"]["deny"];
    if (!deny.isNull() && !deny.isArray()) {
        throw badInput("permissions.deny is not a list");
    }
    std::vector<std::string> patterns;
    for (const Json& item : deny.items()) {
        constexpr std::string_view opening = "Read(";
        const std::string_view rule = trimmed(item.str());
        if (rule.starts_with(opening) && rule.ends_with(')')) {
            const std::string_view path =
                trimmed(rule.substr(opening.size(), rule.size() - opening.size() - 1));
            patterns.push_back(path.empty() ? "" : patternOfReadRule(path, top, folder));
        }
    }
    std::erase(patterns, "");
    return patterns;
}

std::vector<std::string> ignoreLinesIn(const std::string& text, const std::string& folder) {
    std::vector<std::string> patterns;
    for (const std::string& whole : split(text, '\n')) {
        if (const std::string_view line = trimmed(whole); !line.empty() && !line.starts_with('#')) {
            patterns.push_back(patternFromTop(folder, line.substr(line.starts_with("./") ? 1 : 0)));
        }
    }
    return patterns;
}

DenyList readDenyList(const fs::path& top, const std::string& folder, const std::string& name) {
    const std::string text = cleanText(readFile(top / folder / name, maxRuleFileBytes));
    if (name.ends_with(".json") && !trimmed(text).empty()) {
        return {folder + name, readRulesIn(text, top, folder)};
    }
    return {folder + name, ignoreLinesIn(text, folder)};
}

} // namespace

std::vector<DenyList> readDenyLists(const fs::path& top, const fs::path& subdirectory,
                                    std::vector<std::string>& warnings) {
    std::vector<DenyList> lists;
    for (const std::string& folder : std::set<std::string>{"", subdirectory / ""}) {
        for (const char* name :
             {".claude/settings.json", ".claude/settings.local.json", ".geminiignore", ".aiexclude"}) {
            try {
                if (std::error_code missing; fs::is_regular_file(top / folder / name, missing)) {
                    lists.push_back(readDenyList(top, folder, name));
                }
            } catch (const Error& error) {
                warnings.push_back("The paths that " + revealed(folder) + name +
                                   " denies are not checked: " + revealed(error.what()) + '.');
            }
        }
    }
    return lists;
}

} // namespace nodgate::workspace
