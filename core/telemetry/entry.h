#pragma once

#include "core/store/tail.h"
#include "core/tracing/span.h"

#include <map>

namespace nodgate::telemetry {

/// A receipt, with what else is needed to describe it to another system.
struct Entry {
    std::int64_t position = 0;
    Json receipt;
    std::shared_ptr<const Json> start; ///< The last `start` receipt of its chain.
    /// For a request's result, its decision. For a node's end, the node's first receipt. Else null.
    Json earlier;
    /// That of the request, command, message or node that it is about; else the run's or the workflow's.
    tracing::Span span;

    const std::string& kind() const { return receipt["kind"].str(); }
    const Json& detail() const { return receipt["detail"]; }
    /// A member of the start's detail.
    const Json& started(std::string_view key) const { return (*start)["detail"][key]; }
    bool ofWorkflow() const { return started("nodes").isArray(); }
    bool isResult() const { return kind() == "result" && detail().has("request"); }
    bool endsRun() const { return !ofWorkflow() && (kind() == "exit" || kind() == "failed"); }
    bool endsWorkflow() const { return ofWorkflow() && kind() == "end"; }
    /// The receipt that says what was attempted.
    const Json& decision() const { return isResult() && !earlier.isNull() ? earlier : receipt; }
};

/// A receipt's time, in milliseconds since 1970.
std::int64_t timeOf(const Json& receipt);
std::string hostName();

/// Reads entries a page at a time. Each depends on the stored receipts alone, so it may begin anywhere.
class Reader {
public:
    explicit Reader(const fs::path& database) : m_tail(database) {}

    /// Of all runs and workflows.
    std::vector<Entry> after(std::int64_t position) { return entriesOf(m_tail.after(position)); }
    /// Gives `take` every page of one run's or workflow's.
    void readChain(const std::string& id, const std::function<void(const std::vector<Entry>&)>& take);

private:
    struct Start {
        std::shared_ptr<const Json> receipt;
        tracing::Span span;
    };

    std::vector<Entry> entriesOf(const std::vector<store::Tail::Line>& lines);

    store::Tail m_tail;
    std::map<std::string, Start> m_starts;
    std::int64_t m_position = 0; ///< Of the last entry. The starts hold only for what follows it.
};

/// The ids of a run's chain, or of a workflow's and its runs', from its record.
std::vector<std::string> chainsOf(const Json& record);

} // namespace nodgate::telemetry
