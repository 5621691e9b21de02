#pragma once

#include "core/mcp/report.h"

namespace nodgate::mcp {

/// Judges a call by what its tool's name and its keys suggest that each value is: a command, a
/// program, a path, a URL, or content, which may mention anything.
void checkArguments(std::string_view tool, const Json& arguments, Report& report);

} // namespace nodgate::mcp
