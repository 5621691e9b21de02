#pragma once

#include "app/loop/loop.h"
#include "core/base/fd.h"
#include "core/rpc/message.h"

#include <sys/types.h>

namespace nodgate::server {

/// A run's helper and all that it starts, on this machine or another.
class Helper {
public:
    struct Handlers {
        /// `listening`, `started`, `finished` or `failed`.
        std::function<void(const rpc::Message&)> message;
        /// Called once, last, when nothing of the run is left.
        std::function<void(int status)> ended;
    };

    virtual ~Helper() = default;

    /// After `listening`: where the gate's connections come from. Nothing where the helper has gone.
    virtual Fd takeListener() = 0;
    /// The socket through which a gate reaches the helper.
    virtual Fd takeGateDoor() = 0;
    /// Starts the set-up command or the agent.
    virtual void launch(const Json& message) = 0;

    /// The process of this machine whose descendants are the run's; nothing while there is none.
    virtual std::optional<pid_t> root() const = 0;
    /// Stops the run's processes. Repeated, it also stops those that have come since.
    virtual void freeze() = 0;
    virtual void thaw() = 0;
    /// Reaches every process but the helper. False where the helper has gone.
    virtual bool signal(int number) = 0;
    /// Ends the helper and all that it started.
    virtual void kill() = 0;
    virtual std::string errors() const = 0;
    /// After `ended`: what took the agent away, where it did not end by itself. Else empty.
    virtual std::string loss() const = 0;
};

} // namespace nodgate::server
