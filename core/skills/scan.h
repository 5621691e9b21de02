#pragma once

#include "core/model/finding.h"
#include "core/skills/manifest.h"

namespace nodgate::skills {

/// Injection in the description and in each file that is not binary. A finding's `where` is its file.
/// `package` must be the one that `manifest` lists: a process scans each version once.
std::vector<Finding> scanPackage(const Package& package, const Manifest& manifest);
/// The first few, for a message.
std::string findingsInWords(const std::vector<Finding>& findings);

} // namespace nodgate::skills
