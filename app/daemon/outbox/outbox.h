#pragma once

#include "app/daemon/outbox/delivery.h"
#include "core/store/tail.h"
#include "core/telemetry/settings.h"
#include "core/webhooks/registry.h"

namespace nodgate::server {

/// All that leaves for other systems: spans, decisions, events and webhooks. With nothing
/// configured it starts no process.
class Outbox {
public:
    explicit Outbox(const Paths& paths);

    fs::path settingsFile() const { return m_paths.config / "telemetry.yaml"; }
    const webhooks::Registry& webhooks() const { return m_webhooks; }
    /// The environment whose keyring and proxies the couriers use: the daemon's own, until a client
    /// changes something.
    const runtime::Environment& environment() const { return m_environment; }

    /// Each brings the couriers into line with a file. Where that is bad it throws, and they go on as
    /// they were. With an environment, those of telemetry start anew.
    telemetry::Settings loadTelemetry(const std::optional<runtime::Environment>& environment = {});
    void loadWebhooks(const std::optional<runtime::Environment>& environment = {});

    /// Null where `name` is not served: "spans", "decisions", "ocsf" or a webhook's id.
    Json status(const std::string& name);
    void retry();

    void receiptsAdded();
    void approvalsChanged(const Json& approvals);

private:
    using Deliveries = std::map<std::string, std::unique_ptr<Delivery>>;

    void serve(Deliveries& deliveries, const char* group,
               const std::map<std::string, Delivery::Prepare>& wanted);
    bool hasPlace(const fs::path& folder);
    store::Tail& tail();

    const Paths& m_paths;
    runtime::Environment m_environment;
    webhooks::Registry m_webhooks;
    std::optional<store::Tail> m_tail;
    std::optional<telemetry::Settings> m_settings;
    Deliveries m_telemetry;
    Deliveries m_notices;
};

} // namespace nodgate::server
