#pragma once

#include "runtimes/layout/layout.h"
#include "runtimes/provider/messages.h"

namespace nodgate::runtime {

/// A file or folder that a remote agent finds at `bind.target`.
struct Cargo {
    enum class Role {
        Workspace, ///< Copied, and brought back while the agent works.
        Own,       ///< Copied, and brought back at the end.
        Given,     ///< Copied.
        Program,   ///< Copied once, where the machine keeps things.
        Account,   ///< Names the sandbox's user and host, so a dedicated machine keeps its own.
        Cache,     ///< Never copied: the machine has its own, where it keeps things.
    };

    Bind bind;
    Role role;

    /// Where it lies on the machine, outside any sandbox. Empty where it has no place there.
    fs::path placeOn(const provider::Machine& machine) const;
};

/// All that a run needs far away, outer folders first. It makes the generated files.
std::vector<Cargo> cargoOf(const Request& request, const Launch& launch);
/// The folders that a dedicated machine must let the run write to.
std::vector<std::string> foldersFor(const std::vector<Cargo>& cargo);
/// Where a remote agent finds a program of this machine.
fs::path broughtAlong(const fs::path& hostPath);

} // namespace nodgate::runtime
