#pragma once

namespace nodgate {

/// Lets readFile() wait for a pipe or a terminal, as in `--policy <(...)`. Only a program that serves one
/// command calls this. The others refuse such a file, since it could hold up all that they serve.
void allowWaitingForPipes();

} // namespace nodgate
