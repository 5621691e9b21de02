#pragma once

#include "core/emulator/emulator.h"

#include <optional>

namespace nodgate::terminal {

struct EncodedFrame {
    bool full;
    std::string bytes;
};

/// Makes the frames that keep a Screen equal to an Emulator.
class FrameSource {
public:
    explicit FrameSource(const Emulator& emulator) : m_emulator(emulator) {}

    /// What has changed since the last frame, if anything has. The frame is a full one at first,
    /// and after a change of size or restart().
    std::optional<EncodedFrame> next();
    void restart() { m_rows.clear(); }

private:
    const Emulator& m_emulator;
    State m_state;
    LineNumber m_top = 0;
    int m_kept = 0;
    std::vector<std::string> m_rows;
    std::vector<std::uint64_t> m_stamps;
};

} // namespace nodgate::terminal
