#pragma once

#include "core/tls/session.h"

#include <map>
#include <vector>

namespace nodgate::tls {

enum class Roots {
    SystemAndGiven,
    /// Only the given ones, and with X.509's rules applied strictly: for testing certificates.
    GivenStrictly,
};

/// Makes clients that verify their servers and resume earlier sessions. It must outlive them, and
/// serves one thread.
class Connector {
public:
    /// `trustPem` holds extra roots. Throws a bad-input Error where it is not empty and not valid.
    explicit Connector(const std::string& trustPem, Roots roots = Roots::SystemAndGiven);
    Connector(const Connector&) = delete;
    Connector& operator=(const Connector&) = delete;

    /// A client's end, whose handshake fails unless the server proves to be `host`.
    std::unique_ptr<Session> connect(const std::string& host);

    /// The file and the folders in which the system's roots are looked for.
    static std::vector<std::string> systemRootPaths();

private:
    static int remember(ssl_st* ssl, ssl_session_st* ticket);

    Owned<ssl_ctx_st> m_context;
    std::map<std::string, Owned<ssl_session_st>> m_tickets;
    bool m_systemRootsDue;
};

} // namespace nodgate::tls
