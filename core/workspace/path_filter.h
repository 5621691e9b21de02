#pragma once

#include "core/workspace/patterns.h"

namespace nodgate::workspace {

/// Patterns for a long list of paths in order: it judges each folder once.
class PathFilter {
public:
    explicit PathFilter(const std::vector<std::string>& patterns) : m_patterns(patterns) {}

    bool covers(std::string_view path, bool isFolder = false);

private:
    Patterns m_patterns;
    std::string m_folder;
    bool m_folderCovered = false;
};

/// A policy's author may write "./.env". To git that matches nothing, which here would expose it.
std::vector<std::string> asGitPatterns(std::vector<std::string> patterns);
/// The pattern that matches this path alone.
std::string literalPattern(std::string_view path);
/// The pattern from a rule file in `folder` (empty, or with a slash after it), as one from the top.
std::string patternFromTop(std::string_view folder, std::string_view pattern);

} // namespace nodgate::workspace
