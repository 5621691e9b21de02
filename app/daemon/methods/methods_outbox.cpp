// Telemetry and webhooks. No method gives back a header's value, or a webhook's secret after the first time.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "app/daemon/outbox/destinations.h"
#include "core/webhooks/notice.h"

namespace nodgate::server {
namespace {

/// That of a client, or where it sends none the one in use.
runtime::Environment outboxEnvironment(const Invocation& in) {
    return in.params.has("env") ? environmentFromJson(in.params["env"]) : in.server.outbox().environment();
}

void requireAbsolute(const Json& params, const char* key) {
    if (const fs::path path = params[key].str(); !path.empty() && !path.is_absolute()) {
        throw badInput(std::string(key) + " must be an absolute path", "Begin it with /.");
    }
}

void requireFilePlace(const fs::path& file) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(file, ignored);
    if (!fs::is_directory(file.parent_path(), ignored) ||
        (fs::exists(status) && !fs::is_regular_file(status))) {
        throw badInput("cannot write events to " + file.string(),
                       "Name an ordinary file in a folder that exists.");
    }
}

void runCourier(const Paths& paths, const runtime::Environment& environment, std::string_view type,
                Json members, const Call& call) {
    const auto job = std::make_shared<std::optional<Job>>();
    job->emplace("nodgate-courier", tlsEnvironment(environment), type,
                 members.set("database", paths.database().string()),
                 [job, call](const Failure& failure, rpc::Message& reply) {
                     call.finish(failure, reply.head["result"]);
                 });
}

void reportTelemetry(const Invocation& in) {
    in.requirePerson();
    Outbox& outbox = in.server.outbox();
    telemetry::Settings settings;
    std::string problem;
    try {
        settings = outbox.loadTelemetry();
    } catch (const Error& error) {
        problem = describe(error);
    }
    Json headers = Json::array();
    for (const telemetry::HeaderSetting& header : settings.headers) {
        headers.push(header.name);
    }
    Json deliveries = Json::array();
    for (const char* name : {"spans", "decisions", "ocsf"}) {
        if (Json status = outbox.status(name); !status.isNull()) {
            deliveries.push(status.set("name", name));
        }
    }
    in.call.reply(Json::object({{"file", outbox.settingsFile().string()},
                                {"problem", problem},
                                {"endpoint", settings.endpoint},
                                {"service", settings.service},
                                {"decisions", settings.decisions},
                                {"headers", headers},
                                {"ocsf_file", settings.ocsfFile.string()},
                                {"deliveries", deliveries}}));
}

void setTelemetry(const Invocation& in) {
    in.requirePerson();
    requireAbsolute(in.params, "trust");
    requireAbsolute(in.params, "ocsf_file");
    const fs::path file = in.server.outbox().settingsFile();
    const std::string text = telemetry::Settings::changed(file, in.params);
    const auto settings = telemetry::Settings::parse(text, file);
    readTrust(in.params["trust"].str());
    if (!in.params["ocsf_file"].str().empty()) {
        requireFilePlace(settings.ocsfFile);
    }
    makePrivateDirectory(file.parent_path());
    writeFileAtomically(fs::weakly_canonical(file), text);
    in.server.outbox().loadTelemetry(outboxEnvironment(in));
    reportTelemetry(in);
}

void flushOutbox(const Invocation& in) {
    in.requirePerson();
    in.server.outbox().retry();
    reportTelemetry(in);
}

void exportTelemetry(const Invocation& in) {
    in.requirePerson();
    const Json record = in.params.has("workflow")
                            ? in.supervisor.workflows().find(in.params["workflow"].str()).record()
                            : in.run().record();
    const Paths& paths = in.supervisor.services().paths;
    const auto send = [&paths, chains = telemetry::chainsOf(record), environment = outboxEnvironment(in),
                       call = in.call](const Json& destinations) {
        runCourier(paths, environment, "export",
                   Json::object({{"chains", Json::strings(chains)}, {"destinations", destinations}}), call);
    };
    if (const fs::path file = in.params["ocsf_file"].str(); !file.empty()) {
        requireAbsolute(in.params, "ocsf_file");
        requireFilePlace(file);
        send(Json::array({eventFileDestination(file).set("replace", true)}));
        return;
    }
    if (record["ended_ms"].integer() == 0) {
        throw refused(record["id"].str() + " has not ended, so its spans are not whole",
                      "Wait for it first.");
    }
    const fs::path file = in.server.outbox().settingsFile();
    auto settings = telemetry::Settings::load(file);
    if (const std::string& other = in.params["endpoint"].str(); !other.empty()) {
        // The headers are for the configured collector alone.
        const std::string endpoint = telemetry::endpointOf(other);
        settings.headers.resize(endpoint == settings.endpoint ? settings.headers.size() : 0);
        settings.endpoint = endpoint;
    }
    if (settings.endpoint.empty()) {
        throw badInput("no collector is set",
                       "Give --endpoint, or run `nodgate telemetry set --endpoint URL`.");
    }
    prepareCollector(settings, outboxEnvironment(in),
                     [send, call = in.call, decisions = in.params["decisions"].boolean(settings.decisions)](
                         const Failure& failure, Json spans) {
                         Json destinations = Json::array({spans.set("unsampled", true)});
                         if (decisions) {
                             destinations.push(spans.set("kind", "decisions"));
                         }
                         call.attempt([&] { failure ? call.fail(*failure) : send(destinations); });
                     });
}

void loadWebhooks(const Invocation& in, const std::optional<runtime::Environment>& environment = {}) {
    in.server.outbox().loadWebhooks(environment);
    in.server.outbox().approvalsChanged(in.supervisor.services().approvals.toJson());
}

Json describeWebhook(const Invocation& in, const Json& webhook) {
    Json described = in.server.outbox().status(webhook["id"].str());
    return described.set("id", webhook["id"]).set("url", webhook["url"]).set("events", webhook["events"]);
}

void listWebhooks(const Invocation& in) {
    in.requirePerson();
    loadWebhooks(in);
    Json list = Json::array();
    for (const Json& webhook : in.server.outbox().webhooks().all()) {
        list.push(describeWebhook(in, webhook));
    }
    in.call.reply(Json::object({{"webhooks", list}, {"events", Json::strings(webhooks::eventTypes())}}));
}

void addWebhook(const Invocation& in) {
    in.requirePerson();
    requireAbsolute(in.params, "trust");
    const Json webhook = in.server.outbox().webhooks().add(
        in.params["url"].str(), in.params["events"].toStrings(), readTrust(in.params["trust"].str()));
    loadWebhooks(in, outboxEnvironment(in));
    in.call.reply(describeWebhook(in, webhook).set("secret", webhook["secret"]));
}

void removeWebhook(const Invocation& in) {
    in.requirePerson();
    in.server.outbox().webhooks().remove(in.params["webhook"].str());
    loadWebhooks(in);
    in.call.reply();
}

void testWebhook(const Invocation& in) {
    in.requirePerson();
    const runtime::Environment environment = outboxEnvironment(in);
    const Json webhook = in.server.outbox().webhooks().find(in.params["webhook"].str());
    runCourier(in.supervisor.services().paths, environment, "test",
               Json::object({{"destinations", Json::array({webhookDestination(webhook, environment)})}}),
               in.call);
}

} // namespace

MethodTable outboxMethods() {
    return {{"telemetry.status", reportTelemetry}, {"telemetry.set", setTelemetry},
            {"telemetry.flush", flushOutbox},      {"telemetry.export", exportTelemetry},
            {"webhook.list", listWebhooks},        {"webhook.add", addWebhook},
            {"webhook.remove", removeWebhook},     {"webhook.test", testWebhook}};
}

} // namespace nodgate::server
