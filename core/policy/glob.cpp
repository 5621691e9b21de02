#include "core/policy/glob.h"

#include <algorithm>
#include <vector>

namespace nodgate::policy {
namespace {

/// Tracks every position of the path that the pattern so far can reach, so nothing backtracks.
class Reach {
public:
    explicit Reach(std::string_view path) : m_path(path), m_at(path.size() + 1) { m_at[0] = 1; }

    bool atEnd() const { return m_at.back() != 0; }

    /// Returns whether any position is left.
    bool character(char wanted) {
        bool any = false;
        for (std::size_t i = m_path.size(); i > 0; --i) {
            const bool reached = m_at[i - 1] != 0 && m_path[i - 1] == wanted;
            m_at[i] = reached ? 1 : 0;
            any = any || reached;
        }
        m_at[0] = 0;
        return any;
    }

    void anyText(bool acrossSegments) {
        for (std::size_t i = 0; i < m_path.size(); ++i) {
            if (m_at[i] != 0 && (acrossSegments || m_path[i] != '/')) {
                m_at[i + 1] = 1;
            }
        }
    }

    /// Nothing, or a slash and any text.
    void anySegments() {
        bool open = false;
        for (std::size_t i = 0; i < m_path.size(); ++i) {
            open = open || (m_at[i] != 0 && m_path[i] == '/');
            if (open) {
                m_at[i + 1] = 1;
            }
        }
    }

private:
    std::string_view m_path;
    std::vector<unsigned char> m_at;
};

} // namespace

bool globMatches(std::string_view pattern, std::string_view path) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return pattern == path;
    }
    // Most patterns are a literal and "/**", which needs no table.
    const std::size_t literal = star == 0 ? 0 : star - 1;
    if (!path.starts_with(pattern.substr(0, literal))) {
        return false;
    }
    pattern.remove_prefix(literal);
    path.remove_prefix(literal);
    if (pattern == "/**") {
        return path.empty() || path.front() == '/';
    }
    Reach reach(path);
    while (!pattern.empty()) {
        std::size_t used = 1;
        if (pattern == "/**" || pattern.starts_with("/**/")) {
            reach.anySegments();
            used = 3;
        } else if (pattern.front() == '*') {
            used = std::min(pattern.find_first_not_of('*'), pattern.size());
            reach.anyText(used > 1);
        } else if (!reach.character(pattern.front())) {
            return false;
        }
        pattern.remove_prefix(used);
    }
    return reach.atEnd();
}

bool wildcardMatches(std::string_view pattern, std::string_view text) {
    const std::size_t first = pattern.find('*');
    if (first == std::string_view::npos) {
        return pattern == text;
    }
    const std::string_view suffix = pattern.substr(pattern.rfind('*') + 1);
    if (text.size() < first + suffix.size() || !text.starts_with(pattern.substr(0, first)) ||
        !text.ends_with(suffix)) {
        return false;
    }
    text = text.substr(first, text.size() - first - suffix.size());
    // Between stars, the earliest place of each literal leaves the most for the rest.
    for (pattern = pattern.substr(first, pattern.size() - first - suffix.size()); pattern.size() > 1;) {
        const std::string_view literal = pattern.substr(1, pattern.find('*', 1) - 1);
        const std::size_t at = text.find(literal);
        if (at == std::string_view::npos) {
            return false;
        }
        text.remove_prefix(at + literal.size());
        pattern.remove_prefix(literal.size() + 1);
    }
    return true;
}

} // namespace nodgate::policy
