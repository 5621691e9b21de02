#pragma once

#include "core/workspace/pack_writer.h"

namespace nodgate::workspace {

/// Adds the `wanted` objects to `pack`, and no others. Those that lie in a pack under
/// `objectFolders` are copied as they are, still compressed; the rest are read from `objects`.
void copyObjects(PackWriter& pack, const OidSet& wanted, const std::vector<fs::path>& objectFolders,
                 git_odb* objects);

} // namespace nodgate::workspace
