#pragma once

#include "core/drafting/draft.h"
#include "core/drafting/history.h"

namespace nodgate::drafting {

/// Gathers what a run did, and writes the allow rules for it. The agent chose every name, so one
/// that a rule would read as a pattern is left out.
class Needs {
public:
    void add(const Recorded& recorded);
    /// Keeps generalised paths clear of something that must not be allowed.
    void refuse(const Recorded& recorded);
    void writeTo(Draft& draft) const;

private:
    struct Route {
        std::string host;
        std::uint16_t port = 0;
        std::string method;    ///< Empty for a database.
        std::string kind;      ///< "git", "graphql" or empty.
        std::string operation; ///< Such as "push" or "query".
        std::string path;      ///< For a git or GraphQL operation, whose names hold at that path alone.

        auto operator<=>(const Route&) const = default;
    };

    void addRequest(const Recorded& recorded, const Url& url);
    policy::NetworkRule ruleFor(const Route& route, const std::set<std::string>& names) const;

    std::map<Route, std::set<std::string>> m_routes; ///< To paths, refs or fields.
    std::map<Route, std::set<std::string>> m_refused;
    std::set<std::pair<std::string, std::string>> m_tools; ///< Server and name.
    std::set<std::string> m_statements;
};

} // namespace nodgate::drafting
