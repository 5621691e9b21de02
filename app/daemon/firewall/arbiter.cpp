#include "app/daemon/firewall/arbiter.h"

#include "app/daemon/clock_watch.h"
#include "app/loop/uptime.h"
#include "core/base/text.h"
#include "core/policy/decide.h"
#include "core/supervisor/redact.h"
#include "core/tracing/span.h"

namespace nodgate::server {
namespace {

constexpr std::size_t mostUnstoredReceipts = 4096;
constexpr std::size_t longestSummary = 300;
constexpr std::size_t longestCommand = 4096 - 3; // An ellipsis may follow.

std::string refusalReason(const supervisor::Answer& answer) {
    if (answer.by == "timeout") {
        return "Nobody answered the request for approval in time.";
    }
    return answer.approval.empty() ? "The request could not be put to the user."
                                   : "The user denied this request.";
}

/// A worker cannot write a receipt of nodgate's own kinds, such as a seal.
std::string kindOf(const Json& message) {
    const std::string& given = message["kind"].str();
    for (const std::string_view kind : {"response", "websocket", "mcp", "a2a", "sql", "command", "edit",
                                        "message", "request", "container", "browser"}) {
        if (given == kind) {
            return given;
        }
    }
    return "http";
}

bool getsResult(const Json& request) {
    const std::string kind = kindOf(request);
    return !request.has("parent") && !request.has("via") &&
           (kind == "http" || kind == "mcp" || kind == "a2a");
}

std::string withoutQuery(const std::string& text) {
    return text.substr(0, text.find('?'));
}

void copyPresent(Json& to, const Json& from, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (const Json& value = from[key];
            value.isNumber() || value.boolean() || !value.str().empty() || !value.items().empty()) {
            to.set(key, value);
        }
    }
}

/// The request as its card shows it.
Json shownRequest(const Json& message, std::string_view body) {
    return Json::object({{"method", message["method"].str()},
                         {"url", message["url"].str()},
                         {"host", message["host"].str()},
                         {"headers", message["headers"].items()},
                         {"body", revealed(body, Layout::KeepLines)},
                         {"body_size", message["body_size"].integer()},
                         {"body_truncated", std::cmp_less(body.size(), message["body_size"].integer())}});
}

/// A grant is stored and shown, so no secret may become part of one.
grants::Claim claimFor(Json request, const policy::Policy& policy, const Masker& masker) {
    request.set("kind", kindOf(request));
    const grants::Claim claim = grants::claimOf(request, policy);
    const Json named = Json::array({claim.forRun.toJson(), claim.lasting.toJson()});
    return supervisor::redacted(named, masker) == named
               ? claim
               : grants::claimOf(supervisor::redacted(request, masker), policy, true);
}

} // namespace

Arbiter::Arbiter(Services& services, Journal& journal, Terms terms, Handlers handlers)
    : m_services(services), m_journal(journal), m_terms(std::move(terms)), m_handlers(std::move(handlers)) {}

Arbiter::~Arbiter() {
    for (const auto& entry : m_requests) {
        m_services.approvals.withdraw(m_journal.run(), entry.first);
    }
}

std::string Arbiter::summaryOf(const std::string& text) const {
    return elided(trimmed(m_journal.masker().mask(text)), longestSummary);
}

void Arbiter::handle(rpc::Message& message) {
    if (m_discreet && message.head.has("url")) {
        // A card still shows the whole address.
        const char* const key = message.head["type"].str() == "request" ? "recorded_url" : "url";
        message.head.set(key, withoutQuery(message.head["url"].str()));
        message.head.set("summary", withoutQuery(message.head["summary"].str()));
    }
    const Json& head = message.head;
    const std::string& type = head["type"].str();
    const auto known = m_numbers.find(head["id"].integer());
    if (type == "request") {
        m_holding ? m_held.push_back(std::move(message)) : begin(message);
    } else if (type == "result" && known != m_numbers.end()) {
        recordResult(known->second, head);
    } else if (type == "cancel" && known != m_numbers.end()) {
        const bool byPolicy = !head["reason"].str().empty();
        abandon(known->second, byPolicy ? "policy" : "agent",
                byPolicy ? head["reason"].str() : "the agent stopped waiting");
    } else if (type == "cancel") {
        std::erase_if(m_held, [&head](const rpc::Message& held) { return held.head["id"] == head["id"]; });
    } else if (type == "rejected") {
        record({"rejected", "deny", head["rule"].str(),
                summaryOf(head["target"].str() + " " + head["reason"].str()), "gate"});
    } else if (type == "finding") {
        Json detail = Json::object();
        copyPresent(detail, head, {"kind", "url", "host", "reason", "findings"});
        record({"finding", "allow", head["rule"].str(), summaryOf(head["summary"].str()), "gate", detail});
        m_handlers.found(head["findings"], head["host"].str());
    }
}

