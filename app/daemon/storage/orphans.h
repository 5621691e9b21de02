#pragma once

#include "app/daemon/services.h"
#include "app/daemon/storage/run_folder.h"

#include <set>

// A run's folder is made before the run has a record. A folder with no record may also hold real work,
// as when the database has been moved away. So a mark tells the two apart: it is there until an agent may be.

namespace nodgate::server {

void makeMarkedFolder(const RunFolder& folder);
void unmarkFolder(const RunFolder& folder);
/// Removes, in the background, each marked folder that is not one of these runs'.
void removeOrphans(Services& services, const std::set<std::string>& runs);

} // namespace nodgate::server
