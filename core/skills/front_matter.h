#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nodgate::skills {

struct FrontMatter {
    std::string name; ///< As canonicalName() spells it.
    std::string description;
    std::vector<std::string> warnings; ///< Where it departs from the Agent Skills specification.
};

/// As lenient as agents are: it takes any further keys, values that are not quite YAML, and the folder's
/// name for a missing one. `file` names it in errors.
FrontMatter readFrontMatter(std::string_view bytes, const std::string& file, std::string_view folderName);

/// Lower-case letters and digits, joined by single hyphens. Empty where nothing is left.
std::string canonicalName(std::string_view name);

} // namespace nodgate::skills
