#pragma once

#include "core/identity/statement.h"

namespace nodgate::identity {

/// What an approval binds to. It is worthless for other bytes, or in another workflow or node.
struct Approved {
    std::string workflow; ///< Its id.
    std::string node;     ///< The node that approves.
    std::string artifact; ///< Its name.
    std::string sha256;
};

/// `key` is the approving run's identity's, or for a gate the user's. `by` is for people: the identity's
/// name, or "user:NAME via window". `run` is the approving run, or empty for a gate.
/// Gives the statement `{workflow, node, artifact, sha256, by, run}` of the type "approval".
Json signApproval(const SigningKey& key, const Approved& what, const std::string& by, const std::string& run);

/// Why `approval` is not `signer`'s approval of `what`; or empty. Take `signer`, a public key as text,
/// from the approving run's record or the user's key, and never from the approval.
std::string approvalProblem(const Json& approval, std::string_view signer, const Approved& what);

} // namespace nodgate::identity
