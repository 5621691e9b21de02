#pragma once

#include "core/policy/policy.h"
#include "core/yaml/yaml.h"

namespace nodgate::policy {

/// As parse(), for a policy that is a map within another document, so that errors name its lines there.
Policy read(const yaml::Node& map, const fs::path& file);

} // namespace nodgate::policy
