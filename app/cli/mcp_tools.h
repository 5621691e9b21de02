#pragma once

#include "app/cli/mcp_allowance.h"
#include "core/rpc/client.h"
#include "core/toolserver/tool.h"

namespace nodgate::cli {

/// One of the tools that `mcp serve` offers outside a run. None answers an approval, types into a run,
/// changes a policy or lands work.
struct UserTool {
    struct Call {
        rpc::Client& daemon; ///< For this call alone.
        const Allowance& allowance;
        const Json& arguments;
    };

    toolserver::Tool tool;
    Json (*run)(const Call&);
};

std::vector<UserTool> userTools();

} // namespace nodgate::cli
