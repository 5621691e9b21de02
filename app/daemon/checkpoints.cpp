#include "app/daemon/checkpoints.h"

#include "core/base/clock.h"

namespace nodgate::server {
namespace {

constexpr const char* checkpointsFile = "checkpoints.json";
constexpr std::int64_t shortestCheckpointMs = 1000;
constexpr std::int64_t mostFetchCostMs = 1500;
constexpr int mostQuietRounds = 6;

} // namespace

const Json& Checkpoints::list() {
    if (m_list.isNull()) {
        m_list = m_folder.load(checkpointsFile).items();
    }
    return m_list;
}

Json Checkpoints::find(const std::string& id) {
    for (const Json& checkpoint : list().items()) {
        if (checkpoint["id"].str() == id) {
            return checkpoint;
        }
    }
    throw refused("run " + m_journal.run() + " has no checkpoint \"" + id + "\"",
                  "`nodgate checkpoints " + m_journal.run() + "` lists them.");
}

void Checkpoints::add(const std::string& reason, const Snapshot& snapshot, bool receipt) {
    if (snapshot.tree == lastTree()) {
        return;
    }
    const std::string id = std::to_string(list().items().size() + 1);
    const Json checkpoint = Json::object({{"id", id},
                                          {"time", formatTime(nowMs())},
                                          {"reason", reason},
                                          {"tree", snapshot.tree},
                                          {"changed_files", snapshot.changedFiles}});
    Json longer = m_list;
    m_folder.save(checkpointsFile, longer.push(checkpoint));
    m_list = std::move(longer);
    m_quietRounds = 0;
    if (receipt) {
        m_journal.add({.kind = "checkpoint",
                       .summary = "Checkpoint " + id + ": " + std::to_string(snapshot.changedFiles) +
                                  (snapshot.changedFiles == 1 ? " file changed" : " files changed"),
                       .by = "nodgate",
                       .detail = Json::object(
                           {{"checkpoint", id}, {"tree", snapshot.tree}, {"paths", snapshot.touched}})});
    }
}

void Checkpoints::take(const std::string& reason, bool receipt, const Taken& done) {
    if (m_workspaces.baseTree().empty()) {
        done(std::nullopt, {});
        return;
    }
    m_workspaces.snapshot(
        [this, reason, receipt, done, began = nowMs()](Failure failure, const Snapshot& snapshot) {
            // Waiting for a far machine costs this one little, and must not put the next one off for long.
            m_costMs = nowMs() - began - snapshot.fetchMs + std::min(snapshot.fetchMs / 4, mostFetchCostMs);
            try {
                if (!failure) {
                    add(reason, snapshot, receipt);
                }
            } catch (const Error& error) {
                failure = error;
            }
            done(failure, snapshot);
        },
        receipt ? lastTree() : "");
}

void Checkpoints::noticeActivity() {
    if (std::exchange(m_quietRounds, 0) > 1) {
        m_timer.stop();
    }
    // A large repository is looked at less often, so that looking takes a twentieth of a core at most.
    m_timer.startUnlessRunning(std::max(shortestCheckpointMs, 20 * m_costMs));
}

void Checkpoints::scheduleNext() {
    if (m_quietRounds < mostQuietRounds) {
        m_timer.startUnlessRunning(std::max(shortestCheckpointMs, 20 * m_costMs) << m_quietRounds++);
    }
}

} // namespace nodgate::server
