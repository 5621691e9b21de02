#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/proxy/tools/message_errands.h"
#include "core/proxy/tools/message_subject.h"

namespace nodgate::proxy {

void Sending::work() {
    withAccount([this] {
        ask("find", Json::object({{"to", argument("to")}}), [this](const Json& found) { sealFor(found); });
    });
}

void Sending::sealFor(const Json& found) {
    const PostOffice::Account& account = m_services.post.account();
    Consignment consignment{
        .peer = post::Card::fromJson(found["card"]),
        .letter = {.id = "m" + randomHex(12), .sentMs = nowMs(), .text = argument("text").str()}};
    if (account.span) {
        consignment.span = account.span->child();
        consignment.letter.traceparent = consignment.span->traceparent();
    }
    const std::string envelope = post::seal(account.owner, consignment.peer, consignment.letter);
    consignment.digest = sha256Hex(envelope);
    const Json result = Json::object({{"id", consignment.letter.id},
                                      {"to", consignment.peer.title()},
                                      {"digest", consignment.digest},
                                      {"recipient_state", found["state"]}});
    const Json parcel = Json::object({{"mailbox", consignment.peer.mailbox()}, {"envelope", envelope}});
    hear(
        [this, consignment] {
            return describeMessage(m_services, consignment, decideOn(m_services, consignment));
        },
        [this, parcel, result](const Json& verdict) {
            if (!verdict["allow"].boolean()) {
                throw refused(verdict["refusal"].str());
            }
            ask("put", parcel, [this, result](const Json& /*stored*/) { finish(result); });
        });
}

} // namespace nodgate::proxy
