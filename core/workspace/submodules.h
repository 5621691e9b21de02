#pragma once

#include "core/workspace/folder.h"
#include "core/workspace/path_filter.h"
#include "core/workspace/plan.h"

namespace nodgate::workspace {

/// Those among `files`, and within them, whose commit the user's checkout has. Outer ones come first.
std::vector<Submodule> findSubmodules(const Source& source, const Listing& files, PathFilter& hide,
                                      std::vector<std::string>& warnings);

/// Notes how the submodules under `root` stand, once they are filled.
void stampSubmodules(const Store& store, const fs::path& root, const std::vector<Submodule>& submodules);
/// Whether the submodule's folder holds anything that it did not hold then.
bool submoduleChanged(const Store& store, const std::string& path, const Folder& folder);

} // namespace nodgate::workspace
