#pragma once

#include "core/rpc/message.h"
#include "core/workspace/workspace.h"

namespace nodgate::mirror {

rpc::Message pushJob(const Json& job, const workspace::Confine& confine);
rpc::Message pullJob(const Json& job, const workspace::Confine& confine);

} // namespace nodgate::mirror
