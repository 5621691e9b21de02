#pragma once

#include "runtimes/provider/provider.h"
#include "runtimes/ssh/destination.h"
#include "runtimes/ssh/session.h"

namespace nodgate::ssh {

/// The `ssh` on PATH. Throws where there is none.
fs::path findSsh();

/// The user's own OpenSSH and its configuration, less whatever would ask a question or lend the far machine
/// something of this one. The verbs of a run share one connection; a lease with no run shares none.
class Client {
public:
    explicit Client(const provider::Lease& lease);

    const std::string& host() const { return m_destination.host; }
    /// Has the far `sh` run `script`, and keeps its output. Throws where it did not begin or the link broke.
    Ending call(const std::string& script, int input) const;
    /// The same, with the output passed on to this process's. Returns the script's status.
    int relay(const std::string& script, int input, bool pty) const;
    /// Ends the run's shared connection, and never one of the user's.
    void hangUp() const;

private:
    void readSettings();
    void withholdVariables(const std::string& pattern);
    std::vector<std::string> forcedOptions() const;
    std::vector<std::string> sharingOptions() const;
    Session session(const std::vector<std::string>& options) const;
    Session login(const std::string& script, bool pty, const std::vector<std::string>& sharing) const;
    Ending carryOut(const Session& session) const;
    std::string setting(const std::string& name) const;

    Destination m_destination;
    fs::path m_program;
    runtime::Environment m_environment;
    std::map<std::string, std::string> m_settings; ///< As `ssh -G` prints them.
    fs::path m_socket;                             ///< Empty where the run has none.
};

} // namespace nodgate::ssh
