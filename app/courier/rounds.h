#pragma once

#include "app/courier/destination.h"
#include "core/rpc/channel.h"

namespace nodgate::courier {

/// Serves a destination from its stored position on, until the daemon goes or a restart is due.
void makeRounds(rpc::Channel& daemon, Destination& destination, const fs::path& database,
                const fs::path& folder);

} // namespace nodgate::courier
