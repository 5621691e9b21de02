#include "runtimes/ssh/adapter.h"

#include "core/base/resource.h"
#include "core/base/text.h"
#include "runtimes/process/memory_file.h"
#include "runtimes/ssh/client.h"
#include "runtimes/ssh/failure.h"

#include <sys/utsname.h>
#include <unistd.h>

namespace nodgate::resources {
std::span<const Resource> sshScripts();
}

namespace nodgate::ssh {
namespace {

using provider::attempt;
using provider::Lease;
using provider::shellCommand;

constexpr std::int64_t defaultLifeSeconds = 24 * 60 * 60;
constexpr std::size_t largestCopy = 1 << 30;
/// Sets `base` for a far script.
constexpr const char* findBase =
    "case ${XDG_CACHE_HOME:-} in /*) base=$XDG_CACHE_HOME/nodgate;; *) base=$HOME/.cache/nodgate;; esac; ";

/// Runs a verb of resources/ssh/lease.sh there, and returns its lines. A fault is a cause and a remedy.
std::vector<std::string> askFarSide(const Client& client, const std::vector<std::string>& words) {
    const Fd script = runtime::memoryFile(resources::sshScripts().front().text);
    const Ending ending = client.call(findBase + (R"(script=$(cat); set -- "$base" )" + shellCommand(words)) +
                                          R"(; eval "$script")",
                                      script.get());
    std::vector<std::string> lines = split(trimmed(ending.out), '\n');
    if (ending.status == provider::failureStatus && lines.size() == 2) {
        throw cannotStart(client.host() + " " + elided(lines[0], 500), elided(lines[1], 500));
    }
    if (ending.status != 0 || lines.empty() || lines.back() != "done") {
        throw cannotStart("`" + words.front() + "` failed on " + client.host() + ": " +
                              lastLines(ending.err, 3),
                          "Check that the account has a POSIX `sh`, the usual tools and free space.");
    }
    lines.pop_back();
    return lines;
}

/// nodgate's far program is a copy of this machine's.
std::string ownSystem() {
    utsname names{};
    ::uname(&names);
    return std::string(names.sysname) + " " + names.machine;
}

/// Enters the run's folder. `destroy` finds by the variable what is still running.
std::string inLease(const Lease& lease, int ifGone) {
    return findBase + ("export NODGATE_LEASE=\"$base/runs/" + lease.run + "/\"; ") +
           R"(cd "$NODGATE_LEASE/files" 2>/dev/null || { echo "the run's far folder is gone" >&2; )"
           R"(echo "It was destroyed, or it expired. Start or resume the run again." >&2; exit )" +
           std::to_string(ifGone) + "; }; ";
}

} // namespace

provider::Machine Adapter::create(const Lease& lease, const provider::Order& order) {
    if (!order.image.empty() || !order.snapshot.empty()) {
        throw cannotStart("ssh:// uses the far machine's own programs, and takes no image or snapshot",
                          "Leave it out, or choose a target that makes a machine, such as k8s://.");
    }
    const Client client(lease);
    const std::int64_t life = order.ttlSeconds > 0 ? order.ttlSeconds : defaultLifeSeconds;
    try {
        const auto folders = askFarSide(client, {"create", lease.run, std::to_string(life), ownSystem()});
        if (folders.size() != 2) {
            askFarSide(client, {"destroy", lease.run});
            throw cannotStart(client.host() + " has a line feed in the name of its cache folder",
                              "Set XDG_CACHE_HOME there to another.");
        }
        return {.folder = folders[0],
                .isolation = provider::Machine::Isolation::Shared,
                .network = {false, "the account has the far machine's network; only the sandbox cuts it off"},
                .resources = {false, "ssh:// sets no limit on processors or memory"},
                .cache = folders[1]};
    } catch (const Error&) {
        client.hangUp();
        throw;
    }
}

int Adapter::exec(const Lease& lease, const std::vector<std::string>& command, bool pty) {
    return Client(lease).relay(inLease(lease, provider::machineGoneStatus) + "exec " + shellCommand(command),
                               STDIN_FILENO, pty);
}

// On the far side a broken link looks like the end of the input, so the size goes ahead.
int Adapter::copyIn(const Lease& lease, const std::string& path, unsigned mode) {
    const Client client(lease);
    const Fd content = runtime::memoryFile();
    std::size_t size = 0;
    provider::readFileToCopy([&](std::string_view piece) {
        size += piece.size();
        if (size > largestCopy) {
            throw refused("the file is larger than 1 GiB", "Copy it in parts.");
        }
        writeAll(content.get(), piece);
    });
    ::lseek(content.get(), 0, SEEK_SET);
    const std::string script =
        R"sh(; umask 077; trap '' HUP PIPE; part="$1.part$$"; mkdir -p "${1%/*}/" && test ! -d "$1" && )sh"
        R"sh(cat >"$part" && test $(wc -c <"$part") -eq "$3" && chmod "$(printf %o "$2")" "$part" && )sh"
        R"sh(mv -f "$part" "$1" || { rm -f "$part"; echo "cannot write $1" >&2; exit 125; })sh";
    const std::string words = shellCommand({path, std::to_string(mode), std::to_string(size)});
    return client.relay(inLease(lease, provider::failureStatus) + "set -- " + words + script, content.get(),
                        false);
}

void Adapter::renew(const Lease& lease, std::int64_t seconds) {
    askFarSide(Client(lease), {"renew", lease.run, std::to_string(seconds)});
}

void Adapter::destroy(const Lease& lease) {
    const Client client(lease);
    try {
        askFarSide(client, {"destroy", lease.run});
    } catch (const Error&) {
        client.hangUp();
        throw;
    }
    client.hangUp();
}

std::vector<provider::Check> Adapter::check(const std::optional<provider::Target>& target) {
    std::vector<provider::Check> checks{attempt("ssh", "Remote: ssh://", [] {
        const std::string version = lastLines(converse({.command = {findSsh(), "-V"}}).err, 1);
        return version.substr(0, version.find_first_of(" ,")) + "; tested against a real sshd";
    })};
    if (target && checks.front().ok) {
        checks.push_back(attempt("ssh.target", target->text(), [&target] {
            askFarSide(Client({*target}), {"check", ownSystem()});
            return "logged in to " + ownSystem() + ", where a trial sandbox started";
        }));
    }
    return checks;
}

} // namespace nodgate::ssh
