#pragma once

#include "core/proxy/daemon_link.h"
#include "core/proxy/lookups.h"
#include "core/proxy/pool.h"
#include "core/proxy/secrets.h"
#include "core/tls/connector.h"
#include "core/tls/interceptor.h"

namespace nodgate::proxy {

/// What the connections of one gate share.
struct Services {
    explicit Services(Settings settings)
        : policy(std::move(settings.policy)), limits(settings.limits), token(std::move(settings.token)),
          secrets(std::move(settings.secrets)),
          interceptor(settings.caCert.empty() ? tls::Authority()
                                              : tls::Authority(settings.caCert, settings.caKey)),
          connector(settings.trust), lookups(loop, std::move(settings.resolver)) {}

    Loop loop{1};
    policy::Policy policy;
    Limits limits;
    std::string token;
    Secrets secrets;
    tls::Interceptor interceptor;
    tls::Connector connector;
    Lookups lookups;
    std::shared_ptr<Pool> pool = std::make_shared<Pool>(loop);
    std::shared_ptr<DaemonLink> daemon = std::make_shared<DaemonLink>(loop, secrets.masker());
    std::size_t bufferedBytes = 0;
};

} // namespace nodgate::proxy
