#include "core/http/websocket.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <sys/random.h>

#include <algorithm>
#include <utility>

namespace nodgate::http {
namespace {

constexpr unsigned topBit = 0x80;
constexpr unsigned reservedBits = 0x70;
constexpr std::size_t longestControl = 125;
constexpr unsigned twoByteSize = 126;
constexpr unsigned eightByteSize = 127;

bool isControl(Opcode opcode) {
    return opcode >= Opcode::Close;
}

void appendBigEndian(std::string& out, std::uint64_t value, int bytes) {
    for (int shift = 8 * (bytes - 1); shift >= 0; shift -= 8) {
        out.push_back(static_cast<char>(value >> shift));
    }
}

void appendMasked(std::string& out, std::string_view bytes, std::array<char, 4> mask, std::uint64_t phase) {
    const std::size_t start = out.size();
    char* const added = out.append(bytes).data() + start;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        added[i] = static_cast<char>(added[i] ^ mask[(phase + i) % mask.size()]);
    }
}

} // namespace

std::optional<SocketMessage> SocketReader::read(std::string_view& bytes) {
    while (m_frame || readHeader(bytes)) {
        const bool control = isControl(m_frame->opcode);
        const std::string_view part = bytes.substr(0, m_frame->size - m_frame->taken);
        appendMasked(control ? m_control : m_message.payload, part, m_frame->mask, m_frame->taken);
        bytes.remove_prefix(part.size());
        m_frame->taken += part.size();
        if (m_frame->taken < m_frame->size) {
            break;
        }
        const Frame frame = *std::exchange(m_frame, std::nullopt);
        if (control) {
            return SocketMessage{frame.opcode, std::exchange(m_control, {})};
        }
        if (frame.last) {
            m_inMessage = false;
            return std::exchange(m_message, {});
        }
    }
    return std::nullopt;
}

bool SocketReader::readHeader(std::string_view& bytes) {
    if (bytes.size() < 2) {
        return false;
    }
    const auto first = static_cast<std::uint8_t>(bytes[0]);
    const auto second = static_cast<std::uint8_t>(bytes[1]);
    const bool masked = (second & topBit) != 0;
    if ((first & reservedBits) != 0) {
        throw BadFrame("a frame uses compression or another extension, and none was agreed");
    }
    if (masked != (m_writer == Side::Client)) {
        throw BadFrame("a client's frames must be masked, and a server's must not");
    }
    const unsigned shortSize = second & ~topBit;
    const std::size_t sizeBytes = shortSize == eightByteSize ? 8 : shortSize == twoByteSize ? 2 : 0;
    const std::size_t maskBytes = masked ? 4 : 0;
    if (bytes.size() < 2 + sizeBytes + maskBytes) {
        return false;
    }
    Frame frame{static_cast<Opcode>(first & 0x0F), (first & topBit) != 0, sizeBytes == 0 ? shortSize : 0};
    for (const char byte : bytes.substr(2, sizeBytes)) {
        frame.size = frame.size << 8 | static_cast<std::uint8_t>(byte);
    }
    std::ranges::copy(bytes.substr(2 + sizeBytes, maskBytes), frame.mask.begin());
    admit(frame);
    bytes.remove_prefix(2 + sizeBytes + maskBytes);
    m_frame = frame;
    return true;
}

void SocketReader::admit(const Frame& frame) {
    if (frame.opcode > (isControl(frame.opcode) ? Opcode::Pong : Opcode::Binary)) {
        throw BadFrame("a frame has an unknown opcode");
    }
    if (isControl(frame.opcode)) {
        if (!frame.last || frame.size > longestControl) {
            throw BadFrame("a control frame is fragmented or too long");
        }
        return;
    }
    if ((frame.opcode == Opcode::Continuation) != m_inMessage) {
        throw BadFrame("a message's frames are out of order");
    }
    if (frame.size > m_limit - m_message.payload.size()) {
        throw BadFrame("a message is past the limit of " + std::to_string(m_limit) + " bytes",
                       CloseCode::TooBig);
    }
    if (!std::exchange(m_inMessage, true)) {
        m_message.opcode = frame.opcode;
    }
}

std::string frameOf(const SocketMessage& message, Side writer, bool last) {
    const std::size_t size = message.payload.size();
    const int sizeBytes = size > 0xFFFF ? 8 : size >= twoByteSize ? 2 : 0;
    const std::size_t shortSize = sizeBytes == 8 ? eightByteSize : sizeBytes == 2 ? twoByteSize : size;
    std::string out;
    out.push_back(static_cast<char>((last ? topBit : 0) | static_cast<unsigned>(message.opcode)));
    out.push_back(static_cast<char>((writer == Side::Client ? topBit : 0) | shortSize));
    appendBigEndian(out, size, sizeBytes);
    if (writer == Side::Server) {
        return out.append(message.payload);
    }
    std::array<char, 4> mask{};
    if (::getrandom(mask.data(), mask.size(), 0) < 0) {
        throw systemError("cannot make a frame's mask");
    }
    appendMasked(out.append(mask.data(), mask.size()), message.payload, mask, 0);
    return out;
}

SocketMessage closeMessage(CloseCode code, std::string_view reason) {
    constexpr std::size_t roomForReason = 120; // The code and an ellipsis take the rest.
    SocketMessage message{Opcode::Close};
    appendBigEndian(message.payload, static_cast<std::uint16_t>(code), 2);
    message.payload.append(elided(revealed(reason), roomForReason));
    return message;
}

} // namespace nodgate::http
