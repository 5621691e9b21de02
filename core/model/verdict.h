#pragma once

#include <optional>
#include <string_view>

namespace nodgate {

/// In order of strictness, so std::max picks the strictest.
enum class Verdict { Allow, Ask, Deny };

std::string_view verdictName(Verdict verdict);
/// Letter case does not matter.
std::optional<Verdict> parseVerdict(std::string_view name);

} // namespace nodgate
