#pragma once

namespace nodgate::helper {

/// On the host no namespace ends a run with its helper, so the helper forks, and whichever of the two
/// outlives the other kills the rest. It returns in the child. The parent exits with the child's status.
void forkBelowWarden(int daemonSocket);

/// Whether there was a warden, and it has ended. The child then gets SIGCONT, so even a paused one can ask.
bool wardenHasGone();

} // namespace nodgate::helper
