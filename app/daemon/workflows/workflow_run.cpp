// One attempt at a node of a workflow that is a run.

#include "app/daemon/remote/salvage.h"
#include "app/daemon/supervisor.h"
#include "app/daemon/workflows/workflow_step.h"
#include "core/base/digest.h"
#include "core/identity/registry.h"
#include "core/workflow/briefing.h"

namespace nodgate::server {
namespace {

/// What a run has left in its outputs.
struct Harvest {
    Json outputs = Json::array();
    workflow::Review review;
    Failure failure;
};

Harvest harvest(const workflow::Node& node, const fs::path& folder, const workflow::ArtifactStore& store,
                const std::vector<Masker>& secrets) {
    Harvest taken;
    for (const std::string& name : node.outputs) {
        try {
            const std::string bytes = workflow::readOutput(folder, name);
            for (const Masker& masker : secrets) {
                workflow::requireNoSecret("its output " + name, bytes, masker);
            }
            taken.outputs.push(store.put(name, bytes).toJson());
            if (name == workflow::verdictName) {
                taken.review = workflow::Review::read(bytes);
            }
        } catch (const std::exception& error) {
            taken.failure = taken.failure.value_or(asError(error));
        }
    }
    return taken;
}

class RunStep : public Step {
public:
    RunStep(Workflow& workflow, std::size_t index, std::shared_ptr<void> held)
        : Step(workflow, index), m_held(std::move(held)) {}

    void begin() override {
        if (standing().state == workflow::State::Running) {
            attempt([this] { recover(); });
        } else if (standing().retriesUsed > 0 && node().retryDelaySeconds > 0) {
            m_delayed = true;
            m_delay.start(1000 * node().retryDelaySeconds);
        } else {
            prepare();
        }
    }

private:
    Supervisor& supervisor() const { return m_workflow.supervisor(); }
    fs::path folder() const { return m_workflow.folder().path() / "runs" / m_runId; }

    void prepare() {
        m_delayed = false;
        m_runId = randomHex(6);
        attempt([this] {
            makePrivateDirectory(folder() / "inputs");
            makePrivateDirectory(folder() / "outputs");
            fetchInputs(
                [inputs = folder() / "inputs"](const workflow::Artifact& artifact, const std::string& bytes) {
                    writeFile(inputs / artifact.name, bytes, 0444);
                },
                [this](const Json& approvals) { plan(approvals); });
        });
    }

    void plan(const Json& approvals) {
        for (const auto& [name, approval] : approvals.members()) {
            makePrivateDirectory(folder() / "inputs" / workflow::approvalsName);
            writeFile(folder() / "inputs" / workflow::approvalsName / name, approval.dump() + "\n", 0444);
        }
        Plan plan = m_workflow.plan()->planFor(
            node(),
            Json::object({{"unattended", m_workflow.progress().start()["unattended"]},
                          {"traceparent", span().traceparent()}}),
            folder() / "inputs", folder() / "outputs");
        plan.step =
            Json::object({{"workflow", m_workflow.id()}, {"node", node().name}, {"inputs", inputs()}});
        supervisor().housekeeper().admit(std::move(plan), [this](const Failure& failure, Plan& supplied) {
            if (m_halt || failure) {
                m_halt ? leave() : end({failure});
                return;
            }
            m_plan = std::move(supplied);
            announce(m_runId, [this] { start(); });
        });
    }

    void start() {
        if (m_halt) {
            end({refused("it was stopped before its run began"), workflow::State::Pending});
            return;
        }
        m_run = &supervisor().add(m_runId);
        m_run->start(*std::exchange(m_plan, {}), "workflow:" + m_workflow.id(),
                     [this](const Failure& failure) { m_startFailure = failure; });
        if (node().timeoutSeconds > 0) {
            m_deadline.start(1000 * node().timeoutSeconds);
        }
        m_run->whenFinished([this] { attempt([this] { runEnded(); }); });
    }

    void recover() {
        m_recovered = true;
        m_runId = standing().record["runs"].items().back().str();
        if (Run* found = supervisor().withId(m_runId); found != nullptr && found->listed()) {
            m_run = found;
            m_run->whenFinished([this] { attempt([this] { runEnded(); }); });
        } else if (m_held.use_count() > 0 && fs::is_empty(folder() / "outputs")) {
            // An agent starts only after its run's first receipt. No client has been served yet, and a run
            // that an earlier daemon left open to removal had outputs.
            end({refused("the daemon ended before its run began"), workflow::State::Pending});
        } else {
            fail(refused("its run " + m_runId + " has been removed"), false);
        }
    }

    void timeOut() {
        m_timedOut = true;
        m_run->stop("nodgate",
                    "Stopped after its timeout of " + std::to_string(node().timeoutSeconds) + " s");
    }

    void halted() override {
        if (m_delayed) {
            m_delay.stop();
            leave();
        } else if (m_run != nullptr && !m_recovered) {
            m_run->stop(m_halt->by, m_halt->forGood ? "Stopped with its workflow" : "Stopped");
        }
    }

