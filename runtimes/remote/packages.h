#pragma once

#include "core/base/files.h"

#include <set>

namespace nodgate::runtime {

/// What must be copied for a program to run elsewhere: its npm package and those that Node.js would load
/// for it, without their neighbours. Outside node_modules, only the path itself.
std::set<fs::path> packagesOf(const fs::path& realProgram);

} // namespace nodgate::runtime
