#pragma once

#include "core/emulator/activity.h"
#include "core/emulator/frame_pacer.h"
#include "core/emulator/frame_source.h"
#include "core/rpc/channel.h"

#include <map>

namespace nodgate {

/// Serves one run's screen to the daemon: docs/protocol.md. Its writes block, which cannot
/// deadlock because the daemon always reads.
class ScreenWorker {
public:
    explicit ScreenWorker(Fd socket) : m_channel(std::move(socket)) {}

    /// Returns when the daemon closes the socket.
    void run();

private:
    bool waitForDaemon();
    void handle(const rpc::Message& message);
    void sendToAgent(const std::string& bytes);
    void sendFrameIfDue();
    void sendFrame();
    bool sendOnLanes(std::string_view frame);
    void sendHeldFrame();
    void tellDaemon(const Json& head, std::string_view body = {});
    void sendActivityIfDue();
    void sendMoment(const Json& request);

    rpc::Channel m_channel;
    terminal::Emulator m_emulator;
    terminal::FrameSource m_frames{m_emulator};
    terminal::FramePacer m_pacer;
    bool m_watched = false;
    std::vector<Fd> m_lanes;
    /// The last frame's. It begins with the time, so a restarted worker's numbers lie above all earlier ones.
    std::int64_t m_number =
        std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
    /// The last frame, which has left on a lane, and when the daemon is to get it.
    std::optional<terminal::EncodedFrame> m_held;
    terminal::FramePacer::Time m_heldUntil;
    std::optional<terminal::ActivityReader> m_activityReader;
    terminal::FramePacer m_activityPacer{std::chrono::milliseconds(100), 1};
    std::string m_activity;
    std::map<std::int64_t, terminal::Emulator::Snapshot> m_snapshots;
};

} // namespace nodgate
