#pragma once

#include "core/base/json.h"

// What the gate, which can open no file of the run, asks the helper: docs/protocol.md.

namespace nodgate::helper {

/// The program at the other end of one of the gate's connections.
Json answerOwner(const Json& inquiry);
/// The text of git's and npm's settings that hold in a folder.
Json answerSettings(const Json& inquiry);

} // namespace nodgate::helper
