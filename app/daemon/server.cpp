#include "app/daemon/server.h"

#include "app/daemon/methods/methods.h"
#include "app/daemon/terminal/key_lane.h"
#include "core/base/text.h"
#include "core/rpc/control_socket.h"
#include "core/rpc/release.h"

#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::size_t slowClientBacklog = std::size_t{4} << 20;
constexpr std::size_t stuckClientBacklog = rpc::maxBodyBytes + rpc::maxHeadBytes;
constexpr int receiptEventMs = 50;

std::string greet(const Json& params) {
    const passwd* user = ::getpwuid(::geteuid());
    const std::string name = user != nullptr ? user->pw_name : std::to_string(::geteuid());
    return "user:" + name + " via " + revealed(elided(params["client"].str(), 32));
}

} // namespace

Server::Server(const Paths& paths)
    : m_receiptTimer([this] {
          m_outbox.receiptsAdded();
          for (const auto& [run, seq] : std::exchange(m_newReceipts, {})) {
              broadcast(Json::object({{"event", "run.receipts"}, {"run", run}, {"seq", seq}}));
          }
      }),
      m_supervisor(paths, *this), m_listener(rpc::listenOnControlSocket(paths)),
      m_incoming(m_listener.get(), loop::Watch::Until::Readable, [this] { accept(); }),
      m_acceptAgain([this] { m_incoming.setEnabled(true); }), m_leaveTimer([this] {
          for (const auto& connection : m_connections) {
              connection->link->flush();
          }
          loop::quit();
      }) {}

void Server::accept() {
    Fd socket(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket && (errno == EMFILE || errno == ENFILE)) {
        m_incoming.setEnabled(false);
        m_acceptAgain.start(200);
    }
    ucred peer{};
    socklen_t size = sizeof peer;
    if (!socket || ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
        peer.uid != ::geteuid()) {
        return;
    }
    const auto& connection = m_connections.emplace_back(std::make_shared<Connection>());
    const std::weak_ptr weak = connection;
    connection->pid = peer.pid;
    connection->link.emplace(
        std::move(socket),
        loop::Link::Handlers{
            .message = [this, weak](const rpc::Message& message) { handle(weak.lock(), message); },
            .closed = [this, weak] { drop(weak.lock()); },
            .drained = [this, weak] { caughtUp(*weak.lock()); }});
}

void Server::handle(const std::shared_ptr<Connection>& connection, const rpc::Message& message) {
    if (connection->link->backlog() > stuckClientBacklog) {
        throw refused("a client goes on asking, and reads no reply"); // The link then closes.
    }
    const Call call(connection, message.head["id"]);
    const std::string& method = message.head["method"].str();
    call.attempt([&] {
        m_supervisor.services().clock->look();
        if (connection->keys) {
            connection->keys->drain();
        }
        if (method == "hello") {
            connection->identity = greet(message.head["params"]);
            connection->protocol = message.head["params"]["protocol"].integer();
            call.reply(rpc::ownGreeting());
        } else if (connection->identity.empty()) {
            throw badInput("a client must say hello first");
        } else if (connection->protocol != rpc::protocolVersion && method != "daemon.stop") {
            // A client of any release can find the daemon and stop it, which is the way out of a mismatch.
            throw rpc::protocolMismatch(connection->protocol, rpc::protocolVersion);
        } else {
            dispatch(method, {*this, m_supervisor, *connection, call, message.head["params"], message.body});
        }
    });
}

void Server::drop(const std::shared_ptr<Connection>& connection) {
    if (const auto keys = std::exchange(connection->keys, {})) {
        keys->drain();
    }
    while (!connection->watched.empty()) {
        unwatch(*connection, m_supervisor.find(connection->watched.begin()->first));
    }
    std::erase(m_connections, connection);
    leaveIfAlone();
    m_supervisor.stopIfLive(connection->ownedRun, connection->identity);
}

void Server::watch(Connection& connection, Run& run) {
    run.screen().setWatched(true);
    connection.watched[run.id()] = Connection::Frames::AwaitingFull;
}

void Server::unwatch(Connection& connection, Run& run) {
    if (connection.watched.erase(run.id()) > 0 && std::ranges::none_of(m_connections, [&](const auto& other) {
            return other->watched.contains(run.id());
        })) {
        run.screen().setWatched(false);
        run.releaseIdleScreen();
    }
}

void Server::caughtUp(Connection& connection) {
    for (const auto& [run, frames] : connection.watched) {
        if (frames == Connection::Frames::Behind) {
            watch(connection, m_supervisor.find(run));
        }
    }
}

void Server::frameDrawn(const std::string& run, std::string_view frame, bool full, std::int64_t number) {
    using enum Connection::Frames;
    for (const auto& connection : m_connections) {
        const auto found = connection->watched.find(run);
        if (found == connection->watched.end()) {
            continue;
        }
        Connection::Frames& frames = found->second;
        if (connection->link->backlog() > slowClientBacklog) {
            frames = Behind;
        } else if (frames == Flowing || full) {
            frames = Flowing;
            connection->link->send(
                Json::object({{"event", "terminal.frame"}, {"run", run}, {"number", number}}), frame);
        }
    }
}

void Server::broadcast(const Json& event) {
    for (const auto& connection : std::vector(m_connections)) {
        if (connection->link->backlog() > stuckClientBacklog) {
            drop(connection);
        } else if (connection->subscribed) {
            connection->link->send(event);
        }
    }
}

void Server::runChanged(const Json& run) {
    m_supervisor.housekeeper().runChanged(run);
    broadcast(Json::object({{"event", "run.changed"}, {"run", run}}));
}

void Server::runRemoved(const std::string& run) {
    for (const auto& connection : m_connections) {
        connection->watched.erase(run);
    }
    broadcast(Json::object({{"event", "run.removed"}, {"run", run}}));
}

void Server::workflowChanged(const Json& workflow) {
    broadcast(Json::object({{"event", "workflow.changed"}, {"workflow", workflow}}));
}

void Server::workflowRemoved(const std::string& workflow) {
    broadcast(Json::object({{"event", "workflow.removed"}, {"workflow", workflow}}));
}

void Server::receiptAdded(const std::string& run, std::int64_t seq) {
    m_newReceipts[run] = seq;
    m_receiptTimer.startUnlessRunning(receiptEventMs);
}

void Server::approvalsChanged() {
    const Json approvals = m_supervisor.services().approvals.toJson();
    m_outbox.approvalsChanged(approvals);
    broadcast(Json::object({{"event", "approvals.changed"}, {"approvals", approvals}}));
}

void Server::shutDown(const std::string& by, const loop::Callback& done) {
    m_supervisor.shutDown(by, [this, done] {
        m_api.stop();
        ::unlink(m_supervisor.services().paths.socket().c_str());
        done();
        // Attached clients get a moment to fetch the last of their runs.
        m_leaving = true;
        m_leaveTimer.start(1000);
        leaveIfAlone();
    });
}

void Server::leaveIfAlone() {
    if (m_leaving && std::ranges::none_of(m_connections, &Connection::subscribed)) {
        m_leaveTimer.start(0);
    }
}

} // namespace nodgate::server
