#pragma once

#include "app/cli/verb.h"
#include "core/rpc/client.h"

namespace nodgate::cli {

inline const Option jsonOption{"json", nullptr, "Print JSON"};

/// Connects to the daemon, starting it where none runs.
rpc::Client connect(std::string_view clientName = "cli");
/// The same, where a failure means that an agent cannot be started.
rpc::Client connectToStart();
/// The params that name a run.
Json about(const std::string& run);

/// Prints the warnings of a run or a diff, from the one at `from`, on standard error.
void tellWarnings(const Json& run, std::size_t from = 0);
/// Waits for the run's seal, and returns the status that the command line exits with.
int awaitStatus(rpc::Client& daemon, const std::string& run);
/// Passes on the run's output as it is stored; with `follow`, until the run ends.
void readOutput(rpc::Client& daemon, const std::string& run, bool follow,
                const std::function<void(std::string_view)>& take);

} // namespace nodgate::cli
