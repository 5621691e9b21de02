#pragma once

#include "core/base/json.h"

#include <map>

namespace nodgate::bundle {

/// What a run's own bundle has proved.
struct ProvenRun {
    Json start;                        ///< The detail of its first receipt.
    std::map<std::string, Json> seals; ///< Each seal, by the digest of its line.
    std::int64_t receipts = 0;
    std::vector<std::string> gaps;
};

/// Checks that a workflow's signed receipts tell a sound story: docs/workflow-bundles.md has the rules. It
/// shares no code with what runs a workflow, and believes none of that code's own checks.
class WorkflowProof {
public:
    /// `files` are the manifest's, and must outlive it.
    WorkflowProof(std::string userKey, const Json& files) : m_user(std::move(userKey)), m_files(files) {}

    /// Before any receipt.
    void addRun(const std::string& id, ProvenRun run) { m_runs[id] = std::move(run); }
    /// In the chain's order. A fault throws a refusal.
    void addReceipt(const Json& receipt);
    /// Throws where a run's bundle belongs to no node.
    void finish() const;

    /// `{state, runs, approvals}`, as `nodgate verify --json` prints them.
    Json summary() const;
    const std::vector<std::string>& gaps() const { return m_gaps; }

private:
    struct Step {
        Json declared;
        Json attempt;         ///< The detail of its `node.start`; null between attempts.
        bool allowed = false; ///< A person has answered this attempt at a gate.
        bool succeeded = false;
        Json outputs;
        std::map<std::string, Json> approvals; ///< By the name of its input.
        std::string signer;                    ///< Whose they must be, once it has succeeded.
    };

    Step& step(const std::string& name);
    void begin(Step& node, const Json& detail);
    void requireApproved(const Json& input, const std::string& sha256, const std::string& consumer);
    void end(Step& node, const Json& detail);
    const ProvenRun* tieRun(const Json& detail);
    void requireSigned(Step& node, const Json& detail);
    void requireBytes(const Json& artifact) const;

    std::string m_user;
    const Json& m_files;
    std::string m_workflow;
    std::string m_state = "running";
    std::map<std::string, Step> m_steps;
    std::map<std::string, ProvenRun> m_runs; ///< Those that no node has claimed yet.
    ProvenRun m_claimed;
    Json m_provenRuns = Json::array();
    Json m_provenApprovals = Json::array();
    std::vector<std::string> m_gaps;
};

} // namespace nodgate::bundle
