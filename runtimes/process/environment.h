#pragma once

#include "core/base/files.h"

#include <map>
#include <vector>

namespace nodgate::runtime {

using Environment = std::map<std::string, std::string>;

/// This process's.
Environment ownEnvironment();
/// Empty where it is not set.
std::string valueOf(const Environment& environment, const std::string& name);
/// "NAME=value" for each variable.
std::vector<std::string> environmentList(const Environment& environment);

/// The first executable file called `name` in a colon-separated list of absolute folders.
fs::path findOnPath(std::string_view name, std::string_view path);

} // namespace nodgate::runtime
