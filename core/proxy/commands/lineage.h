#pragma once

#include "core/base/json.h"

namespace nodgate::proxy {

/// A process of the run, which a number that is used again does not name.
struct Process {
    std::int64_t number = 0;
    std::int64_t start = 0; ///< In clock ticks since boot.

    auto operator<=>(const Process&) const = default;
};

/// A process and then its ancestors.
using Lineage = std::vector<Process>;

inline Lineage lineageFromJson(const Json& list) {
    Lineage lineage;
    for (const Json& process : list.items()) {
        lineage.push_back({process.items().at(0).integer(), process.items().at(1).integer()});
    }
    return lineage;
}

} // namespace nodgate::proxy
