#include "runtimes/dialing/access.h"

#include "core/base/paths.h"
#include "core/tls/connector.h"

#include <resolv.h>

#include <cstdlib>
#include <optional>

namespace nodgate::dialing {
namespace {

/// The folder in which a network manager keeps the real resolv.conf, and replaces it at will.
std::optional<fs::path> resolverFolder() {
    std::error_code missing;
    const fs::path folder = fs::canonical("/etc/resolv.conf", missing).parent_path();
    return isWithin(folder, "/run") && folder != "/run" ? std::optional(folder) : std::nullopt;
}

} // namespace

confine::WorkerAccess neededAccess() {
    std::vector<std::string> read = tls::Connector::systemRootPaths();
    // Where the links in the folder of roots lead.
    read.insert(read.end(), {"/etc/ssl/certs", "/etc/ca-certificates", "/etc/pki/ca-trust",
                             "/usr/share/ca-certificates", "/usr/local/share/ca-certificates"});
    read.insert(read.end(),
                {"/etc/gai.conf", "/etc/host.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/resolv.conf"});
    // The C library loads its name service modules on first use.
    read.insert(read.end(), {"/etc/ld.so.cache", "/lib", "/lib64", "/usr/lib", "/usr/lib64"});
    if (const auto folder = resolverFolder()) {
        read.push_back(*folder);
    }
    return {.files = {.read = std::move(read)}, .network = true};
}

void keepResolverSettings() {
    if (!resolverFolder()) {
        ::setenv("RES_OPTIONS", (environmentValue("RES_OPTIONS") + " no-reload").c_str(), 1);
        ::res_init();
    }
}

} // namespace nodgate::dialing
