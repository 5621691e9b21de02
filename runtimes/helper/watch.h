#pragma once

#include "core/rpc/channel.h"
#include "runtimes/helper/exec_call.h"

#include <chrono>
#include <deque>
#include <map>
#include <mutex>

namespace nodgate::helper {

/// The gate's eyes inside the run, on a thread of its own. It holds each start of a program until the
/// gate has ruled on it, and answers the gate's inquiries. While there is no gate, starts wait.
class Watch {
public:
    /// Each gate sends its socket through the `door`. With `commands`, whatever descends from the
    /// calling thread is gated. The watch lasts as long as the process.
    static Watch& start(Fd door, bool commands);

    /// fork(), for the set-up command or the agent.
    pid_t forkFirst(bool setup);
    /// For that child, before it executes: closes all but `kept`, and lets its arguments be read.
    void exposeChild(Fd& kept) const;
    /// Waits until `outcome` is readable, or with false until the gate holds that child's start.
    bool awaitFirst(const Fd& outcome) const;

private:
    struct Start {
        std::uint64_t notification = 0;
        pid_t thread = 0;
        ExecCall call;
        Json head;                ///< Of its message to the gate.
        std::optional<int> error; ///< The ruling, where it has yet to reach the call.
        std::chrono::steady_clock::time_point ruled;

        const Json& process() const { return head["lineage"].items().front(); }
    };

    Watch(Fd door, bool commands);
    [[noreturn]] void serve();
    void admitGate();
    void readGate();
    void send(const Json& head, std::string_view body = {});
    void take(const Notification& notification);
    bool repeatsEarlier(const Start& start);
    std::string originOf(const Start& start);
    void submit(const Start& start);
    void rule(const Json& ruling);
    void dropEnded();

    rpc::Channel m_door;
    std::optional<rpc::Channel> m_gate;
    std::optional<ExecFilter> m_filter;
    std::map<std::int64_t, Start> m_starts;
    std::deque<Start> m_refused; ///< The latest few.
    std::int64_t m_lastId = 0;
    Fd m_firstHeld;

    std::mutex m_launching; ///< For the members below.
    pid_t m_first = 0;
    std::string m_firstName;
    bool m_setup = false;
};

} // namespace nodgate::helper
