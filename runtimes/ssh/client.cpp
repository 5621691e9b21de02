#include "runtimes/ssh/client.h"

#include "core/base/digest.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/provider/messages.h"
#include "runtimes/ssh/failure.h"

#include <fnmatch.h>
#include <unistd.h>

namespace nodgate::ssh {
namespace {

runtime::Environment silentEnvironment() {
    runtime::Environment environment = runtime::ownEnvironment();
    environment["SSH_ASKPASS_REQUIRE"] = "never";
    // For versions before 8.4, which do not know that variable.
    environment["SSH_ASKPASS"] = "false";
    return environment;
}

/// Whoever can open the socket is logged in. So it lies in nodgate's state, which no sandbox is shown.
fs::path sharingSocket(const provider::Lease& lease) {
    const fs::path socket = Paths::fromEnvironment().data / "ssh" /
                            sha256Hex(lease.target.text() + " " + lease.run).substr(0, 16);
    // ssh adds 17 bytes to the name while it binds, and expands or splits at these characters.
    const bool usable = socket.string().size() <= 90 && revealed(socket.string()) == socket.string() &&
                        socket.string().find_first_of(" %$\"'\\#") == std::string::npos;
    return usable && !lease.run.empty() ? socket : fs::path();
}

} // namespace

fs::path findSsh() {
    fs::path program = runtime::findOnPath("ssh", environmentValue("PATH"));
    if (program.empty()) {
        throw cannotStart("OpenSSH's `ssh` is not on PATH", "Install it: `sudo apt install openssh-client`.");
    }
    return program;
}

Client::Client(const provider::Lease& lease)
    : m_destination(Destination::parse(lease.target.place)), m_program(findSsh()),
      m_environment(silentEnvironment()), m_socket(sharingSocket(lease)) {
    readSettings();
}

void Client::readSettings() {
    const Ending ending = converse(session({"-G", "-T"}));
    if (ending.status != 0) {
        throw cannotStart("ssh cannot read its configuration: " + lastLines(ending.err, 2),
                          "Mend it until `ssh -G " + host() + "` passes.");
    }
    for (const std::string& line : split(ending.out, '\n')) {
        if (const std::size_t gap = line.find(' '); gap != std::string::npos) {
            m_settings.emplace(line.substr(0, gap), line.substr(gap + 1));
            if (line.starts_with("sendenv ")) {
                withholdVariables(line.substr(gap + 1));
            }
        }
    }
}

// No option takes back a SendEnv of the user's, so ssh does not get the variables that one would send.
void Client::withholdVariables(const std::string& pattern) {
    std::erase_if(m_environment, [&pattern](const auto& variable) {
        const std::string& name = variable.first;
        const bool needed = name == "PATH" || name == "HOME" || name == "SSH_AUTH_SOCK" ||
                            name == "SSH_ASKPASS" || name == "SSH_ASKPASS_REQUIRE";
        return !needed && ::fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
    });
}

std::string Client::setting(const std::string& name) const {
    const auto found = m_settings.find(name);
    return found == m_settings.end() ? "" : found->second;
}

std::vector<std::string> Client::forcedOptions() const {
    std::vector<std::string> options{
        "-oBatchMode=yes",  "-oForwardAgent=no",       "-oForwardX11=no",        "-oClearAllForwardings=yes",
        "-oTunnel=no",      "-oPermitLocalCommand=no", "-oRemoteCommand=none",   "-oEscapeChar=none",
        "-oLogLevel=ERROR", "-oServerAliveInterval=5", "-oServerAliveCountMax=3"};
    // Not every version or build knows these.
    for (const auto& [name, value] : {std::pair{"GSSAPIDelegateCredentials", "no"},
                                      {"ForkAfterAuthentication", "no"},
                                      {"StdinNull", "no"},
                                      {"SessionType", "default"}}) {
        if (m_settings.contains(toLower(name))) {
            options.push_back(std::string("-o") + name + "=" + value);
        }
    }
    if (setting("connecttimeout") == "none") {
        options.emplace_back("-oConnectTimeout=20");
    }
    // With "no", ssh would go on to a host whose key has changed.
    if (setting("stricthostkeychecking") == "false") {
        options.emplace_back("-oStrictHostKeyChecking=accept-new");
    }
    return options;
}

std::vector<std::string> Client::sharingOptions() const {
    // The user's master is joined but never started: one with the forced options would serve the user badly.
    if (m_settings.contains("controlpath") && converse(session({"-O", "check"})).status == 0) {
        return {"-oControlMaster=no"};
    }
    if (m_socket.empty()) {
        return {"-oControlPath=none"};
    }
    makePrivateDirectory(m_socket.parent_path().parent_path());
    makePrivateDirectory(m_socket.parent_path());
    return {"-oControlMaster=auto", "-oControlPersist=30", "-oControlPath=" + m_socket.string()};
}

Session Client::session(const std::vector<std::string>& options) const {
    Session made{.command = {m_program}, .environment = m_environment};
    for (const std::vector<std::string>& words : {options, m_destination.words()}) {
        made.command.insert(made.command.end(), words.begin(), words.end());
    }
    return made;
}

Session Client::login(const std::string& script, bool pty, const std::vector<std::string>& sharing) const {
    std::vector<std::string> options = forcedOptions();
    options.insert(options.end(), sharing.begin(), sharing.end());
    options.emplace_back(pty ? "-tt" : "-T");
    Session made = session(options);
    // A master of the user's may have forwarded these for the whole connection.
    made.command.push_back(loginCommand("unset SSH_AUTH_SOCK DISPLAY; " + script, pty));
    made.marked = true;
    return made;
}

Ending Client::carryOut(const Session& session) const {
    Ending ending = converse(session);
    if (ending.began && ending.status == sshFailed) {
        throw cannotStart("the link to " + host() + " broke", "Check the network, and try again.");
    }
    if (ending.began) {
        return ending;
    }
    const bool jumps = m_settings.contains("proxyjump") || m_settings.contains("proxycommand");
    // ssh discards a proxy's complaints on a connection that is to persist.
    if (jumps && !m_socket.empty() && ending.noise.find("Connection closed") != std::string::npos) {
        if (Ending alone = converse(login(":", false, {"-oControlPath=none"})); !alone.began) {
            ending = std::move(alone);
        }
    }
    throw explainFailure(m_destination, ending, jumps);
}

Ending Client::call(const std::string& script, int input) const {
    Session made = login(script, false, sharingOptions());
    made.input = input;
    return carryOut(made);
}

int Client::relay(const std::string& script, int input, bool pty) const {
    Session made = login(script, pty, sharingOptions());
    made.input = input;
    made.relayed = true;
    made.direct = !pty && !environmentValue(provider::noiseVariable).empty();
    return carryOut(made).status;
}

void Client::hangUp() const {
    if (std::error_code ignored; fs::exists(m_socket, ignored)) {
        converse(session({"-oControlPath=" + m_socket.string(), "-O", "exit"}));
        fs::remove(m_socket, ignored);
    }
}

} // namespace nodgate::ssh
