#pragma once

#include "core/store/database.h"

#include <span>

namespace nodgate::store {

/// Script N takes a database from version N to N + 1. A released script never changes.
std::span<const char* const> migrations();

/// Runs the scripts that the database lacks, all or none, after a backup to FILE.vN.backup. A database that
/// is newer, damaged or another program's is refused and left as it is.
void migrate(Database& database, std::span<const char* const> scripts);

} // namespace nodgate::store
