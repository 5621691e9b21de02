#include "tests/integration/broker/provider.h"

#include "core/base/digest.h"
#include "core/base/text.h"

namespace nodgate::test {
namespace {

bool isRefresh(const localserver::Request& request) {
    return request.target.ends_with("/token");
}

} // namespace

Provider::Provider(const std::vector<std::string>& hosts, localserver::Handler serve)
    : m_serve(std::move(serve)),
      m_server([this](const auto& request, auto& responder) { answer(request, responder); },
               {.tlsHosts = hosts}) {
    rotate();
}

std::string Provider::jwt(const Json& claims) {
    const std::string payload =
        replaced(replaced(replaced(toBase64(claims.dump()), "+", "-"), "/", "_"), "=", "");
    return "e30." + payload + "." + randomHex(12);
}

std::string Provider::access() const {
    return tokens().rbegin()[1];
}

std::string Provider::refresh() const {
    return tokens().back();
}

std::vector<std::string> Provider::tokens() const {
    const std::scoped_lock lock(m_mutex);
    return m_tokens;
}

void Provider::revoke() {
    const std::scoped_lock lock(m_mutex);
    m_revoked = true;
}

void Provider::rotate() {
    const std::scoped_lock lock(m_mutex);
    m_tokens.insert(m_tokens.end(), {"access-" + randomHex(16), "refresh-" + randomHex(16)});
    m_revoked = false;
}

void Provider::setLifetime(int seconds) {
    const std::scoped_lock lock(m_mutex);
    m_lifetime = seconds;
}

std::vector<localserver::Request> Provider::refreshes() const {
    std::vector<localserver::Request> requests = m_server.requests();
    std::erase_if(requests, std::not_fn(isRefresh));
    return requests;
}

void Provider::answer(const localserver::Request& request, localserver::Responder& responder) {
    std::unique_lock lock(m_mutex);
    if (isRefresh(request) && request.body.find(refresh()) != std::string::npos) {
        rotate();
        responder.reply(200, Json::object({{"access_token", access()},
                                           {"refresh_token", refresh()},
                                           {"expires_in", std::exchange(m_lifetime, 3600)}})
                                 .dump());
    } else if (isRefresh(request)) {
        responder.reply(400, R"({"error": "invalid_grant"})");
    } else if (m_revoked || request.header("Authorization") != "Bearer " + access()) {
        responder.reply(401, "refused\n");
    } else {
        lock.unlock();
        m_serve(request, responder);
    }
}

std::string filesHolding(const Home& home, const std::vector<std::string>& secrets) {
    Command grep{.arguments = {"grep", "-rlF", "--devices=skip", home.environment.at("NODGATE_HOME")}};
    for (const std::string& secret : secrets) {
        grep.arguments.insert(grep.arguments.end(), {"-e", secret});
    }
    const Outcome outcome = execute(grep);
    return outcome.status == 1 ? "" : outcome.out + outcome.err;
}

} // namespace nodgate::test
