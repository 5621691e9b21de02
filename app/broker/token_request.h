#pragma once

#include "core/agents/credentials.h"
#include "core/base/files.h"

namespace nodgate::broker {

/// The token endpoint will not take this refresh token, now or later.
struct Rejection : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The client secret that an installed agent carries in one of the scripts beside its program.
std::string clientSecretOf(const fs::path& program, const std::string& before);

/// Posts `fields` to the token endpoint over verified TLS, and returns a reply that has an access
/// token. `route` has `connect_to`, `proxy`, `proxy_login` and `trust`.
Json requestTokens(const agents::Refresh& refresh, const Json& fields, const Json& route);

} // namespace nodgate::broker
