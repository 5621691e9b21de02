#pragma once

#include "app/daemon/remote/provider_call.h"

namespace nodgate::server {

class Run;

/// Tells the user what a run has left on its machine, and what fetches or removes it.
std::string leftBehind(const Lease& lease, const std::string& run);
/// The same for a finished run whose last files are still to be fetched. Empty for any other.
std::string unfetchedWork(const Run& run);
std::string lostForGood(const Error& cause);
ProviderCall::Request destroyRequest();

enum class FarWork { Fetch, GiveUp };
/// Without a failure, `loss` is a warning where the far files were no longer to be had.
using Salvaged = std::function<void(const Failure& failure, const std::string& loss)>;

/// Ends what a finished run still has on a far machine, as after a lost link or a daemon's death. It needs a
/// client's environment, which holds the way there. Call it in a turn; with nothing there it calls back at
/// once.
void salvage(Run& run, FarWork work, const runtime::Environment& environment, const std::string& by,
             const Salvaged& done);

} // namespace nodgate::server
