#pragma once

#include "core/emulator/frame_pacer.h"
#include "core/emulator/frame_source.h"
#include "core/rpc/channel.h"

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

    rpc::Channel m_channel;
    terminal::Emulator m_emulator;
    terminal::FrameSource m_frames{m_emulator};
    terminal::FramePacer m_pacer;
    bool m_watched = false;
};

} // namespace nodgate
