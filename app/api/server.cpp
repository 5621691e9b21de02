#include "app/api/server.h"

#include "app/api/caller.h"
#include "app/api/routes.h"
#include "core/base/text.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <thread>

namespace nodgate::api {
namespace {

using localserver::Responder;
using localserver::Wire;

constexpr int mostConnections = 64;
constexpr std::size_t largestBody = std::size_t{4} << 20;
constexpr auto readingTime = std::chrono::seconds(10);
constexpr timeval writingTime{30, 0};

bool fillBefore(Wire& wire, Clock::time_point deadline) {
    pollfd readable{wire.fd(), POLLIN, 0};
    return Clock::now()<deadline&& ::poll(&readable, 1, millisecondsUntil(deadline))> 0 && wire.fill();
}

/// False where the client has gone, or has sent nothing at all in time.
bool readUntil(Wire& wire, http::Parser& parser, bool (http::Parser::*enough)() const, std::string& body) {
    const auto deadline = Clock::now() + readingTime;
    while (!(parser.*enough)()) {
        const std::size_t used = parser.feed(wire.input(), body);
        wire.input().erase(0, used);
        if (std::max<std::uint64_t>(body.size(), parser.head().contentLength.value_or(0)) > largestBody) {
            throw Rejection(413, "the body is past the limit of 4 MiB", "Send less.");
        }
        if (used == 0 && !fillBefore(wire, deadline)) {
            if (parser.started() && Clock::now() >= deadline) {
                throw Rejection(408, "the request did not arrive within 10 seconds", "Send it at once.");
            }
            return false;
        }
    }
    return true;
}

Json failureOf(const std::exception& error) {
    return Json::object({{"error", rpc::errorToJson(error)}});
}

/// What is still unread of the request could not be told from the next one, so the connection ends.
void turnAway(Wire& wire, int status, const std::exception& error, http::Headers headers = {}) {
    Responder responder(wire, false);
    responder.reply(status, failureOf(error).dump() + "\n",
                    replyHeaders(jsonType, false, std::move(headers)));
    responder.close();
}

/// The daemon has one kind for all refusals, and only its words tell that something is not there.
int statusFor(const Error& error) {
    const std::string_view cause = error.what();
    if (const auto* rejection = dynamic_cast<const Rejection*>(&error)) {
        return rejection->status();
    }
    if (error.kind() != Error::Kind::Refused) {
        return error.kind() == Error::Kind::BadInput ? 400 : 422;
    }
    return cause.starts_with("there is no ") || cause.starts_with("no approval ") ? 404 : 409;
}

std::string bearerOf(const http::Head& head) {
    constexpr std::string_view scheme = "bearer ";
    const std::string* value = http::findHeader(head.headers, "Authorization");
    return value != nullptr && toLower(*value).starts_with(scheme)
               ? std::string(trimmed(value->substr(scheme.size())))
               : "";
}

} // namespace

Server::Server(Site site, Fd listener) : m_site(std::move(site)), m_listener(std::move(listener)) {
    m_site.port = localserver::portOf(m_listener.get());
    setNonBlocking(m_listener.get());
    // Whoever waits already came before the gates knew of this port, and may be one of them.
    while (Fd(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC))) {
    }
}

void Server::serveUntilClosed(int socket) {
    std::array<pollfd, 2> watched{{{socket, POLLIN, 0}, {m_listener.get(), POLLIN, 0}}};
    while (::poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents == 0) {
        accept();
    }
}

void Server::accept() {
    Fd socket(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return;
    }
    ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &writingTime, sizeof writingTime);
    Wire wire(std::move(socket));
    if (m_connections >= mostConnections) {
        turnAway(wire, 503, refused("the API has 64 connections open, which is the limit", "Close some."),
                 {{"Retry-After", "1"}});
        return;
    }
    ++m_connections;
    std::thread([this, wire = std::move(wire)]() mutable {
        serve(wire);
        --m_connections;
    }).detach();
}

void Server::serve(Wire& wire) {
    try {
        std::optional<pid_t> caller;
        while (serveRequest(wire, caller)) {
        }
        return;
    } catch (const Rejection& rejection) {
        turnAway(wire, rejection.status(), rejection, rejection.headers());
    } catch (const http::Malformed& error) {
        turnAway(wire, error.status(), badInput(error.what(), "Send HTTP/1.1, without TLS."));
    } catch (const std::exception& error) {
        turnAway(wire, 500, error);
    }
    // Closing on unread bytes would reset the connection, and the client might never see the reply.
    for (const auto deadline = Clock::now() + std::chrono::seconds(1); fillBefore(wire, deadline);) {
        wire.input().clear();
    }
}

/// A web page can send requests to loopback, and by DNS rebinding could read the replies.
void Server::requireLocal(const http::Head& head) const {
    const auto isOurs = [this](const std::string& authority) {
        return std::ranges::any_of(std::array{"127.0.0.1", "localhost"}, [&](const std::string& host) {
            return equalsIgnoringCase(authority, host + ":" + std::to_string(m_site.port)) ||
                   (m_site.port == 80 && equalsIgnoringCase(authority, host));
        });
    };
    if (const std::string* host = http::findHeader(head.headers, "Host"); host == nullptr || !isOurs(*host)) {
        throw Rejection(403, "the Host header does not name this API", "Use " + m_site.url() + ".");
    }
    constexpr std::string_view scheme = "http://";
    for (const auto& [name, value] : head.headers) {
        if (equalsIgnoringCase(name, "Origin") &&
            !(value.starts_with(scheme) && isOurs(value.substr(scheme.size())))) {
            throw Rejection(403, "a web page may not use the API", "Call it from a program, with no Origin.");
        }
    }
}

bool Server::serveRequest(Wire& wire, std::optional<pid_t>& caller) {
    http::Parser parser(http::Parser::Kind::Request);
    std::string body;
    if (!readUntil(wire, parser, &http::Parser::headDone, body)) {
        return false;
    }
    const http::Head& head = parser.head();
    requireLocal(head);
    const std::string bearer = bearerOf(head);
    if (!Token(m_site.paths).matches(bearer)) {
        throw Rejection(401, "the bearer token is missing or wrong",
                        "Send `Authorization: Bearer TOKEN`, with what `nodgate api token` prints.",
                        {{"WWW-Authenticate", "Bearer"}});
    }
    if (!parser.done() && http::findHeader(head.headers, "Expect") != nullptr) {
        wire.write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    if (!readUntil(wire, parser, &http::Parser::done, body)) {
        return false;
    }
    caller = caller ? caller : callerOf(wire.fd());

    Responder responder(wire, head.method == "HEAD");
    Exchange exchange(m_site, responder, {wire.fd(), *caller, bearer, head.keepAlive});
    try {
        answer(head, body, exchange);
    } catch (const Error& error) {
        if (exchange.streaming()) {
            responder.cut(); // A download that has failed must not look whole.
            return false;
        }
        const auto* rejection = dynamic_cast<const Rejection*>(&error);
        exchange.reply(statusFor(error), failureOf(error),
                       rejection != nullptr ? rejection->headers() : http::Headers());
    }
    responder.endStream();
    return head.keepAlive && responder.raw("");
}

} // namespace nodgate::api
