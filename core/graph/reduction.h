#pragma once

#include "core/graph/layout.h"

namespace nodgate::graph {

struct Reduction {
    Needs needs;             ///< Sorted, with no cycle and nothing that a longer path implies.
    std::vector<int> depths; ///< The length of the longest path to each node.
};

Reduction reduce(const Needs& needs);

} // namespace nodgate::graph
