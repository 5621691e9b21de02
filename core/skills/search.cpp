#include "core/skills/search.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace nodgate::skills {
namespace {

using Stems = std::set<std::string>;

constexpr std::size_t longestQuery = 1000;
constexpr std::string_view fillers = " a an and for from i in is it me my of on or that the this to with ";

/// Enough for "PDFs" to find "PDF", and "testing" to find "tests".
std::string stemOf(std::string word) {
    for (const std::string_view ending : {"s", "ing", "ed", "e"}) {
        if (word.ends_with(ending) && word.size() >= ending.size() + 3) {
            word.resize(word.size() - ending.size());
        }
    }
    return word;
}

Stems stemsOf(std::string_view text) {
    std::string plain = toLower(text);
    std::ranges::replace_if(
        plain, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
    Stems stems;
    for (const std::string& word : split(plain, ' ')) {
        if (!word.empty() && fillers.find(" " + word + " ") == std::string_view::npos) {
            stems.insert(stemOf(word));
        }
    }
    return stems;
}

/// A word's beginning counts for half. Chinese and Japanese have no spaces, so there any part does.
double weightIn(const Stems& stems, const std::string& wanted) {
    const auto holds = [&wanted](const std::string& stem) {
        return static_cast<unsigned char>(wanted.front()) >= 0x80 ? stem.find(wanted) != std::string::npos
                                                                  : stem.starts_with(wanted);
    };
    return stems.contains(wanted) ? 1 : std::ranges::any_of(stems, holds) ? 0.5 : 0;
}

} // namespace

Json::Array search(const Json::Array& skills, std::string_view query) {
    if (query.size() > longestQuery) {
        throw badInput("the query is past the limit of 1000 bytes", "Give a few words.");
    }
    const Stems wanted = stemsOf(query);
    if (wanted.empty()) {
        return skills;
    }
    struct Candidate {
        const Json* skill;
        Stems name;
        Stems description;
        double weight = 0; ///< Of the word at hand.
        double score = 0;
    };
    std::vector<Candidate> candidates;
    for (const Json& skill : skills) {
        candidates.push_back({&skill, stemsOf(skill["name"].str()), stemsOf(skill["description"].str())});
    }
    for (const std::string& word : wanted) {
        double having = 0;
        for (Candidate& each : candidates) {
            each.weight = 3 * weightIn(each.name, word) + weightIn(each.description, word);
            having += each.weight > 0 ? 1 : 0;
        }
        // A word that few skills have says more.
        const double rarity = std::log(1 + static_cast<double>(candidates.size()) / std::max(having, 1.0));
        for (Candidate& each : candidates) {
            each.score += each.weight * rarity;
        }
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    Json::Array found;
    for (const Candidate& each : candidates) {
        if (each.score > 0) {
            found.push_back(*each.skill);
        }
    }
    return found;
}

} // namespace nodgate::skills
