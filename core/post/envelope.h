#pragma once

#include "core/post/box.h"
#include "core/post/card.h"

#include <set>

namespace nodgate::post {

/// All of it fits on a card.
constexpr std::size_t maxTextBytes = 64 << 10;
constexpr std::size_t maxEnvelopeBytes = 128 << 10;

/// What a gate sends and receives with.
struct Owner {
    Json card; ///< Signed.
    Box box;
};

struct Letter {
    std::string id;
    std::int64_t sentMs = 0;
    std::string traceparent;
    std::string text;
};

/// One line of JSON, in which only the text is secret. Throws where `to` has no usable key.
std::string seal(const Owner& sender, const Card& to, const Letter& letter);

struct Opened {
    /// Why it is refused: "messages.altered", ".forged", ".misdirected" or ".replayed". Else empty.
    std::string rule;
    std::string reason;
    Card sender; ///< With `letter`, set only where it is not refused.
    Letter letter;
};

/// The name of the identity that an envelope claims to come from; empty where it names none.
std::string claimedIdentity(std::string_view envelope);
/// `identityKey` is the public key of claimedIdentity(), from the registry and never from the envelope;
/// empty where there is none in use. `delivered` holds the ids that the recipient has had.
Opened open(const Owner& recipient, std::string_view envelope, std::string_view identityKey,
            const std::set<std::string>& delivered);

} // namespace nodgate::post
