#pragma once

#include "runtimes/hosted/service.h"

namespace nodgate::hosted {

/// Gives the open sandbox nodgate's own folder, the porter, and `folders`, all for its usual account.
/// Where it is the snapshot of an earlier run, that run's processes are ended and the folders emptied.
void furnish(Service& service, const std::vector<std::string>& folders);

} // namespace nodgate::hosted
