#pragma once

#include "core/review/review.h"
#include "core/rpc/channel.h"

/// The messages of the jobs in core/review. Each reply's head still lacks its type.
namespace nodgate::review {

rpc::Message diffJob(const Json& job, const Confine& confine);
rpc::Message checkpointJob(const Json& job, const Confine& confine);
rpc::Message restoreJob(const Json& job, const Confine& confine);
rpc::Message landJob(const Json& job, const Confine& confine);
rpc::Message removeJob(const Json& job, const Confine& confine);

} // namespace nodgate::review
