#include "core/policy/decide.h"

#include "core/base/text.h"
#include "core/injection/injection.h"
#include "core/inspect/redact.h"
#include "core/operations/form.h"
#include "core/policy/ceiling.h"
#include "core/policy/messages.h"
#include "core/policy/rules.h"

#include <algorithm>

namespace nodgate::policy {
namespace {

void noteRedaction(Judgement& judgement, inspect::Redaction redaction) {
    judgement.weigh(redaction.remaining, Way::Sent);
    judgement.add({.verdict = Verdict::Allow, .redactions = std::move(redaction.redacted)});
}

void seekSecrets(Judgement& judgement, const Context& context, const HttpRequest& request) {
    if (!judgement.atProvider()) {
        judgement.weigh(inspect::scanRequest(request, judgement.scanOptions()), Way::Sent);
        if (context.memory != nullptr) {
            judgement.weigh(context.memory->trail.addRequest(request, judgement.scanOptions()), Way::Sent);
        }
        return;
    }
    HttpRequest copy = request;
    const inspect::Redaction redaction = inspect::redact(copy, context.known);
    noteRedaction(judgement, redaction);
    if (redaction.changed()) {
        judgement.add({.verdict = Verdict::Allow, .redacted = std::move(copy)});
    }
}

bool isPlainRead(const HttpRequest& request) {
    return (request.method == "GET" || request.method == "HEAD") && request.body.empty() &&
           !operations::headerMentions(request.headers, "Upgrade", "");
}

Decision decideOn(const Policy& policy, const Context& context, const HttpRequest& request) {
    Judgement judgement(policy, context, request.url.endpoint.host);
    Body body(request.headers, request.body);
    NetworkDecision ruled = applyNetworkRules(policy.network, request, body);
    judgement.addRuling(std::move(ruled.decision));
    if (!ruled.hostNamed || !isPlainRead(request)) {
        judgement.markOutgoing();
    }
    if (judgement.seeksSecrets()) {
        seekSecrets(judgement, context, request);
    }
    if (judgement.atProvider()) {
        return judgement.finish();
    }
    if (const auto text = body.text()) {
        judgeEmbedded(judgement, *text, Way::Sent);
    } else if (!policy.tools.rules.empty()) {
        judgement.add(
            {Verdict::Ask, "unparsed",
             "The body cannot be decoded and may hold a tool call, so it needs the user's approval."});
    }
    return judgement.finish();
}

Decision decideOn(const Policy& policy, const Context& context, const HttpResponse& response) {
    Judgement judgement(policy, context, response.url.endpoint.host);
    std::string headerValues;
    for (const Header& header : response.headers) {
        if (equalsIgnoringCase(header.name, "Location")) {
            judgeLink(judgement, response.url, header.value, "The redirect");
        }
        headerValues += header.value + "\n";
    }
    Body body(response.headers, response.body);
    const auto text = body.text();
    if (!text) {
        judgement.weigh({{"unscannable", "body-encoding", "body",
                          "an encoding that is unknown or broken, or more than can be scanned"}},
                        Way::Received);
        return judgement.finish();
    }
    judgeEmbedded(judgement, *text, Way::Received);
    if (operations::headerMentions(response.headers, "Content-Type", "event-stream") ||
        text->starts_with("data:") || text->starts_with("event:")) {
        for (const std::string& data : eventData(*text)) {
            judgeEmbedded(judgement, data, Way::Received);
        }
    }
    if (judgement.seeksInjection()) {
        judgement.weigh(injection::scanText(*text, "body"), Way::Received);
        judgement.weigh(injection::scanText(headerValues, "headers"), Way::Received);
    }
    return judgement.finish();
}

/// The rules see each message as the body of the handshake, so that GraphQL rules hold here too.
Decision ruleOnWebSocket(const Network& network, const WebSocketMessages& messages) {
    HttpRequest handshake{.method = "GET", .url = messages.url, .program = messages.program};
    const auto ruleOnBody = [&](std::string_view payload) {
        Body body(handshake.headers, payload);
        return applyNetworkRules(network, handshake, body).decision;
    };
    Decision decision = ruleOnBody("");
    const std::string handshakeRule = decision.rule;
    if (messages.admitted && decision.verdict == Verdict::Ask) {
        decision.verdict = Verdict::Allow;
        decision.reason = "The connection was approved.";
    }
    for (std::size_t i = 0; i < messages.payloads.size() && !messages.fromServer; ++i) {
        if (Decision own = ruleOnBody(messages.payloads[i]); own.rule != handshakeRule) {
            combine(decision, std::move(own));
        }
    }
    return decision;
}

void seekSecrets(Judgement& judgement, const Context& context, const WebSocketMessages& messages) {
    if (!judgement.atProvider()) {
        const std::string channel = messages.url.toString();
        for (const std::string& payload : messages.payloads) {
            judgement.weigh(inspect::scanText(payload, "message", judgement.scanOptions()), Way::Sent);
            judgement.weigh(judgement.memory().trail.addText(channel, payload, judgement.scanOptions()),
                            Way::Sent);
        }
        return;
    }
    WebSocketMessages copy = messages;
    for (std::string& payload : copy.payloads) {
        noteRedaction(judgement, inspect::redactText(payload, "message", context.known));
    }
    if (copy.payloads != messages.payloads) {
        judgement.add({.verdict = Verdict::Allow, .redacted = std::move(copy)});
    }
}

Decision decideOn(const Policy& policy, const Context& context, const WebSocketMessages& messages) {
    Judgement judgement(policy, context, messages.url.endpoint.host);
    judgement.addRuling(ruleOnWebSocket(policy.network, messages));
    if (!messages.fromServer) {
        judgement.markOutgoing();
        if (judgement.seeksSecrets()) {
            seekSecrets(judgement, context, messages);
        }
    }
    for (const std::string& payload : messages.payloads) {
        judgeEmbedded(judgement, payload, messages.fromServer ? Way::Received : Way::Sent);
        if (messages.fromServer && judgement.seeksInjection()) {
            judgement.weigh(injection::scanText(payload, "message"), Way::Received);
        }
    }
    return judgement.finish();
}

Decision decideOn(const Policy& policy, const Context& context, const McpMessages& action) {
    Judgement judgement(policy, context, action.server);
    for (const Json& message : action.messages) {
        judgeMcp(judgement, message, action.sender);
    }
    return judgement.finish();
}

Decision decideOn(const Policy& policy, const Context& context, const A2aMessages& action) {
    Judgement judgement(policy, context, "");
    const Json messages(action.messages);
    if (!action.messages.empty()) {
        judgement.markOutgoing();
    }
    if (judgement.seeksSecrets()) {
        const inspect::Options options = judgement.scanOptions();
        judgement.weigh(inspect::scanJson(action.card, "card", options), Way::Sent);
        for (const Json& message : action.messages) {
            judgement.weigh(inspect::scanJson(message, "message", options), Way::Sent);
            judgement.weigh(judgement.memory().trail.addJson("a2a", message, options), Way::Sent);
        }
    }
    judgeA2a(judgement, messages, action.card, Way::Received);
    return judgement.finish();
}

Decision decideOn(const Policy& policy, const Context& context, const DatabaseConnection& connection) {
    Judgement judgement(policy, context, connection.endpoint.host);
    judgement.addRuling(applyDatabaseRules(policy.network, connection));
    judgement.markOutgoing();
    if (judgement.seeksSecrets()) {
        // A name carries data to whoever answers for it, even if nothing listens there.
        const HttpRequest lookup{"GET", {false, connection.endpoint, "/"}};
        judgement.weigh(inspect::scanRequest(lookup, judgement.scanOptions()), Way::Sent);
    }
    return judgement.finish();
}

Decision decideOn(const Policy& policy, const Context& context, const SqlText& sql) {
    Judgement judgement(policy, context, sql.host);
    judgement.addRuling(applySqlRules(policy.sql, sql.text));
    judgement.markOutgoing();
    if (judgement.seeksSecrets()) {
        judgement.weigh(inspect::scanText(sql.text, "statement", judgement.scanOptions()), Way::Sent);
        judgement.weigh(
            inspect::scanJson(Json::strings(sql.parameters), "parameters", judgement.scanOptions()),
            Way::Sent);
    }
    return judgement.finish();
}

Decision decideOn(const Policy& /*policy*/, const Context& /*context*/, const Unparsed& action) {
    return {Verdict::Ask, "unparsed",
            "The action was not understood, so it needs the user's approval: " + action.reason};
}

Decision decideOn(const Policy& policy, const Context& context, const CommandLine& line) {
    return applyCommandRules(policy.commands, context, line);
}

Decision decideOn(const Policy& policy, const Context& context, const ProgramStart& start) {
    return applyCommandRules(policy.commands, context, start);
}

Decision decideOn(const Policy& policy, const Context& /*context*/, const FileEdit& edit) {
    return applyEditRules(policy.edits, edit);
}

Decision decideOn(const Policy& policy, const Context& context, const PeerMessage& message) {
    return decideOnMessage(policy, context, message);
}

Decision decideOn(const Policy& policy, const Context& context, const ContainerCall& call) {
    return decideOnContainer(policy, context, call);
}

Decision decideOn(const Policy& policy, const Context& context, const BrowserAction& action) {
    return decideOnBrowser(policy, context, action);
}

} // namespace

Decision decide(const Policy& policy, const Context& context, const Action& action) {
    Decision own =
        std::visit([&](const auto& attempt) { return decideOn(policy, context, attempt); }, action);
    return underCeilings(policy, std::move(own), [&](const Policy& ceiling) {
        return decide(ceiling, {context.known, nullptr, context.narrowed}, action);
    });
}

Decision decide(const Policy& policy, const Action& action) {
    return decide(policy, {}, action);
}

Decision decideOnReceived(const Policy& policy, std::string_view host, const std::vector<Finding>& findings) {
    const Context none;
    Judgement judgement(policy, none, host);
    judgement.weigh(findings, Way::Received);
    return judgement.finish();
}

} // namespace nodgate::policy
