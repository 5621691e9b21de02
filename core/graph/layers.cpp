#include "core/graph/layers.h"

#include <algorithm>
#include <limits>

namespace nodgate::graph {
namespace {

double meanCentre(const std::vector<Slot>& slots, const std::vector<int>& among, double fallback) {
    double sum = 0;
    for (const int slot : among) {
        sum += slots[slot].centre;
    }
    return among.empty() ? fallback : sum / static_cast<double>(among.size());
}

/// Moves each slot as near to where its centre is as the order and the widths allow. Neighbours that
/// would overlap move together, to the mean of their wishes.
void spread(std::vector<Slot>& slots, const std::vector<int>& layer, double gap) {
    struct Pool {
        double sum;
        int count;
        double mean() const { return sum / count; }
    };
    std::vector<Pool> pools;
    std::vector<double> packed;
    double end = 0;
    for (const int slot : layer) {
        packed.push_back(end + slots[slot].width / 2);
        end += slots[slot].width + gap;
        Pool pool{slots[slot].centre - packed.back(), 1};
        for (; !pools.empty() && pools.back().mean() > pool.mean(); pools.pop_back()) {
            pool = {pool.sum + pools.back().sum, pool.count + pools.back().count};
        }
        pools.push_back(pool);
    }
    std::size_t at = 0;
    for (const Pool& pool : pools) {
        for (int member = 0; member < pool.count; ++member, ++at) {
            slots[layer[at]].centre = packed[at] + pool.mean();
        }
    }
}

} // namespace

void arrange(std::vector<Slot>& slots, double gap) {
    std::vector<std::vector<int>> layers;
    for (int slot = 0; slot < std::ssize(slots); ++slot) {
        layers.resize(std::max<std::size_t>(layers.size(), slots[slot].layer + 1));
        layers[slots[slot].layer].push_back(slot);
    }
    constexpr int sweeps = 7;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (std::vector<int>& layer : layers) {
            for (const int index : layer) {
                Slot& slot = slots[index];
                slot.centre = meanCentre(slots, sweep % 2 == 0 ? slot.above : slot.below, slot.centre);
            }
            std::ranges::stable_sort(layer, {}, [&](int slot) { return slots[slot].centre; });
            spread(slots, layer, gap);
        }
        std::ranges::reverse(layers);
    }
    double left = std::numeric_limits<double>::max();
    for (const Slot& slot : slots) {
        left = std::min(left, slot.centre - slot.width / 2);
    }
    for (Slot& slot : slots) {
        slot.centre -= left;
    }
}

} // namespace nodgate::graph
