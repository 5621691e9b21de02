#pragma once

#include "core/inspect/inspect.h"
#include "core/mcp/message.h"
#include "core/mcp/pins.h"

#include <memory>

namespace nodgate::mcp {

/// One conversation with one server, in both directions. It is for one thread.
///
/// Findings are of the kinds that core/inspect gives (secrets in what the client sends),
/// "injection" (in what the server sends), "tool" (dangerous arguments, poisoned definitions, drift
/// and chains) and "unscannable". High and Critical should be stopped; Medium is for a person.
class Session {
public:
    static constexpr std::size_t maxTools = 4096;

    /// `options.known` must outlive the session.
    explicit Session(Pins pins = {}, const inspect::Options& options = {});
    Session(Session&& other) noexcept;
    Session& operator=(Session&& other) noexcept;
    ~Session();

    /// Give it every message, in order.
    std::vector<Finding> inspect(const Message& message);

    /// The changed definitions that wait for approval. Each is a Medium finding "definition-drift",
    /// on the list that holds it and on every call of its tool, until it is accepted.
    const std::vector<Drift>& drifts() const;
    /// Pins the waiting definition with this digest. False where none waits.
    bool accept(const std::string& digest);
    /// The first clean definition of each tool is pinned as it is seen. Store these between sessions.
    const Pins& pins() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace nodgate::mcp
