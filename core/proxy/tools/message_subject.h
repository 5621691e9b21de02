#pragma once

#include "core/proxy/services.h"

namespace nodgate::proxy {

/// A message as its gate sees it, on its way in or out.
struct Consignment {
    post::Card peer;
    post::Letter letter;
    std::string digest; ///< Of the envelope, since that of a short text would give the text away.
    bool received = false;
    std::optional<tracing::Span> span;
};

policy::Decision decideOn(Services& services, const Consignment& consignment);
/// The `request` message of docs/protocol.md. Only for an ask does it hold the text.
rpc::Message describeMessage(Services& services, const Consignment& consignment,
                             const policy::Decision& decision);

} // namespace nodgate::proxy
