#include "core/proxies/proxies.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/operations/form.h"

#include <algorithm>

namespace nodgate::proxies {
namespace {

using Variables = std::map<std::string, std::string>;

/// Lower case wins, as in curl.
std::string_view setting(const Variables& environment, const std::string& name) {
    for (const std::string& spelling : {toLower(name), name}) {
        if (const auto found = environment.find(spelling);
            found != environment.end() && !trimmed(found->second).empty()) {
            return trimmed(found->second);
        }
    }
    return {};
}

Proxy parseProxy(std::string_view text) {
    if (const std::size_t scheme = text.find("://"); scheme != std::string_view::npos) {
        if (!equalsIgnoringCase(text.substr(0, scheme), "http")) {
            throw badInput("not an HTTP proxy");
        }
        text.remove_prefix(scheme + 3);
    }
    Proxy proxy;
    if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
        const std::string_view login = text.substr(0, at);
        proxy.login = operations::percentDecoded(login) + (login.find(':') == std::string::npos ? ":" : "");
        text.remove_prefix(at + 1);
    }
    proxy.endpoint = Endpoint::parse(text.substr(0, text.find('/')), 80);
    return proxy;
}

std::optional<Proxy> proxyIn(const Variables& environment, std::string name,
                             std::vector<std::string>& warnings) {
    if (setting(environment, name).empty()) {
        name = "ALL_PROXY";
    }
    try {
        const std::string_view text = setting(environment, name);
        return text.empty() ? std::nullopt : std::optional(parseProxy(text));
    } catch (const Error&) {
        // The text is not repeated: it may hold a password.
        std::string warning =
            name + " is not like http://proxy.example.com:3128, so the gate connects without it.";
        if (std::ranges::count(warnings, warning) == 0) {
            warnings.push_back(std::move(warning));
        }
        return std::nullopt;
    }
}

bool inBlock(const std::string& host, std::string_view first, std::string_view length) {
    const auto address = IpAddress::parse(host);
    const auto block = IpAddress::parse(first);
    const std::int64_t given = parseInteger(length).value_or(-1);
    if (!address || !block || given < 0 || given > 128) {
        return false;
    }
    const std::int64_t bits = given + (first.find(':') == std::string_view::npos ? 96 : 0);
    for (std::int64_t bit = 0; bit < std::min<std::int64_t>(bits, 128); ++bit) {
        if (((address->bytes[bit / 8] ^ block->bytes[bit / 8]) & (0x80 >> (bit % 8))) != 0) {
            return false;
        }
    }
    return true;
}

/// An entry is "*", an address, a block of them, or a domain with all under it. It may have a port.
bool excepts(std::string_view entry, const Endpoint& server) {
    if (entry == "*") {
        return true;
    }
    if (const std::size_t slash = entry.find('/'); slash != std::string_view::npos) {
        return inBlock(server.host, entry.substr(0, slash), entry.substr(slash + 1));
    }
    if (const auto address = IpAddress::parse(entry)) {
        return address->toString() == server.host;
    }
    entry.remove_prefix(std::min(entry.find_first_not_of("*."), entry.size()));
    try {
        const Endpoint listed = Endpoint::parse(entry, server.port);
        return listed.port == server.port && ("." + server.host).ends_with("." + listed.host);
    } catch (const Error&) {
        return false;
    }
}

Json proxyToJson(const std::optional<Proxy>& proxy) {
    // A password need not be UTF-8.
    return proxy ? Json::array({proxy->endpoint.toString(), toBase64(proxy->login)}) : Json();
}

std::optional<Proxy> proxyFromJson(const Json& json) {
    const std::vector<std::string> parts = json.toStrings();
    return parts.size() == 2
               ? std::optional(Proxy{Endpoint::parse(parts[0]), fromBase64(parts[1]).value_or("")})
               : std::nullopt;
}

} // namespace

Proxies Proxies::from(const Variables& environment, std::vector<std::string>& warnings) {
    return {proxyIn(environment, "HTTPS_PROXY", warnings), proxyIn(environment, "HTTP_PROXY", warnings),
            std::string(setting(environment, "NO_PROXY"))};
}

const Proxy* Proxies::leadingTo(bool tls, const Endpoint& server) const {
    const std::optional<Proxy>& proxy = tls ? secure : plain;
    if (!proxy) {
        return nullptr;
    }
    const std::string all = "localhost,127.0.0.0/8,::1," + replaced(exceptions, " ", ",");
    const auto covers = [&server](const std::string& entry) {
        return !entry.empty() && excepts(entry, server);
    };
    return std::ranges::any_of(split(all, ','), covers) ? nullptr : &*proxy;
}

std::string Proxies::loginFor(const Endpoint& proxy) const {
    for (const auto* known : {&secure, &plain}) {
        if (*known && (*known)->endpoint == proxy) {
            return (*known)->login;
        }
    }
    return {};
}

std::vector<std::string> Proxies::secrets() const {
    std::vector<std::string> all;
    for (const auto* known : {&secure, &plain}) {
        if (*known && !(*known)->login.empty()) {
            const std::string& login = (*known)->login;
            all.insert(all.end(), {login, toBase64(login)});
        }
    }
    return all;
}

Json Proxies::toJson() const {
    return Json::object(
        {{"https", proxyToJson(secure)}, {"http", proxyToJson(plain)}, {"no_proxy", exceptions}});
}

Proxies Proxies::fromJson(const Json& json) {
    return {proxyFromJson(json["https"]), proxyFromJson(json["http"]), json["no_proxy"].str()};
}

} // namespace nodgate::proxies
