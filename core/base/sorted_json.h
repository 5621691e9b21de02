#pragma once

#include "core/base/json.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace nodgate {

/// With the members of every object in the order of their names, so that equal values dump alike.
inline Json withSortedKeys(const Json& value) {
    if (value.isArray()) {
        Json::Array items;
        std::ranges::transform(value.items(), std::back_inserter(items), withSortedKeys);
        return items;
    }
    if (!value.isObject()) {
        return value;
    }
    std::map<std::string_view, const Json*> sorted;
    for (const auto& [key, member] : value.members()) {
        sorted[key] = &member;
    }
    Json::Object members;
    for (const auto& [key, member] : sorted) {
        members.emplace_back(key, withSortedKeys(*member));
    }
    return members;
}

} // namespace nodgate