void Arbiter::begin(rpc::Message& message) {
    const std::int64_t number = ++m_terms.lastNumber;
    Request& request = m_requests[number];
    request.workerId = message.head["id"].integer();
    request.message = std::move(message.head);
    const Json& head = request.message;
    request.summary = summaryOf(head.has("summary") ? head["summary"].str()
                                                    : head["method"].str() + " " + head["url"].str());
    m_numbers[request.workerId] = number;
    const Json findings = head["findings"];
    const std::string host = head["host"].str();

    const Verdict verdict = parseVerdict(head["verdict"].str()).value_or(Verdict::Deny);
    if (verdict != Verdict::Allow && m_terms.policy.mode == policy::Mode::Audit &&
        head["rule"].str() != policy::privateRule && kindOf(head) != "request" &&
        kindOf(head) != "container") {
        conclude(number, Verdict::Allow, "audit", Json::object({{"would", verdictName(verdict)}}), {});
    } else if (verdict != Verdict::Ask) {
        conclude(number, verdict, verdict == Verdict::Allow && head.has("covered") ? "cover" : "policy", {},
                 head["reason"].str());
    } else {
        ask(number, message.body);
    }
    if (!findings.items().empty()) {
        m_handlers.found(findings, host);
    }
}

void Arbiter::ask(std::int64_t number, std::string_view body) {
    Request& request = m_requests.at(number);
    const Json& message = request.message;
    const Masker& masker = m_journal.masker();
    Json facts = Json::object();
    copyPresent(facts, message,
                {"via", "cwd", "paths", "program", "matches", "also", "script", "operations", "direction",
                 "from", "to", "identity", "tier", "container_id", "action"});
    const std::int64_t now = m_services.clock->look();
    supervisor::Question question{
        .run = m_journal.run(),
        .runName = masker.mask(m_terms.runName),
        .id = number,
        .kind = kindOf(message),
        .host = message["host"].str(),
        .rule = message["rule"].str(),
        .reason = message["reason"].str(),
        .summary = request.summary,
        .digest = message["digest"].str(),
        .request = supervisor::redacted(shownRequest(message, body), masker),
        .findings = message["findings"].items(),
        .facts = supervisor::redacted(facts, masker),
        .claim = claimFor(message, m_terms.policy, masker),
        .createdMs = now,
        .expiresMs = now + std::int64_t{1000} * m_terms.policy.approvalTimeoutSeconds,
        .settle =
            m_lifetime.bind([this, number](const supervisor::Answer& answer) { settle(number, answer); })};
    if (const auto ids = m_services.approvals.useGrants(question, now); !ids.empty()) {
        conclude(number, Verdict::Allow, "grant",
                 Json::object({{"approval", m_services.grants.find(ids.front())->approval},
                               {"grants", Json::strings(ids)}}),
                 {});
        return;
    }
    if (m_terms.unattended) {
        conclude(number, Verdict::Deny, "unattended", {},
                 "The request needs approval, and the run is unattended.");
        return;
    }
    request.stage = Request::Stage::Asking;
    request.askedMs = loop::uptimeMs();
    record(decisionEvent(number, Verdict::Ask, "policy"));
    m_services.approvals.ask(std::move(question));
}

void Arbiter::settle(std::int64_t number, const supervisor::Answer& answer) {
    Json detail = Json::object(
        {{"approval", answer.approval}, {"scope", grants::scopeName(answer.scope)}, {"note", answer.note}});
    if (!answer.grants.empty()) {
        detail.set("grants", Json::strings(answer.grants));
    }
    detail.set("waited_ms", loop::uptimeMs() - m_requests.at(number).askedMs);
    m_requests.at(number).shown = answer.shown;
    conclude(number, answer.verdict, answer.by, detail, refusalReason(answer));
}

Event Arbiter::decisionEvent(std::int64_t number, Verdict verdict, const std::string& by) const {
    const Request& request = m_requests.at(number);
    Json detail = Json::object({{"request", number}});
    copyPresent(detail, request.message,
                {"method",     "url",          "digest",    "body_size", "secrets", "findings", "redacted",
                 "operations", "via",          "cwd",       "paths",     "program", "covered",  "script",
                 "also",       "message",      "direction", "from",      "to",      "identity", "tier",
                 "text",       "container_id", "operation", "action",    "form"});
    if (request.message.has("recorded_url")) {
        detail.set("url", request.message["recorded_url"]).set("digest", "");
    }
    if (const auto span = tracing::Span::fromJson(request.message["trace"])) {
        detail.set("trace", span->toJson());
    }
    if (request.message["kind"].str() == "command" || request.message.has("command")) {
        const Json& text = request.message[request.message.has("command") ? "command" : "summary"];
        detail.set("command", elided(m_journal.masker().mask(text.str()), longestCommand));
    }
    if (const auto parent = m_numbers.find(request.message["parent"].integer(-1));
        request.message.has("parent")) {
        detail.set("parent", parent != m_numbers.end() ? parent->second : 0);
    }
    if (detail["url"].isNull()) {
        copyPresent(detail, request.message, {"host"});
    }
    return {kindOf(request.message),
            std::string(verdictName(verdict)),
            request.message["rule"].str(),
            request.summary,
            by,
            std::move(detail)};
}

