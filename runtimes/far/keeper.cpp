#include "runtimes/far/keeper.h"

#include "core/mirror/serve.h"

#include <poll.h>
#include <sodium/utils.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

namespace nodgate::far {
namespace {

constexpr std::size_t mostVisitors = 16;

/// A copied program stays for the next run, until none has used it for a month.
void keepPrograms(const std::vector<std::string>& used) {
    const auto now = fs::file_time_type::clock::now();
    std::error_code ignored;
    for (const std::string& folder : used) {
        fs::create_directories(folder, ignored);
        fs::last_write_time(folder, now, ignored);
    }
    if (used.empty()) {
        return;
    }
    for (const auto& entry : fs::directory_iterator(fs::path(used.front()).parent_path(), ignored)) {
        if (const auto time = entry.last_write_time(ignored);
            !ignored && now - time > std::chrono::days(30)) {
            fs::remove_all(entry.path(), ignored);
        }
    }
}

} // namespace

Keeper::Keeper(std::string token, Fd door)
    : m_token(std::move(token)), m_door(std::move(door)),
      m_tunnel(tunnel::Tunnel::Side::Far,
               {.message = [this](const Json& message) { handle(message); },
                .opened = [this](const Json& purpose) { return open(purpose); },
                .up = [] {},
                .down = [this] { m_attached.reset(); }},
               {}),
      m_run(m_tunnel) {
    // On a dedicated machine the agent is the same user, and must not read the token or take the link.
    ::prctl(PR_SET_DUMPABLE, 0);
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    raiseDescriptorLimit(8192);
    m_tunnel.watch(m_door.get(), POLLIN, [this] { admit(); });
}

Keeper::~Keeper() {
    m_run.killAll(); // Before the sockets close, which tells those who wait that nothing is left.
}

void Keeper::run() {
    for (auto attended = tunnel::Tunnel::Clock::now(); !m_leaving;) {
        m_tunnel.turn();
        const auto now = tunnel::Tunnel::Clock::now();
        if (m_tunnel.connected()) {
            attended = now;
        } else if (now - attended > m_patience || ::access(keeperSocket, F_OK) != 0) {
            return;
        }
    }
}

void Keeper::admit() {
    Fd socket(::accept4(m_door.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!socket) {
        return;
    }
    if (m_visitors.size() >= mostVisitors) {
        m_tunnel.unwatch(m_visitors.begin()->first);
        m_visitors.erase(m_visitors.begin());
    }
    const int number = socket.get();
    m_visitors.emplace(number, Visitor{rpc::Channel(std::move(socket))});
    m_tunnel.watch(number, POLLIN, [this, number] { hear(number); });
}

void Keeper::hear(int socket) {
    Visitor& visitor = m_visitors.at(socket);
    std::optional<rpc::Message> message;
    try {
        // Each message is small and comes in one piece.
        message = visitor.channel.fill() ? visitor.channel.buffered() : std::nullopt;
    } catch (const Error&) { // It is dropped below.
    }
    const std::string token = message ? message->head["token"].str() : "";
    if (token.size() == m_token.size() && ::sodium_memcmp(token.data(), m_token.data(), token.size()) == 0) {
        m_leaving = m_leaving || message->head["leave"].boolean();
        if (m_leaving) {
            return;
        }
        if (!visitor.input) {
            visitor.input = visitor.channel.takeAttached();
            return;
        }
        m_tunnel.connect(std::move(visitor.input), visitor.channel.takeAttached());
        m_attached = std::move(visitor.channel);
    }
    m_tunnel.unwatch(socket);
    m_visitors.erase(socket);
}

void Keeper::handle(const Json& message) {
    if (const std::string& type = message["type"].str(); type == "leave") {
        m_leaving = true;
    } else if (type == "keep") {
        const std::vector<std::string> roots = message["roots"].toStrings();
        m_roots.assign(roots.begin(), roots.end());
        m_patience = std::chrono::seconds(message["seconds"].integer());
    } else if (type == "programs") {
        keepPrograms(message["folders"].toStrings());
    } else {
        m_run.handle(message);
    }
}

tunnel::End Keeper::open(const Json& purpose) {
    return purpose["kind"].str() == "files" ? serveFiles() : m_run.open(purpose);
}

tunnel::End Keeper::serveFiles() const {
    auto [ours, theirs] = socketPair();
    std::thread([socket = std::move(theirs), roots = m_roots] {
        mirror::serve(socket.get(), socket.get(), roots);
    }).detach();
    return {std::move(ours)};
}

} // namespace nodgate::far
