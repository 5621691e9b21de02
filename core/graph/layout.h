#pragma once

#include <vector>

namespace nodgate::graph {

struct Point {
    double x = 0;
    double y = 0;
};

struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
};

/// Nodes that are drawn as one: a single node, or a framed grid of nodes that all have the same edges.
struct Block {
    std::vector<int> nodes;
    Box box;
};

/// From the bottom of one block to the top of another. It turns only between layers.
struct Edge {
    int from = 0;
    int to = 0;
    std::vector<Point> points;
};

struct Drawing {
    std::vector<Box> nodes;
    std::vector<Block> blocks;
    std::vector<Edge> edges;
    double width = 0;
    double height = 0;
};

/// For each node, those that come before it.
using Needs = std::vector<std::vector<int>>;

/// Draws a graph in layers from the top, with nodes of this size. An edge that a longer path implies
/// is left out, and so is one that names no node or closes a cycle.
Drawing draw(const Needs& needs, double nodeWidth, double nodeHeight);

} // namespace nodgate::graph
