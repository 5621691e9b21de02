#include "runtimes/tether/tether.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <vector>

namespace nodgate::tether {
namespace {

constexpr std::size_t headBytes = 5;
constexpr std::size_t tailBytes = 4;
constexpr std::size_t pieceBytes = 32 << 10;
constexpr auto heartbeat = std::chrono::seconds(10);
constexpr auto longestSilence = std::chrono::seconds(45);

// Daytona queues 256 reads of its terminal, of 2 to 4 KiB each where output is heavy, and then drops.
// A frame costs one such read more than its size, so that small frames cannot fill the queue either.
constexpr std::int64_t frameCost = 2 << 10;
constexpr std::int64_t outputWindow = 256 << 10;
constexpr std::int64_t inputWindow = 1 << 20;
constexpr std::int64_t creditStep = 64 << 10;

std::int64_t costOf(const std::string& payload) {
    return frameCost + static_cast<std::int64_t>(payload.size());
}

void appendCount(std::string& out, std::uint32_t count) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        out += static_cast<char>(count >> shift);
    }
}

std::uint32_t countAt(std::string_view bytes, std::size_t place) {
    std::uint32_t count = 0;
    for (const char byte : bytes.substr(place, 4)) {
        count = count << 8U | static_cast<unsigned char>(byte);
    }
    return count;
}

Error damaged() {
    return refused("bytes were lost or changed on the way");
}

bool mayRetry() {
    return errno == EAGAIN || errno == EINTR;
}

} // namespace

std::string Framer::encode(const Frame& frame) {
    std::string bytes(1, static_cast<char>(frame.kind));
    appendCount(bytes, static_cast<std::uint32_t>(frame.payload.size()));
    bytes += frame.payload;
    m_written += static_cast<std::uint32_t>(bytes.size() + tailBytes);
    appendCount(bytes, m_written);
    return bytes;
}

std::optional<Frame> Framer::decode(std::string_view& bytes) {
    if (bytes.size() < headBytes) {
        return std::nullopt;
    }
    const std::size_t size = countAt(bytes, 1);
    if (size > largestPayload || std::string_view("012cwsxq").find(bytes[0]) == std::string_view::npos) {
        throw damaged();
    }
    const std::size_t whole = headBytes + size + tailBytes;
    if (bytes.size() < whole) {
        return std::nullopt;
    }
    m_read += static_cast<std::uint32_t>(whole);
    if (countAt(bytes, headBytes + size) != m_read) {
        throw damaged();
    }
    Frame frame{static_cast<Kind>(bytes[0]), std::string(bytes.substr(headBytes, size))};
    bytes.remove_prefix(whole);
    return frame;
}

Tether::Tether(End end, int from, int to)
    : m_from(from), m_to(to), m_greeted(end == End::Porter),
      m_credit(end == End::Home ? inputWindow : outputWindow),
      m_allowed(end == End::Home ? outputWindow : inputWindow),
      m_outgoing(end == End::Porter ? greeting : "") {
    setNonBlocking(from);
    setNonBlocking(to);
}

void Tether::send(const Frame& frame) {
    m_outgoing += m_framer.encode(frame);
    m_spoke = Clock::now();
}

void Tether::carry(Kind kind, Fd fd) {
    m_sources[kind] = std::move(fd);
}

void Tether::deliver(Kind kind, Fd fd) {
    // A descriptor that others share stays blocking. Once writable, it takes PIPE_BUF without a wait.
    const bool blocks = (::fcntl(fd.get(), F_GETFL) & O_NONBLOCK) == 0;
    Sink& sink = m_sinks[kind];
    sink.fd = std::move(fd);
    sink.largestWrite = blocks ? PIPE_BUF : pieceBytes;
}

bool Tether::delivering() const {
    return std::ranges::any_of(
        m_sinks, [](const auto& sink) { return sink.second.fd && !sink.second.pieces.empty(); });
}

void Tether::leave() {
    m_sources.clear();
    send({Kind::Leave, ""});
    try {
        for (speak(); !m_outgoing.empty();) {
            step();
        }
    } catch (const Error&) {
    }
}

