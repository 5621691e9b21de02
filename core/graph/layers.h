#pragma once

#include <vector>

namespace nodgate::graph {

/// A block's place in its layer, or that of an edge which passes through.
struct Slot {
    int layer = 0;
    double width = 0;
    double centre = 0;
    std::vector<int> above;
    std::vector<int> below;
};

/// Orders each layer so that few edges cross, and sets each slot's centre near its neighbours'.
/// The leftmost slot starts at 0.
void arrange(std::vector<Slot>& slots, double gap);

} // namespace nodgate::graph
