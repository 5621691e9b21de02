#include "app/browser/remote.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/steady.h"
#include "core/base/text.h"
#include "core/http/parser.h"
#include "core/operations/form.h"
#include "core/webclient/client.h"
#include "runtimes/browser/address.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <openssl/sha.h>

#include <array>

namespace nodgate::browser {
namespace {

constexpr long connectMs = 15'000;
/// A service may start a machine before it answers.
constexpr std::int64_t answerMs = 40'000;

using Curl = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

/// libcurl brings the name's lookup, a company's proxy and TLS, and then only carries bytes.
class CurlWire : public Wire {
public:
    CurlWire(Curl curl, int socket)
        : Wire(Fd(::fcntl(socket, F_DUPFD_CLOEXEC, 0))), m_curl(std::move(curl)) {}

protected:
    ssize_t readSome(char* bytes, std::size_t size) override {
        std::size_t count = 0;
        const CURLcode code = curl_easy_recv(m_curl.get(), bytes, size, &count);
        return outcome(code, count);
    }

    ssize_t writeSome(const char* bytes, std::size_t size) override {
        std::size_t count = 0;
        const CURLcode code = curl_easy_send(m_curl.get(), bytes, std::min<std::size_t>(size, 16384), &count);
        return outcome(code, count);
    }

private:
    static ssize_t outcome(CURLcode code, std::size_t count) {
        errno = code == CURLE_AGAIN ? EAGAIN : EIO;
        return code == CURLE_OK ? static_cast<ssize_t>(count) : -1;
    }

    Curl m_curl;
};

std::unique_ptr<Wire> dial(const Url& url, const Json& route) {
    Curl curl(curl_easy_init(), curl_easy_cleanup);
    const auto set = [&curl](CURLoption option, auto value) {
        if (!curl || curl_easy_setopt(curl.get(), option, value) != CURLE_OK) {
            throw cannotStart("libcurl lacks the option " + std::to_string(option));
        }
    };
    set(CURLOPT_URL, Url{url.secure, url.endpoint, "/"}.toString().c_str());
    set(CURLOPT_CONNECT_ONLY, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, connectMs);
    set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_HTTPPROXYTUNNEL, 1L);
    const std::shared_ptr<void> detour = webclient::followRoute(curl.get(), route);

    if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK) {
        throw cannotStart("cannot reach the browser at " + url.endpoint.toString() + ": " +
                              curl_easy_strerror(code),
                          "Check the address given as --remote, and your network.");
    }
    curl_socket_t socket = -1;
    curl_easy_getinfo(curl.get(), CURLINFO_ACTIVESOCKET, &socket);
    return std::make_unique<CurlWire>(std::move(curl), socket);
}

/// Nothing where no whole head comes in time.
std::optional<http::Head> awaitAnswer(Wire& wire) {
    http::Parser parser(http::Parser::Kind::ResponseWithoutBody);
    const std::int64_t deadline = steadyMs() + answerMs;
    try {
        while (!parser.headDone() && !wire.ended() && steadyMs() < deadline) {
            wire.flush();
            pollfd ready = wire.watch(true);
            ::poll(&ready, 1, 1000);
            wire.receive();
            std::string none;
            wire.input.erase(0, parser.feed(wire.input, none));
        }
    } catch (const http::Malformed&) {
        return std::nullopt;
    }
    return parser.headDone() ? std::optional(parser.head()) : std::nullopt;
}

} // namespace

std::string acceptanceOf(std::string_view key) {
    const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
    ::SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
    return toBase64({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

std::unique_ptr<Wire> connectToRemote(const std::string& address, const Json& route) {
    const auto [url, login] = runtime::BrowserAddress::parse(address);
    std::unique_ptr<Wire> wire = dial(url, route);
    const std::string place = url.endpoint.toString();
    const std::string key = toBase64(randomHex(8));
    std::string head = "GET " + url.target + " HTTP/1.1\r\n";
    const bool usualPort = url.endpoint.port == (url.secure ? 443 : 80);
    http::appendHeader(head, "Host", usualPort ? place.substr(0, place.rfind(':')) : place);
    http::appendHeader(head, "User-Agent", "nodgate/" NODGATE_VERSION);
    http::appendHeader(head, "Connection", "Upgrade");
    http::appendHeader(head, "Upgrade", "websocket");
    http::appendHeader(head, "Sec-WebSocket-Version", "13");
    http::appendHeader(head, "Sec-WebSocket-Key", key);
    if (!login.empty()) {
        http::appendHeader(head, "Authorization", "Basic " + toBase64(operations::percentDecoded(login)));
    }
    wire->send(head + "\r\n");

    // The reply's own words could repeat the key.
    const std::optional<http::Head> answer = awaitAnswer(*wire);
    if (answer && answer->status != 101) {
        throw cannotStart(
            "the browser at " + place + " refused the connection with status " +
                std::to_string(answer->status),
            "Check the key and the path given as --remote, and that its session has not ended.");
    }
    const std::string* accepted =
        answer ? http::findHeader(answer->headers, "Sec-WebSocket-Accept") : nullptr;
    if (accepted == nullptr || *accepted != acceptanceOf(key)) {
        throw cannotStart("the server at " + place + " did not open a WebSocket",
                          "Give the browser's CDP address as --remote.");
    }
    return wire;
}

} // namespace nodgate::browser
