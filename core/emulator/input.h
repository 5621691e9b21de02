#pragma once

#include "core/base/json.h"
#include "core/emulator/machine.h"

namespace nodgate::terminal {

/// Queues the bytes for an input event (docs/terminal.md) as the machine's replies.
void sendInput(Machine& machine, const Json& event);

} // namespace nodgate::terminal
