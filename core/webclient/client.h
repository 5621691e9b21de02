#pragma once

#include "core/base/json.h"

#include <memory>

namespace nodgate::webclient {

struct Reply {
    int status = 0;
    Json body;                          ///< Null where it is not JSON.
    std::int64_t retryAfterSeconds = 0; ///< What the server asks for, if anything.
};

/// Makes nodgate's own requests. It verifies TLS, follows no redirect, and keeps its connection.
class Client {
public:
    /// `route` has `connect_to`, `proxy`, `proxy_login` (in base64) and `trust` (extra roots, as PEM).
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
