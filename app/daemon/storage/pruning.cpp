#include "app/daemon/storage/pruning.h"

#include "app/daemon/outbox/backlog.h"
#include "app/daemon/planning/run_request.h"
#include "app/daemon/supervisor.h"
#include "app/daemon/workspaces/review.h"
#include "core/base/clock.h"
#include "core/base/digest.h"

#include <sys/stat.h>

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr const char* doomedPrefix = "removed-";
/// As long as a webhook's event is tried, so that a dead destination does not switch retention off.
constexpr std::int64_t backlogPatienceMs = 86'400'000;
constexpr const char* undelivered = "a webhook, collector or event file has yet to take its receipts";

std::int64_t modifiedMs(const fs::path& path) {
    struct stat status {};
    return ::lstat(path.c_str(), &status) == 0 ? status.st_mtim.tv_sec * 1000 : nowMs();
}

/// One pass. Each task goes on to the next by one of keep(), settle() and next(), and holds no run past that.
class Pruning : public std::enable_shared_from_this<Pruning> {
public:
    Pruning(Supervisor& supervisor, const storage::Ages& ages, bool dryRun,
            std::function<void(const Json&)> done)
        : m_supervisor(supervisor), m_paths(supervisor.services().paths), m_ages(ages), m_dryRun(dryRun),
          m_done(std::move(done)) {}

    void begin() {
        const Json workflows = m_supervisor.workflows().records();
        for (const Json& record : workflows.items()) {
            if (record["sealed"].boolean() && isPast(m_ages.workflows, record["ended_ms"].integer())) {
                add(itemOf("workflow", record), &Pruning::pruneWorkflow);
            }
        }
        // Newest first, so that a fork has gone before its parent is looked at.
        for (auto run = m_supervisor.runs().rbegin(); run != m_supervisor.runs().rend(); ++run) {
            if (const Json& record = (*run)->record();
                (*run)->listed() && (*run)->finished() && isPast(m_ages.runs, record["ended_ms"].integer())) {
                add(itemOf("run", record), &Pruning::pruneRun);
            }
        }
        addFolders("demo", "demo", m_ages.runs, &Pruning::pruneDemo);
        addFolders("cache", "caches", m_ages.caches, &Pruning::pruneCache);
        next();
    }

private:
    using Task = void (Pruning::*)(const Json& item);

    static Json itemOf(const char* kind, const Json& record) {
        return Json::object({{"kind", kind}, {"id", record["id"]}, {"name", record["name"].str()}});
    }

    bool isPast(const storage::Limit& age, std::int64_t sinceMs) const {
        return age && sinceMs + *age <= m_now;
    }

    /// A landing or a rewind starts the time anew.
    bool wasUsedLately(const std::string& id, const storage::Limit& age) const {
        const store::StoredReceipt last = m_supervisor.services().store.lastReceipt(id);
        return last.seq != 0 && Json::parse(last.line)["time"].str() > formatTime(m_now - age.value_or(0));
    }

    bool awaitsDelivery(const std::string& id) {
        return wasUsedLately(id, backlogPatienceMs) &&
               m_backlog.holds(id, m_supervisor.services().store.lastReceipt(id).seq);
    }

    Run* runWithId(const std::string& id) const {
        Run* const run = m_supervisor.withId(id);
        return run != nullptr && remains(*run) ? run : nullptr;
    }

    bool remains(const Run& run) const {
        return (run.listed() || !run.finished()) && !m_gone.contains(run.id());
    }

    void add(const Json& item, Task task) { m_tasks.emplace_back(item, task); }

    void addFolders(const char* kind, const char* parent, const storage::Limit& age, Task task) {
        std::error_code missing;
        for (const fs::directory_entry& entry : fs::directory_iterator(m_paths.data / parent, missing)) {
            if (age && fs::is_directory(entry.symlink_status(missing))) {
                add(itemOf(kind, Json::object({{"id", entry.path().filename().string()}})), task);
            }
        }
    }

    void next() {
        loop::post([self = shared_from_this()] {
            if (self->m_tasks.empty()) {
                self->finish();
                return;
            }
            const auto [item, task] = self->m_tasks.front();
            self->m_tasks.pop_front();
            self->attempt(item, [&self, &each = item, step = task] { (*self.*step)(each); });
        });
    }

    void attempt(const Json& item, const loop::Callback& work) {
        try {
            m_supervisor.requireOpen();
            work();
        } catch (const std::exception& error) {
            settle(item, asError(error));
        }
    }

    void keep(Json item, const std::string& reason) {
        m_kept.push_back(item.set("reason", reason));
        next();
    }

