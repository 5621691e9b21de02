#include "app/bridge/bridge.h"

#include "core/base/text.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

namespace nodgate::bridge {
namespace {

/// More than a run has to say from its start to its end.
constexpr int mostFarMessages = 32;

std::string shown(const Json& text) {
    return revealed(elided(text.str(), 2000));
}

} // namespace

Bridge::Bridge(Fd daemon, Fd hatch)
    : m_daemon(std::move(daemon)), m_hatch(std::move(hatch)),
      m_tunnel(
          tunnel::Tunnel::Side::Near,
          {.message = [this](const Json& message) { hearFar(message); },
           .opened = [this](const Json& ends) { return tunnel::End{m_chute ? m_chute->pass(ends) : Fd()}; },
           .up =
               [this] {
                   tell(Json::object({{"type", "up"}}));
               },
           .down =
               [this] {
                   tell(Json::object({{"type", "down"}}));
               }},
          {}) {
    m_tunnel.watch(m_daemon.fd(), POLLIN, [this] { hearDaemon(); });
}

void Bridge::run() {
    try {
        while (m_attended) {
            m_tunnel.turn();
        }
    } catch (const std::exception& error) {
        tell(Json::object({{"type", "broken"}, {"cause", shown(error.what())}}));
        throw;
    }
    // With nobody to supervise it, the agent must end. Its files stay, for the next daemon to fetch.
    m_tunnel.send(Json::object({{"type", "leave"}}));
    const auto limit = tunnel::Tunnel::Clock::now() + std::chrono::seconds(20);
    while (m_tunnel.connected() && tunnel::Tunnel::Clock::now() < limit) {
        m_tunnel.turn();
    }
}

void Bridge::tell(const Json& message) {
    try {
        m_daemon.send(message);
    } catch (const Error&) { // Reading shows that the daemon has gone.
    }
}

void Bridge::hearDaemon() {
    if (!m_daemon.fill()) {
        m_attended = false;
        m_tunnel.unwatch(m_daemon.fd());
    }
    while (const std::optional<rpc::Message> message = m_daemon.buffered()) {
        message->head["type"].str() == "take" ? take(message->head) : m_tunnel.send(message->head);
    }
}

void Bridge::take(const Json& purpose) {
    m_hatch.receive();
    Fd descriptor = m_hatch.takeAttached();
    if (const std::string& kind = purpose["kind"].str(); kind == "link") {
        Fd copy(::dup(descriptor.get()));
        m_tunnel.connect(std::move(descriptor), std::move(copy));
    } else if (kind == "terminal" || kind == "stdio") {
        openAwaited(purpose, std::move(descriptor));
    } else if (kind == "port") {
        publish(purpose, std::move(descriptor));
    } else if (kind == "chute") {
        m_chute.emplace(m_tunnel, std::move(descriptor));
    } else if (kind == "door") {
        m_tunnel.watch(m_door.emplace(std::move(descriptor)).fd(), POLLIN, [this] { hearDoor(); });
    } else {
        m_tunnel.open(purpose, {std::move(descriptor)});
    }
}

void Bridge::openAwaited(const Json& purpose, Fd descriptor) {
    ++m_undelivered;
    m_tunnel.open(purpose, {.descriptor = std::move(descriptor), .delivered = [this] {
                                --m_undelivered;
                                reportExit();
                            }});
}

void Bridge::publish(const Json& purpose, Fd listener) {
    const int socket = m_published.emplace_back(std::move(listener)).get();
    setNonBlocking(socket);
    m_tunnel.watch(
        socket, POLLIN,
        [this, socket, purpose] {
            if (Fd connection{::accept(socket, nullptr, nullptr)}) {
                m_tunnel.open(purpose, {std::move(connection)});
            }
        },
        [this] { return m_tunnel.streams() < tunnel::Tunnel::mostStreams / 2; });
}

void Bridge::hearDoor() {
    if (!m_door->fill()) {
        m_tunnel.unwatch(m_door->fd());
    }
    if (Fd gate = m_door->buffered() ? m_door->takeAttached() : Fd()) {
        m_tunnel.open(Json::object({{"kind", "gate"}}), {std::move(gate)});
    }
}

void Bridge::hearFar(const Json& message) {
    if (++m_farMessages > mostFarMessages) {
        throw refused("the other side sends messages that no run has a use for");
    }
    const std::string& type = message["type"].str();
    Json clean = Json::object({{"type", type},
                               {"port", std::clamp<std::int64_t>(message["port"].integer(), 0, 65535)},
                               {"status", std::clamp<std::int64_t>(message["status"].integer(), 0, 255)}});
    if (type == "exited") {
        m_exit = clean.set("errors", shown(message["errors"])).set("remedy", shown(message["remedy"]));
        reportExit();
    } else if (type == "failed") {
        const Json& error = message["error"];
        tell(clean.set("error",
                       rpc::errorToJson(cannotStart(shown(error["message"]), shown(error["remedy"])))));
    } else if (type == "listening" || type == "started" || type == "finished") {
        tell(clean);
    }
}

void Bridge::reportExit() {
    if (m_undelivered == 0 && !m_exit.isNull()) {
        tell(std::exchange(m_exit, {}));
    }
}

} // namespace nodgate::bridge
