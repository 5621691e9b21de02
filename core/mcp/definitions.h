#pragma once

#include "core/mcp/report.h"

namespace nodgate::mcp {

/// Judges a tool's name, description and schemas, at any depth.
void checkDefinition(const Json& tool, Report& report);
/// Judges the form that a server wants the user to fill in.
void checkElicitation(const Json& params, Report& report);

} // namespace nodgate::mcp
