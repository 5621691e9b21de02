#pragma once

#include "core/policy/decide.h"
#include "core/proxy/concealer.h"
#include "core/rpc/message.h"

namespace nodgate::proxy {

/// The `request` message of docs/protocol.md for a command, an edit or an agent's own tool call, but
/// for its id. `also` says what else an approval lets through.
rpc::Message describeLocal(const Action& action, const std::string& via, const std::string& cwd,
                           const policy::Decision& decision, const std::vector<std::string>& also,
                           const Concealer& concealer);

} // namespace nodgate::proxy
