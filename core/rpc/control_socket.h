#pragma once

#include "core/base/fd.h"
#include "core/base/paths.h"

namespace nodgate::rpc {

/// Listens on the control socket, replacing a stale one. The caller must hold the daemon's lock.
Fd listenOnControlSocket(const Paths& paths);
/// A connection to the running daemon; no descriptor where none runs.
Fd connectToDaemon(const Paths& paths);
/// The same, starting the daemon where none runs. Throws with the daemon's own reason where it
/// cannot start. `program` is nodgate-daemon; by default the one beside the running program.
Fd connectOrStartDaemon(const Paths& paths, const fs::path& program = {});

} // namespace nodgate::rpc
