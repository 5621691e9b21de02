#pragma once

#include "core/proxy/tools/errand.h"
#include "core/toolserver/session.h"

namespace nodgate::proxy {

/// The tools that nodgate offers inside a run: docs/mcp-serve.md. None answers an approval.
const toolserver::Catalog& ownTools(const policy::Policy& policy);
/// For a tool of that catalog.
std::shared_ptr<Errand> makeErrand(Services& services, Errand::Order order);
/// Whether a hook reports a call of one of them, which the gate judges when it arrives.
bool callsOwnTool(const Services& services, const Action& action);

} // namespace nodgate::proxy
