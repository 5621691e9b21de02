#pragma once

#include "app/daemon/planning/plan.h"

namespace nodgate::server {

/// How the agent reaches its gate.
struct GateAddress {
    std::int64_t port = 0;
    std::string token; ///< The proxy password; empty where only the agent can reach the port.
    std::string caCertificate;
};

/// Writes the files that the agent needs at its first start, and returns the helper's `launch` message.
Json setUpAgent(const Plan& plan, const runtime::Launch& launch, const GateAddress& gate,
                const std::string& run);
/// The `launch` message that runs a shell command as the agent would be run, at the top of the first tree.
Json setupLaunch(const Plan& plan, const runtime::Launch& launch, Json agentLaunch,
                 const std::string& command);

} // namespace nodgate::server
