#pragma once

namespace nodgate::workspace {

/// Starts OpenSSL and libgit2, which a job would else wait for. For a worker that has no job yet.
void warmUp();
/// After warmUp(): has libgit2 look for the user's settings where the environment now says.
void followEnvironment();

} // namespace nodgate::workspace
