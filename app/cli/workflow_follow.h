#pragma once

#include "app/cli/session.h"

namespace nodgate::cli {

/// The params that name a workflow.
Json aboutWorkflow(const std::string& workflow);

struct Following {
    std::string workflow;   ///< Its id.
    std::int64_t after = 0; ///< Receipts up to this one are not told.
    bool json = false;      ///< Progress goes to standard error, and the last record to standard output.
    bool owner = false;     ///< SIGINT and SIGTERM stop the workflow; else they only end this command.
};

/// Prints a workflow's progress and what waits for an answer, until it ends. Where the daemon dies it
/// starts another, and gives the workflow its environment again. Returns the exit status.
int follow(Following following);

} // namespace nodgate::cli