std::optional<Frame> Tether::step(int other) {
    if (!m_controls.empty()) {
        Frame frame = std::move(m_controls.front());
        m_controls.pop_front();
        return frame;
    }
    std::vector<pollfd> watched{
        {m_from, POLLIN, 0}, {m_greeted && !m_outgoing.empty() ? m_to : -1, POLLOUT, 0}, {other, POLLIN, 0}};
    for (const auto& [kind, sink] : m_sinks) {
        watched.push_back({sink.pieces.empty() ? -1 : sink.fd.get(), POLLOUT, 0});
    }
    std::vector<Kind> sources;
    for (const auto& [kind, fd] : m_sources) {
        watched.push_back({m_credit > 0 ? fd.get() : -1, POLLIN, 0});
        sources.push_back(kind);
    }
    if (::poll(watched.data(), watched.size(), 1000) < 0 && errno != EINTR) {
        throw systemError("cannot wait for the line");
    }
    auto next = watched.begin() + 3;
    for (auto& [kind, sink] : m_sinks) {
        if ((next++)->revents != 0) {
            pour(sink);
        }
    }
    for (const Kind kind : sources) {
        if ((next++)->revents != 0 && m_credit > 0) {
            draw(kind);
        }
    }
    if (watched[0].revents != 0) {
        hear();
    }
    if (Clock::now() - m_heard > longestSilence) {
        throw refused("the line has been silent for " + std::to_string(longestSilence.count()) + " seconds");
    }
    if (m_owed >= creditStep || Clock::now() - m_spoke > heartbeat) {
        m_allowed += m_owed;
        send({Kind::Credit, std::to_string(std::exchange(m_owed, 0))});
    }
    speak();
    return std::nullopt;
}

void Tether::hear() {
    std::array<char, 2 * pieceBytes> buffer;
    const ssize_t count = ::read(m_from, buffer.data(), buffer.size());
    if (count < 0 && mayRetry()) {
        return;
    }
    if (count <= 0) {
        const std::string words = m_greeted ? "" : std::string(trimmed(m_incoming));
        throw refused("the line has closed" + (words.empty() ? "" : " after \"" + words + "\""));
    }
    m_incoming.append(buffer.data(), static_cast<std::size_t>(count));
    if (!m_greeted) {
        const std::size_t place = m_incoming.find(greeting);
        if (place == std::string::npos) {
            m_incoming.erase(0, m_incoming.size() - std::min<std::size_t>(m_incoming.size(), 200));
            return;
        }
        m_incoming.erase(0, place + greeting.size());
        m_greeted = true;
    }
    m_heard = Clock::now();
    std::string_view rest = m_incoming;
    while (std::optional<Frame> frame = m_framer.decode(rest)) {
        accept(std::move(*frame));
    }
    m_incoming.erase(0, m_incoming.size() - rest.size());
}

void Tether::accept(Frame frame) {
    if (frame.kind == Kind::Credit) {
        m_credit += std::clamp<std::int64_t>(parseInteger(frame.payload).value_or(0), 0, 2 * inputWindow);
        m_credit = std::min(m_credit, inputWindow);
    } else if (frame.kind == Kind::Input || frame.kind == Kind::Output || frame.kind == Kind::Errors) {
        if (m_allowed <= 0) {
            throw refused("the other end has sent more than it was allowed to");
        }
        m_allowed -= costOf(frame.payload);
        m_sinks[frame.kind].pieces.push_back(std::move(frame.payload));
    } else {
        m_controls.push_back(std::move(frame));
    }
}

void Tether::speak() {
    if (!m_greeted || m_outgoing.empty()) {
        return;
    }
    const ssize_t count = ::write(m_to, m_outgoing.data(), m_outgoing.size());
    if (count < 0 && !mayRetry()) {
        throw refused("the line has closed");
    }
    m_outgoing.erase(0, static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
}

void Tether::draw(Kind kind) {
    std::array<char, pieceBytes> buffer;
    const ssize_t count = ::read(m_sources.at(kind).get(), buffer.data(), buffer.size());
    if (count < 0 && mayRetry()) {
        return;
    }
    const Frame frame{kind,
                      std::string(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)))};
    m_credit -= costOf(frame.payload);
    send(frame);
    if (count <= 0) {
        m_sources.erase(kind);
    }
}

void Tether::pour(Sink& sink) {
    const std::string& piece = sink.pieces.front();
    const std::size_t size = std::min(piece.size() - sink.written, sink.largestWrite);
    const ssize_t count = size == 0 ? 0 : ::write(sink.fd.get(), piece.data() + sink.written, size);
    if (count < 0 && mayRetry()) {
        return;
    }
    // What a reader no longer takes is dropped.
    sink.written = count < 0 ? piece.size() : sink.written + static_cast<std::size_t>(count);
    if (sink.written == piece.size()) {
        if (piece.empty()) {
            sink.fd.reset();
        }
        m_owed += costOf(piece);
        sink.written = 0;
        sink.pieces.pop_front();
    }
}

} // namespace nodgate::tether
