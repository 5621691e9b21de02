#pragma once

#include "core/base/files.h"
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

/// Sorted, and each once: how a policy keeps a list whose order means nothing.
template <typename Item>
void makeSet(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// With "." and ".." worked out, and no final slash. It resolves nothing.
inline std::string tidyPath(const fs::path& path) {
    std::string tidy = path.lexically_normal().string();
    if (tidy.size() > 1 && tidy.ends_with('/')) {
        tidy.pop_back();
    }
    return tidy;
}

} // namespace nodgate::policy
