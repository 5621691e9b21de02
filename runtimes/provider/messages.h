#pragma once

#include "core/base/json.h"

/// What nodgate and a provider program say to each other: docs/providers.md.
namespace nodgate::provider {

constexpr int interfaceVersion = 1;
/// The exit status of a provider's own failure.
constexpr int failureStatus = 125;
/// That of an `exec` which knows that the machine is gone for good, with its files.
constexpr int machineGoneStatus = 69;
/// The most that either side reads of one message.
constexpr std::size_t largestMessage = 1 << 20;
/// Holds `create`'s handle, for the other verbs, where it is known.
constexpr const char* handleVariable = "NODGATE_HANDLE";
/// Set where whoever reads the output of `exec` skips what precedes the command's own.
constexpr const char* noiseVariable = "NODGATE_SKIPS_NOISE";

/// What `create` reads. Zero or empty means that the user chose nothing.
struct Order {
    std::string image;
    double cpus = 0;
    std::int64_t memoryBytes = 0;
    std::int64_t ttlSeconds = 0;
    std::string snapshot;
    /// Absolute. On a dedicated machine, the account that `exec` uses must be able to write to each.
    std::vector<std::string> folders;

    Json toJson() const;
    /// Throws for another version, a wrong type or a number out of range.
    static Order fromJson(const Json& json);
};

/// Whether a limit holds there, and how that is known.
struct Assurance {
    bool enforced = false;
    std::string detail;
};

/// What `create` writes.
struct Machine {
    enum class Isolation {
        Shared,    ///< The user's own account: nodgate must start its sandbox there, or refuse.
        Dedicated, ///< The run's alone.
    };

    std::string handle;
    std::string folder; ///< Absolute, private, writable, and not mounted noexec.
    Isolation isolation = Isolation::Shared;
    Assurance network; ///< Enforced only where it was checked that nothing gets out.
    Assurance resources;
    std::vector<std::string> warnings;
    std::string cache; ///< Like `folder`, but it outlives the run. Empty where nothing does.

    Json toJson() const;
    /// Throws a cannot-start Error for another version, or a handle, folder or isolation that cannot be
    /// used. The texts come back short and safe to show.
    static Machine fromJson(const Json& json);
};

/// One line of `check`.
struct Check {
    std::string name;
    std::string title;
    bool ok = false;
    std::string detail;
    std::string remedy;
};

Json checksToJson(const std::vector<Check>& checks);
/// Throws where there is no list. The texts come back short and safe to show.
std::vector<Check> checksFromJson(const Json& json);

} // namespace nodgate::provider
