#pragma once

#include "app/daemon/supervisor.h"
#include "core/post/card.h"
#include "core/post/mailbox.h"

namespace nodgate::server {

/// A run, or a workflow's node, as messages know it.
struct Addressee {
    post::Card card; ///< Without its key.
    Json identity;   ///< As in a run's record.
    std::string state;
    fs::path folder; ///< It goes with the run, or the workflow.

    post::Mailbox mailbox() const { return post::Mailbox(folder); }
};

/// Each of these throws where there is none.
Addressee addresseeOfRun(Supervisor& supervisor, const std::string& run);
/// By what Card::mailbox() gives.
Addressee addresseeOfMailbox(Supervisor& supervisor, const std::string& mailbox);
/// By what an agent writes: a node of the sender's workflow, or else a run's whole id or name.
Addressee findAddressee(Supervisor& supervisor, const post::Card& sender, const std::string& address);

/// `{card, seed}`: the signed card, and in base64 the secret behind its key, which is for its own gate.
Json papersOf(const Paths& paths, Addressee addressee);

} // namespace nodgate::server
