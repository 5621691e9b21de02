#include "core/proxy/subject.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/proxy/admission.h"
#include "core/proxy/calls.h"
#include "core/proxy/named_operations.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t summaryBytes = 300;

/// What is judged, before anything is concealed.
struct Matter {
    std::string kind;
    std::string label; ///< Stands before the URL in a summary.
    std::string text;
};

Matter matterOf(const Subject& subject, const Attempt& attempt) {
    const Action& action = attempt.action;
    if (const auto* socket = std::get_if<WebSocketMessages>(&action)) {
        return {"websocket", socket->fromServer ? "Message from" : "Message to",
                join(socket->payloads, "\n")};
    }
    if (const auto* sql = std::get_if<SqlText>(&action)) {
        return {"sql",
                {},
                sql->text + (sql->parameters.empty() ? "" : "\n-- with\n") + join(sql->parameters, "\n")};
    }
    const auto* response = std::get_if<HttpResponse>(&action);
    Matter matter = response != nullptr ? Matter{"response", "Reply from", response->body}
                                        : Matter{"http", subject.method};
    if (subject.talk != Talk::Plain) {
        matter.kind = subject.talk == Talk::Mcp ? "mcp" : "a2a";
        matter.label = (response != nullptr ? "Reply to " : "") + toUpper(matter.kind) + " " +
                       (subject.calls.empty() ? subject.method : subject.calls) + " at";
    }
    return matter;
}

std::string summaryOf(const Subject& subject, const Attempt& attempt, const Matter& matter,
                      const Concealer& concealer) {
    const auto* sql = std::get_if<SqlText>(&attempt.action);
    if (sql == nullptr) {
        return matter.label + " " + subject.url;
    }
    // Bound values are the application's data, and stay out of receipts.
    const std::string shown = concealer.payload(matter.text);
    return elided(trimmed(std::string_view(shown).substr(0, shown.find("\n-- with\n"))), summaryBytes);
}

Json describeCommon(const char* type, const Subject& subject, const Attempt& attempt, const Matter& matter,
                    const policy::Decision& decision, const Concealer& concealer) {
    const auto listed = [&](const std::vector<Finding>& findings) {
        Json list = Json::array();
        for (Finding finding : findings) {
            finding.where = concealer.text(finding.where);
            finding.detail = concealer.text(subject.hidingHost(finding.detail));
            list.push(finding.toJson());
        }
        return list;
    };
    const std::string reason = subject.hidingHost(decision.reason);
    Json head = Json::object({{"type", type},
                              {"kind", matter.kind},
                              {"summary", summaryOf(subject, attempt, matter, concealer)},
                              {"rule", decision.rule},
                              {"reason", isPlainlyAllowed(decision) ? reason : concealer.text(reason)},
                              {"findings", listed(decision.findings)},
                              {"redacted", listed(decision.redactions)},
                              {"url", subject.url},
                              {"host", subject.endpoint.toString()}});
    if (!subject.sender.program.empty()) {
        head.set("program", concealer.text(subject.sender.program));
        head.set("script", concealer.text(subject.sender.script));
    }
    if (subject.parent != 0) {
        head.set("parent", subject.parent);
    }
    return head;
}

} // namespace

std::string Subject::hidingHost(std::string_view text) const {
    return realHost == endpoint.host ? std::string(text) : replaced(text, realHost, endpoint.host);
}

Subject subjectOf(const HttpRequest& request, const Concealer& concealer, bool cleared) {
    // A query may hold a token that is no finding there, such as a download's signature.
    const bool plain = cleared && request.url.path() == request.url.target;
    const Url url = plain ? request.url : concealer.url(request.url);
    const Calls calls = callsIn(request);
    return {.method = concealer.text(request.method),
            .url = url.toString(),
            .endpoint = url.endpoint,
            .realHost = request.url.endpoint.host,
            .talk = calls.talk,
            .calls = elided(concealer.text(calls.names()), summaryBytes)};
}

rpc::Message describeRequest(const Subject& subject, const Attempt& attempt, const policy::Decision& decision,
                             const Concealer& concealer) {
    const Matter matter = matterOf(subject, attempt);
    const auto* request = std::get_if<HttpRequest>(&attempt.action);
    rpc::Message message{describeCommon("request", subject, attempt, matter, decision, concealer)};
    message.head.set("verdict", verdictName(decision.verdict))
        .set("method", subject.method)
        .set("digest", request != nullptr ? digestOf(*request) : sha256Hex(subject.url + "\n" + matter.text))
        .set("body_size", (request != nullptr ? request->body : matter.text).size())
        .set("secrets", Json::strings(subject.secrets));
    if (Json named = namedOperations(subject, attempt.action, concealer); !named.isNull()) {
        message.head.set("operations", std::move(named));
    }
    if (subject.span && request != nullptr) {
        message.head.set("trace", subject.span->toJson());
    }
    if (decision.verdict == Verdict::Ask) {
        message.head.set("also_asking", Json::strings(decision.alsoAsking));
        message.head.set("headers", request != nullptr ? concealer.headers(request->headers) : Json::array());
        message.body = request != nullptr ? concealer.body(*request) : concealer.payload(matter.text);
    }
    return message;
}

Json describeWarning(const Subject& subject, const Attempt& attempt, const policy::Decision& decision,
                     const Concealer& concealer) {
    return describeCommon("finding", subject, attempt, matterOf(subject, attempt), decision, concealer);
}

} // namespace nodgate::proxy
