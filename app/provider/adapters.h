#pragma once

#include "runtimes/provider/provider.h"

#include <memory>

namespace nodgate::provider {

using Maker = std::unique_ptr<Provider> (*)();

/// The built-in adapters, by scheme.
const std::map<std::string, Maker>& adapters();

} // namespace nodgate::provider
