#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/proxy/tools/message_errands.h"
#include "core/proxy/tools/message_subject.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t mostMessagesInACall = 20;

Json messageForAgent(const Consignment& consignment, const post::Card& own, const Json& findings) {
    const post::Card& peer = consignment.peer;
    const Json from = Json::object({{"address", peer.seenBy(own).sameWorkflow ? peer.node : peer.run},
                                    {"name", peer.title()},
                                    {"run", peer.run},
                                    {"workflow", peer.workflow},
                                    {"identity", peer.identity},
                                    {"tier", peer.tier}});
    return Json::object({{"id", consignment.letter.id},
                         {"from", from},
                         {"sent", formatTime(consignment.letter.sentMs)},
                         {"digest", consignment.digest},
                         {"traceparent", consignment.letter.traceparent},
                         {"warnings", findings},
                         {"text", consignment.letter.text}});
}

} // namespace

void Reading::work() {
    m_waits = argument("wait").integer() > 0;
    m_timer.expires_after(std::chrono::seconds(argument("wait").integer()));
    m_timer.async_wait(then([this](WaitError /*error*/) {
        m_waits = false;
        if (m_asleep) {
            proceed();
        }
    }));
    withAccount([this] {
        m_services.post.mayHaveMail = true;
        proceed();
    });
}

void Reading::proceed() {
    PostOffice& office = m_services.post;
    const bool ours = office.reader == nullptr || office.reader == this;
    const std::int64_t limit = argument("limit").integer();
    const bool full =
        office.cleared.size() >= (limit > 0 ? static_cast<std::size_t>(limit) : mostMessagesInACall);
    m_asleep = false;
    if (ours && office.mayHaveMail && !full && m_refused.size() < mostMessagesInACall) {
        office.reader = this;
        ask("next", {}, [this](const Json& entry) {
            if (!entry.has("entry")) {
                m_services.post.mayHaveMail = false;
                proceed();
                return;
            }
            ask("key", Json::object({{"identity", post::claimedIdentity(entry["envelope"].str())}}),
                [this, entry](const Json& known) {
                    examine(entry["entry"].str(), entry["envelope"].str(), known["key"].str());
                });
        });
    } else if (!m_waits || (ours && (office.mayHaveMail || !office.cleared.empty()))) {
        conclude(office.mayHaveMail);
    } else {
        leaveMailbox();
        m_asleep = true;
        office.onChange(shared_from_this(), then([this] {
                            if (m_asleep) {
                                proceed();
                            }
                        }));
    }
}

void Reading::examine(const std::string& entry, const std::string& envelope, const std::string& identityKey) {
    const PostOffice::Account& account = m_services.post.account();
    const post::Opened opened = post::open(account.owner, envelope, identityKey, account.delivered);
    Json members = Json::object({{"entry", entry}});
    if (!opened.rule.empty()) {
        m_refused.push_back(Json::object({{"rule", opened.rule}, {"reason", opened.reason}}));
        settle(
            members.set("rule", opened.rule).set("reason", opened.reason).set("digest", sha256Hex(envelope)));
        return;
    }
    Consignment consignment{opened.sender, opened.letter, sha256Hex(envelope), true};
    if (const auto sent = tracing::Span::parse(opened.letter.traceparent)) {
        consignment.span = sent->child();
    }
    const auto findings = std::make_shared<Json>();
    const auto describe = [this, consignment, findings] {
        rpc::Message request = describeMessage(m_services, consignment, decideOn(m_services, consignment));
        *findings = request.head["findings"];
        return request;
    };
    // What is cleared already does not wait for the user's answer about the next.
    if (!m_services.post.cleared.empty() && decideOn(m_services, consignment).verdict == Verdict::Ask) {
        conclude(true);
        return;
    }
    hear(describe, [this, consignment, findings, members](const Json& verdict) {
        PostOffice& office = m_services.post;
        const bool allowed = verdict["allow"].boolean();
        if (allowed) {
            office.account().delivered.insert(consignment.letter.id);
            office.cleared.push_back(messageForAgent(consignment, office.account().card, *findings));
        } else if (verdict["rule"].str() == "evidence") {
            throw refused(verdict["refusal"].str()); // Nobody has refused it, so it goes on waiting.
        } else {
            m_refused.push_back(Json::object({{"rule", verdict["rule"]}, {"reason", verdict["refusal"]}}));
        }
        settle(Json(members).set("delivered", allowed));
    });
}

void Reading::settle(const Json& members) {
    ask("settle", members, [this](const Json& /*done*/) { proceed(); });
}

void Reading::leaveMailbox() {
    if (PostOffice& office = m_services.post; office.reader == this) {
        office.reader = nullptr;
        boost::asio::post(m_services.loop, [&office] { office.announceChange(); });
    }
}

void Reading::conclude(bool more) {
    PostOffice& office = m_services.post;
    const bool ours = office.reader == nullptr || office.reader == this;
    leaveMailbox();
    finish(Json::object({{"messages", ours ? std::exchange(office.cleared, {}) : Json::Array()},
                         {"refused", m_refused},
                         {"more", more}}));
}

} // namespace nodgate::proxy
