#pragma once

#include "core/base/error.h"
#include "core/base/json.h"

#include <optional>

namespace nodgate::rpc {

/// The version of the protocol between the daemon and its clients: docs/protocol.md.
constexpr int protocolVersion = 1;
constexpr std::size_t maxHeadBytes = std::size_t{128} << 20;
constexpr std::size_t maxBodyBytes = std::size_t{512} << 20;
/// The descriptor on which a worker or the helper finds its socket to the daemon.
constexpr int inheritedChannel = 3;

/// What nodgate's processes say to each other: a JSON object, and raw bytes beside it.
struct Message {
    Json head;
    std::string body;
};

/// Appends one frame: the sizes of head and body as 32-bit big-endian numbers, then both.
void encode(std::string& out, const Json& head, std::string_view body = {});

/// Cuts a byte stream into messages.
class Decoder {
public:
    void feed(std::string_view bytes);
    /// The next whole message. Throws where a frame is past the limits or its head is not JSON.
    std::optional<Message> next();

private:
    std::string m_buffer;
    std::size_t m_start = 0;
};

/// {status, message, remedy}
Json errorToJson(const std::exception& exception);
Error errorFromJson(const Json& error);

} // namespace nodgate::rpc
