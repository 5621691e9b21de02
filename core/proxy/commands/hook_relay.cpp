#include "core/proxy/commands/hook_relay.h"

#include "core/hooks/wire.h"
#include "core/proxy/admission.h"
#include "core/proxy/calls.h"
#include "core/proxy/tools/own_tools.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t hookFrameBytes = hooks::maxInputBytes + (64 << 10);

/// An answer covers no other grounds for asking than those that its card showed.
Json mcpIdentity(const Json& message, const policy::Decision& decision) {
    const Json& arguments = message["params"]["arguments"];
    Json identity = Json::array({message["method"], message["params"]["name"],
                                 arguments.isNull() ? Json::object() : arguments, decision.rule});
    for (const Finding& finding : decision.findings) {
        identity.push(finding.id);
    }
    return identity;
}

Json reportIdentity(const std::string& id, const std::string& cwd, const Action& action) {
    Json identity = Json::object({{"id", id}, {"cwd", cwd}});
    if (const auto* line = std::get_if<CommandLine>(&action)) {
        identity.set("command", line->text);
    } else if (const auto* edit = std::get_if<FileEdit>(&action)) {
        identity.set("paths", Json::strings(edit->paths)).set("change", edit->change);
    } else if (const auto* mcp = std::get_if<McpMessages>(&action)) {
        identity.set("server", mcp->server).set("messages", mcp->messages);
    } else {
        return {};
    }
    return identity;
}

} // namespace

bool HookRelay::recognises(std::string_view input) {
    return input.starts_with(hooks::greeting);
}

void HookRelay::advance() {
    const std::string_view input = m_client->input();
    const std::size_t earlier = m_reservation.bytes();
    if (earlier + input.size() > hookFrameBytes) {
        throw Failure{413, "limit.body",
                      "The tool call is past the limit of " + sizeText(hooks::maxInputBytes) + "."};
    }
    m_reservation.resize(earlier + input.size());
    m_decoder.feed(input.substr(earlier == 0 ? 1 : 0));
    m_client->consume(input.size());
    if (m_client->end() != Stream::End::NotYet || m_client->expired()) {
        finish();
    } else if (const auto question = m_hearing ? std::nullopt : m_decoder.next()) {
        m_client->clearDeadline();
        hear(*question);
    }
}

void HookRelay::hear(const rpc::Message& question) {
    if (!isPassword(question.head["token"].str(), m_services.token)) {
        throw Failure{407, "proxy.password", "The hook's password is missing or wrong."};
    }
    hooks::ToolCall call;
    try {
        call = hooks::readToolCall(m_services.hookFormat, question.head["roots"].toStrings(), question.body);
    } catch (const Error& error) {
        throw Failure{400, "hook.malformed", std::string("The tool call cannot be read: ") + error.what()};
    }
    if (call.action && callsOwnTool(m_services, *call.action)) {
        call.action.reset();
    }
    if (call.action && !call.id.empty()) {
        m_identity = reportIdentity(call.id, call.cwd, *call.action);
    }
    const auto repeats = [this](bool approved) {
        return !m_identity.isNull() &&
               m_services.approvedCalls.take(Json::array({m_identity, approved}), Clock::now());
    };
    if (const bool approved = repeats(true); approved || repeats(false) || !call.action) {
        answer(hooks::allowing(m_services.hookFormat, approved));
        finish();
        return;
    }
    if (const auto* mcp = std::get_if<McpMessages>(&*call.action)) {
        m_message = mcp->messages.front();
    }
    m_hearing.emplace(m_services, LocalAction{std::move(*call.action), "hook", call.cwd},
                      [this](const Ruling& ruling) { onRuling(ruling); });
}

void HookRelay::onRuling(const Ruling& ruling) {
    const auto self = shared_from_this();
    const bool approved = !ruling.refusal && !ruling.audited && ruling.decision.verdict == Verdict::Ask;
    if (!ruling.refusal && !m_identity.isNull()) {
        m_services.approvedCalls.add(Json::array({m_identity, approved}), Clock::now());
    }
    if (approved && !m_message.isNull()) {
        m_services.approvedCalls.add(mcpIdentity(m_message, ruling.decision), Clock::now());
    }
    answer(ruling.refusal ? hooks::denying(m_services.hookFormat, refusalText(*ruling.refusal))
                          : hooks::allowing(m_services.hookFormat, approved));
    finish();
}

void HookRelay::answer(const hooks::Reply& reply) {
    std::string bytes;
    rpc::encode(bytes, Json::object({{"status", reply.status}}), reply.text);
    m_client->write(bytes);
}

void HookRelay::takeLeave(const std::optional<Failure>& failure) {
    m_hearing.reset();
    if (failure) {
        m_services.daemon->reject(*failure, "a tool call");
        answer(hooks::denying(m_services.hookFormat, refusalText({0, failure->rule, failure->reason})));
    }
}

void applyHookApproval(Services& services, const HttpRequest& request, policy::Decision& decision) {
    if (decision.verdict != Verdict::Ask || services.hookFormat.isNull() ||
        !services.approvedCalls.take(mcpIdentity(callsIn(request).messages, decision), Clock::now())) {
        return;
    }
    // The user has seen the call, but not where it goes.
    const HttpRequest bare{request.method, request.url, request.headers, "{}", request.program};
    if (services.judge.decide({bare}).verdict == Verdict::Allow) {
        decision.verdict = Verdict::Allow;
        decision.rule = "hook.approved";
        decision.reason = "This call was approved when the agent's hook reported it.";
    }
}

} // namespace nodgate::proxy
