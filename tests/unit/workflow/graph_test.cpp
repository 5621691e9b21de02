#include "core/base/text.h"
#include "core/workflow/progress.h"
#include "tests/support/test.h"

#include <bitset>
#include <random>

using namespace nodgate;

class GraphTest : public QObject {
    Q_OBJECT

    static constexpr std::size_t size = 10;
    /// For each node, those that it needs.
    using Graph = std::array<std::bitset<size>, size>;

    static std::string nameOf(std::size_t node) { return "n" + std::to_string(node); }

    static Graph randomGraph(std::mt19937& random, std::size_t edges) {
        Graph graph;
        while (edges-- > 0) {
            const std::size_t node = random() % size;
            graph.at(node).set(random() % size);
        }
        return graph;
    }

    /// Warshall's closure, which shares nothing with the code under test.
    static Graph closureOf(Graph graph) {
        for (std::size_t via = 0; via < size; ++via) {
            for (auto& needs : graph) {
                needs |= needs[via] ? graph.at(via) : std::bitset<size>();
            }
        }
        return graph;
    }

    static bool hasCycle(const Graph& graph) {
        const Graph closure = closureOf(graph);
        std::size_t node = 0;
        return std::ranges::any_of(closure, [&node](const auto& needs) { return needs[node++]; });
    }

    /// Each edge is written as a need or as an input.
    static workflow::Definition parse(const Graph& graph, std::mt19937& random) {
        Json nodes = Json::object();
        for (std::size_t node = 0; node < size; ++node) {
            std::array lists{Json::array(), Json::array()};
            for (std::size_t need = 0; need < size; ++need) {
                if (const std::size_t way = random() % 2; graph.at(node)[need]) {
                    lists.at(way).push(way == 0 ? nameOf(need) : nameOf(need) + "/of-" + nameOf(need));
                }
            }
            nodes.set(nameOf(node), Json::object({{"command", "true"},
                                                  {"needs", lists[0]},
                                                  {"inputs", lists[1]},
                                                  {"outputs", "of-" + nameOf(node)}}));
        }
        return workflow::Definition::parse(Json::object({{"nodes", nodes}}).dump(), "w.yaml");
    }

    /// Ends ready nodes in a random order, and returns those that it has ended.
    static std::bitset<size> drive(workflow::Progress& progress, std::mt19937& random,
                                   std::bitset<size> failing) {
        std::bitset<size> ended;
        for (;;) {
            std::vector<std::size_t> ready;
            for (std::size_t node = 0; node < size; ++node) {
                if (progress.ready(node)) {
                    ready.push_back(node);
                }
            }
            if (ready.empty()) {
                return ended;
            }
            const std::size_t node = ready[random() % ready.size()];
            const Json record = progress.nodes()[node].record;
            for (const Json& input : record["inputs"].items()) {
                if (input["sha256"] != input["from"]) {
                    throw refused(nameOf(node) + " is ready without " + input.dump());
                }
            }
            const workflow::Artifact made{"of-" + nameOf(node), nameOf(node)};
            Json detail = Json::object({{"node", nameOf(node)}, {"run", "r"}});
            progress.apply({.kind = "node.start", .detail = detail});
            detail.set("state", failing[node] ? "failed" : "succeeded")
                .set("outputs", Json::array({made.toJson()}));
            progress.apply({.kind = "node.end", .detail = detail});
            ended.set(node);
        }
    }

private Q_SLOTS:
    void exactlyTheCyclicGraphsAreRefusedWithARealCycle() {
        std::mt19937 random(1);
        int refusals = 0;
        for (int round = 0; round < 200; ++round) {
            const Graph graph = randomGraph(random, random() % 14);
            const std::string error = test::errorOf([&] { parse(graph, random); });
            QCOMPARE(!error.empty(), hasCycle(graph));
            if (error.empty()) {
                continue;
            }
            ++refusals;
            const std::size_t begin = error.find("a cycle: ") + 9;
            const auto path =
                split(replaced(error.substr(begin, error.find('.', begin) - begin), " needs n", " "), ' ');
            QVERIFY(path.size() > 1 && path.front() == "n" + path.back());
            for (std::size_t at = 1; at < path.size(); ++at) {
                QVERIFY2(graph.at(path[at - 1].back() - '0')[path[at].back() - '0'], error.c_str());
            }
        }
        QVERIFY(refusals > 40 && refusals < 160);
    }

    void aFailureStopsOnlyWhatNeedsItAndAResumeRunsOnlyTheRest() {
        std::mt19937 random(2);
        for (int tried = 0; tried < 100;) {
            const Graph graph = randomGraph(random, random() % 14);
            if (hasCycle(graph)) {
                continue;
            }
            ++tried;
            const Json nodes = workflow::describeGraph(parse(graph, random), {}, tracing::Span::under(""));
            workflow::Progress progress;
            progress.apply({.kind = "start", .detail = Json::object({{"nodes", nodes}})});
            const std::bitset<size> failing = std::bitset<size>(random()) & std::bitset<size>(random());
            const std::bitset<size> ran = drive(progress, random, failing);
            const Graph closure = closureOf(graph);
            for (std::size_t node = 0; node < size; ++node) {
                QCOMPARE(ran[node], (closure.at(node) & failing).none());
                QCOMPARE(progress.nodes()[node].state == workflow::State::Skipped, !ran[node]);
            }
            progress.apply({.kind = "resume", .detail = Json::object({{"again", false}})});
            QVERIFY(drive(progress, random, {}).none());
            progress.apply({.kind = "resume", .detail = Json::object({{"again", true}})});
            QVERIFY(drive(progress, random, {}) == ~(ran & ~failing));
            QCOMPARE(progress.names(workflow::State::Succeeded).size(), size);
        }
    }
};

NODGATE_TEST(GraphTest, "graph")
#include "graph_test.moc"
