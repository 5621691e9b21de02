#include "core/localserver/responder.h"

#include "core/localserver/wire.h"

#include <poll.h>

namespace nodgate::localserver {
namespace {

std::string replyHead(int status, const http::Headers& headers, const Header& framing) {
    std::string out;
    http::appendStatusLine(out, status);
    for (const Header& header : headers) {
        http::appendHeader(out, header.name, header.value);
    }
    http::appendHeader(out, framing.name, framing.value);
    return out.append("\r\n");
}

} // namespace

bool Responder::reply(int status, std::string_view body, const http::Headers& headers) {
    return raw(replyHead(status, headers, {"Content-Length", std::to_string(body.size())})
                   .append(m_headOnly ? "" : body));
}

bool Responder::beginStream(int status, const http::Headers& headers) {
    m_streaming = !m_headOnly;
    return raw(replyHead(status, headers, {"Transfer-Encoding", "chunked"}));
}

bool Responder::chunk(std::string_view bytes) {
    std::string out;
    http::appendChunk(out, bytes);
    return m_streaming && raw(out);
}

bool Responder::endStream() {
    return std::exchange(m_streaming, false) && raw(http::lastChunk);
}

/// The server stops by shutting its sockets down, which ends this wait too.
bool Responder::pause(std::chrono::milliseconds time) {
    using Clock = std::chrono::steady_clock;
    const auto end = Clock::now() + time;
    while (m_open && Clock::now() < end) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
        pollfd hangUp{m_wire.fd(), POLLRDHUP, 0};
        m_open = ::poll(&hangUp, 1, std::max(0, static_cast<int>(left.count()))) <= 0;
    }
    return m_open;
}

bool Responder::raw(std::string_view bytes) {
    m_answered = true;
    m_open = m_open && m_wire.write(bytes);
    return m_open;
}

Wire& Responder::takeOver() {
    m_answered = true;
    m_open = false;
    return m_wire;
}

void Responder::close() {
    m_wire.finishWriting();
    m_open = false;
}

void Responder::cut() {
    m_wire.reset();
    m_open = false;
}

bool Responder::finish() {
    if (!m_answered) {
        reply(500, "The handler sent no reply.\n");
    }
    endStream();
    return m_open;
}

} // namespace nodgate::localserver
