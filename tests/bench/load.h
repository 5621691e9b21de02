#pragma once

#include "core/base/json.h"

namespace nodgate::bench {

/// Small HTTPS requests to 127.0.0.1, each connection sending its next as soon as it has a reply.
struct Load {
    std::uint16_t port = 0;
    int connections = 1;
    int seconds = 5;
};

/// Where the load goes, as an agent's environment says it.
struct Way {
    std::uint16_t proxyPort = 0; ///< On 127.0.0.1; 0 for none.
    std::string caPem;

    /// Reads $HTTPS_PROXY and $SSL_CERT_FILE.
    static Way fromEnvironment();
};

struct Tally {
    std::int64_t requests = 0; ///< With those that warmed the connections up.
    double perSecond = 0;
};

/// The target of request number `number`; they count from 0.
std::string targetOf(std::int64_t number);
/// What the upstream must reply to a target: 256 bytes that no other target gets.
std::string bodyFor(std::string_view target);

/// Runs on one thread. Throws at the first reply that is wrong or missing.
Tally generate(const Load& load, const Way& way);

} // namespace nodgate::bench
