#pragma once

#include "core/base/fd.h"
#include "core/rpc/message.h"

/// What a client and a daemon of different releases say of each other: docs/upgrading.md.
namespace nodgate::rpc {

/// Says which side is the older, and what to do.
Error protocolMismatch(std::int64_t client, std::int64_t daemon);
/// Throws that, unless the daemon that gave this reply to `hello` speaks this program's protocol.
void requireSameProtocol(const Json& greeting);

/// The daemon's reply to `hello`.
Json ownGreeting();
/// How the daemon's release differs from this program's, as one of the checks of `doctor`.
Json releaseCheck(const Json& greeting);

/// Whatever a daemon of any release tells of itself: its reply to `hello`, or else only `pid`, which the
/// kernel knows.
Json probeDaemon(Fd socket);

} // namespace nodgate::rpc
