#pragma once

#include "core/bundle/report.h"

namespace nodgate::bundle {

/// Builds the report.html of a workflow.
class WorkflowReport {
public:
    /// In the chain's order.
    void addReceipt(const Json& receipt);
    void addRun(const Json& record);
    std::string html(const Json& record, const std::string& key) const;

private:
    Html steps(const Json& record) const;

    Report m_chain;
    Html m_approvals;
    std::map<std::string, Html> m_runs; ///< By id.
};

} // namespace nodgate::bundle
