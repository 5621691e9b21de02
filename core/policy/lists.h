#pragma once

#include "core/policy/fields.h"
#include "core/policy/matching.h"

/// Readers for the lists of a policy file.
namespace nodgate::policy {

/// Adds a list's items to a sorted set.
template <typename Item>
void addItems(const yaml::Node& list, const auto& read, std::vector<Item>& set) {
    for (const yaml::Node& item : list.items()) {
        set.push_back(read(item));
    }
    makeSet(set);
}

template <typename Item>
std::vector<Item> requiredItems(const yaml::Node& list, Item (*read)(const yaml::Node&)) {
    std::vector<Item> set;
    addItems(list, read, set);
    if (set.empty()) {
        throw list.error(list ? "the list is empty" : "the key is missing", "List at least one.");
    }
    return set;
}

/// An empty list could mean all or none, so it is refused.
template <typename Item>
std::vector<Item> narrowingItems(const yaml::Node& list, Item (*read)(const yaml::Node&)) {
    std::vector<Item> set;
    addItems(list, read, set);
    if (list && set.empty()) {
        throw list.error("the list is empty", "List at least one, or leave the key out.");
    }
    return set;
}

} // namespace nodgate::policy
