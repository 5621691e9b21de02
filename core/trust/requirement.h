#pragma once

#include "core/base/json.h"

#include <optional>

namespace nodgate::yaml {
class Node;
} // namespace nodgate::yaml

namespace nodgate::trust {

/// From least to most: docs/identities.md says what each means.
enum class Tier { Unverified, Verified, Certified };

std::string_view tierName(Tier tier);
std::optional<Tier> parseTier(std::string_view name);

/// The least that a policy or a workflow's step asks of an identity. The default asks nothing.
struct Requirement {
    Tier tier = Tier::Unverified;
    int score = 0; ///< 0 to 100.

    /// Reads `{tier, score}`. Either may be missing, and so may the node. Throws a bad-input Error.
    static Requirement read(const yaml::Node& node);
    static Requirement fromJson(const Json& json);
    Json toJson() const;

    /// What asks as much as both.
    Requirement with(const Requirement& other) const;
    /// Why `identity`, which has `name`, `tier` and `score` as in a run's record, falls short; or empty.
    std::string shortfall(const Json& identity) const;

    bool operator==(const Requirement&) const = default;
};

} // namespace nodgate::trust
