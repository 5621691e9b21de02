#include "core/proxy/settings.h"

namespace nodgate::proxy {

std::vector<Secret> Secret::listFrom(const Json& message) {
    std::vector<Secret> secrets;
    for (const Json& secret : message["secrets"].items()) {
        secrets.push_back({secret["env"].str(), secret["placeholder"].str(), secret["value"].str(),
                           secret["hosts"].toStrings(), secret["headers"].toStrings(),
                           secret["renewable"].boolean(), secret["former"].toStrings()});
    }
    return secrets;
}

Settings Settings::fromJson(const Json& configure) {
    Settings settings{.policy = policy::fromJson(configure["policy"]),
                      .trust = configure["trust"].str(),
                      .pins = configure["pins"],
                      .narrowed = configure["narrowed"].boolean(),
                      .token = configure["token"].str(),
                      .caCert = configure["ca_cert"].str(),
                      .caKey = configure["ca_key"].str()};
    settings.secrets = Secret::listFrom(configure);
    settings.broker = configure["broker"];
    settings.apiPort = configure["api_port"].integer();
    settings.trace = tracing::Span::fromJson(configure["trace"]);
    settings.hookFormat = configure["hooks"];
    for (const Json& canary : configure["canaries"].items()) {
        settings.canaries.push_back({canary["name"].str(), canary["value"].str()});
    }
    return settings;
}

} // namespace nodgate::proxy
