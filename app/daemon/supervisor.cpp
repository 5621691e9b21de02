#include "app/daemon/supervisor.h"

#include "app/daemon/storage/orphans.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/identity/registry.h"
#include "runtimes/process/tree.h"

#include <algorithm>

namespace nodgate::server {
namespace {

// Each use of a grant changes its count, which is worth neither an event nor a disk sync of its own.
constexpr int grantsEventMs = 100;
constexpr int grantsSaveMs = 5000;

} // namespace

Supervisor::Supervisor(Paths paths, Observer& observer)
    : m_paths(std::move(paths)), m_keys(receipts::Keyring::loadOrCreate(m_paths.signingKey())),
      m_store(m_paths.database()), m_ledger(m_paths.database(), m_keys, loop::post),
      m_grants(m_paths.data / "grants.json", [this] { m_grantsChanged.startUnlessRunning(grantsEventMs); }),
      m_approvals(m_grants, [this] { m_approvalsChanged.startUnlessRunning(0); }),
      m_services{m_paths, m_store, m_ledger, m_approvals, m_grants, m_scores, observer, m_git, m_keys},
      m_approvalsChanged([this] { approvalsChanged(); }), m_expiry([this] {
          m_approvals.expire(m_clock.look());
          approvalsChanged();
      }) {
    m_services.post = &m_post;
    m_services.clock = &m_clock;
    makePrivateDirectory(m_paths.runs());
    identity::Registry(m_paths).keepRevocations();
    m_grantsChanged.start(0);
    const std::vector<Json> stored = m_store.runs();
    std::set<std::string> ids;
    for (const Json& record : stored) {
        ids.insert(record["id"].str());
        if (!Workflows::owns(record)) {
            m_runs.push_back(std::make_unique<Run>(m_services, record["id"].str(), record));
        }
    }
    for (const Json& record : stored) {
        if (Workflows::owns(record)) {
            m_workflows.adopt(record);
        }
    }
    removeOrphans(m_services, m_paths.runs(), ids);
    removeOrphans(m_services, workflowsFolder(m_paths), ids);
}

Supervisor::~Supervisor() = default;

void Supervisor::approvalsChanged() {
    const std::int64_t now = m_clock.look();
    const auto next = m_approvals.nextExpiry();
    next ? m_expiry.start(*next - now) : m_expiry.stop();
    for (const auto& run : m_runs) {
        run->refreshState();
    }
    m_workflows.approvalsChanged();
    m_services.observer.approvalsChanged();
}

void Supervisor::grantsChanged() {
    const std::int64_t now = m_clock.look();
    m_grants.expire(now);
    const auto next = m_grants.nextExpiry();
    next ? m_grantsExpire.start(*next - now) : m_grantsExpire.stop();
    m_grantsUnsaved.startUnlessRunning(grantsSaveMs);
    m_services.observer.grantsChanged();
}

void Supervisor::clockStepped(std::int64_t stepMs) {
    m_approvals.moveTimes(stepMs);
    // A paused virtual machine also sees a jump ahead, and that time has really passed.
    m_grants.moveTimes(std::min<std::int64_t>(stepMs, 0));
    const Event event{.kind = "clock",
                      .summary = std::string("The machine's clock was set ") +
                                 (stepMs < 0 ? "back" : "ahead") + " by " +
                                 std::to_string((std::abs(stepMs) + 500) / 1000) + " s",
                      .by = "nodgate",
                      .detail = Json::object({{"step_ms", stepMs}})};
    loop::log(event.summary);
    for (const auto& run : m_runs) {
        if (run->running()) {
            run->journal().add(event);
        }
    }
}

void Supervisor::saveGrants() {
    try {
        m_grants.save();
    } catch (const Error& error) {
        loop::log("cannot store the grants: " + describe(error));
    }
}

void Supervisor::requireOpen() const {
    if (m_shuttingDown) {
        throw cannotStart("the daemon is stopping", "Try again in a moment.");
    }
}

Run& Supervisor::add(const std::string& id) {
    requireOpen();
    std::erase_if(m_runs, [](const auto& run) { return run->finished() && !run->listed(); });
    return *m_runs.emplace_back(std::make_unique<Run>(m_services, id.empty() ? randomHex(6) : id));
}

Run& Supervisor::find(const std::string& wanted) {
    const std::string id = toLower(trimmed(wanted));
    // Newest first, so that what is asked of a live run does not take longer with each stored one.
    for (auto run = m_runs.rbegin(); run != m_runs.rend(); ++run) {
        if ((*run)->listed() && (*run)->id() == id) {
            return **run;
        }
    }
    const std::vector<std::function<bool(const Run&)>> ways{
        [&](const Run& run) { return run.record()["name"].str() == wanted && !run.finished(); },
        [&](const Run& run) { return run.record()["name"].str() == wanted; },
        [&](const Run& run) { return !id.empty() && run.id().starts_with(id); },
    };
    for (const auto& matches : ways) {
        std::vector<std::string> ids;
        Run* found = nullptr;
        for (const auto& run : m_runs) {
            if (run->listed() && matches(*run)) {
                ids.push_back(run->id());
                found = run.get();
            }
        }
        if (ids.size() > 1) {
            throw refused("\"" + wanted + "\" matches several runs",
                          "Use one's id: " + elided(join(ids, ", "), 200));
        }
        if (found != nullptr) {
            return *found;
        }
    }
    if (m_workflows.withId(id) != nullptr) {
        throw refused(id + " is a workflow, not a run",
                      "Use `nodgate workflow show " + id + "` and its like.");
    }
    throw refused("there is no run \"" + wanted + "\"", "`nodgate ls` lists them.");
}

Run* Supervisor::withId(const std::string& id) const {
    const auto found = std::ranges::find(m_runs, id, &Run::id);
    return found != m_runs.end() ? found->get() : nullptr;
}

Json Supervisor::records() const {
    Json list = Json::array();
    for (const auto& run : m_runs) {
        if (run->listed()) {
            list.push(run->record());
        }
    }
    return list;
}

void Supervisor::stopIfLive(const std::string& id, const std::string& by) {
    if (Run* run = withId(id)) {
        run->stop(by, "Stopped because its client has gone");
    }
}

void Supervisor::stopAll(const std::string& by, const std::function<void(const Json&)>& done) {
    struct Progress {
        Json stopped = Json::array();
        std::size_t left = 1;
    };
    const auto progress = std::make_shared<Progress>();
    const auto oneLess = [progress, done] {
        if (--progress->left == 0) {
            done(progress->stopped);
        }
    };
    ++m_stopsOfAll;
    ++progress->left;
    m_workflows.haltAll(by, !m_shuttingDown, oneLess);
    m_approvals.denyAll(by, "Every run is being stopped.");
    for (const auto& run : m_runs) {
        if (!run->finished()) {
            ++progress->left;
            run->stop(by);
            run->whenFinished([progress, oneLess, &stopped = *run] {
                progress->stopped.push(stopped.record());
                oneLess();
            });
        }
    }
    oneLess();
}

void Supervisor::shutDown(const std::string& by, const loop::Callback& done) {
    m_shuttingDown = true;
    stopAll(by, [this, done](const Json& /*stopped*/) {
        saveGrants();
        // A rewind or a landing that is under way must not be cut in half.
        const loop::Turns::Turn all(nullptr, [done](void*) { loop::post(done); });
        for (const auto& run : m_runs) {
            run->turns().take([all](const loop::Turns::Turn&) {});
        }
    });
}

bool Supervisor::isAgentProcess(pid_t process) const {
    const std::vector<pid_t> ancestors = runtime::ancestorsOf(process);
    return std::ranges::any_of(m_runs, [&ancestors](const auto& run) { return run->owns(ancestors); });
}

} // namespace nodgate::server
