#pragma once

#include "app/daemon/job.h"

namespace nodgate::server {

/// Gives the keyring's worker a job. Throws where the environment names no session bus.
void askKeyring(const runtime::Environment& environment, std::string_view type, Json members, Job::Done done);

} // namespace nodgate::server
