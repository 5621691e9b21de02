#pragma once

#include <string>
#include <vector>

namespace nodgate::helper {

/// What `nodgate` is inside a run: `mcp serve` and `mcp call`. Returns the exit status.
int runTools(std::vector<std::string> words);

} // namespace nodgate::helper
