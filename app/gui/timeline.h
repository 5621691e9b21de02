#pragma once

#include "app/gui/receipt_chain.h"

#include <unordered_map>

namespace nodgate::gui {

/// A run's receipts as a story: a request's result is shown on the row of its decision.
class Timeline : public RowModel {
public:
    explicit Timeline(const ReceiptChain& chain);

    int count() const override { return static_cast<int>(m_steps.size()); }

private:
    /// Rows of the chain.
    struct Step {
        int receipt;
        int result = -1;
    };

    QVariantList values(int row) const override;
    void add(int first, int last);

    const ReceiptChain& m_chain;
    std::vector<Step> m_steps;
    std::unordered_map<std::int64_t, int> m_awaitingResult; ///< A decision's seq, and its step.
};

} // namespace nodgate::gui
