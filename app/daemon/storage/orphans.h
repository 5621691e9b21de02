#pragma once

#include "app/daemon/services.h"
#include "app/daemon/storage/run_folder.h"

#include <set>

// The folder of a run or a workflow is made before its record. A folder with no record may also hold real
// work, as when the database has been moved away. So a mark tells the two apart: it is there until an agent
// may be.

namespace nodgate::server {

void makeMarkedFolder(const RunFolder& folder);
void unmarkFolder(const RunFolder& folder);
/// Removes, in the background, each marked folder in `parent` whose name is none of `ids`.
void removeOrphans(Services& services, const fs::path& parent, const std::set<std::string>& ids);

} // namespace nodgate::server
