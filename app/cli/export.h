#pragma once

#include "app/cli/session.h"

namespace nodgate::cli {

/// The transcript and the patch are evidence as they stand, so a credential in them can only be named.
/// `place` goes before each warning.
void warnOfCredentials(rpc::Client& daemon, const std::string& run, const std::string& place = {});

/// Says so where a past key signed the bundle. `exported` is the daemon's reply.
void tellOfPastKey(const Json& exported);

} // namespace nodgate::cli
