#include "runtimes/browser/address.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::runtime {

BrowserAddress BrowserAddress::parse(std::string_view text) {
    const auto malformed = [] {
        return badInput("--remote is not a browser's ws:// or wss:// address",
                        "Give its CDP address, such as wss://HOST/?apiKey=KEY, or '$NAME' for a variable.");
    };
    const std::string scheme = toLower(text.substr(0, text.find("://")));
    if ((scheme != "ws" && scheme != "wss") || text.size() <= scheme.size() + 3 ||
        std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c >= 0x7F; })) {
        throw malformed();
    }
    text.remove_prefix(scheme.size() + 3);
    const std::string_view authority = text.substr(0, text.find_first_of("/?#"));
    const std::string_view target = text.substr(authority.size(), text.find('#') - authority.size());
    const std::size_t at = authority.rfind('@');
    BrowserAddress address{.url = {.secure = scheme == "wss"}};
    address.url.target = (target.starts_with('/') ? "" : "/") + std::string(target);
    address.login = at == std::string_view::npos ? "" : authority.substr(0, at);
    try {
        address.url.endpoint = Endpoint::parse(authority.substr(at + 1), address.url.secure ? 443 : 80);
    } catch (const Error&) {
        throw malformed();
    }
    return address;
}

} // namespace nodgate::runtime
