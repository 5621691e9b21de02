#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

/// Throws for a name that this version has no runtime for: nothing ever stands in for another.
const runtime::Runtime& runtimeNamed(const std::string& name);

runtime::Environment environmentFromJson(const Json& variables);
/// The results of the methods `catalog` and `doctor`.
Json catalog(const Paths& paths, const runtime::Environment& environment);
Json doctor(const Paths& paths, const runtime::Environment& environment);

} // namespace nodgate::server
