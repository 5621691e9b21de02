#pragma once

#include "app/daemon/outbox/delivery.h"
#include "core/telemetry/settings.h"

// The settings that a courier takes, as docs/protocol.md describes them.

namespace nodgate::server {

/// For spans; `kind` is all that differs for decisions. It may ask the keyring, and may throw.
void prepareCollector(const telemetry::Settings& settings, const runtime::Environment& environment,
                      const Delivery::Ready& ready);
Json eventFileDestination(const fs::path& file);
/// `webhook` is an entry of the registry.
Json webhookDestination(Json webhook, const runtime::Environment& environment);

/// A file's certificates; empty for no file. Throws where it holds none.
std::string readTrust(const fs::path& file);

} // namespace nodgate::server
