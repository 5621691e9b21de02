#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

const std::vector<const runtime::Runtime*>& allRuntimes();
/// Throws for a name that this version has no runtime for: nothing ever stands in for another.
const runtime::Runtime& runtimeNamed(const std::string& name);

} // namespace nodgate::server
