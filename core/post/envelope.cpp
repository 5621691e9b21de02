#include "core/post/envelope.h"

#include "core/base/digest.h"
#include "core/base/error.h"

namespace nodgate::post {
namespace {

constexpr int envelopeVersion = 1;

/// Null for anything but the one spelling that seal() writes, so that a message has one digest.
Json readEnvelope(std::string_view text) {
    try {
        const Json read = text.size() <= maxEnvelopeBytes ? Json::parse(text) : Json();
        Json whole =
            Json::object({{"v", envelopeVersion}, {"header", read["header"]}, {"box", read["box"].str()}});
        return whole.dump() == text ? whole : Json();
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::string seal(const Owner& sender, const Card& to, const Letter& letter) {
    const Json header = Json::object({{"id", letter.id},
                                      {"from", sender.card},
                                      {"to", to.mailbox()},
                                      {"to_key", to.boxKey},
                                      {"sent_ms", letter.sentMs},
                                      {"traceparent", letter.traceparent}});
    return Json::object({{"v", envelopeVersion},
                         {"header", header},
                         {"box", toBase64(sender.box.seal(to.boxKey, header.dump(), letter.text))}})
        .dump();
}

std::string claimedIdentity(std::string_view envelope) {
    return Card::fromJson(readEnvelope(envelope)["header"]["from"]).identity;
}

Opened open(const Owner& recipient, std::string_view envelope, std::string_view identityKey,
            const std::set<std::string>& delivered) {
    const Json read = readEnvelope(envelope);
    const Json& header = read["header"];
    if (read.isNull()) {
        return {"messages.altered", "It is not an envelope of a known version."};
    }
    if (!isSignedCard(header["from"], identityKey)) {
        return {"messages.forged", "No identity in use has signed for its sender."};
    }
    if (header["to"].str() != Card::fromJson(recipient.card).mailbox() ||
        header["to_key"].str() != recipient.box.publicKey()) {
        return {"messages.misdirected", "It was sealed for another recipient."};
    }
    Card sender = Card::fromJson(header["from"]);
    auto text = recipient.box.open(sender.boxKey, header.dump(), fromBase64(read["box"].str()).value_or(""));
    if (!text || text->size() > maxTextBytes) {
        return {"messages.altered", "It is not what the sender that it names has sealed."};
    }
    if (delivered.contains(header["id"].str())) {
        return {"messages.replayed", "It has been delivered before."};
    }
    return {.sender = std::move(sender),
            .letter = {header["id"].str(), header["sent_ms"].integer(), header["traceparent"].str(),
                       std::move(*text)}};
}

} // namespace nodgate::post
