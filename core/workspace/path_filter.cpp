#include "core/workspace/path_filter.h"

namespace nodgate::workspace {

bool PathFilter::covers(std::string_view path, bool isFolder) {
    if (m_patterns.empty()) {
        return false;
    }
    const std::size_t slash = path.rfind('/');
    if (const std::string_view folder = path.substr(0, slash == path.npos ? 0 : slash); folder != m_folder) {
        m_folder = folder;
        m_folderCovered = !folder.empty() && m_patterns.covers(folder, true);
    }
    return m_folderCovered || m_patterns.verdict(path, isFolder).value_or(false);
}

std::vector<std::string> asGitPatterns(std::vector<std::string> patterns) {
    for (std::string& pattern : patterns) {
        if (pattern.starts_with("./") || pattern.starts_with("!./")) {
            pattern.erase(pattern.find('.'), 1);
        } else if (pattern.starts_with('#')) {
            pattern.insert(0, 1, '\\');
        }
    }
    return patterns;
}

std::string literalPattern(std::string_view path) {
    const bool needsAnchor = path.find('/') >= path.size() - 1 || path.find_first_of("!#") == 0;
    std::string pattern = needsAnchor ? "/" : "";
    for (const char letter : path) {
        if (std::string_view("*?[\\").find(letter) != std::string_view::npos) {
            pattern += '\\';
        }
        pattern += letter == '\n' || letter == '\r' ? '?' : letter;
    }
    if (pattern.ends_with(' ')) {
        pattern.insert(pattern.size() - 1, 1, '\\');
    }
    return pattern;
}

std::string patternFromTop(std::string_view folder, std::string_view pattern) {
    if (folder.empty()) {
        return std::string(pattern);
    }
    const std::string sign = pattern.starts_with('!') ? "!" : "";
    pattern.remove_prefix(sign.size());
    const bool anchored = pattern.find('/') < pattern.size() - 1;
    pattern.remove_prefix(pattern.starts_with('/') ? 1 : 0);
    return sign + literalPattern(folder) + (anchored ? "" : "**/") + std::string(pattern);
}

} // namespace nodgate::workspace
