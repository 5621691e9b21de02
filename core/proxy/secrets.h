#pragma once

#include "core/base/masker.h"
#include "core/http/message.h"
#include "core/proxy/settings.h"

namespace nodgate::proxy {

/// What was swapped into one request.
struct Swapped {
    std::vector<std::string> names;
    /// Each form in which a value was sent to this host, and so might come back.
    std::vector<std::string> forms;
    /// The secrets whose placeholders stayed in a header that is not their own.
    std::vector<std::string> misplaced;
    /// The login that was swapped in, if it can be renewed, and the SHA-256 of its value.
    std::string renewable;
    std::string digest;
};

/// The values that the agent knows only by their placeholders.
class Secrets {
public:
    /// Throws a bad-input Error for a value that a header cannot carry.
    explicit Secrets(std::vector<Secret> secrets);

    /// Swaps in the secrets that belong to the URL's host, each in its own headers, and none unless it
    /// is an https URL.
    Swapped swapInto(http::Headers& headers, const Url& url) const;
    /// The names of those that swapInto() would use.
    std::vector<std::string> namesFor(const HttpRequest& request) const;
    /// "user:password" for an upstream proxy: the secret PROXY_LOGIN, if it belongs to that host.
    std::optional<std::string> proxyLogin(const std::string& host) const;
    /// Masks every value, past and present.
    Masker masker() const;

private:
    std::vector<Secret> m_secrets;
};

/// "user:password" from a header's "Basic ..." value.
std::optional<std::string> basicCredentials(std::string_view value);

} // namespace nodgate::proxy
