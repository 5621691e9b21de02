#pragma once

#include "core/tls/authority.h"
#include "core/tls/session.h"

#include <map>

namespace nodgate::tls {

/// Poses as any host to a client that trusts the authority.
class Interceptor {
public:
    static constexpr std::size_t cachedHosts = 256;

    explicit Interceptor(Authority authority) : m_authority(std::move(authority)) {}

    const Authority& authority() const { return m_authority; }
    /// A server's end for `host`. Its handshake fails where the client names another host.
    std::unique_ptr<Session> accept(const std::string& host);

private:
    struct Leaf {
        Owned<ssl_ctx_st> context;
        std::uint64_t lastUse;
    };

    Authority m_authority;
    std::map<std::string, Leaf> m_leaves;
    std::uint64_t m_uses = 0;
};

} // namespace nodgate::tls
