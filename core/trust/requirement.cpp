#include "core/trust/requirement.h"

#include "core/yaml/yaml.h"

#include <algorithm>

namespace nodgate::trust {
namespace {

const std::vector<std::string>& tierNames() {
    static const std::vector<std::string> names{"unverified", "verified", "certified"};
    return names;
}

} // namespace

std::string_view tierName(Tier tier) {
    return tierNames().at(static_cast<std::size_t>(tier));
}

std::optional<Tier> parseTier(std::string_view name) {
    const auto found = std::ranges::find(tierNames(), name);
    return found == tierNames().end() ? std::nullopt
                                      : std::optional(static_cast<Tier>(found - tierNames().begin()));
}

Requirement Requirement::read(const yaml::Node& node) {
    node.allowKeys({"tier", "score"});
    Requirement requirement;
    if (const yaml::Node least = node["tier"]) {
        requirement.tier = static_cast<Tier>(least.oneOf(tierNames()));
    }
    if (const yaml::Node least = node["score"]) {
        requirement.score = static_cast<int>(least.integer(0, 100));
    }
    return requirement;
}

Requirement Requirement::fromJson(const Json& json) {
    // A tier that this version does not know must not read as the lowest.
    return {json.has("tier") ? parseTier(json["tier"].str()).value_or(Tier::Certified) : Tier::Unverified,
            static_cast<int>(std::clamp<std::int64_t>(json["score"].integer(), 0, 100))};
}

Json Requirement::toJson() const {
    return Json::object({{"tier", tierName(tier)}, {"score", score}});
}

Requirement Requirement::with(const Requirement& other) const {
    return {std::max(tier, other.tier), std::max(score, other.score)};
}

std::string Requirement::shortfall(const Json& identity) const {
    const std::string subject = "the identity " + identity["name"].str();
    if (const Tier has = parseTier(identity["tier"].str()).value_or(Tier::Unverified); has < tier) {
        return subject + " is " + std::string(tierName(has)) + ", and must be " + std::string(tierName(tier));
    }
    if (const std::int64_t has = identity["score"].integer(); has < score) {
        return subject + " has the score " + std::to_string(has) + ", and needs " + std::to_string(score);
    }
    return {};
}

} // namespace nodgate::trust
