#pragma once

#include "app/daemon/remote/mirror.h"
#include "runtimes/provider/target.h"

namespace nodgate::server {

/// A run's hold on a far machine. It is on disk from before the machine is made until that is destroyed,
/// so that a later daemon can still fetch the files and clean up.
struct Lease {
    provider::Target target;
    std::string name; ///< The run's id and a suffix, since each resume gets a new machine.
    std::string token;
    std::string handle;
    std::string folder;
    std::int64_t expiresMs = 0;
    /// All that was copied there, since what lies in another folder must not come back with it.
    /// Empty until an agent may have changed any of it.
    std::vector<Mirrored> work;

    static Lease create(const std::string& run, const std::string& target);
    static std::optional<Lease> load(const RunFolder& folder);
    void save(const RunFolder& runFolder) const;
    static void forget(const RunFolder& folder);

    /// How long the machine outlives its last renewal.
    std::int64_t ttlSeconds() const;
    void extend();
    std::string farProgram() const { return folder + "/nodgate-far"; }
};

} // namespace nodgate::server
