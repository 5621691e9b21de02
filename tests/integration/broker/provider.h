#pragma once

#include "tests/harness/home.h"

namespace nodgate::test {

/// A provider with subscriptions. Each of its refresh tokens works once, and ends the access token before.
class Provider {
public:
    /// `serve` answers the requests that carry the access token of the moment.
    explicit Provider(const std::vector<std::string>& hosts, localserver::Handler serve = test::serve);

    static std::string jwt(const Json& claims);
    std::string access() const;
    std::string refresh() const;
    /// Every token so far.
    std::vector<std::string> tokens() const;
    /// Refuses the access token from now on.
    void revoke();
    /// A refresh by somebody else.
    void rotate();
    void setLifetime(int seconds);

    /// The requests to its token endpoint.
    std::vector<localserver::Request> refreshes() const;
    const localserver::Server& server() const { return m_server; }

private:
    void answer(const localserver::Request& request, localserver::Responder& responder);

    mutable std::recursive_mutex m_mutex;
    std::vector<std::string> m_tokens;
    bool m_revoked = false;
    int m_lifetime = 3600;
    localserver::Handler m_serve;
    localserver::Server m_server;
};

/// The files below nodgate's state, runs' homes and database among them, that hold any of `secrets`.
std::string filesHolding(const Home& home, const std::vector<std::string>& secrets);

} // namespace nodgate::test
