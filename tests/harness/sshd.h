#pragma once

#include "runtimes/process/child.h"
#include "tests/support/test.h"

#include <list>
#include <mutex>
#include <thread>

namespace nodgate::test {

/// A real OpenSSH server on loopback, set up by sshd.sh, which also says how to use one by hand. It and its
/// client have keys and settings of their own. Where the test is root's, the far account is nodgate-test.
///
///     Sshd far;
///     home.environment["PATH"] = far.searchPath();
///     home.run("uname", {"--runtime", "remote", "--remote", Sshd::target});
class Sshd {
public:
    /// Any other host name leads here too.
    static constexpr const char* target = "ssh://far";

    explicit Sshd(const std::string& loginShell = "/bin/sh");
    Sshd(const Sshd&) = delete;
    Sshd& operator=(const Sshd&) = delete;
    ~Sshd();

    /// The test's PATH, behind an `ssh` that knows this server and no other.
    std::string searchPath() const;
    std::uint16_t port() const { return m_port; }
    /// Holds the client's `key`, `known_hosts` and `config`, and `server/`.
    fs::path path() const { return m_folder.path(); }
    /// The far account's home.
    fs::path home() const { return path() / "home"; }
    /// Lines of ssh_config that win over the others.
    void configureClient(std::string_view lines) const;

    /// Cuts every connection. Both ends notice.
    void drop();
    /// Silences every connection. Neither end is told.
    void stall();
    /// While blocked, each new connection is cut at once.
    void block(bool blocked = true);
    /// How many connections it has served.
    std::size_t connections() const;

    /// The runs that have a folder there.
    std::vector<std::string> runFolders() const;
    /// The processes that logins have left running: those whose environment or command names home().
    std::vector<pid_t> processes() const;

private:
    void acceptAll();

    TempDir m_folder;
    Fd m_listener;
    std::uint16_t m_port = 0;
    mutable std::mutex m_mutex;
    std::list<runtime::Child> m_servers;
    std::size_t m_served = 0;
    bool m_blocked = false;
    std::thread m_acceptor;
};

} // namespace nodgate::test
