#pragma once

#include "app/daemon/run/run.h"

namespace nodgate::server {

/// Where a repository's package caches lie.
fs::path cacheFolder(const Paths& paths, const std::string& repository);

/// What its runtime needs to launch a run whose workspaces are ready. Throws where a mount would undo
/// `files.hide`.
runtime::Request requestFor(const Plan& plan, const Paths& paths, Run& run);

} // namespace nodgate::server