void Arbiter::conclude(std::int64_t number, Verdict verdict, const std::string& by, const Json& extra,
                       const std::string& reason) {
    Request& request = m_requests.at(number);
    request.stage = verdict == Verdict::Allow ? Request::Stage::Allowing : Request::Stage::Denying;
    Event event = decisionEvent(number, verdict, by);
    for (const auto& [key, value] : extra.members()) {
        event.detail.set(key, value);
    }
    Json reply =
        Json::object({{"id", request.workerId}, {"allow", verdict == Verdict::Allow}, {"request", number}});
    if (verdict != Verdict::Allow || !extra.isNull()) {
        reply.set("audit", extra.has("would")).set("shown", request.shown).set("rule", event.rule);
        reply.set("reason", reason).set("note", m_journal.masker().mask(extra["note"].str()));
    }
    record(std::move(event), [this, number, reply = std::make_shared<Json>(std::move(reply))](
                                 const std::string& failure, std::int64_t seq) {
        deliver(number, std::move(*reply), failure, seq);
    });
}

void Arbiter::deliver(std::int64_t number, Json verdict, const std::string& failure, std::int64_t seq) {
    const auto found = m_requests.find(number);
    if (found == m_requests.end()) {
        return;
    }
    if (!failure.empty()) {
        verdict.set("allow", false).set("rule", "evidence");
        verdict.set("reason", "The request's receipt could not be stored, so it was not sent: " + failure);
    }
    if (verdict["allow"].boolean() && getsResult(found->second.message)) {
        found->second.decisionSeq = seq;
    } else {
        forget(number);
    }
    m_handlers.answer(std::move(verdict));
}

void Arbiter::recordResult(std::int64_t number, const Json& result) {
    const Request& request = m_requests.at(number);
    Json detail = Json::object({{"request", number}});
    if (request.decisionSeq != 0) {
        detail.set("decision", request.decisionSeq);
    }
    copyPresent(detail, result, {"status", "bytes", "ms", "address", "error"});
    if (result.has("tokens")) {
        detail.set("tokens", result["tokens"]);
        m_journal.hooks().addTokens(result["tokens"]);
    }
    const std::string& error = result["error"].str();
    const std::string& rule = result["rule"].str();
    const std::string status = result["status"].integer() != 0 ? result["status"].dump() + ", " : "";
    const std::string outcome = error.empty() ? status + result["bytes"].dump() + " bytes" : error;
    record({"result", rule.empty() ? "" : "deny", rule, request.summary + " → " + outcome, "gate",
            std::move(detail)});
    forget(number);
}

void Arbiter::abandon(std::int64_t number, const std::string& by, const std::string& why) {
    const Request& request = m_requests.at(number);
    if (request.stage == Request::Stage::Allowing && !request.message.has("via")) {
        recordResult(number, Json::object({{"status", 0}, {"error", "No whole reply: " + why}}));
        return;
    }
    if (request.stage == Request::Stage::Asking) {
        m_services.approvals.withdraw(m_journal.run(), number);
        Event event = decisionEvent(number, Verdict::Deny, by);
        event.detail.set("note", "Withdrawn: " + why);
        record(std::move(event));
    }
    forget(number);
}

void Arbiter::abandonAll(const std::string& why) {
    m_held.clear();
    while (!m_requests.empty()) {
        abandon(m_requests.begin()->first, "nodgate", why);
    }
}

void Arbiter::forget(std::int64_t number) {
    m_numbers.erase(m_requests.at(number).workerId);
    m_requests.erase(number);
    if (idle()) {
        m_handlers.idle();
    }
}

void Arbiter::record(Event event, Journal::Done done) {
    if (++m_unstored == mostUnstoredReceipts) {
        m_handlers.setReading(false);
    }
    Journal::Done stored =
        m_lifetime.bind([this, done = std::move(done)](const std::string& failure, std::int64_t seq) {
            if (m_unstored-- == mostUnstoredReceipts) {
                m_handlers.setReading(true);
            }
            if (done) {
                done(failure, seq);
            }
        });
    event.kind == "result" ? m_journal.addUnhurried(std::move(event), std::move(stored))
                           : m_journal.add(std::move(event), std::move(stored));
}

void Arbiter::setHeld(bool held) {
    m_holding = held;
    // A request's findings may pause the run again.
    while (!m_holding && !m_held.empty()) {
        rpc::Message message = std::move(m_held.front());
        m_held.pop_front();
        begin(message);
    }
}

} // namespace nodgate::server
