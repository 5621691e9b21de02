#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

/// The results of the methods `catalog` and `doctor`.
Json catalog(const Paths& paths, const runtime::Environment& environment);
Json doctor(const Paths& paths, const runtime::Environment& environment);

} // namespace nodgate::server
