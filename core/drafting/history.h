#pragma once

#include "core/model/action.h"
#include "core/model/finding.h"
#include "core/model/verdict.h"

#include <map>
#include <set>

namespace nodgate::drafting {

/// One decision of a run, gathered from its receipts.
struct Recorded {
    std::int64_t seq = 0;
    std::string kind;
    std::string summary;
    Verdict verdict = Verdict::Deny; ///< The policy's own, before any answer, grant or audit mode.
    std::string rule;
    bool passed = false;   ///< It went ahead.
    bool audited = false;  ///< Only audit mode let it go ahead.
    bool inner = false;    ///< A reply, message or statement within an allowed request.
    bool database = false; ///< `url` is that of a PostgreSQL server.
    bool hasBody = false;
    std::string method;
    std::optional<Url> url; ///< Absent for a wrapped MCP server, and where the URL was withheld.
    std::string host;       ///< The URL's, or the name of a wrapped server or a container.
    std::vector<Finding> findings;
    std::vector<Finding> redactions;
    Json::Array operations;
    std::int64_t parent = 0; ///< The `seq` of the request that it is within.
    std::string command;
    bool started = false;           ///< The command is one start of a program, and not a line for a shell.
    bool isolated = false;          ///< Of its run.
    std::vector<std::string> paths; ///< Of an edit.
    std::string action;             ///< Of a browser, or of the container gateway.
    bool byForm = false;
    std::string workdir;

    bool isLocal() const {
        return kind == "command" || kind == "edit" || kind == "browser" || kind == "container";
    }
    /// Some of its operations could not be named.
    bool isOpaque() const;
    /// It came to the agent.
    bool isReceived() const;
};

/// Takes a run's receipts, in order.
class History {
public:
    void add(const Json& receipt);
    const std::vector<Recorded>& decisions() const { return m_decisions; }

private:
    std::vector<Recorded> m_decisions;
    std::map<std::int64_t, std::size_t> m_byRequest; ///< Positions, by the receipts' request number.
    std::set<std::int64_t> m_asking;
    bool m_isolated = false;
};

} // namespace nodgate::drafting
