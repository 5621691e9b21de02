#pragma once

#include "core/storage/settings.h"

#include <functional>

namespace nodgate::server {

class Supervisor;

/// Removes, one at a time, what is older than `ages` and that nothing needs. `done` gets the result of
/// storage.prune.
void pruneOnce(Supervisor& supervisor, const storage::Ages& ages, bool dryRun,
               std::function<void(const Json&)> done);

} // namespace nodgate::server
