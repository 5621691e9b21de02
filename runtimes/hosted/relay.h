#pragma once

#include "runtimes/hosted/service.h"

namespace nodgate::hosted {

/// nodgate's own folder on a hosted machine, and the porter in it.
constexpr const char* ownFolder = "/var/lib/nodgate";
constexpr const char* porterPath = "/var/lib/nodgate/porter";

/// Joins descriptors 0, 1 and 2 to `command` in the open sandbox, and returns its status.
int relay(Service& service, const std::vector<std::string>& command, bool pty);

} // namespace nodgate::hosted
