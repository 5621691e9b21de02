#pragma once

namespace nodgate::helper {

/// Passes the tool call on stdin to the gate that `addressFile` names, and prints the answer. Returns
/// the exit status, which blocks the call wherever no answer came.
int runHook(const char* addressFile);

} // namespace nodgate::helper
