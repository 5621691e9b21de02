#pragma once

#include "app/daemon/connection.h"
#include "app/loop/worker.h"
#include "core/store/store.h"

#include <deque>
#include <span>

namespace nodgate::server {

/// How much may wait for a screen worker, and for how long.
constexpr std::size_t screenBacklog = std::size_t{512} << 10;
constexpr int stalledScreenMs = 30'000;

/// Has a screen worker emulate stored output and resizes.
void sendChunks(loop::Worker& worker, std::span<const store::Chunk> chunks);

/// One client's way through a run's transcript, with a screen worker of its own. The worker keeps
/// snapshots on the way, so that a seek emulates only from the nearest one before it.
class ScreenReplay {
public:
    ScreenReplay(store::Store& store, std::string run);
    ~ScreenReplay();

    /// False too once its worker has failed.
    bool serves(const std::string& run) const { return m_worker && run == m_run; }
    /// Answers with a frame, or the screen's text, as it was at `ms`. Seeks are answered in order.
    void seek(std::int64_t ms, bool text, const Call& call);

private:
    /// A point between two chunks.
    struct Place {
        std::int64_t chunk = 0;
        std::int64_t ms = 0;
        std::size_t bytes = 0;
    };
    struct Seek {
        std::int64_t ms;
        bool text;
        Call call;
    };

    void begin();
    void feed();
    void keepSnapshot();
    void answer(const rpc::Message& message);
    void fail(const std::exception& error);

    store::Store& m_store;
    std::string m_run;
    std::deque<Seek> m_seeks;
    bool m_feeding = false;
    Place m_place;
    Json m_nextMs; ///< The time of the chunk after m_place; null where there is none yet.
    std::vector<Place> m_snapshots;
    std::size_t m_spacing = std::size_t{256} << 10; ///< Bytes between snapshots.
    loop::Timer m_stalled;
    std::unique_ptr<loop::Worker> m_worker;
};

} // namespace nodgate::server
