#include "app/daemon/storage/housekeeper.h"

#include "app/daemon/credentials/credentials.h"
#include "app/daemon/storage/pruning.h"
#include "app/daemon/supervisor.h"
#include "core/storage/amounts.h"

#include <algorithm>
#include <chrono>

namespace nodgate::server {
namespace {

constexpr std::int64_t quotaWatchMs = 1000;
constexpr std::int64_t firstSweepMs = 1000;
constexpr std::int64_t longestSweepGapMs = 3'600'000;

bool mayGrow(const Json& run) {
    return run["state"].str() == "running" || run["state"].str() == "waiting";
}

} // namespace

Housekeeper::Housekeeper(Supervisor& supervisor)
    : m_supervisor(supervisor), m_meter(std::make_shared<storage::Meter>(supervisor.services().paths)),
      m_log(supervisor.services().paths.log()) {
    try {
        reload();
    } catch (const std::exception& error) {
        loop::log(describe(error));
    }
}

const storage::Settings& Housekeeper::reload() {
    const storage::Settings before = m_settings;
    m_settings.keep = {};
    m_settings = storage::Settings::load(m_supervisor.services().paths);
    if (m_settings.keep.shortest() && m_settings.keep.shortest() != before.keep.shortest()) {
        m_sweep.start(firstSweepMs);
    }
    if (m_settings.runQuota != before.runQuota) {
        m_grace.clear();
        m_watch.startUnlessRunning(quotaWatchMs);
    }
    return m_settings;
}

Json::Array Housekeeper::allRecords() const {
    Json::Array records;
    for (const auto& run : m_supervisor.runs()) {
        if (run->listed()) {
            records.push_back(storage::outlineOf(run->record()));
        }
    }
    const Json workflows = m_supervisor.workflows().records();
    for (const Json& record : workflows.items()) {
        records.push_back(storage::outlineOf(record).set("kind", "workflow"));
    }
    return records;
}

void Housekeeper::measure(std::function<Json(storage::Meter&)> work, Answer done) {
    m_measuring.take([this, work = std::move(work), done = std::move(done)](const loop::Turns::Turn& turn) {
        workAside([meter = m_meter, work] { return work(*meter); },
                  m_lifetime.bind(
                      [done, turn](const Failure& failure, const Json& result) { done(failure, result); }));
    });
}

void Housekeeper::admit(Plan plan, const std::function<void(const Failure&, Plan&)>& done) {
    requireRoom([waiting = std::make_shared<Plan>(std::move(plan)), done](const Failure& refusal) {
        try {
            refusal ? done(refusal, *waiting) : supplyCredentials(std::move(*waiting), done);
        } catch (const std::exception& error) {
            done(asError(error), *waiting);
        }
    });
}

void Housekeeper::requireRoom(const Outcome& done) {
    try {
        reload();
    } catch (const std::exception& error) {
        done(asCannotStart(error));
        return;
    }
    if (!m_settings.totalQuota) {
        done(std::nullopt);
        return;
    }
    const std::int64_t quota = *m_settings.totalQuota;
    measure([records = allRecords(),
             quota](storage::Meter& meter) { return Json(meter.totalAgainst(records, quota)); },
            [done, quota](const Failure& failure, const Json& total) {
                if (failure) {
                    done(cannotStart("the storage quota cannot be checked: " + std::string(failure->what()),
                                     failure->remedy()));
                } else if (total.integer() >= quota) {
                    done(cannotStart("nodgate's state takes " + storage::formatSize(total.integer()) +
                                         ", and its quota is " + storage::formatSize(quota),
                                     "`nodgate storage` shows what takes the room. Free some with `nodgate "
                                     "prune --older-than 7d` or `nodgate rm`, or raise the quota: `nodgate "
                                     "storage set --quota-total SIZE`."));
                } else {
                    done(std::nullopt);
                }
            });
}

void Housekeeper::runChanged(const Json& run) {
    if (m_settings.runQuota && mayGrow(run)) {
        m_watch.startUnlessRunning(quotaWatchMs);
    } else if (!m_grace.empty() && run["sealed"].boolean()) {
        m_grace.erase(run["id"].str());
    }
}

void Housekeeper::watchRuns() {
    std::vector<std::pair<Json, std::int64_t>> limits;
    for (const auto& run : m_supervisor.runs()) {
        if (m_settings.runQuota && mayGrow(run->record())) {
            const auto grace = m_grace.find(run->id());
            limits.emplace_back(storage::outlineOf(run->record()),
                                grace != m_grace.end() ? grace->second : *m_settings.runQuota);
        }
    }
    if (limits.empty() || std::exchange(m_watching, true)) {
        return;
    }
    const auto findOversized = [limits](storage::Meter& meter) { return meter.oversized(limits); };
    using Clock = std::chrono::steady_clock;
    measure(findOversized, [this, began = Clock::now()](const Failure& failure, const Json& sizes) {
        // Measuring gets a fifth of one processor at most.
        m_watching = false;
        m_watch.start(std::max(quotaWatchMs, 4 * ((Clock::now() - began) / std::chrono::milliseconds(1))));
        if (failure) {
            loop::log("the quota of a run cannot be checked: " + describe(*failure));
        }
        for (const auto& [id, size] : sizes.members()) {
            holdToQuota(id, size.integer());
        }
    });
}

void Housekeeper::holdToQuota(const std::string& id, std::int64_t bytes) {
    Run* const found = m_supervisor.withId(id);
    if (found == nullptr || !found->running() || !m_settings.runQuota || bytes <= *m_settings.runQuota) {
        return;
    }
    Run& run = *found;
    const std::string cause = " at " + storage::formatSize(bytes) + ", past its disk quota of " +
                              storage::formatSize(*m_settings.runQuota);
    const bool unattended = run.record()["unattended"].boolean();
    unattended ? run.stop("nodgate", "Stopped" + cause)
               : run.pause("nodgate", "Paused" + cause, [](const Failure&) {});
    // Without some room it could not even tidy up.
    m_grace[id] = bytes + *m_settings.runQuota / 10;
    Json told = Json::object({{"warnings", run.record()["warnings"]}});
    addWarning(told,
               std::string("The run outgrew its disk quota. `nodgate storage set --quota-run SIZE` raises "
                           "that, and `nodgate ") +
                   (unattended ? "run --resume " : "resume ") + id + "` goes on.");
    run.update(told);
}

void Housekeeper::report(const Answer& done) {
    std::string problem;
    try {
        reload();
    } catch (const std::exception& error) {
        problem = describe(error);
    }
    measure([records = allRecords()](storage::Meter& meter) { return meter.report(records); },
            [this, done, problem](const Failure& failure, Json report) {
                report.set("file", storage::Settings::file(m_supervisor.services().paths).string());
                done(failure, report.set("settings", m_settings.toJson()).set("problem", problem));
            });
}

void Housekeeper::prune(const storage::Ages& ages, bool dryRun, const Answer& done) {
    m_pruning.take([this, ages, dryRun, done](const loop::Turns::Turn& turn) {
        pruneOnce(m_supervisor, ages, dryRun, [this, dryRun, done, turn](const Json& result) {
            dryRun ? done(std::nullopt, result) : compactIfIdle(result, done);
        });
    });
}

/// Receipts wait while the database is written anew, so this is done only where none is due and it is quick.
void Housekeeper::compactIfIdle(const Json& pruned, const Answer& done) {
    if (!std::ranges::all_of(m_supervisor.runs(), &Run::finished)) {
        done(std::nullopt, pruned);
        return;
    }
    const auto compact = [database = m_supervisor.services().paths.database()](storage::Meter&) {
        constexpr std::int64_t largestKept = 512 << 20;
        constexpr std::int64_t leastGain = 1 << 20;
        store::Weights weights(database);
        const std::int64_t gain = weights.reusable();
        if (weights.used() > largestKept || gain < std::max(leastGain, weights.used() / 4)) {
            return Json(0);
        }
        store::compact(database);
        return Json(gain);
    };
    measure(compact, [pruned, done](const Failure& failure, const Json& gain) {
        if (failure) {
            loop::log("the database was not compacted: " + describe(*failure));
        }
        done(std::nullopt, Json(pruned).set("compacted", gain.integer()));
    });
}

void Housekeeper::sweep() {
    const storage::Ages ages = reload().keep;
    if (!ages.shortest()) {
        return;
    }
    m_pruning.take([this, ages](const loop::Turns::Turn& turn) {
        pruneOnce(m_supervisor, ages, false, [this, ages, turn](const Json& result) {
            m_sweep.startUnlessRunning(std::clamp(*ages.shortest() / 4, firstSweepMs, longestSweepGapMs));
            for (const char* outcome : {"removed", "failed"}) {
                for (const Json& each : result[outcome].items()) {
                    loop::log(std::string("retention: ") + outcome + " " + each.dump());
                }
            }
            if (!result["removed"].items().empty()) {
                compactIfIdle(result, [turn](const Failure&, const Json&) {});
            }
        });
    });
}

} // namespace nodgate::server
