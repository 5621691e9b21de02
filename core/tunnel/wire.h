#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace nodgate::tunnel {

enum class Kind : std::uint8_t { Received, Message, Open, Data, Credit, End, Reset };

constexpr std::size_t largestPayload = std::size_t{8} << 20;

struct Frame {
    Kind kind;
    std::uint32_t stream;
    std::string_view payload; ///< Valid until the next feed() or restart().
};

/// Frames that arrive once each and in order, over any number of connections that may be cut at any byte.
/// What was sent is kept until the peer says that it has it. This does no input or output itself.
class Wire {
public:
    /// Throws where the peer has left too much unacknowledged.
    void send(Kind kind, std::uint32_t stream, std::string_view payload = {});
    /// Tells the peer how much has arrived, which also shows that this side lives.
    void acknowledge();

    /// Begins a new connection, and forgets what the last one left half said.
    void restart();
    /// Sends nothing more until the next restart().
    void suspend();
    /// Whether the peer has greeted on this connection.
    bool up() const { return m_up; }

    std::string_view output() const { return std::string_view(m_output).substr(m_written); }
    void wrote(std::size_t count);
    /// Bytes that are kept for the peer.
    std::size_t backlog() const { return std::max(m_kept.size(), output().size()); }

    void feed(std::string_view bytes);
    /// The next whole frame, never a Received. Throws where the peer breaks the protocol.
    std::optional<Frame> next();

private:
    bool findGreeting();
    void takeAcknowledgement(std::uint64_t count);

    std::string m_kept;
    std::uint64_t m_keptFrom = 0;
    std::string m_output;
    std::size_t m_written = 0;

    std::string m_input;
    std::size_t m_read = 0;
    std::uint64_t m_received = 0;
    std::uint64_t m_acknowledged = 0;
    bool m_greeted = false;
    bool m_up = false;
};

/// A count as a frame's payload.
std::string encodeCount(std::uint64_t count);
/// Throws where the payload is no count.
std::uint64_t decodeCount(std::string_view payload);

} // namespace nodgate::tunnel
