#include "core/bundle/workflow_proof.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/bundle/format.h"
#include "core/identity/approval.h"

#include <algorithm>

namespace nodgate::bundle {
namespace {

void prove(bool holds, const std::vector<std::string>& otherwise) {
    if (!holds) {
        throw refused(elided(join(otherwise, ""), 1000));
    }
}

/// Null where there is none.
const Json& itemNamed(const Json& list, const std::string& name) {
    static const Json none;
    const auto found =
        std::ranges::find_if(list.items(), [&name](const Json& item) { return item["name"].str() == name; });
    return found != list.items().end() ? *found : none;
}

} // namespace

WorkflowProof::Step& WorkflowProof::step(const std::string& name) {
    const auto found = m_steps.find(name);
    prove(found != m_steps.end(), {"the workflow has no node \"", name, "\""});
    return found->second;
}

void WorkflowProof::addReceipt(const Json& receipt) {
    const std::string& kind = receipt["kind"].str();
    const Json& detail = receipt["detail"];
    prove((kind == "start") == m_workflow.empty(), {"a workflow has one start, which comes first"});
    if (kind == "start") {
        m_workflow = receipt["run"].str();
        for (const Json& node : detail["nodes"].items()) {
            prove(m_steps.emplace(node["name"].str(), Step{node}).second, {"two nodes have one name"});
        }
    } else if (kind == "node.start") {
        begin(step(detail["node"].str()), detail);
    } else if (kind == "gate") {
        step(detail["node"].str()).allowed =
            receipt["verdict"].str() == "allow" && receipt["by"].str().starts_with("user");
    } else if (kind == "approval.signed") {
        Step& node = step(detail["node"].str());
        prove(!node.attempt.isNull(),
              {"the node ", detail["node"].str(), " approves while it is not under way"});
        node.approvals[detail["artifact"]["name"].str()] = detail["signed"];
    } else if (kind == "node.end") {
        end(step(detail["node"].str()), detail);
    } else if (kind == "resume") {
        m_state = "running";
    } else if (kind == "end") {
        m_state = detail["state"].str();
        for (const auto& [name, node] : m_steps) {
            prove(m_state != "succeeded" || node.succeeded,
                  {"the workflow is said to succeed without the node ", name});
        }
    }
}

void WorkflowProof::begin(Step& node, const Json& detail) {
    const std::string& name = detail["node"].str();
    prove(!node.succeeded, {"the node ", name, " starts again after it has succeeded"});
    for (const std::string& need : node.declared["needs"].toStrings()) {
        prove(step(need).succeeded, {"the node ", name, " starts before ", need, " has succeeded"});
    }
    prove(detail["inputs"].items().size() == node.declared["inputs"].items().size(),
          {"the node ", name, " gets other inputs than it declares"});
    for (const Json& input : node.declared["inputs"].items()) {
        const Json& got = itemNamed(detail["inputs"], input["name"].str());
        const std::string& from = input["from"].str();
        const Json& made = from.empty() ? input : itemNamed(step(from).outputs, input["output"].str());
        prove(got["sha256"].isString() && got["sha256"] == made["sha256"],
              {"the node ", name, " gets another ", input["name"].str(), " than ",
               from.empty() ? "the user" : from, " gave"});
        requireBytes(got);
        requireApproved(input, got["sha256"].str(), name);
    }
    node = {node.declared, detail};
}

void WorkflowProof::requireApproved(const Json& input, const std::string& sha256,
                                    const std::string& consumer) {
    for (const std::string& name : input["approved_by"].toStrings()) {
        const Step& approver = step(name);
        const bool approved =
            approver.succeeded && std::ranges::any_of(approver.approvals, [&](const auto& each) {
                return identity::approvalProblem(each.second, approver.signer,
                                                 {m_workflow, name, each.first, sha256})
                    .empty();
            });
        prove(approved, {"the node ", consumer, " gets ", input["name"].str(),
                         " with no approval of those bytes by ", name});
    }
}

void WorkflowProof::end(Step& node, const Json& detail) {
    const std::string& name = detail["node"].str();
    const bool succeeded = detail["state"].str() == "succeeded";
    prove(!node.succeeded, {"the node ", name, " ends again after it has succeeded"});
    const ProvenRun* run = tieRun(detail);
    for (const Json& output : detail["outputs"].items()) {
        requireBytes(output);
    }
    if (succeeded && node.declared["kind"].str() == "gate") {
        prove(!node.attempt.isNull() && node.allowed, {"the gate ", name, " passes with no person's answer"});
        node.signer = m_user;
    } else if (succeeded) {
        prove(run != nullptr && node.attempt["run"] == detail["run"],
              {"the node ", name, " succeeds, but the bundle lacks the run that it started"});
        const auto seal = run->seals.find(detail["seal"]["sha256"].str());
        prove(seal != run->seals.end() && seal->second["detail"]["exit_code"] == Json(0),
              {"the node ", name, " succeeds, but its run is not sealed with the status 0"});
        prove(run->start["inputs"] == node.attempt["inputs"],
              {"the run of the node ", name, " started with other inputs than the workflow gave it"});
        node.signer = run->start["identity"]["key"].str();
    }
    if (succeeded) {
        requireSigned(node, detail);
        node.outputs = detail["outputs"];
        node.succeeded = true;
    }
    node.attempt = {};
}

/// Null where the attempt has no run, or that is not in the bundle.
const ProvenRun* WorkflowProof::tieRun(const Json& detail) {
    const std::string& id = detail["run"].str();
    const std::string& name = detail["node"].str();
    const auto found = m_runs.find(id);
    if (found == m_runs.end()) {
        if (!id.empty()) {
            m_gaps.push_back("Run " + id + ", an attempt of " + name +
                             " that did not succeed, is not in the bundle.");
        }
        return nullptr;
    }
    m_claimed = std::move(found->second);
    m_runs.erase(found);
    prove(m_claimed.start["workflow"].str() == m_workflow && m_claimed.start["node"].str() == name,
          {"run ", id, " was not started as the node ", name, " of this workflow"});
    const auto seal = m_claimed.seals.find(detail["seal"]["sha256"].str());
    prove(detail["seal"].isNull() ||
              (seal != m_claimed.seals.end() && seal->second["seq"] == detail["seal"]["seq"]),
          {"the bundle of run ", id, " lacks the seal that the node ", name, " ended with"});
    for (const std::string& gap : m_claimed.gaps) {
        m_gaps.push_back(join({"In run ", id, " of ", name, ": ", gap}, ""));
    }
    m_provenRuns.push(Json::object({{"node", name},
                                    {"run", id},
                                    {"state", detail["state"].str() == "succeeded" ? "succeeded" : "failed"},
                                    {"runtime", m_claimed.start["runtime"]},
                                    {"identity", m_claimed.start["identity"]},
                                    {"receipts", m_claimed.receipts}}));
    return &m_claimed;
}

void WorkflowProof::requireSigned(Step& node, const Json& detail) {
    const std::string& name = detail["node"].str();
    for (const std::string& input : node.declared["approves"].toStrings()) {
        node.approvals.try_emplace(input);
    }
    for (const auto& [input, approval] : node.approvals) {
        const std::string& got = itemNamed(node.attempt["inputs"], input)["sha256"].str();
        const std::string fault =
            identity::approvalProblem(approval, node.signer, {m_workflow, name, input, got});
        prove(fault.empty(), {fault});
        prove(approval["run"].str() == detail["run"].str(), {"the approval by ", name, " is another run's"});
        m_provenApprovals.push(approval);
    }
}

void WorkflowProof::requireBytes(const Json& artifact) const {
    prove(m_files.has(artifactFolder + artifact["sha256"].str()),
          {"the bundle lacks the artifact ", artifact["name"].str()});
}

void WorkflowProof::finish() const {
    for (const auto& unclaimed : m_runs) {
        prove(false, {runBundleName(unclaimed.first), " belongs to no node of the workflow"});
    }
}

Json WorkflowProof::summary() const {
    return Json::object({{"state", m_state}, {"runs", m_provenRuns}, {"approvals", m_provenApprovals}});
}

} // namespace nodgate::bundle
