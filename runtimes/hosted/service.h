#pragma once

#include "runtimes/hosted/account.h"
#include "runtimes/provider/provider.h"

namespace nodgate::hosted {

/// The label that marks a sandbox as a run's. Its value is Lease::run.
constexpr const char* runLabel = "nodgate-run";

/// What a service says of a sandbox. Zero means that it does not say.
struct Facts {
    double cpus = 0;
    double memoryBytes = 0;
    std::vector<std::string> warnings;
};

struct ScriptResult {
    int status = 0;
    std::string output; ///< Both streams.
};

/// The API of one hosted service. After open(), it is that of one sandbox too.
class Service {
public:
    virtual ~Service() = default;

    virtual const Account& account() const = 0;
    /// What the adapter has been tried against.
    virtual std::string trial() const = 0;

    /// Asks for a sandbox with no network, with the run's label and `order.ttlSeconds` to live. Returns the
    /// reply, whatever its status.
    virtual Reply request(const provider::Lease& lease, const provider::Order& order) = 0;
    /// The id in a good reply of request().
    virtual std::string idIn(const Json& body) const = 0;
    /// The sandboxes that bear the run's label.
    virtual std::vector<std::string> find(const std::string& run) = 0;
    /// The service's reply to the removal of a sandbox.
    virtual Reply remove(const std::string& id) = 0;
    virtual bool exists(const std::string& id) = 0;
    /// False where this server has no means for it, and the sandbox ends sooner.
    virtual bool renew(const std::string& id, std::int64_t seconds) = 0;
    virtual std::string snapshot(const std::string& id, const std::string& run) = 0;

    /// Waits until the sandbox runs.
    virtual Facts open(const std::string& id) = 0;
    /// Runs a short command with no input.
    virtual ScriptResult run(const std::vector<std::string>& command, bool asRoot) = 0;
    virtual void upload(const std::string& path, const std::string& bytes) = 0;
    /// Starts `command`, and joins its input and output to `socket` until either ends. Other text may come
    /// first, and input may pass through a terminal.
    virtual void join(const std::vector<std::string>& command, int socket) = 0;
};

std::unique_ptr<Service> makeE2b();
std::unique_ptr<Service> makeDaytona();

/// The service no longer has the sandbox.
class Gone : public Error {
public:
    explicit Gone(const Account& account);
};

/// Writes to a socket. False where its reader has left.
bool passOn(int socket, std::string_view bytes);

} // namespace nodgate::hosted
