#include "core/tunnel/tunnel.h"

#include "core/base/error.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace nodgate::tunnel {
namespace {

/// Past this, streams are not read, so that whoever writes to them waits.
constexpr std::size_t mostBacklog = std::size_t{4} << 20;

} // namespace

Tunnel::Tunnel(Side side, Handlers handlers, Times times)
    : m_handlers(std::move(handlers)), m_times(times), m_nextId(side == Side::Near ? 1 : 2) {}

void Tunnel::connect(Fd in, Fd out) {
    m_in = std::move(in);
    m_out = std::move(out);
    setNonBlocking(m_in.get());
    setNonBlocking(m_out.get());
    m_wire.restart();
    m_heard = m_pulsed = Clock::now();
}

void Tunnel::disconnect() {
    m_in.reset();
    m_out.reset();
    m_wire.suspend();
    m_handlers.down();
}

void Tunnel::open(const Json& purpose, End end) {
    const std::uint32_t id = std::exchange(m_nextId, m_nextId + 2);
    m_streams.try_emplace(id, m_wire, id, std::move(end));
    m_wire.send(Kind::Open, id, purpose.dump());
}

void Tunnel::watch(int fd, short events, std::function<void()> ready, std::function<bool()> wanted) {
    m_watches[fd] = {events, std::move(ready), std::move(wanted)};
}

void Tunnel::take(const Frame& frame) {
    if (frame.kind == Kind::Message) {
        m_handlers.message(Json::parse(frame.payload));
    } else if (frame.kind == Kind::Open) {
        if (frame.stream % 2 == m_nextId % 2 || m_streams.contains(frame.stream)) {
            throw refused("the other side opened a stream under a number that is not free");
        }
        End end = m_streams.size() < mostStreams ? m_handlers.opened(Json::parse(frame.payload)) : End();
        if (end.descriptor) {
            m_streams.try_emplace(frame.stream, m_wire, frame.stream, std::move(end));
        } else {
            m_wire.send(Kind::Reset, frame.stream);
        }
    } else if (const auto found = m_streams.find(frame.stream); found != m_streams.end()) {
        found->second.take(frame);
    }
}

void Tunnel::receive() {
    std::array<char, 131072> buffer; // Filled by read().
    const ssize_t count = ::read(m_in.get(), buffer.data(), buffer.size());
    if (count <= 0) {
        if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            disconnect();
        }
        return;
    }
    m_heard = Clock::now();
    m_wire.feed({buffer.data(), static_cast<std::size_t>(count)});
    for (bool wasUp = m_wire.up();;) {
        const std::optional<Frame> frame = m_wire.next();
        if (m_wire.up() && !std::exchange(wasUp, true)) {
            m_handlers.up();
        }
        if (!frame) {
            return;
        }
        take(*frame);
    }
}

void Tunnel::transmit() {
    const std::string_view output = m_wire.output();
    const ssize_t count = output.empty() ? 0 : ::write(m_out.get(), output.data(), output.size());
    if (count >= 0) {
        m_wire.wrote(static_cast<std::size_t>(count));
    } else if (errno != EAGAIN && errno != EINTR) {
        m_wire.wrote(output.size()); // The peer's last words may still be there to read.
    }
}

void Tunnel::keepTime() {
    const Clock::time_point now = Clock::now();
    if (connected() && now - m_heard > (m_wire.up() ? m_times.silence : m_times.greeting)) {
        disconnect();
    } else if (connected() && now - m_pulsed >= m_times.pulse) {
        m_pulsed = now;
        m_wire.acknowledge();
    }
}

void Tunnel::turn() {
    std::vector<pollfd> polled{{m_in.get(), POLLIN, 0},
                               {m_wire.output().empty() ? -1 : m_out.get(), POLLOUT, 0}};
    for (const auto& [fd, watch] : m_watches) {
        if (!watch.wanted || watch.wanted()) {
            polled.push_back({fd, watch.events, 0});
        }
    }
    const std::size_t firstStream = polled.size();
    std::vector<Stream*> streams;
    for (auto& [id, stream] : m_streams) {
        const int events = (stream.wantsToRead() && m_wire.backlog() < mostBacklog ? POLLIN : 0) |
                           (stream.wantsToWrite() ? POLLOUT : 0);
        if (events != 0) {
            polled.push_back({stream.fd(), static_cast<short>(events), 0});
            streams.push_back(&stream);
        }
    }
    const auto untilPulse = connected() ? m_pulsed + m_times.pulse - Clock::now() : m_times.pulse;
    ::poll(polled.data(), polled.size(),
           static_cast<int>(
               std::max<long>(0, std::chrono::ceil<std::chrono::milliseconds>(untilPulse).count())));

    if (polled[0].revents != 0) {
        receive();
    }
    // Before the streams, so that a terminal's new size goes ahead of what was typed after it.
    for (std::size_t index = 2; index < firstStream; ++index) {
        if (const auto found = m_watches.find(polled[index].fd);
            polled[index].revents != 0 && found != m_watches.end()) {
            const auto ready = found->second.ready; // It may unwatch itself.
            ready();
        }
    }
    for (std::size_t index = 0; index < streams.size(); ++index) {
        const int events = polled[firstStream + index].revents;
        if ((events & ~POLLIN) != 0 && streams[index]->wantsToWrite()) {
            streams[index]->write((events & (POLLHUP | POLLERR)) != 0);
        }
        if ((events & ~POLLOUT) != 0 && streams[index]->wantsToRead() && m_wire.backlog() < mostBacklog) {
            streams[index]->read();
        }
    }
    std::erase_if(m_streams, [](const auto& entry) { return entry.second.finished(); });
    keepTime();
    transmit();
}

} // namespace nodgate::tunnel
