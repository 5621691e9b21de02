#pragma once

#include "core/workspace/plan.h"

namespace nodgate::workspace {

/// What a clone or worktree made by `plan` shows that the user may want hidden.
Exposure findExposed(const Source& source, const fs::path& subdirectory, const Plan& plan);
/// The same for a run in the user's own tree, where nothing can be hidden.
Exposure findExposedInPlace(const Request& request, const Source& source, const fs::path& subdirectory);

} // namespace nodgate::workspace
