#pragma once

#include <string_view>

namespace nodgate::operations {

/// Whether `name` is among the space-separated `words`. A word that ends in * is a prefix.
constexpr bool isListed(std::string_view words, std::string_view name) {
    while (!words.empty()) {
        const std::string_view word = words.substr(0, words.find(' '));
        if (word.ends_with('*') ? name.starts_with(word.substr(0, word.size() - 1)) : name == word) {
            return true;
        }
        words.remove_prefix(word.size() < words.size() ? word.size() + 1 : word.size());
    }
    return false;
}

} // namespace nodgate::operations
