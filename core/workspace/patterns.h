#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nodgate::workspace {

/// Rules in the syntax of .gitignore. libgit2's own matcher cannot serve: it opens the rule files
/// itself, through an agent's symlinks and into its FIFOs.
class Patterns {
public:
    Patterns() = default;
    explicit Patterns(const std::vector<std::string>& lines);
    static Patterns fromFile(std::string_view text);

    bool empty() const { return m_rules.empty(); }
    /// What the last rule that names `path` itself says: true to exclude it, false for "!".
    std::optional<bool> verdict(std::string_view path, bool isFolder) const;
    /// Whether `path` or any folder above it is excluded.
    bool covers(std::string_view path, bool isFolder) const;

private:
    struct Rule {
        std::vector<std::string> parts;
        bool negated = false;
        bool foldersOnly = false;
        bool anchored = false; ///< Else its one part is for the last name of a path.
    };

    void add(std::string_view line);

    std::vector<Rule> m_rules;
};

} // namespace nodgate::workspace
