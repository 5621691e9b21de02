#include "core/proxy/admission.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/proxy/failure.h"
#include "core/proxy/secrets.h"

namespace nodgate::proxy {
namespace {

Failure badTarget(const std::string& reason) {
    return {400, "http.target", reason, "Send requests as an HTTP client does through a proxy."};
}

Failure hostsDisagree(const std::string& what, const Endpoint& expected) {
    return {400, "http.host", what + " does not name " + expected.toString(),
            "Name one host and port in CONNECT, the TLS handshake, the URL and the Host header."};
}

Url urlOfTarget(const std::string& target, const std::optional<Tunnel>& tunnel) {
    if (!target.starts_with('/')) {
        const bool isSocket = target.starts_with("ws://") || target.starts_with("wss://");
        Url url = Url::parse(isSocket ? "http" + target.substr(2) : target);
        if (tunnel && (url.endpoint != tunnel->endpoint || url.secure != tunnel->secure)) {
            throw hostsDisagree("the URL", tunnel->endpoint);
        }
        return url;
    }
    if (!tunnel) {
        throw badTarget("this is a proxy, and the request has no absolute URL");
    }
    return Url::parse((tunnel->secure ? "https://" : "http://") + tunnel->endpoint.toString() + target);
}

} // namespace

bool isPassword(std::string_view given, std::string_view password) {
    return sha256Hex(given) == sha256Hex(password);
}

void checkPassword(const http::Head& head, const std::string& token) {
    if (token.empty()) {
        return;
    }
    const std::string* given = http::findHeader(head.headers, "Proxy-Authorization");
    const auto credentials = given != nullptr ? basicCredentials(*given) : std::nullopt;
    if (!credentials || !isPassword(*credentials, "nodgate:" + token)) {
        throw Failure{407, "proxy.password", "the proxy password is missing or wrong",
                      "Use the whole of $HTTPS_PROXY, with its user name and password."};
    }
}

Endpoint tunnelTarget(const http::Head& head) {
    if (head.hasBody) {
        throw badTarget("CONNECT takes no body");
    }
    try {
        return Endpoint::parse(head.target);
    } catch (const Error& error) {
        throw badTarget(error.what());
    }
}

Url requestUrl(const http::Head& head, const std::optional<Tunnel>& tunnel) {
    if (equalsIgnoringCase(head.method, "CONNECT")) {
        throw badTarget("a tunnel opens only with CONNECT, and not inside another");
    }
    try {
        Url url = urlOfTarget(head.target, tunnel);
        const std::string* host = http::findHeader(head.headers, "Host");
        if (host != nullptr ? Endpoint::parse(*host, url.endpoint.port) != url.endpoint : head.http11) {
            throw hostsDisagree("the Host header", url.endpoint);
        }
        return url;
    } catch (const Error& error) {
        throw badTarget(error.what());
    }
}

bool namesWebSocket(const http::Headers& headers) {
    const auto protocols = http::listedIn(headers, "Upgrade");
    return protocols.size() == 1 && protocols.front() == "websocket";
}

void checkUpgrade(const http::Head& head, bool toProvider) {
    if (namesWebSocket(head.headers) && head.method == "GET" && head.http11 && !head.hasBody && !toProvider) {
        return;
    }
    for (const std::string& protocol : http::listedIn(head.headers, "Upgrade")) {
        // Some clients offer HTTP/2 with every plain request, and do as well without it.
        if (protocol != "h2c") {
            throw Failure{
                426, "http.upgrade",
                "the only upgrade that the gate passes is a WebSocket, and none to a model's provider",
                "Use plain HTTP requests or an event stream."};
        }
    }
}

std::string digestOf(const HttpRequest& request) {
    std::string head = request.method + " " + request.url.toString() + "\n";
    for (const Header& header : request.headers) {
        head.append(header.name).append(": ").append(header.value).append("\n");
    }
    Sha256 digest;
    digest.update(head.append("\n"));
    digest.update(request.body);
    return digest.hex();
}

} // namespace nodgate::proxy
