#pragma once

#include "core/scan/matcher.h"
#include "core/shell/shell.h"

namespace nodgate::mcp {

/// What the inspection of one message has learned.
struct Report {
    std::vector<Finding> findings;
    std::string where;        ///< Goes into the next findings.
    bool readsSecret = false; ///< It reads something that should not leave afterwards.
    bool reachesOut = false;  ///< It contacts another machine.
    bool sendsData = false;   ///< And it has something to say there.

    /// Keeps the gravest finding of each id.
    void add(Finding finding);
    void add(std::vector<Finding> more);
    void addTool(std::string_view id, std::string_view detail, Severity severity);
    void add(const std::vector<const scan::Pattern*>& rules);
};

/// The entries of resources/patterns/tools.yaml that match one text.
class RuleMatches {
public:
    explicit RuleMatches(std::string_view text);

    std::vector<const scan::Pattern*> of(std::string_view kind) const;
    bool has(std::string_view kind) const { return !of(kind).empty(); }

private:
    std::vector<const scan::Pattern*> m_matches;
};

using shell::isOneOf;
/// A name such as "readFile" or "read-file" as " read file ".
std::string nameWords(std::string_view name);

} // namespace nodgate::mcp
