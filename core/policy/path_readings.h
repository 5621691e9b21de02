#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nodgate::policy {

/// Every path that a server may take a request's path for.
///
/// The gate forwards a path unchanged and cannot know how the server decodes and tidies it, so
/// "/public/%2e%2e/admin" must not pass as "/public/**" nor slip by "/admin/**".
class PathReadings {
public:
    explicit PathReadings(std::string_view path);

    /// For a rule that allows: each reading matches one of the patterns.
    bool allMatch(const std::vector<std::string>& patterns) const;
    /// For a rule that restricts: some reading matches, in any letter case, with or without a
    /// final slash.
    bool anyMatches(const std::vector<std::string>& patterns) const;

private:
    void explore();

    std::vector<std::string> m_readings; ///< The first is the path as it was sent.
    bool m_unbounded = false;            ///< Too many to list, so it may be any path.
};

} // namespace nodgate::policy
