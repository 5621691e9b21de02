#pragma once

#include "core/policy/policy.h"

namespace nodgate::policy {

/// The whole presets of presetNames(), and the parts that set no default, such as "python".
std::vector<std::string> allPresetNames();
/// Throws a bad-input Error where there is no such preset.
std::string_view presetText(std::string_view name);

} // namespace nodgate::policy
