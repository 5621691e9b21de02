#include "runtimes/helper/relay.h"

#include "core/base/error.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <array>
#include <semaphore>
#include <thread>

namespace nodgate::helper {
namespace {

constexpr int mostConnections = 256;
using Places = std::counting_semaphore<mostConnections>;

template <typename Address>
Fd connectTo(int family, const Address& address) {
    Fd socket(::socket(family, SOCK_STREAM, 0));
    if (socket && ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        socket.reset();
    }
    return socket;
}

/// A server that listens on "localhost" may have either address.
Fd connectInside(std::uint16_t port) {
    const sockaddr_in four{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
    Fd socket = connectTo(AF_INET, four);
    return socket ? std::move(socket) : connectTo(AF_INET6, six);
}

/// An orderly end is passed on, and leaves the other direction open. A failure ends both.
void copyBytes(int from, int to) {
    const int atOnce = 1;
    ::setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &atOnce, sizeof atOnce);
    std::array<char, 65536> buffer; // Filled by read().
    ssize_t count = 0;
    try {
        while ((count = ::read(from, buffer.data(), buffer.size())) > 0) {
            writeAll(to, {buffer.data(), static_cast<std::size_t>(count)});
        }
    } catch (const Error&) {
        // What the far side sent before it went is still to be read by the other direction.
        return;
    }
    ::shutdown(to, count == 0 ? SHUT_WR : SHUT_RDWR);
}

void relayConnection(const Fd& outside, std::uint16_t port) {
    if (const Fd inside = connectInside(port)) {
        const std::jthread inward(copyBytes, outside.get(), inside.get());
        copyBytes(inside.get(), outside.get());
    }
}

/// Where the run has no thread to spare, a connection is dropped and the relay goes on.
void unlessOutOfThreads(const auto& action, const auto& otherwise) {
    try {
        action();
    } catch (const std::system_error&) {
        otherwise();
    }
}

[[noreturn]] void acceptForever(const Published& port) {
    Places places(mostConnections);
    const auto leave = [&places] { places.release(); };
    for (;;) {
        places.acquire();
        Fd outside(::accept(port.listener.get(), nullptr, nullptr));
        if (!outside) {
            leave();
            ::usleep(50'000); // Out of descriptors, most likely.
            continue;
        }
        auto serve = [&port, &leave, socket = std::move(outside)] {
            unlessOutOfThreads([&] { relayConnection(socket, port.inside); }, [] {});
            leave();
        };
        unlessOutOfThreads([&serve] { std::thread(std::move(serve)).detach(); }, leave);
    }
}

} // namespace

void startRelay(std::vector<Published> ports, int daemonSocket) {
    const pid_t relay = ports.empty() ? 1 : ::fork();
    if (relay < 0) {
        throw systemError("cannot publish the run's ports");
    }
    if (relay > 0) {
        return;
    }
    ::close(daemonSocket);
    try {
        for (std::size_t index = 1; index < ports.size(); ++index) {
            std::thread(acceptForever, std::cref(ports[index])).detach();
        }
        acceptForever(ports.front());
    } catch (const std::exception&) {
        ::_exit(1);
    }
}

} // namespace nodgate::helper
