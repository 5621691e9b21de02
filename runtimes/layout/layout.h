#pragma once

#include "runtimes/runtime/runtime.h"

#include <array>

// The world of an isolated run, which is the same in a sandbox and in a container.
namespace nodgate::runtime {

constexpr const char* agentHome = "/home/agent";
constexpr const char* helperInside = "/nodgate/helper";
constexpr const char* trustInside = "/nodgate/trust/ca.pem";
constexpr const char* toolsInside = "/nodgate/tools";
constexpr const char* hostNameInside = "sandbox";
constexpr const char* systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
/// Some programs read the system's roots whatever the environment says.
inline constexpr std::array systemRootFiles{"/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/cert.pem",
                                            "/etc/pki/tls/certs/ca-bundle.crt"};

/// A host path that appears inside.
struct Bind {
    fs::path source;
    fs::path target;
    bool writable = false;
};

/// Who the agent is inside.
struct Account {
    unsigned user;
    unsigned group;

    /// The user's own numbers. Agents refuse to work unattended as root, so root appears as 1000.
    static Account ordinary();
    /// That, or root where the options ask for it.
    static Account chosenBy(const Options& options) { return options.asRoot ? Account{0, 0} : ordinary(); }
};

/// Makes the home and the trust file, and fills in all but the commands, the confinement and PATH.
Launch isolatedLaunch(const Request& request, const std::string& shell);
std::vector<Control> isolatedControls(const Options& options);

/// The home, the caches in it, the workspaces and the shares.
std::vector<Bind> ownBinds(const Request& request, const Launch& launch);
/// `readable` and `writable`, outer paths first, so that a path inside another keeps its own mode.
std::vector<Bind> listedBinds(const Request& request);
/// A program and nothing that lies beside it. An npm package needs its dependencies, so there it is
/// the whole node_modules.
Bind programBind(const fs::path& realProgram, const Request& request);
/// The request's toolchain, and `toolsInside` with a link to each program of it. A path may repeat.
std::vector<Bind> toolchainBinds(const Request& request, bool inImage);
/// `toolsInside`, with a link to each program of the toolchain, which lies where `inside` says.
Bind toolLinks(const Request& request, fs::path (*inside)(const fs::path&));
/// Where a path of the host appears in a container, whose /usr is the image's own.
fs::path besideImage(const fs::path& hostPath);
/// The helper, the trust file's folder, and the files of /etc that name the account and the host.
std::vector<Bind> supportBinds(const Request& request, const Launch& launch, Account account);

/// Landlock's rules in an image, which keeps caches in odd places, such as /go, and goes with the run. So
/// the agent may write to `writable` and wherever the image lets it, but not to the kernel's files,
/// nodgate's, or the top folders in `spared`.
Json landlockOfImage(const std::vector<std::string>& writable, const std::vector<std::string>& spared = {});

/// Resolves a host path that the user names. Throws where it is missing, or would open a way out:
/// nodgate's own state, or the sockets of the desktop and its agents.
fs::path checkedMountSource(const fs::path& path, const Request& request, bool writable);
/// Without symlinks, as far as it exists.
fs::path resolved(const fs::path& path);

} // namespace nodgate::runtime
