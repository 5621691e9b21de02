#pragma once

#include "core/base/json.h"

#include <memory>

namespace nodgate::webclient {

struct Reply {
    int status = 0;
    Json body;                          ///< Null where it is not JSON.
    std::int64_t retryAfterSeconds = 0; ///< What the server asks for, if anything.
};

/// Sets a libcurl handle to go by `route`, which has `connect_to`, `proxy`, `proxy_login` (in base64) and
/// `trust` (extra roots, as PEM). What it returns must live until the handle has connected.
std::shared_ptr<void> followRoute(void* curl, const Json& route);

/// Makes nodgate's own requests. It verifies TLS, follows no redirect, and keeps its connection.
class Client {
public:
    Client(const Json& route, long timeoutSeconds);

    /// Each of `headers` is "Name: value". Throws libcurl's words where no whole reply of at most 1 MiB
    /// comes; those never repeat the URL.
    Reply post(const std::string& url, const std::vector<std::string>& headers, const std::string& body);
    /// The members of `fields` as application/x-www-form-urlencoded.
    std::string form(const Json& fields) const;

private:
    std::shared_ptr<void> m_detour;
    std::shared_ptr<void> m_curl;
};

} // namespace nodgate::webclient
