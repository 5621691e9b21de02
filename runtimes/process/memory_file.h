#pragma once

#include "core/base/fd.h"

#include <string_view>

namespace nodgate::runtime {

/// A file with no name that holds `bytes`, and is open at its start.
Fd memoryFile(std::string_view bytes = {});

} // namespace nodgate::runtime
