#pragma once

#include "core/base/text.h"
#include "core/model/verdict.h"
#include "core/policy/glob.h"

#include <algorithm>

namespace nodgate::policy {

/// Whether any pattern matches. Letter case counts only for a rule that allows, so that doubt never
/// widens a policy.
inline bool nameMatches(const std::vector<std::string>& patterns, std::string_view name, Verdict verdict) {
    const bool exact = verdict == Verdict::Allow;
    const std::string lower = exact ? std::string() : toLower(name);
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return exact ? wildcardMatches(pattern, name) : wildcardMatches(toLower(pattern), lower);
    });
}

template <typename Item>
bool contains(const std::vector<Item>& items, const auto& item) {
    return std::find(items.begin(), items.end(), item) != items.end();
}

} // namespace nodgate::policy
