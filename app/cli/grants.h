#pragma once

#include "core/base/json.h"

namespace nodgate::cli {

/// Prints a grant in words and as a rule.
void printGrant(const Json& grant);

} // namespace nodgate::cli
