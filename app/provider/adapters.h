#pragma once

#include "runtimes/provider/provider.h"

#include <memory>

namespace nodgate::provider {

using Maker = std::unique_ptr<Provider> (*)();

/// The built-in adapters, by scheme.
std::map<std::string, Maker>& adapters();

/// Adds an adapter while the program loads.
inline bool add(const char* scheme, Maker maker) {
    return adapters().emplace(scheme, maker).second;
}

} // namespace nodgate::provider
