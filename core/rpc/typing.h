#pragma once

#include "core/rpc/client.h"

namespace nodgate::rpc {

/// Types `text` in the named run's terminal, and then Enter.
void typeLine(Client& daemon, const std::string& name, const std::string& text);

} // namespace nodgate::rpc
