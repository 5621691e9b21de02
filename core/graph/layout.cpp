#include "core/graph/layout.h"

#include "core/graph/layers.h"
#include "core/graph/reduction.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace nodgate::graph {
namespace {

constexpr double slotGap = 20;
constexpr double layerGap = 46;
constexpr double gridGap = 10;
constexpr std::size_t leastInGrid = 4;

std::vector<Block> blocksOf(const Needs& needs) {
    Needs followers(needs.size());
    for (int node = 0; node < std::ssize(needs); ++node) {
        for (const int need : needs[node]) {
            followers[need].push_back(node);
        }
    }
    std::map<std::pair<std::vector<int>, std::vector<int>>, std::vector<int>> twins;
    for (int node = 0; node < std::ssize(needs); ++node) {
        twins[{needs[node], followers[node]}].push_back(node);
    }
    std::vector<Block> blocks;
    for (int node = 0; node < std::ssize(needs); ++node) {
        const std::vector<int>& alike = twins[{needs[node], followers[node]}];
        if (alike.size() < leastInGrid) {
            blocks.push_back({{node}});
        } else if (alike.front() == node) {
            blocks.push_back({alike});
        }
    }
    return blocks;
}

/// Sizes a block about square, and places its nodes from its corner.
void fill(Block& block, std::vector<Box>& nodes, double width, double height) {
    const double margin = block.nodes.size() > 1 ? gridGap : 0;
    const int columns =
        static_cast<int>(std::ceil(std::sqrt(static_cast<double>(block.nodes.size()) * height / width)));
    for (int at = 0; at < std::ssize(block.nodes); ++at) {
        const int row = at / columns;
        const Box& box = nodes[block.nodes[at]] = {margin + at % columns * (width + gridGap),
                                                   margin + row * (height + gridGap), width, height};
        block.box.width = std::max(block.box.width, box.x + width + margin);
        block.box.height = box.y + height + margin;
    }
}

/// Adds the edges, each with a slot in every layer that it passes. Returns those slots, edge by edge.
std::vector<std::vector<int>> link(Drawing& drawing, const Needs& needs, std::vector<Slot>& slots) {
    std::vector<int> blockOf(needs.size());
    for (int block = 0; block < std::ssize(drawing.blocks); ++block) {
        for (const int node : drawing.blocks[block].nodes) {
            blockOf[node] = block;
        }
    }
    std::vector<std::vector<int>> routes;
    for (int to = 0; to < std::ssize(drawing.blocks); ++to) {
        std::set<int> sources;
        for (const int need : needs[drawing.blocks[to].nodes.front()]) {
            sources.insert(blockOf[need]);
        }
        for (const int from : sources) {
            std::vector<int>& route = routes.emplace_back(1, from);
            for (int layer = slots[from].layer + 1; layer < slots[to].layer; ++layer) {
                route.push_back(static_cast<int>(slots.size()));
                slots.push_back({.layer = layer});
            }
            route.push_back(to);
            for (std::size_t at = 1; at < route.size(); ++at) {
                slots[route[at - 1]].below.push_back(route[at]);
                slots[route[at]].above.push_back(route[at - 1]);
            }
            drawing.edges.push_back({from, to});
        }
    }
    return routes;
}

} // namespace

Drawing draw(const Needs& needs, double nodeWidth, double nodeHeight) {
    const Reduction reduced = reduce(needs);
    Drawing drawing{.nodes = std::vector<Box>(needs.size()), .blocks = blocksOf(reduced.needs)};
    std::vector<Slot> slots;
    std::vector<Box> bands;
    for (Block& block : drawing.blocks) {
        fill(block, drawing.nodes, nodeWidth, nodeHeight);
        const int layer = reduced.depths[block.nodes.front()];
        slots.push_back({layer, block.box.width});
        bands.resize(std::max<std::size_t>(bands.size(), layer + 1));
        bands[layer].height = std::max(bands[layer].height, block.box.height);
    }
    for (Box& band : bands) {
        band.y = drawing.height > 0 ? drawing.height + layerGap : 0;
        drawing.height = band.y + band.height;
    }
    const std::vector<std::vector<int>> routes = link(drawing, reduced.needs, slots);
    arrange(slots, slotGap);
    for (Slot& slot : slots) {
        slot.centre = std::round(slot.centre);
        drawing.width = std::max(drawing.width, slot.centre + slot.width / 2);
    }
    for (std::size_t at = 0; at < drawing.blocks.size(); ++at) {
        Block& block = drawing.blocks[at];
        block.box.x = slots[at].centre - block.box.width / 2;
        block.box.y = bands[slots[at].layer].y;
        for (const int node : block.nodes) {
            drawing.nodes[node].x += block.box.x;
            drawing.nodes[node].y += block.box.y;
        }
    }
    for (std::size_t at = 0; at < routes.size(); ++at) {
        Edge& edge = drawing.edges[at];
        for (const int index : routes[at]) {
            const Box& band = bands[slots[index].layer];
            const double top = index == edge.from ? drawing.blocks[index].box.height : 0;
            edge.points.push_back({slots[index].centre, band.y + top});
            if (index != edge.to) {
                edge.points.push_back({slots[index].centre, band.y + band.height});
            }
        }
    }
    return drawing;
}

} // namespace nodgate::graph
