#pragma once

#include <random>
#include <string>
#include <vector>

namespace nodgate::test {

/// A policy that sets every key.
extern const std::string fullPolicy;
/// The canonical form of fullPolicy without its `extends`, read from /none/p.yaml.
extern const std::string fullPolicyShown;

/// Up to `most` of the pieces, joined.
std::string randomText(std::mt19937& random, const std::vector<std::string>& pieces, unsigned most);

} // namespace nodgate::test
