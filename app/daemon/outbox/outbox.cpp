#include "app/daemon/outbox/outbox.h"

#include "app/daemon/environment.h"
#include "app/daemon/outbox/backlog.h"
#include "app/daemon/outbox/destinations.h"
#include "core/rpc/client.h"
#include "core/telemetry/progress.h"

namespace nodgate::server {
namespace {

/// A courier has no need of the payload.
Json withoutPayloads(const Json& approvals) {
    Json list = Json::array();
    for (Json approval : approvals.items()) {
        const Json host = approval["request"]["host"];
        list.push(approval.set("request", Json::object({{"host", host}})));
    }
    return list;
}

} // namespace

Outbox::Outbox(const Paths& paths)
    : m_paths(paths), m_environment(environmentFromJson(rpc::environmentToJson())),
      m_webhooks(paths.data / "webhooks.json") {
    for (const loop::Callback& load :
         {loop::Callback([this] { loadTelemetry(); }), loop::Callback([this] { loadWebhooks(); })}) {
        try {
            load();
        } catch (const std::exception& error) {
            loop::log(describe(error));
        }
    }
}

telemetry::Settings Outbox::loadTelemetry(const std::optional<runtime::Environment>& environment) {
    const auto settings = telemetry::Settings::load(settingsFile());
    m_environment = environment.value_or(m_environment);
    if (environment || settings != m_settings) {
        m_telemetry.clear();
    }
    m_settings = settings;
    std::map<std::string, Delivery::Prepare> wanted;
    for (const std::string kind : {"spans", "decisions"}) {
        if (!settings.endpoint.empty() && (kind == "spans" || settings.decisions)) {
            wanted[kind] = [this, settings, kind](const Delivery::Ready& ready) {
                prepareCollector(settings, m_environment,
                                 [kind, ready](const Failure& failure, Json destination) {
                                     ready(failure, destination.set("kind", kind));
                                 });
            };
        }
    }
    if (!settings.ocsfFile.empty()) {
        wanted["ocsf"] = [file = settings.ocsfFile](const Delivery::Ready& ready) {
            ready(std::nullopt, eventFileDestination(file));
        };
    }
    serve(m_telemetry, "telemetry", wanted);
    return settings;
}

void Outbox::loadWebhooks(const std::optional<runtime::Environment>& environment) {
    m_environment = environment.value_or(m_environment);
    std::map<std::string, Delivery::Prepare> wanted;
    for (const Json& webhook : m_webhooks.all()) {
        wanted[webhook["id"].str()] = [this, webhook](const Delivery::Ready& ready) {
            ready(std::nullopt, webhookDestination(webhook, m_environment));
        };
    }
    serve(m_notices, "webhooks", wanted);
}

/// A new destination begins with the next receipt. One that has gone loses its place.
void Outbox::serve(Deliveries& deliveries, const char* group,
                   const std::map<std::string, Delivery::Prepare>& wanted) {
    const fs::path parent = outboxFolder(m_paths) / group;
    std::erase_if(deliveries, [&wanted](const auto& entry) { return !wanted.contains(entry.first); });
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, missing)) {
        if (!wanted.contains(entry.path().filename())) {
            fs::remove_all(entry.path(), missing);
        }
    }
    for (const auto& [name, prepare] : wanted) {
        if (!hasPlace(parent / name)) {
            deliveries.erase(name);
            makePrivateDirectory(parent / name);
            telemetry::Progress{.position = tail().end()}.save(parent / name);
        }
        if (!deliveries.contains(name)) {
            deliveries[name] =
                std::make_unique<Delivery>(m_paths, parent / name, tlsEnvironment(m_environment), prepare);
        }
    }
}

bool Outbox::hasPlace(const fs::path& folder) {
    try {
        // One past the end is of a database that has been replaced.
        return telemetry::Progress::exists(folder) &&
               tail().reached(telemetry::Progress::load(folder).position);
    } catch (const Error&) {
        return true; // It is left for the user, to whom its status shows the fault.
    }
}

store::Tail& Outbox::tail() {
    return m_tail ? *m_tail : m_tail.emplace(m_paths.database());
}

Json Outbox::status(const std::string& name) {
    const Deliveries& deliveries = m_telemetry.contains(name) ? m_telemetry : m_notices;
    return deliveries.contains(name) ? deliveries.at(name)->status(tail().end()) : Json();
}

void Outbox::retry() {
    for (const Deliveries* deliveries : {&m_telemetry, &m_notices}) {
        for (const auto& entry : *deliveries) {
            entry.second->retry();
        }
    }
}

void Outbox::receiptsAdded() {
    for (const Deliveries* deliveries : {&m_telemetry, &m_notices}) {
        for (const auto& entry : *deliveries) {
            entry.second->receiptsAdded();
        }
    }
}

void Outbox::approvalsChanged(const Json& approvals) {
    const Json thin = m_notices.empty() ? Json() : withoutPayloads(approvals);
    for (const auto& entry : m_notices) {
        entry.second->approvalsChanged(thin);
    }
}

} // namespace nodgate::server
