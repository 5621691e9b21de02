#pragma once

#include "core/base/json.h"
#include "core/tunnel/stream.h"

#include <chrono>
#include <map>

namespace nodgate::tunnel {

/// Messages and streams between a run's bridge and its keeper on the far machine. They outlast the
/// connection: without one nothing moves, and with the next all goes on where it stood.
/// It is also its process's event loop, and needs SIGPIPE ignored.
class Tunnel {
public:
    enum class Side { Near, Far };
    using Clock = std::chrono::steady_clock;
    static constexpr std::size_t mostStreams = 2048;

    struct Handlers {
        std::function<void(const Json&)> message;
        /// The peer has opened a stream.
        std::function<End(const Json& purpose)> opened;
        /// The peer has greeted on a new connection.
        std::function<void()> up;
        /// The connection has ended or fallen silent, whether or not it was up.
        std::function<void()> down;
    };

    struct Times {
        std::chrono::milliseconds pulse{5'000};     ///< Between signs of life.
        std::chrono::milliseconds silence{20'000};  ///< After which a connection counts as lost.
        std::chrono::milliseconds greeting{90'000}; ///< The same, before it is up.
    };

    Tunnel(Side side, Handlers handlers, Times times);

    /// Takes the place of any earlier connection.
    void connect(Fd in, Fd out);
    bool connected() const { return static_cast<bool>(m_in); }

    void send(const Json& message) { m_wire.send(Kind::Message, 0, message.dump()); }
    void open(const Json& purpose, End end);
    std::size_t streams() const { return m_streams.size(); }

    /// Calls `ready` while poll() reports one of `events`, and while `wanted`, if given, holds.
    void watch(int fd, short events, std::function<void()> ready, std::function<bool()> wanted = {});
    void unwatch(int fd) { m_watches.erase(fd); }

    /// Waits for one pulse at most, and does what is due. Throws where the peer breaks the protocol.
    void turn();

private:
    struct Watch {
        short events;
        std::function<void()> ready;
        std::function<bool()> wanted;
    };

    void receive();
    void take(const Frame& frame);
    void transmit();
    void keepTime();
    void disconnect();

    Handlers m_handlers;
    Times m_times;
    Wire m_wire;
    Fd m_in;
    Fd m_out;
    Clock::time_point m_heard;
    Clock::time_point m_pulsed;
    std::uint32_t m_nextId; ///< Odd on the near side, even on the far one.
    std::map<std::uint32_t, Stream> m_streams;
    std::map<int, Watch> m_watches;
};

} // namespace nodgate::tunnel
