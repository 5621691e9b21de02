#pragma once

#include "core/bundle/format.h"
#include "core/bundle/workflow_proof.h"
#include "core/receipts/signing_key.h"

namespace nodgate::bundle {

/// Verifies the bundle of run `id`, whose bytes `produce` gives, by way of a temporary file with no name.
/// `budget` is how many more bytes may be unpacked. A broken bundle throws a refusal.
ProvenRun proveNestedRun(const std::string& id, const receipts::PublicKey& signer, std::uint64_t& budget,
                         const std::function<void(const Sink&)>& produce);

} // namespace nodgate::bundle
