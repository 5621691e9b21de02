#pragma once

#include "core/policy/decide.h"

namespace nodgate::policy {

constexpr std::size_t longestActionLine = 64 << 20;

/// Decides one action written as JSON, as `nodgate check` reads it. What it cannot read, it denies.
Decision checkAction(const Policy& policy, std::string_view line, const Context& context = {});
/// `{"verdict", "rule", "reason", "findings"}`.
Json toJson(const Decision& decision);

} // namespace nodgate::policy
