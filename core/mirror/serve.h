#pragma once

#include "core/base/files.h"

#include <vector>

namespace nodgate::mirror {

/// The far end of a mirror: serves pushes and pulls until `in` ends. It closes neither descriptor, and
/// they may be the same. It touches only what lies within `roots`, which are absolute and are made where
/// they are missing, and follows no symlink below them.
///
/// It does not throw: a failure goes to the other end. Where `out` is no socket, ignore SIGPIPE.
void serve(int in, int out, const std::vector<fs::path>& roots);

} // namespace nodgate::mirror