    /// The run's processes are gone, and it is sealed.
    void runEnded() {
        m_deadline.stop();
        Run& run = *std::exchange(m_run, nullptr);
        const Json& record = run.record();
        const std::string& stopper = record["stopped_by"].str();
        if (run.listed()) {
            m_detail.set("run", m_runId).set("exit_code", record["exit_code"]);
        }
        if (record["sealed"].boolean()) {
            const store::StoredReceipt seal = supervisor().services().store.lastReceipt(m_runId);
            m_detail.set("seal", Json::object({{"seq", seal.seq}, {"sha256", sha256Hex(seal.line)}}));
        }
        const bool lost = m_recovered && (record["state"].str() != "exited" || record.has("resumed_ms"));
        if (lost || (!stopper.empty() && (m_recovered || (m_halt && !m_halt->forGood)))) {
            // Nobody knows how far it came, so it is repeated only as often as its author allowed.
            fail(refused("it was cut off when the daemon ended, and may have done part of its work"), true);
        } else if (!stopper.empty()) {
            fail(refused(m_timedOut
                             ? "it ran past its timeout of " + std::to_string(node().timeoutSeconds) + " s"
                             : "its run was stopped by " + stopper),
                 stopper == "nodgate");
        } else if (m_startFailure) {
            fail(*m_startFailure, true);
        } else if (record["exit_code"].integer(-1) != 0) {
            fail(refused("it exited with status " + record["exit_code"].dump(),
                         "`nodgate transcript " + m_runId + "` shows its output."),
                 true);
        } else if (!record["sealed"].boolean()) {
            fail(refused("its run could not be sealed", "Free some disk space."), false);
        } else if (const std::string far = unfetchedWork(run); !far.empty()) {
            fail(refused("its files were not fetched", far), true);
        } else {
            collect(run.journal().masker(), record["identity"]);
        }
    }

    void collect(const Masker& ownSecrets, const Json& identity) {
        if (node().outputs.empty()) {
            judge({}, identity);
        } else if (!m_workflow.plan()) {
            leave(); // Its outputs wait for a client, whose environment has the secrets to look for.
        } else {
            loop::inBackground([this, &declared = node(), outputs = folder() / "outputs",
                                store = m_workflow.artifacts(),
                                secrets = std::vector{ownSecrets, m_workflow.plan()->masker()},
                                identity]() -> loop::Callback {
                return [this, identity, taken = harvest(declared, outputs, store, secrets)] {
                    attempt([&] { judge(taken, identity); });
                };
            });
        }
    }

    /// What a failed attempt wrote stays, for the user to read. So does what is no declared output: the
    /// daemon walks no tree that an agent made.
    void tidyUp(const loop::Callback& done) override {
        const bool succeeded = standing().state == workflow::State::Succeeded;
        loop::inBackground(
            [top = folder(), stored = succeeded ? node().outputs : std::vector<std::string>(), done] {
                std::error_code ignored; // Whatever is left goes with the workflow.
                fs::remove_all(top / "inputs", ignored);
                for (const std::string& name : stored) {
                    fs::remove(top / "outputs" / name, ignored);
                }
                fs::remove(top / "outputs", ignored);
                fs::remove(top, ignored);
                return done;
            });
    }

    void judge(const Harvest& taken, const Json& identity) {
        using enum workflow::Review::Verdict;
        const bool reviews = !node().approves.empty();
        m_detail.set("outputs", taken.outputs);
        if (reviews && taken.review.verdict == Reject) {
            // Asking again until the answer is yes would make the review worthless.
            fail(refused("it gave the verdict reject", withoutCredentials(taken.review.reason).str()), false);
        } else if (taken.failure) {
            fail(*taken.failure, true);
        } else if (reviews && taken.review.verdict != Approve) {
            fail(refused("the first line of its verdict is neither approve nor reject"), true);
        } else {
            try {
                if (reviews) {
                    sign(identity::Registry(supervisor().services().paths).keyOfRun(identity),
                         identity["name"].str(), m_runId);
                }
                end({.detail = m_detail});
            } catch (const Error& error) {
                fail(error, false);
            }
        }
    }

    void fail(const Error& error, bool mayRetry) {
        const bool retry =
            mayRetry && standing().retriesUsed < node().retries && !(m_halt && m_halt->forGood);
        end({error, retry ? workflow::State::Pending : workflow::State::Failed,
             m_detail.set("retry", retry)});
    }

    std::shared_ptr<void> m_held; ///< A turn, whose pointer is null, while the daemon starts.
    std::string m_runId;
    std::optional<Plan> m_plan;
    Run* m_run = nullptr; ///< Until it has finished.
    Failure m_startFailure;
    Json m_detail = Json::object(); ///< For `node.end`.
    bool m_delayed = false;
    bool m_timedOut = false;
    bool m_recovered = false;
    loop::Timer m_delay{[this] { prepare(); }};
    loop::Timer m_deadline{[this] { timeOut(); }};
};

} // namespace

std::shared_ptr<Step> runStep(Workflow& workflow, std::size_t index, std::shared_ptr<void> held) {
    return std::make_shared<RunStep>(workflow, index, std::move(held));
}

} // namespace nodgate::server
