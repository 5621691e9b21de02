#include "core/model/url.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate {
namespace {

constexpr std::size_t longestHostName = 253;
constexpr std::size_t longestLabel = 63;

Error badPart(const char* part, std::string_view text, const char* fault, const char* remedy) {
    return badInput(join({"the ", part, " \"", revealed(elided(text, 100)), "\" ", fault}, ""), remedy);
}

bool consistsOf(std::string_view text, std::string_view alphabet) {
    return text.find_first_not_of(alphabet) == std::string_view::npos;
}

bool isHostLabel(std::string_view label) {
    return !label.empty() && label.size() <= longestLabel && std::ranges::all_of(label, [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
    });
}

bool isNumericLabel(std::string_view label) {
    return label.starts_with("0x") ? consistsOf(label.substr(2), "0123456789abcdef")
                                   : consistsOf(label, "0123456789");
}

std::string canonicalV6Host(std::string_view text) {
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    const std::string_view inner = bracketed ? text.substr(1, text.size() - 2) : text;
    const auto address = IpAddress::parse(inner);
    if (!address || inner.find(':') == std::string_view::npos || inner.find('%') != std::string_view::npos) {
        throw badPart("host", text, "is not an IPv6 address", "Write it like [2001:db8::1], with no zone.");
    }
    return address->toString();
}

std::uint16_t readPortNumber(std::string_view text) {
    const std::int64_t port = parseInteger(text).value_or(0);
    if (port < 1 || port > 65535) {
        throw badPart("port", text, "is not valid", "Use a number from 1 to 65535.");
    }
    return static_cast<std::uint16_t>(port);
}

std::string bracketedHost(const std::string& host) {
    return host.find(':') == std::string::npos ? host : "[" + host + "]";
}

} // namespace

std::string canonicalHost(std::string_view text) {
    if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0x80; })) {
        throw badPart("host", text, "is not ASCII", "Write it in punycode, such as xn--bcher-kva.example.");
    }
    if (text.starts_with('[') || text.find(':') != std::string_view::npos) {
        return canonicalV6Host(text);
    }
    std::string host = toLower(text.ends_with('.') ? text.substr(0, text.size() - 1) : text);
    std::string_view label;
    for (std::size_t at = 0; at <= host.size(); at += label.size() + 1) {
        label = std::string_view(host).substr(at, host.find('.', at) - at);
        if (!isHostLabel(label) || host.size() > longestHostName) {
            throw badPart("host", text, "is not a valid name",
                          "Use letters, digits, - and _ between single dots: 63 a part, 253 in all.");
        }
    }
    if (!isNumericLabel(label)) {
        return host;
    }
    // Resolvers disagree about a name that ends in a number, so it is an address or it is refused.
    const auto address = IpAddress::parse(host);
    if (!address) {
        throw badPart("host", text, "is not an IPv4 address", "Write four numbers from 0 to 255.");
    }
    return address->toString();
}

Endpoint Endpoint::parse(std::string_view authority, std::uint16_t defaultPort) {
    if (authority.find('@') != std::string_view::npos) {
        // The text is not repeated: it may hold a password.
        throw badInput("the address holds a user name", "Send credentials in an Authorization header.");
    }
    if (authority.find_first_of("/\\") != std::string_view::npos) {
        throw badPart("address", authority, "holds a slash or backslash", "Write it as host:port.");
    }
    const std::size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
    if (colon == std::string_view::npos) {
        if (defaultPort == 0) {
            throw badPart("address", authority, "has no port", "Write it as host:port.");
        }
        return {canonicalHost(authority), defaultPort};
    }
    if (authority.rfind(':') != colon) {
        throw badPart("address", authority, "has too many colons",
                      "Write it as host:port, with brackets around an IPv6 address.");
    }
    const std::uint16_t port = readPortNumber(authority.substr(colon + 1));
    return {canonicalHost(authority.substr(0, colon)), port};
}

std::string Endpoint::toString() const {
    return bracketedHost(host) + ":" + std::to_string(port);
}

Url Url::parse(std::string_view text) {
    if (std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c == 0x7F; })) {
        throw badInput("the URL holds a space or a control character", "Percent-encode it.");
    }
    Url url;
    url.secure = equalsIgnoringCase(text.substr(0, 8), "https://");
    if (!url.secure && !equalsIgnoringCase(text.substr(0, 7), "http://")) {
        throw badInput("the URL does not begin with http:// or https://", "Give an absolute URL.");
    }
    text.remove_prefix(url.secure ? 8 : 7);
    text = text.substr(0, text.find('#'));
    const std::string_view authority = text.substr(0, text.find_first_of("/?"));
    url.endpoint = Endpoint::parse(authority, url.secure ? 443 : 80);
    text.remove_prefix(authority.size());
    url.target = text.starts_with('/') ? "" : "/";
    url.target += text;
    return url;
}

std::string Url::toString() const {
    const bool usualPort = endpoint.port == (secure ? 443 : 80);
    return (secure ? "https://" : "http://") +
           (usualPort ? bracketedHost(endpoint.host) : endpoint.toString()) + target;
}

std::string_view Url::path() const {
    return std::string_view(target).substr(0, target.find('?'));
}

} // namespace nodgate
