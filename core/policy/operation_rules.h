#pragma once

#include "core/policy/rules.h"

#include <set>

namespace nodgate::policy {

using RuleList = std::vector<const NetworkRule*>;

/// A push has several refs and a GraphQL request several fields, and each needs a verdict of its
/// own. Gives, for each such part, those of `rules` whose git and GraphQL conditions it meets.
std::set<RuleList> rulesForEachPart(const RuleList& rules, const HttpRequest& request, Body& body);

} // namespace nodgate::policy
