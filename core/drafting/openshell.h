#pragma once

#include "core/drafting/draft.h"

#include <functional>

namespace nodgate::drafting {

/// Throws an Error where a run could not mount the path.
using MountCheck = std::function<void(const fs::path& path, bool writable)>;

/// Translates a policy of NVIDIA OpenShell. What cannot be expressed is narrowed or left denied, and
/// gets a note. `file` names the text in errors. Throws a bad-input Error that names line and key.
Draft importOpenShell(std::string_view text, const std::string& file, const MountCheck& checkMount);

} // namespace nodgate::drafting
