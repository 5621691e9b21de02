#pragma once

#include <climits>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

/// A lane is a packet pipe from a screen worker to a client. It brings small frames ahead of the daemon,
/// which still passes on every frame, so a lane may lose any. Frames are numbered, and the first to arrive
/// counts.
namespace nodgate::terminal {

constexpr std::size_t largestLanePacket = PIPE_BUF;

/// Empty where the frame is too large.
inline std::string lanePacket(std::int64_t number, std::string_view frame) {
    if (sizeof number + frame.size() > largestLanePacket) {
        return {};
    }
    return std::string(reinterpret_cast<const char*>(&number), sizeof number).append(frame);
}

/// Picks, of what arrives by both ways, each frame once and in its order.
class FrameOrder {
public:
    /// The packet's frame where it is the next, and else nothing.
    std::string_view fromLane(std::string_view packet) {
        std::int64_t number = 0;
        if (packet.size() <= sizeof number) {
            return {};
        }
        std::memcpy(&number, packet.data(), sizeof number);
        if (m_last <= 0 || number <= m_last || number - m_last != 1) {
            return {};
        }
        m_last = number;
        return packet.substr(sizeof number);
    }

    /// Whether the daemon's frame is new. An older daemon gives no number, which reads as 0.
    bool fromDaemon(std::int64_t number) {
        const bool seen = number > m_passed && number <= m_last;
        m_passed = number;
        m_last = seen ? m_last : number;
        return !seen;
    }

private:
    std::int64_t m_last = 0;   ///< The last that was picked.
    std::int64_t m_passed = 0; ///< The last that the daemon passed on.
};

} // namespace nodgate::terminal
