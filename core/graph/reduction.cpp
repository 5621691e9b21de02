#include "core/graph/reduction.h"

#include <algorithm>

namespace nodgate::graph {
namespace {

class Reducer {
public:
    explicit Reducer(const Needs& needs)
        : result{Needs(needs.size()), std::vector<int>(needs.size())}, m_needs(needs), m_stages(needs.size()),
          m_ancestors(needs.size(), std::vector<bool>(needs.size())) {}

    /// Whether the node is settled afterwards, which it is not where a cycle has led back to it.
    bool settle(int node) {
        if (node < 0 || node >= std::ssize(m_needs)) {
            return false;
        }
        if (m_stages[node] != Stage::New) {
            return m_stages[node] == Stage::Settled;
        }
        m_stages[node] = Stage::Open;
        std::vector<int> before = m_needs[node];
        std::erase_if(before, [this](int other) { return !settle(other); });
        std::ranges::sort(before, std::greater(), [this](int other) { return result.depths[other]; });
        for (const int other : before) {
            if (!m_ancestors[node][other]) {
                inherit(node, other);
            }
        }
        std::ranges::sort(result.needs[node]);
        m_stages[node] = Stage::Settled;
        return true;
    }

    Reduction result;

private:
    enum class Stage { New, Open, Settled };

    void inherit(int node, int from) {
        result.needs[node].push_back(from);
        result.depths[node] = std::max(result.depths[node], result.depths[from] + 1);
        m_ancestors[node][from] = true;
        for (std::size_t at = 0; at < m_needs.size(); ++at) {
            m_ancestors[node][at] = m_ancestors[node][at] || m_ancestors[from][at];
        }
    }

    const Needs& m_needs;
    std::vector<Stage> m_stages;
    std::vector<std::vector<bool>> m_ancestors;
};

} // namespace

Reduction reduce(const Needs& needs) {
    Reducer reducer(needs);
    for (int node = 0; node < std::ssize(needs); ++node) {
        reducer.settle(node);
    }
    return std::move(reducer.result);
}

} // namespace nodgate::graph