    void settle(Json item, const Failure& failure) {
        if (failure) {
            m_failed.push_back(item.set("reason", describe(*failure)));
        } else {
            m_gone.insert(item["id"].str());
            m_bytes += item["bytes"].integer();
            m_removed.push_back(item);
        }
        next();
    }

    void finish() const {
        m_done(Json::object({{"limited", m_ages.shortest().has_value()},
                             {"removed", m_removed},
                             {"kept", m_kept},
                             {"failed", m_failed},
                             {"bytes", m_bytes},
                             {"compacted", 0}}));
    }

    /// Weighs the item, and unless this is a dry run has `remove` take it away.
    void dispose(const Json& item, const fs::path& folder,
                 const std::function<void(const Outcome&)>& remove) {
        m_supervisor.housekeeper().measure(
            [folder, id = item["id"].str()](storage::Meter& meter) { return Json(meter.sizeOf(id, folder)); },
            [self = shared_from_this(), item, remove](const Failure& /*failure*/, const Json& bytes) {
                const Outcome done = [self, weighed = Json(item).set("bytes", bytes.integer())](
                                         const Failure& failure) { self->settle(weighed, failure); };
                self->attempt(item, [&] { self->m_dryRun ? done(std::nullopt) : remove(done); });
            });
    }

    /// Calls back in the run's turn, with why it must stay or with nothing. `owner` is the workflow that goes
    /// with it, if any.
    void examine(Run& run, const std::string& owner,
                 const std::function<void(const std::string&, const loop::Turns::Turn&)>& done) {
        run.turns().take([self = shared_from_this(), &run, owner, done](const loop::Turns::Turn& turn) {
            try {
                if (const std::string reason = self->whatNeeds(run, owner); !reason.empty()) {
                    done(reason, turn);
                    return;
                }
                findUnlanded(run,
                             [done, turn](const Failure& work) { done(work ? work->what() : "", turn); });
            } catch (const std::exception& error) {
                done(describe(error), turn);
            }
        });
    }

    /// What can be told without a look at its files.
    std::string whatNeeds(Run& run, const std::string& owner) {
        const Json& record = run.record();
        if (!run.listed() || !run.finished() || !record["sealed"].boolean()) {
            return "it is not sealed";
        }
        if (const std::string& workflow = record["workflow"].str();
            workflow != owner && m_supervisor.workflows().withId(workflow) != nullptr) {
            return "it is part of workflow " + workflow;
        }
        for (const auto& other : m_supervisor.runs()) {
            if (remains(*other) && other->record()["forked_from"].str().starts_with(run.id() + "@")) {
                return "run " + other->id() + " is a fork of it";
            }
        }
        if (Lease::load(run.folder())) {
            return "it has left something on a far machine, which `nodgate rm` fetches";
        }
        if (wasUsedLately(run.id(), owner.empty() ? m_ages.runs : m_ages.workflows)) {
            return "it was used after it ended";
        }
        if (record["changed_files"].integer() > 0 && !run.workspaces().inPlace() &&
            !isLanded(record, record["tree"].str())) {
            return "it has unlanded work";
        }
        return awaitsDelivery(run.id()) ? undelivered : "";
    }

    void pruneRun(const Json& item) {
        Run* const run = runWithId(item["id"].str());
        if (run == nullptr) {
            next();
            return;
        }
        const std::string& workflow = run->record()["workflow"].str();
        examine(
            *run, m_gone.contains(workflow) ? workflow : "",
            [self = shared_from_this(), item, run](const std::string& reason, const loop::Turns::Turn& turn) {
                if (!reason.empty()) {
                    self->keep(item, reason);
                    return;
                }
                self->dispose(item, run->folder().path(), [run, turn](const Outcome& done) {
                    run->remove([done, turn](const Failure& failure) { done(failure); });
                });
            });
    }

    void pruneWorkflow(const Json& item) {
        Workflow* const workflow = m_supervisor.workflows().withId(item["id"].str());
        if (workflow == nullptr) {
            next();
            return;
        }
        workflow->turns().take([self = shared_from_this(), item, workflow](const loop::Turns::Turn& turn) {
            self->attempt(item, [&] {
                if (!workflow->listed() || !workflow->finished() ||
                    self->wasUsedLately(workflow->id(), self->m_ages.workflows)) {
                    self->next();
                    return;
                }
                if (self->awaitsDelivery(workflow->id())) {
                    self->keep(item, undelivered);
                    return;
                }
                Json::Array runs;
                for (const auto& run : self->m_supervisor.runs()) {
                    if (run->listed() && run->record()["workflow"].str() == workflow->id()) {
                        runs.push_back(itemOf("run", run->record()));
                    }
                }
                self->removeWhole(item, *workflow, runs, 0, turn);
            });
        });
    }

