#pragma once

#include "core/base/json.h"
#include "core/model/url.h"

#include <map>

namespace nodgate::proxies {

struct Proxy {
    Endpoint endpoint;
    std::string login; ///< "user:password", or empty.
};

/// The proxies that a user's HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY name.
struct Proxies {
    std::optional<Proxy> secure;
    std::optional<Proxy> plain;
    std::string exceptions; ///< NO_PROXY.

    /// A proxy that cannot be used is left out, with a sentence in `warnings`.
    static Proxies from(const std::map<std::string, std::string>& environment,
                        std::vector<std::string>& warnings);

    /// Null where the connection is direct.
    const Proxy* leadingTo(bool tls, const Endpoint& server) const;
    /// The login that the variables hold for this proxy, or nothing.
    std::string loginFor(const Endpoint& proxy) const;
    /// Each login, also as a header carries it.
    std::vector<std::string> secrets() const;

    Json toJson() const;
    static Proxies fromJson(const Json& json);
};

} // namespace nodgate::proxies
