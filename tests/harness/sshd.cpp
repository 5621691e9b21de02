#include "tests/harness/sshd.h"

#include "core/base/paths.h"
#include "core/base/text.h"
#include "tests/harness/podman.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>
#include <fstream>
#include <sstream>

namespace nodgate::test {
namespace {

/// Empty where the process has gone, or is another user's.
std::string processFile(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

} // namespace

Sshd::Sshd(const std::string& loginShell) : m_listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(m_listener.get(), generic, size) != 0 || ::listen(m_listener.get(), 64) != 0 ||
        ::getsockname(m_listener.get(), generic, &size) != 0) {
        throw systemError("cannot listen for sshd");
    }
    m_port = ntohs(address.sin_port);
    {
        // Makes the account, in turn with the other tests.
        const OrdinaryUser account;
    }
    const Outcome outcome = execute({.arguments = {NODGATE_SOURCE_DIR "/tests/harness/sshd.sh", path(),
                                                   std::to_string(m_port), loginShell}});
    if (outcome.status != 0) {
        throw refused("sshd.sh failed: " + outcome.err, "Run installers/packages.sh test.");
    }
    m_acceptor = std::thread([this] { acceptAll(); });
}

Sshd::~Sshd() {
    ::shutdown(m_listener.get(), SHUT_RDWR);
    m_acceptor.join();
    drop();
    for (const pid_t process : processes()) {
        ::kill(process, SIGKILL);
    }
}

// Each connection gets an sshd of its own, as from inetd: no port is raced for, and no relay adds a delay.
void Sshd::acceptAll() {
    while (true) {
        const Fd socket(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (!socket && errno != EINTR && errno != ECONNABORTED) {
            return;
        }
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_servers, [](const runtime::Child& server) {
            pollfd ended{server.endedFd(), POLLIN, 0};
            return ::poll(&ended, 1, 0) == 1;
        });
        if (socket && !m_blocked) {
            m_servers.emplace_back(std::vector<std::string>{path() / "sshd", "-i"},
                                   runtime::Environment{{"PATH", "/usr/bin:/bin"}},
                                   std::vector<int>{socket.get(), socket.get(), -1});
            ++m_served;
        }
    }
}

std::string Sshd::searchPath() const {
    return (path() / "bin").string() + ":" + environmentValue("PATH");
}

void Sshd::configureClient(std::string_view lines) const {
    m_folder.write("config.first", lines, 0600);
}

// A connection's sshd processes are one group; each login has a session of its own.
void Sshd::drop() {
    const std::scoped_lock lock(m_mutex);
    for (const runtime::Child& server : m_servers) {
        ::kill(-server.pid(), SIGKILL);
    }
    m_servers.clear();
}

void Sshd::stall() {
    const std::scoped_lock lock(m_mutex);
    for (const runtime::Child& server : m_servers) {
        ::kill(-server.pid(), SIGSTOP);
    }
}

void Sshd::block(bool blocked) {
    const std::scoped_lock lock(m_mutex);
    m_blocked = blocked;
}

std::size_t Sshd::connections() const {
    const std::scoped_lock lock(m_mutex);
    return m_served;
}

std::vector<std::string> Sshd::runFolders() const {
    std::vector<std::string> names;
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(home() / ".cache/nodgate/runs", none)) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

std::vector<pid_t> Sshd::processes() const {
    std::vector<pid_t> found;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const auto process = parseInteger(entry.path().filename().string());
        // The near end's commands name far paths too.
        const std::string name = process ? processFile(entry.path() / "comm") : "";
        if (process && name != "ssh\n" && !name.starts_with("nodgate-provide") &&
            (processFile(entry.path() / "environ") + processFile(entry.path() / "cmdline"))
                    .find(home().string()) != std::string::npos) {
            found.push_back(static_cast<pid_t>(*process));
        }
    }
    return found;
}

} // namespace nodgate::test
