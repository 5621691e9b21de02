#pragma once

#include "core/identity/statement.h"
#include "core/model/action.h"

/// Sealed messages between runs: docs/messages.md.
namespace nodgate::post {

/// Who stands behind a mailbox, and the X25519 key of its gate. It travels signed by that identity.
struct Card {
    std::string run; ///< Empty for a node that has not started.
    std::string name;
    std::string workflow; ///< Its id; empty outside one.
    std::string workflowName;
    std::string node;
    std::string identity;
    std::string tier;
    std::string boxKey; ///< Public, in base64.

    /// Every attempt of a node has the same one.
    std::string mailbox() const { return workflow.empty() ? run : workflow + "/" + node; }
    /// What people call it.
    const std::string& title() const { return workflow.empty() ? name : node; }
    /// How the owner of `own` sees it.
    Peer seenBy(const Card& own) const;

    Json signedBy(const identity::SigningKey& key) const;
    /// Reads what signedBy() made, and checks nothing.
    static Card fromJson(const Json& statement);
};

/// Whether the identity with this public key signed the card.
bool isSignedCard(const Json& statement, std::string_view identityKey);

} // namespace nodgate::post
