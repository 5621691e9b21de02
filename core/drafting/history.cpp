#include "core/drafting/history.h"

#include "core/base/error.h"
#include "core/operations/words.h"

#include <algorithm>

namespace nodgate::drafting {
namespace {

std::vector<Finding> findingsIn(const Json& list) {
    std::vector<Finding> findings;
    std::ranges::transform(list.items(), std::back_inserter(findings), Finding::fromJson);
    return findings;
}

std::optional<Url> urlIn(const std::string& text) {
    const std::size_t colon = text.find("://");
    const bool secure = text.starts_with("https:") || text.starts_with("wss:");
    try {
        return Url::parse((secure ? "https" : "http") + text.substr(std::min(colon, text.size())));
    } catch (const Error&) {
        return std::nullopt;
    }
}

Verdict verdictOfPolicy(const Json& receipt) {
    const std::string& by = receipt["by"].str();
    if (by == "grant" || by == "unattended" ||
        (by == "cover" && receipt["rule"].str() != "commands.inherited")) {
        return Verdict::Ask;
    }
    return parseVerdict((by == "audit" ? receipt["detail"]["would"] : receipt["verdict"]).str())
        .value_or(Verdict::Deny);
}

Recorded recordedIn(const Json& receipt) {
    const Json& detail = receipt["detail"];
    const bool warning = receipt["kind"].str() == "finding";
    const bool gateway = receipt["kind"].str() == "container";
    Recorded recorded{.seq = receipt["seq"].integer(),
                      .kind = receipt["kind"].str(),
                      .summary = receipt["summary"].str(),
                      .verdict = verdictOfPolicy(receipt),
                      .rule = receipt["rule"].str(),
                      .passed = receipt["verdict"].str() == "allow",
                      .audited = receipt["by"].str() == "audit",
                      .inner = warning || detail.has("parent") || (gateway && detail.has("direction")),
                      .database = detail["url"].str().starts_with("postgres:"),
                      .hasBody = detail["body_size"].integer() > 0,
                      .method = detail["method"].str(),
                      .url = urlIn(detail["url"].str()),
                      .findings = findingsIn(detail["findings"]),
                      .redactions = findingsIn(detail["redacted"]),
                      .operations = detail["operations"].items(),
                      .command = detail["command"].str(),
                      .started = detail["via"].str() == "exec",
                      .paths = detail["paths"].toStrings(),
                      .action = detail[gateway ? "operation" : "action"].str(),
                      .byForm = detail["form"].boolean(),
                      .workdir = detail["cwd"].str()};
    if (detail["url"].str().starts_with("blob:")) {
        recorded.url = urlIn(detail["url"].str().substr(5));
    }
    recorded.host = recorded.url ? recorded.url->endpoint.host : detail["host"].str();
    return recorded;
}

} // namespace

bool Recorded::isOpaque() const {
    return std::ranges::any_of(operations, [](const Json& operation) { return operation.has("opaque"); });
}

bool Recorded::isReceived() const {
    if (kind == "websocket" || (kind == "mcp" && !url)) {
        return summary.starts_with("Message from") || summary.starts_with("From ");
    }
    return kind == "response" || (inner && kind != "sql");
}

void History::add(const Json& receipt) {
    const Json& detail = receipt["detail"];
    const std::int64_t request = detail["request"].integer();
    const auto known = m_byRequest.find(request);
    if (receipt["kind"].str() == "result") {
        // The gate refuses some allowed requests itself, such as one whose name leads inward.
        if (known != m_byRequest.end() && receipt["verdict"].str() == "deny" &&
            detail["status"].integer() == 0) {
            m_decisions[known->second].passed = false;
        }
        return;
    }
    if (receipt["kind"].str() == "start") {
        m_isolated = !operations::isListed("host worktree", detail["runtime"].str());
    }
    if (!operations::isListed("http response websocket mcp a2a sql finding command edit browser container",
                              receipt["kind"].str()) ||
        receipt["rule"].str() == "browser.taken_over" || detail.has("of_request")) {
        return;
    }
    if (m_asking.erase(request) > 0) {
        m_decisions[known->second].passed = receipt["verdict"].str() == "allow";
        return;
    }
    Recorded recorded = recordedIn(receipt);
    recorded.isolated = m_isolated;
    if (const auto parent = m_byRequest.find(detail["parent"].integer(-1)); parent != m_byRequest.end()) {
        recorded.parent = m_decisions[parent->second].seq;
    }
    if (detail.has("request")) {
        m_byRequest[request] = m_decisions.size();
        if (receipt["verdict"].str() == "ask") {
            m_asking.insert(request);
        }
    }
    m_decisions.push_back(std::move(recorded));
}

} // namespace nodgate::drafting
