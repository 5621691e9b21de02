#include "core/proxy/tools/errand.h"

#include "core/policy/ceiling.h"
#include "core/policy/rules.h"
#include "core/toolserver/session.h"
#include "core/toolserver/wire.h"

namespace nodgate::proxy {

Errand::~Errand() {
    m_services.daemon->cancel(m_request);
}

void Errand::start() {
    const auto self = shared_from_this();
    // These tools have checks of their own, so `tools.default` would only ask a second time.
    const auto byRules = [this](const policy::Policy& each) {
        return policy::applyToolRules({Verdict::Allow, each.tools.rules}, toolserver::serverName,
                                      m_order.tool, m_order.arguments);
    };
    const policy::Policy& own = m_services.judge.policy();
    if (policy::underCeilings(own, byRules(own), byRules).verdict == Verdict::Allow) {
        attempt([this] { work(); });
        return;
    }
    const Json call =
        Json::object({{"jsonrpc", "2.0"},
                      {"id", "own"},
                      {"method", "tools/call"},
                      {"params", Json::object({{"name", m_order.tool}, {"arguments", m_order.arguments}})}});
    m_toolHearing.emplace(
        m_services,
        LocalAction{McpMessages{toolserver::serverName, {call}, McpMessages::Sender::Client}, "tool"},
        then([this](const Ruling& ruling) {
            if (ruling.refusal) {
                throw refused(refusalText(*ruling.refusal));
            }
            work();
        }));
}

void Errand::attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception& error) {
        answer(toolserver::failureLine(m_order.id, asError(error)));
    }
}

void Errand::finish(const Json& result, bool failed) {
    answer(toolserver::resultLine(m_order.id, result, failed));
}

void Errand::answer(const std::string& line) {
    if (const auto reply = std::exchange(m_order.reply, {})) {
        reply(line);
    }
}

void Errand::ask(std::string_view job, Json members, const PostOffice::OnAnswer& onAnswer) {
    m_services.post.ask(job, std::move(members), then([onAnswer](const Json& given) {
                            if (given.has("failure")) {
                                throw rpc::errorFromJson(given["failure"]);
                            }
                            onAnswer(given);
                        }));
}

void Errand::withAccount(const std::function<void()>& next) {
    if (m_services.post.isOpen()) {
        next();
        return;
    }
    ask("open", {}, [this, next](const Json& given) {
        m_services.post.open(given);
        next();
    });
}

void Errand::hear(std::function<rpc::Message()> describe, OnVerdict onVerdict) {
    m_describe = std::move(describe);
    m_onVerdict = then(std::move(onVerdict));
    submit(m_describe());
}

void Errand::submit(rpc::Message request) {
    m_submitted = request.head.set("type", "request").set("via", "tool");
    m_request = m_services.daemon->submit(std::move(request), *this);
}

void Errand::onVerdict(const Json& verdict) {
    const bool allow = verdict["allow"].boolean();
    const bool stands = m_submitted["verdict"].str() == "deny" && !verdict["audit"].boolean();
    Json outcome = verdict;
    if (!allow || stands) {
        const Json& source = allow ? m_submitted : verdict;
        outcome.set("allow", false);
        outcome.set("refusal",
                    refusalText({403, source["rule"].str(), source["reason"].str(), verdict["note"].str()}));
    }
    std::exchange(m_onVerdict, {})(outcome);
}

void Errand::onPolicy() {
    rpc::Message now = m_describe();
    if (std::ranges::any_of(std::array{"verdict", "rule", "also_asking"},
                            [&](const char* key) { return now.head[key] != m_submitted[key]; })) {
        m_services.daemon->cancel(m_request, "the policy changed");
        submit(std::move(now));
    }
}

} // namespace nodgate::proxy
