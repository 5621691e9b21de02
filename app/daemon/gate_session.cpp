#include "app/daemon/gate_session.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/supervisor/redact.h"

namespace nodgate::server {
namespace {

constexpr int mostGateRestarts = 5;
constexpr std::size_t mostUnstoredReceipts = 4096;
constexpr std::size_t longestSummary = 300;
constexpr int lateResultMs = 200;

std::string refusalReason(const supervisor::Answer& answer) {
    if (answer.by == "timeout") {
        return "Nobody answered the request for approval in time.";
    }
    return answer.approval.empty() ? "The request could not be put to the user."
                                   : "The user denied this request.";
}

} // namespace

GateSession::GateSession(Services& services, Journal& journal, const Plan& plan, Fd listener,
                         std::string token, Handlers handlers)
    : m_services(services), m_journal(journal), m_plan(plan), m_listener(std::move(listener)),
      m_token(std::move(token)), m_handlers(std::move(handlers)), m_closeTimer([this] {
          m_worker.reset();
          abandonAll("the run ended");
          std::exchange(m_closed, {})();
      }) {
    startWorker();
}

GateSession::~GateSession() {
    for (const auto& entry : m_requests) {
        m_services.approvals.withdraw(m_journal.run(), entry.first);
    }
    m_services.approvals.forget(m_journal.run());
}

void GateSession::startWorker() {
    m_worker = std::make_unique<loop::Worker>(
        "nodgate-gate", loop::only(m_plan.userEnvironment, {"SSL_CERT_FILE", "SSL_CERT_DIR"}),
        loop::Link::Handlers{.message = [this](rpc::Message& message) { handle(message); },
                             .closed = [this] { workerEnded(); }},
        m_listener.get());
    Json secrets = Json::array();
    for (const BoundSecret& secret : m_plan.secrets) {
        secrets.push(Json::object({{"env", secret.env},
                                   {"placeholder", secret.placeholder},
                                   {"value", secret.value},
                                   {"hosts", Json::strings(secret.hosts)}}));
    }
    Json settings = m_authority;
    settings.set("policy", policy::toJson(m_plan.policy)).set("trust", m_plan.trust);
    m_worker->send("configure", settings.set("secrets", secrets).set("token", m_token));
}

void GateSession::workerEnded() {
    m_worker.reset();
    abandonAll("the gate ended");
    if (m_closed) {
        return;
    }
    try {
        if (m_authority.isNull() || ++m_restarts > mostGateRestarts) {
            throw cannotStart("the run's gate does not stay up",
                              "Read " + m_services.paths.log().string() + ".");
        }
        record(
            {.kind = "worker", .summary = "The gate ended unexpectedly and was restarted", .by = "nodgate"});
        startWorker();
    } catch (const Error& error) {
        m_handlers.failed(error);
    }
}

void GateSession::handle(rpc::Message& message) {
    const Json& head = message.head;
    const std::string& type = head["type"].str();
    const auto known = m_numbers.find(head["id"].integer());
    if (m_paused && (type == "request" || (type == "cancel" && known == m_numbers.end()))) {
        m_held.push_back(std::move(message));
    } else if (type == "request") {
        begin(message);
    } else if (type == "result" && known != m_numbers.end()) {
        recordResult(known->second, head);
    } else if (type == "cancel" && known != m_numbers.end()) {
        abandon(known->second, "agent", "the agent stopped waiting");
    } else if (type == "rejected") {
        record({"rejected", "deny", head["rule"].str(),
                elided(trimmed(m_journal.masker().mask(head["target"].str() + " " + head["reason"].str())),
                       longestSummary),
                "gate"});
    } else if (type == "ready" && m_authority.isNull()) {
        m_authority = Json::object({{"ca_cert", head["ca_cert"]}, {"ca_key", head["ca_key"]}});
        m_handlers.ready(head["ca_cert"].str());
    } else if (type == "failed") {
        m_worker.reset();
        m_handlers.failed(rpc::errorFromJson(head["error"]));
    }
}

void GateSession::begin(rpc::Message& message) {
    const std::int64_t number = ++m_lastNumber;
    Request& request = m_requests[number];
    request.gateId = message.head["id"].integer();
    request.message = std::move(message.head);
    request.summary =
        elided(m_journal.masker().mask(request.message["method"].str() + " " + request.message["url"].str()),
               longestSummary);
    m_numbers[request.gateId] = number;

    const Verdict verdict = parseVerdict(request.message["verdict"].str()).value_or(Verdict::Deny);
    if (verdict != Verdict::Ask) {
        conclude(number, verdict, "policy", {}, request.message["reason"].str());
    } else if (m_plan.unattended) {
        conclude(number, Verdict::Deny, "unattended", {},
                 "The request needs approval, and the run is unattended.");
    } else {
        ask(number, message.body);
    }
}

void GateSession::ask(std::int64_t number, std::string_view body) {
    Request& request = m_requests.at(number);
    const Json& message = request.message;
    const Masker& masker = m_journal.masker();
    const Json shown =
        Json::object({{"method", message["method"]},
                      {"url", message["url"]},
                      {"host", message["host"]},
                      {"headers", message["headers"]},
                      {"body", revealed(body, Layout::KeepLines)},
                      {"body_size", message["body_size"]},
                      {"body_truncated", std::cmp_less(body.size(), message["body_size"].integer())}});
    const std::int64_t now = nowMs();
    supervisor::Question question{
        .run = m_journal.run(),
        .runName = masker.mask(m_plan.name),
        .id = number,
        .host = message["host"].str(),
        .rule = message["rule"].str(),
        .reason = message["reason"].str(),
        .summary = request.summary,
        .digest = message["digest"].str(),
        .request = supervisor::redacted(shown, masker),
        .createdMs = now,
        .expiresMs = now + std::int64_t{1000} * m_plan.policy.approvalTimeoutSeconds,
        .settle =
            m_lifetime.bind([this, number](const supervisor::Answer& answer) { settle(number, answer); })};
    if (const auto grant = m_services.approvals.grantFor(question)) {
        conclude(number, Verdict::Allow, "grant", Json::object({{"approval", *grant}}), {});
        return;
    }
    request.asking = true;
    record(decisionEvent(number, Verdict::Ask, "policy"));
    m_services.approvals.ask(std::move(question));
}

void GateSession::settle(std::int64_t number, const supervisor::Answer& answer) {
    m_requests.at(number).asking = false;
    conclude(number, answer.verdict, answer.by,
             Json::object({{"approval", answer.approval},
                           {"scope", answer.forRun ? "run" : "once"},
                           {"note", answer.note}}),
             refusalReason(answer));
}

Event GateSession::decisionEvent(std::int64_t number, Verdict verdict, const std::string& by) const {
    const Request& request = m_requests.at(number);
    Json detail = Json::object({{"request", number}});
    for (const char* key : {"method", "url", "digest", "body_size"}) {
        detail.set(key, request.message[key]);
    }
    if (!request.message["secrets"].items().empty()) {
        detail.set("secrets", request.message["secrets"]);
    }
    return {"http",
            std::string(verdictName(verdict)),
            request.message["rule"].str(),
            request.summary,
            by,
            std::move(detail)};
}

void GateSession::conclude(std::int64_t number, Verdict verdict, const std::string& by, Json extra,
                           const std::string& reason) {
    Event event = decisionEvent(number, verdict, by);
    for (const auto& [key, value] : extra.members()) {
        event.detail.set(key, value);
    }
    Json reply = Json::object({{"id", m_requests.at(number).gateId},
                               {"allow", verdict == Verdict::Allow},
                               {"rule", event.rule},
                               {"reason", reason},
                               {"note", m_journal.masker().mask(extra["note"].str())}});
    record(std::move(event), [this, number, reply = std::move(reply)](const std::string& failure,
                                                                      std::int64_t seq) {
        if (!m_requests.contains(number)) {
            return;
        }
        Json sent = reply;
        if (!failure.empty()) {
            sent.set("allow", false).set("rule", "evidence");
            sent.set("reason", "The request's receipt could not be stored, so it was not sent: " + failure);
        }
        if (sent["allow"].boolean()) {
            m_requests.at(number).decisionSeq = seq;
        } else {
            forget(number);
        }
        if (m_worker) {
            m_worker->send("verdict", std::move(sent));
        }
    });
}

void GateSession::recordResult(std::int64_t number, Json result) {
    const Request& request = m_requests.at(number);
    Json detail = Json::object({{"request", number}});
    if (request.decisionSeq != 0) {
        detail.set("decision", request.decisionSeq);
    }
    for (const char* key : {"status", "bytes", "ms", "address", "error"}) {
        if (result.has(key)) {
            detail.set(key, result[key]);
        }
    }
    const std::string& error = result["error"].str();
    const std::string& rule = result["rule"].str();
    const std::string outcome =
        error.empty() ? result["status"].dump() + ", " + result["bytes"].dump() + " bytes" : error;
    record({"result", rule.empty() ? "" : "deny", rule, request.summary + " → " + outcome, "gate",
            std::move(detail)});
    forget(number);
}

void GateSession::abandon(std::int64_t number, const std::string& by, const std::string& why) {
    const Request& request = m_requests.at(number);
    if (request.asking) {
        m_services.approvals.withdraw(m_journal.run(), number);
        Event event = decisionEvent(number, Verdict::Deny, by);
        event.detail.set("note", "Withdrawn: " + why);
        record(std::move(event));
        forget(number);
    } else {
        recordResult(number, Json::object({{"status", 0}, {"error", why + " before a reply was complete"}}));
    }
}

void GateSession::abandonAll(const std::string& why) {
    m_held.clear();
    while (!m_requests.empty()) {
        abandon(m_requests.begin()->first, "nodgate", why);
    }
}

void GateSession::forget(std::int64_t number) {
    m_numbers.erase(m_requests.at(number).gateId);
    m_requests.erase(number);
    if (m_closed && m_requests.empty()) {
        m_closeTimer.start(0);
    }
}

void GateSession::record(Event event, Journal::Done done) {
    // An agent that sends faster than the disk takes receipts is made to wait.
    if (++m_unstored == mostUnstoredReceipts && m_worker) {
        m_worker->setReading(false);
    }
    m_journal.add(std::move(event), m_lifetime.bind([this, done = std::move(done)](const std::string& failure,
                                                                                   std::int64_t seq) {
        if (m_unstored-- == mostUnstoredReceipts && m_worker) {
            m_worker->setReading(true);
        }
        if (done) {
            done(failure, seq);
        }
    }));
}

void GateSession::setPaused(bool paused) {
    m_paused = paused;
    if (!paused) {
        for (rpc::Message& message : std::exchange(m_held, {})) {
            handle(message);
        }
    }
}

void GateSession::close(loop::Callback closed) {
    m_closed = std::move(closed);
    if (m_worker) {
        m_worker->read();
    }
    m_closeTimer.start(m_requests.empty() ? 0 : lateResultMs);
}

} // namespace nodgate::server
