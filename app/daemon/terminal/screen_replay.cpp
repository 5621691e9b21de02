#include "app/daemon/terminal/screen_replay.h"

#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::size_t replayPageBytes = std::size_t{32} << 10;
/// An even number. Each may hold a whole scrollback.
constexpr std::size_t mostReplaySnapshots = 32;

Error replayFailed() {
    return refused("the screen cannot be drawn", "`nodgate transcript` has the output.");
}

} // namespace

void sendChunks(loop::Worker& worker, std::span<const store::Chunk> chunks) {
    std::string output;
    const auto flush = [&] {
        worker.send("output", Json::object({{"replay", true}}), std::exchange(output, {}));
    };
    for (const store::Chunk& chunk : chunks) {
        if (chunk.kind == 'o') {
            output += chunk.data;
            continue;
        }
        flush();
        const std::vector<std::string> size = split(chunk.data, 'x');
        worker.send("resize", Json::object({{"rows", parseInteger(size.back()).value_or(0)},
                                            {"cols", parseInteger(size.front()).value_or(0)}}));
    }
    flush();
}

ScreenReplay::ScreenReplay(store::Store& store, std::string run)
    : m_store(store), m_run(std::move(run)), m_stalled([this] { fail(replayFailed()); }),
      m_worker(std::make_unique<loop::Worker>(
          "nodgate-screen", runtime::Environment(),
          loop::Link::Handlers{.message = [this](const rpc::Message& message) { answer(message); },
                               .closed = [this] { fail(replayFailed()); },
                               .drained = [this] { feed(); }})) {
    keepSnapshot();
}

ScreenReplay::~ScreenReplay() {
    fail(refused("the replay was ended before it reached that moment", "Seek again."));
}

void ScreenReplay::fail(const std::exception& error) {
    m_worker.reset();
    m_stalled.stop();
    for (const Seek& seek : std::exchange(m_seeks, {})) {
        seek.call.fail(error);
    }
}

void ScreenReplay::seek(std::int64_t ms, bool text, const Call& call) {
    m_seeks.push_back({ms, text, call});
    if (m_seeks.size() == 1) {
        begin();
    }
}

void ScreenReplay::begin() {
    const std::int64_t ms = m_seeks.front().ms;
    const Place nearest = *(std::ranges::upper_bound(m_snapshots, ms, {}, &Place::ms) - 1);
    if (ms < m_place.ms || nearest.chunk > m_place.chunk) {
        m_place = nearest;
        m_worker->send("restore", Json::object({{"id", nearest.chunk}}));
    }
    m_feeding = true;
    feed();
}

/// Sends what fits, and goes on when the worker has taken that.
void ScreenReplay::feed() {
    try {
        while (m_feeding && m_worker->backlog() < screenBacklog) {
            const Seek& seek = m_seeks.front();
            const std::vector<store::Chunk> chunks = m_store.chunks(m_run, m_place.chunk, replayPageBytes);
            auto end = chunks.begin();
            for (; end != chunks.end() && end->ms <= seek.ms; ++end) {
                // The clock may have been set back.
                m_place = {end->id, std::max(m_place.ms, end->ms), m_place.bytes + end->data.size()};
            }
            sendChunks(*m_worker, {chunks.begin(), end});
            if (m_place.bytes >= m_snapshots.back().bytes + m_spacing) {
                keepSnapshot();
            }
            if (end != chunks.end() || chunks.empty()) {
                m_feeding = false;
                m_nextMs = chunks.empty() ? Json() : Json(end->ms);
                m_worker->send("moment", Json::object({{"text", seek.text}}));
            }
            m_stalled.start(stalledScreenMs);
        }
    } catch (const Error& error) {
        fail(error);
    }
}

/// Where there are too many, every second one goes.
void ScreenReplay::keepSnapshot() {
    m_snapshots.push_back(m_place);
    m_worker->send("keep", Json::object({{"id", m_place.chunk}}));
    if (m_snapshots.size() == mostReplaySnapshots + 1) {
        for (auto odd = m_snapshots.begin() + 1; odd != m_snapshots.end(); ++odd) {
            m_worker->send("forget", Json::object({{"id", odd->chunk}}));
            odd = m_snapshots.erase(odd);
        }
        m_spacing *= 2;
    }
}

void ScreenReplay::answer(const rpc::Message& message) {
    if (message.head["type"].str() != "moment" || m_seeks.empty() || m_feeding) {
        return;
    }
    m_stalled.stop();
    m_seeks.front().call.reply(Json::object({{"next_ms", m_nextMs}}), message.body);
    m_seeks.pop_front();
    if (!m_seeks.empty()) {
        begin();
    }
}

} // namespace nodgate::server
