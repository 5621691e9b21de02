#include "core/proxy/hook_relay.h"

#include "core/base/digest.h"
#include "core/hooks/wire.h"
#include "core/proxy/calls.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t hookFrameBytes = hooks::maxInputBytes + (64 << 10);

std::string groundsOf(const policy::Decision& decision) {
    std::string grounds = decision.rule;
    for (const Finding& finding : decision.findings) {
        grounds.append("\n").append(finding.id);
    }
    return grounds;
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
    // Digests are compared, so that the time taken says nothing about the token.
    if (sha256Hex(question.head["token"].str()) != sha256Hex(m_services.token)) {
        throw Failure{407, "proxy.password", "The hook's password is missing or wrong."};
    }
    hooks::ToolCall call;
    try {
        call = hooks::readToolCall(m_services.hookFormat, question.head["roots"].toStrings(), question.body);
    } catch (const Error& error) {
        throw Failure{400, "hook.malformed", std::string("The tool call cannot be read: ") + error.what()};
    }
    if (!call.action) {
        answer(hooks::allowing(m_services.hookFormat, false));
        finish();
        return;
    }
    if (const auto* mcp = std::get_if<McpMessages>(&*call.action)) {
        m_call = mcp->messages.front();
    }
    m_hearing.emplace(m_services, LocalAction{std::move(*call.action), "hook", call.cwd},
                      [this](const Ruling& ruling) { onRuling(ruling); });
}

void HookRelay::onRuling(const Ruling& ruling) {
    const auto self = shared_from_this();
    const bool approved = !ruling.refusal && !ruling.audited && ruling.decision.verdict == Verdict::Ask;
    if (approved && !m_call.isNull()) {
        m_services.approvedCalls.add(m_call, groundsOf(ruling.decision), Clock::now());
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
        !services.approvedCalls.take(callsIn(request).messages, groundsOf(decision), Clock::now())) {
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
