#pragma once

#include "core/base/files.h"

namespace nodgate::store {

/// Throws for the damage that SQLite passes over in silence, and then writes over: a database that has been
/// emptied, and a write-ahead log that has lost commits. `used` says that it cannot be a new one.
/// Call it before this process opens the database, and while no other writes to it.
void refuseSilentLoss(const fs::path& database, bool used);

} // namespace nodgate::store