    /// A workflow is proved by all its runs, so one that must stay keeps it and the others.
    void removeWhole(const Json& item, Workflow& workflow, const Json::Array& runs, std::size_t cleared,
                     const loop::Turns::Turn& turn) {
        const auto self = shared_from_this();
        if (cleared == runs.size()) {
            for (const Json& run : runs) {
                std::erase_if(m_tasks, [&run](const auto& task) { return task.first["id"] == run["id"]; });
                m_tasks.emplace_front(run, &Pruning::pruneRun);
            }
            dispose(item, workflow.folder().path(), [&workflow, turn](const Outcome& done) {
                workflow.remove([done, turn](const Failure& failure) { done(failure); });
            });
            return;
        }
        const std::string id = runs[cleared]["id"].str();
        const auto examined = [=, &workflow](const std::string& reason, const loop::Turns::Turn&) {
            reason.empty()
                ? loop::post([=, &workflow] { self->removeWhole(item, workflow, runs, cleared + 1, turn); })
                : self->keep(item, "its run " + id + " stays: " + reason);
        };
        Run* const run = runWithId(id);
        run != nullptr ? examine(*run, workflow.id(), examined) : examined({}, {});
    }

    void pruneDemo(const Json& item) {
        // Its run is listed only a moment after the folder is made.
        constexpr std::int64_t preparingMs = 600'000;
        const fs::path folder = m_paths.data / "demo" / item["id"].str();
        const bool used = std::ranges::any_of(m_supervisor.runs(), [&](const auto& run) {
            return remains(*run) && isWithin(run->record()["repo"].str(), fs::weakly_canonical(folder));
        });
        const bool played = fs::exists(folder / "evidence.zip") || modifiedMs(folder) + preparingMs <= m_now;
        if (used || !played || !isPast(m_ages.runs, modifiedMs(folder))) {
            next();
            return;
        }
        dispose(item, folder,
                [self = shared_from_this(), folder](const Outcome& done) { self->erase(folder, done); });
    }

    /// When a run last had this cache; nothing while one may have it now.
    std::optional<std::int64_t> lastUse(const fs::path& cache) const {
        std::int64_t last = modifiedMs(cache);
        for (const auto& run : m_supervisor.runs()) {
            const Json::Array& repos = run->record()["repos"].items();
            const bool same = !repos.empty() && cacheFolder(m_paths, repos.front()["repo"].str()) == cache;
            if (!run->finished() && (same || repos.empty())) {
                return std::nullopt;
            }
            last = same ? std::max(last, run->record()["ended_ms"].integer()) : last;
        }
        return last;
    }

    void pruneCache(const Json& item) {
        const fs::path cache = m_paths.data / "caches" / item["id"].str();
        const auto used = lastUse(cache);
        if (!used) {
            keep(item, "a live run may use it");
        } else if (!isPast(m_ages.caches, *used) && !item["id"].str().starts_with(doomedPrefix)) {
            next();
        } else {
            // A run that starts meanwhile gets a new, empty one.
            const fs::path doomed = m_dryRun ? cache : cache.parent_path() / (doomedPrefix + randomHex(4));
            if (!m_dryRun) {
                fs::rename(cache, doomed);
            }
            dispose(item, doomed,
                    [self = shared_from_this(), doomed](const Outcome& done) { self->erase(doomed, done); });
        }
    }

    /// Agents have written in it, so the git worker takes it away as it does a run's folder.
    void erase(const fs::path& folder, const Outcome& done) {
        m_eraser.reset();
        m_eraser.emplace(m_erased.emplace(folder), m_supervisor.services().git);
        m_eraser->remove(false, done);
    }

    Supervisor& m_supervisor;
    const Paths& m_paths;
    storage::Ages m_ages;
    bool m_dryRun;
    std::function<void(const Json&)> m_done;
    std::int64_t m_now = nowMs();
    Backlog m_backlog{m_paths};
    std::deque<std::pair<Json, Task>> m_tasks;
    std::set<std::string> m_gone; ///< Also what a dry run takes for gone.
    Json::Array m_removed;
    Json::Array m_kept;
    Json::Array m_failed;
    std::int64_t m_bytes = 0;
    std::optional<RunFolder> m_erased;
    std::optional<Workspaces> m_eraser;
};

} // namespace

void pruneOnce(Supervisor& supervisor, const storage::Ages& ages, bool dryRun,
               std::function<void(const Json&)> done) {
    std::make_shared<Pruning>(supervisor, ages, dryRun, std::move(done))->begin();
}

} // namespace nodgate::server
