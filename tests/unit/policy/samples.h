#pragma once

#include "core/policy/decide.h"
#include "tests/support/loose_json.h"

#include <random>
#include <string>
#include <vector>

namespace nodgate::test {

/// A policy that sets every section.
extern const std::string fullPolicy;
/// The canonical form of fullPolicy without its `extends`, read from /none/p.yaml.
extern const std::string fullPolicyShown;

/// A policy that sets every key of operations, limits and inspection, in canonical form.
extern const std::string firewallPolicy;

/// Shaped like an AWS access key, and in two parts so that no scanner takes this file for a leak.
std::string fakeKey();
std::string gzipped(std::string_view bytes);
/// "VERDICT RULE".
std::string outcome(const policy::Decision& decision);

/// Up to `most` of the pieces, joined.
std::string randomText(std::mt19937& random, const std::vector<std::string>& pieces, unsigned most);

} // namespace nodgate::test
