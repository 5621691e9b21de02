#include "core/proxy/settings.h"

namespace nodgate::proxy {

Settings Settings::fromJson(const Json& configure) {
    Settings settings{.policy = policy::fromJson(configure["policy"]),
                      .trust = configure["trust"].str(),
                      .pins = configure["pins"],
                      .narrowed = configure["narrowed"].boolean(),
                      .token = configure["token"].str(),
                      .caCert = configure["ca_cert"].str(),
                      .caKey = configure["ca_key"].str()};
    for (const Json& secret : configure["secrets"].items()) {
        settings.secrets.push_back({secret["env"].str(), secret["placeholder"].str(), secret["value"].str(),
                                    secret["hosts"].toStrings()});
    }
    settings.hookFormat = configure["hooks"];
    for (const Json& canary : configure["canaries"].items()) {
        settings.canaries.push_back({canary["name"].str(), canary["value"].str()});
    }
    return settings;
}

} // namespace nodgate::proxy
