// A gate of a workflow: a card in the approval queue, whose Allow is signed with the user's key.

#include "app/daemon/supervisor.h"
#include "app/daemon/workflows/workflow_step.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {
namespace {

class GateStep : public Step {
public:
    GateStep(Workflow& workflow, std::size_t index)
        : Step(workflow, index), m_question(static_cast<std::int64_t>(index)) {}

    void begin() override {
        fetchInputs(
            [this](const workflow::Artifact& artifact, const std::string& bytes) { show(artifact, bytes); },
            [this](const Json& /*approvals*/) {
                standing().state == workflow::State::Waiting ? ask() : announce({}, [this] { ask(); });
            });
    }

private:
    supervisor::ApprovalQueue& queue() const { return m_workflow.supervisor().services().approvals; }
    std::string question() const { return elided(trimmed(standing().record["task"].str()), 300); }

    /// The card shows the very bytes that had the digest.
    void show(const workflow::Artifact& artifact, std::string_view bytes) {
        constexpr std::size_t mostShown = 64 << 10;
        const std::size_t count = node().inputs.size();
        std::string_view shown = bytes.substr(0, mostShown / count);
        std::string title = artifact.name;
        if (shown.size() < bytes.size()) {
            shown.remove_suffix(incompleteUtf8Tail(shown));
            m_cut = true;
            title += ", the first " + std::to_string(shown.size()) + " of " + std::to_string(bytes.size()) +
                     " bytes";
        }
        if (count > 1) {
            m_text += (m_text.empty() ? "==> " : "\n==> ") + title + " <==\n";
        }
        m_text += revealed(shown, Layout::KeepLines);
        m_size += artifact.bytes;
    }

    /// What other nodes have signed of the same bytes.
    Json signedSoFar(const Json& artifacts) const {
        Json all = Json::array();
        for (const workflow::Progress::Node& other : m_workflow.progress().nodes()) {
            for (const Json& approval : other.record["signed"].items()) {
                const auto same = [&](const Json& artifact) {
                    return artifact["sha256"] == approval["sha256"];
                };
                if (other.state == workflow::State::Succeeded &&
                    std::ranges::any_of(artifacts.items(), same)) {
                    all.push(approval);
                }
            }
        }
        return all;
    }

    void ask() {
        if (m_halt) {
            giveUp();
            return;
        }
        if (m_workflow.progress().start()["unattended"].boolean()) {
            settle({.by = "unattended"});
            return;
        }
        const Json artifacts = inputs();
        const Json::Array& all = artifacts.items();
        const std::int64_t since = standing().record["started_ms"].integer();
        note({"gate", "ask", "gate", "asks: " + question(), {}, Json::object({{"artifacts", artifacts}})});
        m_asked = true;
        queue().ask(
            {.run = m_workflow.id(),
             .runName = m_workflow.name(),
             .id = m_question,
             .kind = "gate",
             .rule = "nodes." + node().name,
             .reason = all.empty() ? "The workflow goes on from here only with your consent."
                                   : "Allowing signs these exact bytes with your key.",
             .summary = question(),
             .digest = all.size() == 1 ? all[0]["sha256"].str() : sha256Hex(artifacts.dump()),
             .request = Json::object({{"method", ""},
                                      {"url", ""},
                                      {"host", ""},
                                      {"headers", Json::array()},
                                      {"body", m_text},
                                      {"body_size", m_size},
                                      {"body_truncated", m_cut}}),
             .facts = Json::object({{"workflow", m_workflow.id()},
                                    {"node", node().name},
                                    {"artifacts", artifacts},
                                    {"signed", signedSoFar(artifacts)}}),
             .claim = {.limit = "a gate is answered once, for the bytes that it shows"},
             .createdMs = m_workflow.supervisor().services().clock->look(),
             .expiresMs = since + 1000 * node().timeoutSeconds,
             .settle = [this](const supervisor::Answer& answer) { attempt([&] { settle(answer); }); }});
    }

    /// Its receipts are queued together, so whoever answered hears whether they were stored.
    void settle(const supervisor::Answer& answer) {
        m_asked = false;
        const bool allowed = answer.verdict == Verdict::Allow;
        Json detail = Json::object({{"artifacts", inputs()}, {"note", answer.note}});
        if (!answer.approval.empty()) {
            detail.set("approval", answer.approval).set("scope", "once");
        }
        note({"gate", std::string(verdictName(answer.verdict)), "gate",
              (allowed ? "allowed: " : "denied: ") + question(), answer.by, detail});
        if (allowed) {
            sign(m_workflow.supervisor().services().keyOfChain(m_workflow.id()), answer.by, {});
            end({});
        } else if (answer.by == "unattended") {
            end({refused("it needs an answer, and the workflow is unattended")});
        } else if (answer.by == "timeout") {
            end({refused("nobody answered within " + std::to_string(node().timeoutSeconds) + " s")});
        } else {
            end({refused("denied by " + answer.by, answer.note)});
        }
    }

    void halted() override {
        if (m_asked) {
            queue().withdraw(m_workflow.id(), m_question);
            giveUp();
        }
    }

    void giveUp() {
        m_halt->forGood ? settle({.by = m_halt->by, .note = "The workflow was stopped."}) : leave();
    }

    std::int64_t m_question;
    bool m_asked = false;
    std::string m_text;
    std::int64_t m_size = 0;
    bool m_cut = false;
};

} // namespace

std::shared_ptr<Step> gateStep(Workflow& workflow, std::size_t index) {
    return std::make_shared<GateStep>(workflow, index);
}

} // namespace nodgate::server
