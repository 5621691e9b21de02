#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

/// WebSocket framing (RFC 6455), with no extensions.
namespace nodgate::http {

enum class Opcode : std::uint8_t { Continuation = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };
enum class CloseCode : std::uint16_t { ProtocolError = 1002, Policy = 1008, TooBig = 1009 };
/// Who writes the frames. A client must mask them, and a server must not.
enum class Side { Client, Server };

/// A whole message, or a control frame.
struct SocketMessage {
    Opcode opcode = Opcode::Text;
    std::string payload;

    bool operator==(const SocketMessage&) const = default;
};

class BadFrame : public std::runtime_error {
public:
    explicit BadFrame(const std::string& cause, CloseCode code = CloseCode::ProtocolError)
        : std::runtime_error(cause), m_code(code) {}

    CloseCode code() const { return m_code; }

private:
    CloseCode m_code;
};

/// Joins one side's frames into messages.
class SocketReader {
public:
    SocketReader(Side writer, std::size_t messageLimit) : m_writer(writer), m_limit(messageLimit) {}

    /// Takes from the front of `bytes`, up to the end of a message. What it leaves must be offered
    /// again. Throws BadFrame.
    std::optional<SocketMessage> read(std::string_view& bytes);
    std::size_t heldBytes() const { return m_message.payload.size(); }

private:
    struct Frame {
        Opcode opcode;
        bool last;
        std::uint64_t size;
        std::array<char, 4> mask{};
        std::uint64_t taken = 0;
    };

    bool readHeader(std::string_view& bytes);
    void admit(const Frame& frame);

    Side m_writer;
    std::size_t m_limit;
    std::optional<Frame> m_frame;
    SocketMessage m_message;
    std::string m_control;
    bool m_inMessage = false;
};

/// One frame, with a fresh mask where `writer` is the client.
std::string frameOf(const SocketMessage& message, Side writer, bool last = true);
/// Shortens the reason to fit.
SocketMessage closeMessage(CloseCode code, std::string_view reason);

} // namespace nodgate::http
