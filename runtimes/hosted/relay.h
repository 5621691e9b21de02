#pragma once

#include "runtimes/hosted/service.h"

namespace nodgate::hosted {

/// nodgate's own folder on a hosted machine, and the porter in it. It lies at the top, where Landlock
/// can keep it from the agent.
constexpr const char* ownFolder = "/nodgate-own";
constexpr const char* porterPath = "/nodgate-own/porter";

/// Joins descriptors 0, 1 and 2 to `command` in the open sandbox, and returns its status.
int relay(Service& service, const std::vector<std::string>& command, bool pty);

} // namespace nodgate::hosted
