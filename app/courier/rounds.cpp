#include "app/courier/rounds.h"

#include "core/base/clock.h"
#include "core/telemetry/progress.h"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <random>

namespace nodgate::courier {
namespace {

using namespace std::chrono_literals;
using Milliseconds = std::chrono::milliseconds;

constexpr Milliseconds gatheringTime = 100ms; // Keeps a busy run from costing a disk sync a receipt.
constexpr Milliseconds firstDelay = 500ms;
constexpr Milliseconds longestDelay = 60s;

class Rounds {
public:
    Rounds(rpc::Channel& daemon, Destination& destination, const fs::path& database, const fs::path& folder)
        : m_daemon(daemon), m_destination(destination), m_reader(database), m_folder(folder),
          m_progress(telemetry::Progress::load(folder)) {}

    void run() {
        Milliseconds delay = firstDelay;
        while (listen(0ms, false)) {
            if (m_entries.empty()) {
                m_entries = m_reader.after(m_progress.position);
            }
            const std::optional<Parcel> parcel = m_destination.pack(m_entries);
            if (!parcel && m_entries.empty()) {
                listen(longestDelay, true);
                listen(gatheringTime, false);
                continue;
            }
            const Attempt attempt = parcel ? send(*parcel) : pass();
            m_progress.save(m_folder);
            if (attempt.next == Attempt::Next::Restart) {
                return;
            }
            if (attempt.next == Attempt::Next::Retry) {
                const auto jitter = delay * std::uniform_int_distribution(75, 125)(m_random) / 100;
                listen(std::max(jitter, Milliseconds(attempt.retryAfterMs)), false);
            }
            delay = attempt.next == Attempt::Next::Retry ? std::min(delay * 2, longestDelay) : firstDelay;
        }
    }

private:
    Attempt pass() {
        advanceTo(m_entries.back().position);
        return {};
    }

    Attempt send(const Parcel& parcel) {
        Attempt attempt = m_destination.send(parcel);
        m_progress.error = attempt.error;
        m_progress.errorMs = attempt.error.empty() ? 0 : nowMs();
        if (attempt.next == Attempt::Next::GoOn) {
            m_progress.dropped += attempt.dropped;
            m_progress.sent += parcel.count - attempt.dropped;
            m_progress.sentMs = attempt.dropped < parcel.count ? nowMs() : m_progress.sentMs;
            advanceTo(parcel.position);
        }
        return attempt;
    }

    void advanceTo(std::int64_t position) {
        m_progress.position = std::max(m_progress.position, position);
        std::erase_if(m_entries, [position](const auto& entry) { return entry.position <= position; });
    }

    /// Waits that long, or until there is cause to go on. False once the daemon has gone.
    bool listen(Milliseconds time, bool untilReceipts) {
        const auto deadline = std::chrono::steady_clock::now() + time;
        bool roused = false;
        while (m_open) {
            while (const auto message = m_daemon.buffered()) {
                const std::string& type = message->head["type"].str();
                const bool news = type == "approvals" && m_destination.hear(message->head["approvals"]);
                roused = roused || news || type == "retry" || (type == "receipts" && untilReceipts);
            }
            const auto left = std::chrono::ceil<Milliseconds>(deadline - std::chrono::steady_clock::now());
            pollfd watched{m_daemon.fd(), POLLIN, 0};
            if (::poll(&watched, 1, roused ? 0 : static_cast<int>(std::max(left, 0ms).count())) <= 0) {
                break;
            }
            m_open = m_daemon.fill();
        }
        return m_open;
    }

    rpc::Channel& m_daemon;
    Destination& m_destination;
    telemetry::Reader m_reader;
    fs::path m_folder;
    telemetry::Progress m_progress;
    std::vector<telemetry::Entry>
        m_entries; ///< The page in hand, which is all that an outage holds in memory.
    std::minstd_rand m_random{std::random_device()()};
    bool m_open = true;
};

} // namespace

void makeRounds(rpc::Channel& daemon, Destination& destination, const fs::path& database,
                const fs::path& folder) {
    Rounds(daemon, destination, database, folder).run();
}

} // namespace nodgate::courier
