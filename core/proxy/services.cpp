#include "core/proxy/services.h"

namespace nodgate::proxy {

Services::Services(Settings settings)
    : judge(settings), limits(settings.limits), token(std::move(settings.token)),
      secrets(std::move(settings.secrets)),
      interceptor(settings.caCert.empty() ? tls::Authority()
                                          : tls::Authority(settings.caCert, settings.caKey)),
      trust(std::move(settings.trust)), lookups(loop, std::move(settings.resolver)) {
    connectors.emplace_back(trust);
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
    return {.secure = secure,
            .named = named,
            .dialed = decision.route.value_or(named),
            .privateListed = decision.privateListed,
            .proxy =
                policy::anyHostMatches(network.noProxy, named.host) ? std::nullopt : network.upstreamProxy,
            .generation = generation};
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
