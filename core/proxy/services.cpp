#include "core/proxy/services.h"

#include "core/base/digest.h"

namespace nodgate::proxy {

Services::Services(Settings settings)
    : judge(settings), limits(settings.limits), token(std::move(settings.token)),
      secrets(std::move(settings.secrets)),
      interceptor(settings.caCert.empty() ? tls::Authority()
                                          : tls::Authority(settings.caCert, settings.caKey)),
      trust(std::move(settings.trust)), lookups(loop, std::move(settings.resolver)),
      brokerage(settings.broker, *daemon) {
    connectors.emplace_back(trust);
    apiPort = settings.apiPort;
    trace = std::move(settings.trace);
    hookFormat = std::move(settings.hookFormat);
}

void Services::change(const Settings& settings) {
    Secrets checked(settings.secrets);
    if (settings.trust != trust) {
        connectors.emplace_back(settings.trust);
        trust = settings.trust;
    }
    secrets = std::move(checked);
    masker = secrets.masker();
    judge.change(settings);
    approvedCalls.clear();
    ++generation;
}

Destination Services::destination(bool secure, const Endpoint& named,
                                  const policy::Decision& decision) const {
    const policy::Network& network = judge.policy().network;
    Destination target{.secure = secure,
                       .named = named,
                       .dialed = decision.route.value_or(named),
                       .privateListed = decision.privateListed,
                       .generation = generation};
    if (policy::anyHostMatches(network.noProxy, named.host)) {
        return target;
    }
    target.proxy = network.upstreamProxy;
    // The user's variables are for the web: not for what the policy places itself, nor for databases.
    if (const proxies::Proxy* usual = brokerage.proxies().leadingTo(secure, named);
        usual != nullptr && !target.proxy && !decision.privateListed && !policy::isDatabase(network, named)) {
        target.proxy = usual->endpoint;
        target.forwarded = !secure;
    }
    return target;
}

std::string Services::proxyAuthorization(const Endpoint& proxy) const {
    const std::string login = secrets.proxyLogin(proxy.host).value_or(brokerage.proxies().loginFor(proxy));
    return login.empty() ? "" : "Basic " + toBase64(login);
}

void Services::changeSecrets(const Json& message) {
    const std::vector<Secret> list = Secret::listFrom(message);
    secrets = Secrets(list);
    masker = secrets.masker();
    judge.watchFor(list);
    brokerage.renewed(message);
}

void Services::storePins(const Subject& server) {
    if (auto pins = judge.newPins(server.realHost)) {
        daemon->send(
            Json::object({{"type", "pins"}, {"server", server.endpoint.host}, {"pins", std::move(*pins)}}));
    }
}

void Reservation::resize(std::size_t bytes) {
    const std::size_t total = m_services.bufferedBytes - m_bytes + bytes;
    if (const std::size_t limit = m_services.limits.bufferedBytes; total > limit) {
        throw Failure{503, "limit.buffered",
                      "this run's requests in progress are past the limit of " + sizeText(limit),
                      "Send fewer large requests at a time."};
    }
    m_services.bufferedBytes = total;
    m_bytes = bytes;
}

std::string sizeText(std::size_t bytes) {
    constexpr std::size_t mebibyte = 1 << 20;
    return bytes % mebibyte == 0 ? std::to_string(bytes / mebibyte) + " MiB"
                                 : std::to_string(bytes) + " bytes";
}

} // namespace nodgate::proxy
