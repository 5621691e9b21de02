#include "core/workspace/patterns.h"

#include "core/base/text.h"

#include <fnmatch.h>

#include <algorithm>

namespace nodgate::workspace {
namespace {

bool matchesName(const std::string& pattern, const std::string& name) {
    // Most rules are a plain name or "*.ext", and each is tried on every file.
    const std::string_view ending = std::string_view(pattern).substr(pattern.starts_with('*') ? 1 : 0);
    const auto isSpecial = [](char letter) {
        return letter == '*' || letter == '?' || letter == '[' || letter == '\\';
    };
    if (std::ranges::none_of(ending, isSpecial)) {
        return ending.size() == pattern.size() ? name == ending : name.ends_with(ending);
    }
    return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

/// "**" stands for any number of names. Only the last one is ever retried, so no rule is exponential.
bool matchesNames(const std::vector<std::string>& parts, const std::vector<std::string>& names) {
    std::size_t part = 0;
    std::size_t afterStars = 0;
    std::size_t retryName = 0;
    for (std::size_t name = 0; name < names.size();) {
        if (part < parts.size() && parts[part] == "**") {
            afterStars = ++part;
            retryName = name;
        } else if (part < parts.size() && matchesName(parts[part], names[name])) {
            ++part;
            ++name;
        } else if (afterStars != 0) {
            part = afterStars;
            name = ++retryName;
        } else {
            return false;
        }
    }
    return part == parts.size();
}

std::string_view withoutLineEnd(std::string_view line) {
    if (line.ends_with('\r')) {
        line.remove_suffix(1);
    }
    while (line.ends_with(' ') && !line.ends_with("\\ ")) {
        line.remove_suffix(1);
    }
    return line;
}

} // namespace

Patterns::Patterns(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) {
        add(withoutLineEnd(line));
    }
}

Patterns Patterns::fromFile(std::string_view text) {
    return Patterns(split(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), '\n'));
}

void Patterns::add(std::string_view line) {
    if (line.starts_with('#')) {
        return;
    }
    Rule rule;
    rule.negated = line.starts_with('!');
    line.remove_prefix(rule.negated ? 1 : 0);
    rule.foldersOnly = line.ends_with('/');
    line.remove_suffix(rule.foldersOnly ? 1 : 0);
    rule.anchored = line.find('/') != std::string_view::npos;
    line.remove_prefix(line.starts_with('/') ? 1 : 0);
    if (!line.empty()) {
        rule.parts = split(line, '/');
        m_rules.push_back(std::move(rule));
    }
}

std::optional<bool> Patterns::verdict(std::string_view path, bool isFolder) const {
    if (m_rules.empty()) {
        return std::nullopt;
    }
    const std::string name(path.substr(path.rfind('/') + 1));
    std::vector<std::string> names;
    for (auto rule = m_rules.rbegin(); rule != m_rules.rend(); ++rule) {
        if (rule->anchored && names.empty()) {
            names = split(path, '/');
        }
        if ((isFolder || !rule->foldersOnly) &&
            (rule->anchored ? matchesNames(rule->parts, names) : matchesName(rule->parts[0], name))) {
            return !rule->negated;
        }
    }
    return std::nullopt;
}

bool Patterns::covers(std::string_view path, bool isFolder) const {
    for (std::size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
        if (verdict(path.substr(0, slash), true).value_or(false)) {
            return true;
        }
    }
    return verdict(path, isFolder).value_or(false);
}

} // namespace nodgate::workspace
