#pragma once

#include "core/cdp/envelope.h"

namespace nodgate::cdp {

/// Whether an address leads to the web or to nothing, and so not to a file or the browser's settings.
bool isWebAddress(std::string_view url);

/// Throws a refusal for a command that an agent may not give. Params that were judged are written anew.
void screen(Envelope& command);

struct Command {
    std::string method;
    Json params;
};

/// What a person's input of docs/protocol.md becomes; `scale` turns a frame's pixels into the page's.
/// Throws a bad-input Error.
Command commandFor(const Json& input, double scale);

} // namespace nodgate::cdp
