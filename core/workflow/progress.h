#pragma once

#include "core/model/event.h"
#include "core/tracing/span.h"
#include "core/workflow/artifacts.h"
#include "core/workflow/definition.h"

#include <map>
#include <set>

namespace nodgate::workflow {

enum class State { Pending, Running, Waiting, Succeeded, Failed, Skipped };

const char* stateName(State state);

/// The `nodes` of a workflow's first receipt. `files` has the user's files, by their path as written.
Json describeGraph(const Definition& definition, const std::map<std::string, Artifact>& files,
                   const tracing::Span& span);

/// Where a workflow stands. It follows from the workflow's receipts and nothing else, so a daemon that
/// reads them again arrives where the last one was, and no record of every node is stored at each step.
class Progress {
public:
    struct Node {
        Json record; ///< As docs/protocol.md describes, less `state`.
        std::vector<std::size_t> needs;
        bool gate = false;
        State state = State::Pending;
        std::int64_t retriesUsed = 0;
    };

    /// Takes the next receipt. The first must be the start.
    void apply(const Event& event);

    const std::vector<Node>& nodes() const { return m_nodes; }
    const Node& node(const std::string& name) const { return m_nodes.at(m_indices.at(name)); }
    /// The first receipt's detail, less `nodes`.
    const Json& start() const { return m_start; }
    /// Whether it is pending, and all that it needs has succeeded.
    bool ready(std::size_t index) const;
    /// Who has stopped the workflow; empty where nobody has since it last went on.
    const std::string& stoppedBy() const { return m_stoppedBy; }
    /// The nodes that are in this state.
    std::vector<std::string> names(State state) const;
    /// `asking` are nodes whose runs wait for an approval.
    Json toJson(const std::set<std::size_t>& asking = {}) const;

private:
    void begin(const Json& detail);
    void applyToNode(Node& node, const Event& event);
    void passOn(const Node& maker);
    void skipAfterFailures();

    Json m_start;
    std::vector<Node> m_nodes;
    std::map<std::string, std::size_t> m_indices;
    std::string m_stoppedBy;
};

} // namespace nodgate::workflow
