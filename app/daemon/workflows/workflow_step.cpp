// What gates and runs share as steps of a workflow: inputs, approvals and receipts.

#include "app/daemon/workflows/workflow_step.h"

#include "app/daemon/supervisor.h"
#include "core/identity/approval.h"
#include "core/identity/registry.h"

#include <algorithm>

namespace nodgate::server {

tracing::Span Step::span() const {
    return tracing::Span::fromJson(m_workflow.progress().start()["trace"])
        .value_or(tracing::Span())
        .child(node().name);
}

Json Step::inputs() const {
    Json list = Json::array();
    for (const Json& input : standing().record["inputs"].items()) {
        list.push(workflow::Artifact::fromJson(input).toJson().set("from", input["from"]));
    }
    return list;
}

void Step::note(Event event, const Outcome& done) {
    event.summary = node().name + ": " + event.summary;
    event.by = event.by.empty() ? "nodgate" : event.by;
    event.detail.set("node", standing().record["name"]).set("trace", span().toJson());
    m_workflow.note(std::move(event), done);
}

void Step::halt(const Halt& halt) {
    if (!m_halt && !m_over) {
        m_halt = halt;
        halted();
    }
}

void Step::attempt(const loop::Callback& work) {
    try {
        work();
    } catch (const std::exception& error) {
        end({asError(error)});
    }
}

void Step::fetchInputs(std::function<void(const workflow::Artifact&, const std::string&)> take,
                       std::function<void(const Json&)> next) {
    const Outcome fetched = [this, next = std::move(next)](const Failure& failure) {
        attempt([&] {
            if (m_halt) {
                leave();
            } else {
                failure ? end({failure}) : next(verifyApprovals());
            }
        });
    };
    if (node().inputs.empty()) {
        fetched(std::nullopt);
        return;
    }
    loop::inBackground([store = m_workflow.artifacts(), wanted = inputs(), take = std::move(take),
                        fetched]() -> loop::Callback {
        try {
            for (const Json& input : wanted.items()) {
                const workflow::Artifact artifact = workflow::Artifact::fromJson(input);
                take(artifact, store.read(artifact));
            }
        } catch (const std::exception& error) {
            return [fetched, failure = asError(error)] { fetched(failure); };
        }
        return [fetched] { fetched(std::nullopt); };
    });
}

Json Step::verifyApprovals() {
    Json approvals = Json::object();
    for (std::size_t at = 0; at < node().inputs.size(); ++at) {
        const auto artifact = workflow::Artifact::fromJson(standing().record["inputs"].items().at(at));
        for (const std::string& approver : node().inputs[at].approvedBy) {
            approvals.set(artifact.name + "." + approver + ".json", verifyApproval(artifact, approver));
        }
    }
    return approvals;
}

/// The key comes from the workflow's file and the registry, and never from what is being checked.
Json Step::verifyApproval(const workflow::Artifact& artifact, const std::string& approver) {
    const auto& declared = *std::ranges::find(m_workflow.definition().nodes, approver, &workflow::Node::name);
    Json approval;
    for (const Json& each : m_workflow.progress().node(approver).record["signed"].items()) {
        const bool found = approval["sha256"].str() == artifact.sha256;
        if (!found && (approval.isNull() || each["sha256"].str() == artifact.sha256 ||
                       each["artifact"].str() == artifact.name)) {
            approval = each;
        }
    }
    std::string key;
    std::string problem;
    try {
        Supervisor& supervisor = m_workflow.supervisor();
        key = declared.gate ? supervisor.services().keyOfChain(m_workflow.id()).publicText()
                            : identity::Registry(supervisor.services().paths)
                                  .usable(declared.settings["identity"].str())
                                  .key();
        // The approver may have known the same bytes by another name.
        const std::string& name = approval.isNull() ? artifact.name : approval["artifact"].str();
        problem =
            identity::approvalProblem(approval, key, {m_workflow.id(), approver, name, artifact.sha256});
    } catch (const Error& error) {
        problem = "the approval by " + approver + " no longer counts: " + error.what();
    }
    note({.kind = "approval.verified",
          .verdict = problem.empty() ? "allow" : "deny",
          .rule = "approved_by",
          .summary =
              problem.empty() ? "the approval of " + artifact.name + " by " + approver + " holds" : problem,
          .detail = Json::object({{"artifact", artifact.toJson()},
                                  {"approver", approver},
                                  {"key", key},
                                  {"signed", approval},
                                  {"problem", problem}})});
    if (!problem.empty()) {
        throw refused(problem, "It was not started.");
    }
    return approval;
}

void Step::announce(const std::string& run, const loop::Callback& next) {
    const std::int64_t number = standing().record["attempt"].integer() + 1;
    const std::string again = number > 1 ? " (attempt " + std::to_string(number) + ")" : "";
    note({.kind = "node.start",
          .summary = (run.empty() ? "reached" : "started as run " + run) + again,
          .detail = Json::object({{"attempt", number}, {"run", run}, {"inputs", inputs()}})},
         [this, next](const Failure& failure) { failure ? leave() : attempt(next); });
}

void Step::sign(const receipts::SigningKey& key, const std::string& by, const std::string& run) {
    for (const Json& input : standing().record["inputs"].items()) {
        const auto artifact = workflow::Artifact::fromJson(input);
        if (std::ranges::count(node().approves, artifact.name) == 0) {
            continue;
        }
        const Json approval = identity::signApproval(
            key, {m_workflow.id(), node().name, artifact.name, artifact.sha256}, by, run);
        note({.kind = "approval.signed",
              .verdict = "allow",
              .summary =
                  by + " signed an approval of " + artifact.name + " (" + artifact.sha256.substr(0, 12) + ")",
              .by = by,
              .detail = Json::object({{"artifact", artifact.toJson()}, {"signed", approval}})});
    }
}

void Step::end(Ending ending) {
    if (std::exchange(m_over, true)) {
        return;
    }
    const workflow::State state = ending.error ? ending.otherwise : workflow::State::Succeeded;
    const std::string error = ending.error ? describe(*ending.error) : "";
    Json detail = Json::object({{"attempt", standing().record["attempt"]},
                                {"state", workflow::stateName(state)},
                                {"error", error},
                                {"outputs", Json::array()},
                                {"run", ""},
                                {"exit_code", nullptr},
                                {"seal", nullptr}});
    for (const auto& [key, value] : ending.detail.members()) {
        detail.set(key, value);
    }
    const char* const outcome = state == workflow::State::Pending ? "will be tried again: " : "failed: ";
    note({.kind = "node.end", .summary = ending.error ? outcome + error : "succeeded", .detail = detail},
         [this](const Failure& failure) {
             const auto release = [this] { m_workflow.release(m_index); };
             failure ? release() : tidyUp(release);
         });
}

void Step::leave() {
    if (!std::exchange(m_over, true)) {
        m_workflow.release(m_index);
    }
}

} // namespace nodgate::server
