#include "core/graph/layout.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class LayoutTest : public QObject {
    Q_OBJECT

    static graph::Drawing draw(const graph::Needs& needs) { return graph::draw(needs, 200, 70); }

    static bool overlap(const graph::Box& one, const graph::Box& other) {
        return one.x < other.x + other.width && other.x < one.x + one.width &&
               one.y < other.y + other.height && other.y < one.y + one.height;
    }

    static bool leadsTo(const graph::Drawing& drawing, int from, int to) {
        std::vector<bool> reached;
        reached.reserve(drawing.blocks.size());
        for (const graph::Block& block : drawing.blocks) {
            reached.push_back(std::ranges::count(block.nodes, from) > 0);
        }
        for (std::size_t round = 0; round < drawing.blocks.size(); ++round) {
            for (const graph::Edge& edge : drawing.edges) {
                if (reached[edge.from] && std::ranges::count(drawing.blocks[edge.to].nodes, to) > 0) {
                    return true;
                }
                reached[edge.to] = reached[edge.to] || reached[edge.from];
            }
        }
        return false;
    }

private Q_SLOTS:
    void aChainIsStraightAndImpliedEdgesAreLeftOut() {
        const graph::Drawing drawing = draw({{}, {0}, {0, 1}, {0, 1, 2}});
        QCOMPARE(drawing.edges.size(), 3U);
        QCOMPARE(drawing.width, 200);
    }

    void branchesDoNotCross() {
        const graph::Drawing drawing = draw({{}, {}, {1}, {0}});
        QCOMPARE(drawing.nodes[0].x, drawing.nodes[3].x);
        QCOMPARE(drawing.nodes[1].x, drawing.nodes[2].x);
    }

    void aWideFanBecomesAGrid() {
        graph::Needs needs(101, {0});
        needs[0].clear();
        const graph::Drawing drawing = draw(needs);
        QCOMPARE(drawing.edges.size(), 1U);
        QVERIFY(drawing.width < 1500 && drawing.height < 1600);
    }

    void cyclesAndUnknownNodesStillDraw() {
        QCOMPARE(draw({{1, 7}, {0, -1}, {2}}).edges.size(), 1U);
        QCOMPARE(draw({}).width, 0);
    }

    void everyNeedIsDrawnAndNothingOverlaps() {
        std::mt19937 random(7);
        for (int round = 0; round < 200; ++round) {
            graph::Needs needs(1 + random() % 30);
            for (std::size_t node = 1; node < needs.size(); ++node) {
                for (auto count = random() % 4; count > 0; --count) {
                    needs[node].push_back(static_cast<int>(random() % node));
                }
            }
            const graph::Drawing drawing = draw(needs);
            for (int node = 0; node < std::ssize(needs); ++node) {
                const graph::Box& box = drawing.nodes[node];
                QVERIFY(box.x >= 0 && box.x + box.width <= drawing.width &&
                        box.y + box.height <= drawing.height);
                QCOMPARE(std::ranges::count_if(drawing.nodes,
                                               [&](const auto& other) { return overlap(box, other); }),
                         1);
                for (const int need : needs[node]) {
                    QVERIFY(drawing.nodes[need].y < box.y && leadsTo(drawing, need, node));
                }
                for (const graph::Edge& edge : drawing.edges) {
                    for (std::size_t at = 1; at < edge.points.size(); ++at) {
                        const auto [from, to] = std::pair(edge.points[at - 1], edge.points[at]);
                        QVERIFY(!overlap(
                            box, {std::min(from.x, to.x), from.y, std::abs(from.x - to.x), to.y - from.y}));
                    }
                }
            }
        }
    }
};

NODGATE_TEST(LayoutTest, "layout")
#include "layout_test.moc"
