#pragma once

#include "core/base/fd.h"

#include <string>

// Unix sockets in the run's folder, which is the working directory, so their names are always short.
namespace nodgate::far {

constexpr const char* keeperSocket = "keeper.sock";

Fd listenInFolder(const std::string& name);
/// Nothing where nobody listens, or where the listener is too far behind.
Fd connectInFolder(const std::string& name);

} // namespace nodgate::far
