#pragma once

namespace nodgate::workspace {

/// Starts OpenSSL, which the first pack would else wait for. For a worker that has no job yet.
void warmUp();

} // namespace nodgate::workspace
