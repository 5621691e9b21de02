#include "core/tunnel/wire.h"

#include "core/base/error.h"

namespace nodgate::tunnel {
namespace {

// Both ends are of one build, so the greeting names no version. It only marks where the frames begin,
// since a login script may print first.
constexpr std::string_view greeting = "\x01nodgate tunnel\x02";
constexpr std::size_t mostNoise = std::size_t{1} << 20;
constexpr std::size_t headBytes = 9;
constexpr std::size_t acknowledgeAfter = std::size_t{256} << 10;
constexpr std::size_t mostKept = std::size_t{64} << 20;

void appendNumber(std::string& out, std::uint64_t number, int bytes) {
    while (bytes-- > 0) {
        out += static_cast<char>(number >> (8 * bytes));
    }
}

std::uint64_t numberIn(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) {
        number = (number << 8) | static_cast<unsigned char>(byte);
    }
    return number;
}

void appendFrame(std::string& out, Kind kind, std::uint32_t stream, std::string_view payload) {
    out += static_cast<char>(kind);
    appendNumber(out, stream, 4);
    appendNumber(out, payload.size(), 4);
    out += payload;
}

} // namespace

std::string encodeCount(std::uint64_t count) {
    std::string payload;
    appendNumber(payload, count, 8);
    return payload;
}

std::uint64_t decodeCount(std::string_view payload) {
    if (payload.size() != 8) {
        throw refused("the other side sent a malformed count");
    }
    return numberIn(payload);
}

void Wire::send(Kind kind, std::uint32_t stream, std::string_view payload) {
    if (payload.size() > largestPayload) {
        throw refused("a message for the other side is larger than 8 MiB");
    }
    if (backlog() > mostKept) {
        throw refused("the other side does not take what is sent to it");
    }
    const std::size_t start = m_kept.size();
    appendFrame(m_kept, kind, stream, payload);
    if (m_up) {
        m_output.append(m_kept, start);
    }
}

void Wire::acknowledge() {
    appendFrame(m_output, Kind::Received, 0, encodeCount(m_received));
    m_acknowledged = m_received;
}

void Wire::suspend() {
    m_up = m_greeted = false;
    m_output.clear();
    m_input.clear();
    m_written = m_read = 0;
}

void Wire::restart() {
    suspend();
    m_output = greeting;
    acknowledge();
}

void Wire::wrote(std::size_t count) {
    m_written += count;
    if (m_written >= output().size()) {
        m_output.erase(0, m_written);
        m_written = 0;
    }
}

void Wire::feed(std::string_view bytes) {
    m_input.erase(0, m_read);
    m_read = 0;
    m_input += bytes;
}

bool Wire::findGreeting() {
    const std::size_t at = m_input.find(greeting);
    if (at == std::string::npos && m_input.size() > mostNoise) {
        throw refused("the other side printed 1 MiB and no greeting");
    }
    m_read = at == std::string::npos ? 0 : at + greeting.size();
    return m_greeted = at != std::string::npos;
}

void Wire::takeAcknowledgement(std::uint64_t count) {
    if (count < m_keptFrom || count - m_keptFrom > m_kept.size()) {
        throw refused("the other side has lost its place in the run's stream");
    }
    m_kept.erase(0, count - m_keptFrom);
    m_keptFrom = count;
    if (!m_up) {
        m_up = true;
        m_output += m_kept;
    }
}

std::optional<Frame> Wire::next() {
    while (m_greeted || findGreeting()) {
        const std::string_view rest = std::string_view(m_input).substr(m_read);
        if (rest.size() < headBytes) {
            break;
        }
        const std::uint64_t kind = numberIn(rest.substr(0, 1));
        const std::uint64_t size = numberIn(rest.substr(5, 4));
        if (kind > static_cast<std::uint64_t>(Kind::Reset) || size > largestPayload || (kind != 0 && !m_up)) {
            throw refused("the other side sent a malformed frame");
        }
        if (rest.size() < headBytes + size) {
            break;
        }
        m_read += headBytes + size;
        const Frame frame{static_cast<Kind>(kind), static_cast<std::uint32_t>(numberIn(rest.substr(1, 4))),
                          rest.substr(headBytes, size)};
        if (frame.kind == Kind::Received) {
            takeAcknowledgement(decodeCount(frame.payload));
            continue;
        }
        m_received += headBytes + size;
        if (m_received - m_acknowledged >= acknowledgeAfter) {
            acknowledge();
        }
        return frame;
    }
    return std::nullopt;
}

} // namespace nodgate::tunnel
