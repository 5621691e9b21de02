#include "app/daemon/outbox/destinations.h"

#include "app/daemon/credentials/keyring.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/model/loopback.h"
#include "core/proxies/proxies.h"

namespace nodgate::server {
namespace {

Json routeTo(const std::string& address, const std::string& trust, const runtime::Environment& environment) {
    const Url url = Url::parse(address);
    std::vector<std::string> warnings;
    const auto usual = proxies::Proxies::from(environment, warnings);
    const proxies::Proxy* proxy = usual.leadingTo(url.secure, url.endpoint);
    Json route = Json::object({{"trust", trust}});
    if (proxy != nullptr && !isLoopback(url.endpoint)) {
        route.set("proxy", "http://" + proxy->endpoint.toString()).set("proxy_login", toBase64(proxy->login));
    }
    return route;
}

} // namespace

void prepareCollector(const telemetry::Settings& settings, const runtime::Environment& environment,
                      const Delivery::Ready& ready) {
    const Json destination =
        Json::object({{"kind", "spans"},
                      {"url", settings.endpoint},
                      {"service", settings.service},
                      {"route", routeTo(settings.endpoint, readTrust(settings.trust), environment)}});
    const auto finish = [destination, headers = settings.headers, ready](Failure failure,
                                                                         const Json& secrets) {
        Json lines = Json::array();
        try {
            for (const telemetry::HeaderSetting& header : headers) {
                lines.push(header.line(secrets));
            }
        } catch (const Error& error) {
            failure = failure.value_or(error);
        }
        ready(failure, Json(destination).set("headers", lines));
    };
    Json names = Json::array();
    for (const telemetry::HeaderSetting& header : settings.headers) {
        if (!header.secret.empty()) {
            names.push(header.secret);
        }
    }
    if (names.items().empty()) {
        finish(std::nullopt, {});
        return;
    }
    askKeyring(
        environment, "get", Json::object({{"names", names}}),
        [finish](const Failure& failure, rpc::Message& reply) { finish(failure, reply.head["values"]); });
}

Json eventFileDestination(const fs::path& file) {
    return Json::object({{"kind", "ocsf"}, {"file", file.string()}});
}

Json webhookDestination(Json webhook, const runtime::Environment& environment) {
    const Json route = routeTo(webhook["url"].str(), webhook["trust"].str(), environment);
    return webhook.set("kind", "webhook").set("route", route);
}

std::string readTrust(const fs::path& file) {
    std::string text = file.empty() ? "" : cleanText(telemetry::readPlainFile(file));
    if (!file.empty() && text.find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
        throw badInput(file.string() + " holds no certificate",
                       "Give the authority's certificate in PEM form.");
    }
    return text;
}

} // namespace nodgate::server
