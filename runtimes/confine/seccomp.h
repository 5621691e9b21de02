#pragma once

#include "core/base/fd.h"

#include <string>

namespace nodgate::confine {

/// Whether the kernel takes seccomp filters.
bool seccompAvailable();

/// The sandbox's filter as compiled BPF.
const std::string& agentFilterBytes();
/// That in an unnamed file, for `bwrap --seccomp`.
Fd agentFilter();

/// The same for Chromium, which may make the namespaces and the empty root of its own renderers' sandbox.
Fd browserFilter();

/// Puts the calling process under the workers' filter: the sandbox's, and besides no exec, no
/// tracing and no unix socket, which keeps the control socket out of reach.
void loadWorkerFilter(bool network);

} // namespace nodgate::confine
