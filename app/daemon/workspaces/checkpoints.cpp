#include "app/daemon/workspaces/checkpoints.h"

#include "app/loop/uptime.h"
#include "core/base/clock.h"
#include "core/base/text.h"

namespace nodgate::server {
namespace {

constexpr std::size_t checkpointsOnAPage = 32;
constexpr std::int64_t shortestCheckpointMs = 1000;
constexpr std::int64_t mostFetchCostMs = 1500;
constexpr int mostQuietRounds = 6;
constexpr std::int64_t startingMs = 250;
constexpr std::int64_t mostPutOffMs = 5000;

std::string checkpointPage(int number) {
    return number == 1 ? "checkpoints.json" : "checkpoints-" + std::to_string(number) + ".json";
}

} // namespace

Json Checkpoints::list() const {
    Json::Array all;
    for (int number = 1;; ++number) {
        const Json page = m_folder.load(checkpointPage(number).c_str());
        if (page.isNull()) {
            return all;
        }
        std::ranges::copy(page.items(), std::back_inserter(all));
    }
}

Json Checkpoints::last() {
    if (m_lastPage.isNull()) {
        for (m_pages = 1; fs::exists(m_folder.path() / checkpointPage(m_pages + 1));) {
            ++m_pages;
        }
        m_lastPage = m_folder.load(checkpointPage(m_pages).c_str()).items();
    }
    return m_lastPage.items().empty() ? Json() : m_lastPage.items().back();
}

Json Checkpoints::find(const std::string& id) const {
    const Json all = list();
    for (const Json& checkpoint : all.items()) {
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
    const std::string id = std::to_string(parseInteger(last()["id"].str()).value_or(0) + 1);
    const Json checkpoint = Json::object({{"id", id},
                                          {"time", formatTime(nowMs())},
                                          {"reason", reason},
                                          {"tree", snapshot.tree},
                                          {"changed_files", snapshot.changedFiles}});
    const int turned = m_lastPage.items().size() >= checkpointsOnAPage ? 1 : 0;
    Json page = turned == 1 ? Json::array() : m_lastPage;
    m_folder.save(checkpointPage(m_pages + turned).c_str(), page.push(checkpoint));
    m_lastPage = std::move(page);
    m_pages += turned;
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
        [this, reason, receipt, done, began = loop::uptimeMs()](Failure failure, const Snapshot& snapshot) {
            // Waiting for a far machine costs this one little, and must not put the next one off for long.
            m_costMs =
                loop::uptimeMs() - began - snapshot.fetchMs + std::min(snapshot.fetchMs / 4, mostFetchCostMs);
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

void Checkpoints::rest() {
    m_timer.stop();
    m_lastPage = Json();
}

void Checkpoints::noticeOutput() {
    m_sawOutput = true;
    noticeActivity();
}

bool Checkpoints::giveWayToStarts(std::int64_t lastStartMs) {
    const bool starting = loop::uptimeMs() - lastStartMs < startingMs;
    if (std::exchange(m_sawOutput, false) || !starting || m_putOffMs >= mostPutOffMs) {
        m_putOffMs = 0;
        return false;
    }
    // A whole interval, which keeps the runs' looks as far apart as they were.
    m_putOffMs += shortestCheckpointMs;
    m_timer.start(shortestCheckpointMs);
    return true;
}

void Checkpoints::scheduleNext() {
    if (m_quietRounds < mostQuietRounds) {
        m_timer.startUnlessRunning(std::max(shortestCheckpointMs, 20 * m_costMs) << m_quietRounds++);
    }
}

} // namespace nodgate::server
