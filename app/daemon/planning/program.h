#pragma once

#include "runtimes/process/child.h"

namespace nodgate::server {

/// Puts the user's home in place of a leading "~".
fs::path expandHome(const std::string& path, const runtime::Environment& environment);

/// The program that a command's first word names: absolute, or relative to the workspace.
fs::path locateCommand(const std::string& word, const runtime::Environment& environment);

} // namespace nodgate::server
