#pragma once

#include "core/base/files.h"

namespace nodgate::demo {

/// Makes a git repository at `root` with one commit: the scripted agent, and the file that it mends.
void makeRepository(const fs::path& root);

} // namespace nodgate::demo
