#pragma once

#include "core/base/fd.h"
#include "core/base/files.h"

/// Unix stream sockets at a path of any length.
namespace nodgate::rpc {

/// Listens for its owner alone, in place of whatever was there. Accepting from it never waits.
Fd listenAt(const fs::path& path);
/// No descriptor where it fails, with the reason in errno.
Fd connectTo(const fs::path& path);
/// The same, but fails where the listener is too far behind, and does not wait for it.
Fd connectAtOnceTo(const fs::path& path);

} // namespace nodgate::rpc
