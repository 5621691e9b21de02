#include "core/proxy/secrets.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/operations/words.h"
#include "core/policy/decide.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

constexpr std::string_view basicScheme = "Basic ";

bool swapText(std::string& text, const Secret& secret) {
    if (text.find(secret.placeholder) == std::string::npos) {
        return false;
    }
    text = replaced(text, secret.placeholder, secret.value);
    return true;
}

bool swapHeader(Header& header, const Secret& secret, std::vector<std::string>& forms) {
    auto credentials = basicCredentials(header.value);
    if (credentials && swapText(*credentials, secret)) {
        forms.push_back(toBase64(*credentials));
        header.value = std::string(basicScheme) + forms.back();
        return true;
    }
    return swapText(header.value, secret);
}

/// A server logs, stores or shows other headers, which would hand the agent the value.
bool mayCarry(std::string_view header, const Secret& secret) {
    const std::string name = toLower(header);
    if (!secret.headers.empty()) {
        return std::ranges::count(secret.headers, name) > 0;
    }
    const auto isCredential = [](const std::string& word) {
        return operations::isListed(
                   "auth authentication authorization bearer cookie credential credentials jwt "
                   "pass password pat session",
                   word) ||
               word.ends_with("key") || word.ends_with("token") || word.ends_with("secret");
    };
    const bool echoed = name.find("idempotency") != std::string::npos || name.starts_with("sec-websocket-");
    return !echoed && (name.ends_with("-api") ||
                       std::ranges::any_of(split(replaced(name, "_", "-"), '-'), isCredential));
}

} // namespace

std::optional<std::string> basicCredentials(std::string_view value) {
    if (!equalsIgnoringCase(value.substr(0, basicScheme.size()), basicScheme)) {
        return std::nullopt;
    }
    return fromBase64(trimmed(value.substr(basicScheme.size())));
}

Secrets::Secrets(std::vector<Secret> secrets) : m_secrets(std::move(secrets)) {
    for (const Secret& secret : m_secrets) {
        if (secret.placeholder.empty()) {
            throw badInput("the secret " + secret.env + " has no placeholder");
        }
        if (std::ranges::any_of(secret.value,
                                [](unsigned char byte) { return byte < ' ' || byte == 0x7F; })) {
            throw badInput("the value of " + secret.env + " holds a line break or another control character",
                           "Set it to the key alone: it is sent in a header.");
        }
    }
}

Swapped Secrets::swapInto(http::Headers& headers, const Url& url) const {
    Swapped swapped;
    for (const Secret& secret : m_secrets) {
        if (!url.secure || !policy::anyHostMatches(secret.hosts, url.endpoint.host)) {
            continue;
        }
        bool used = false;
        for (Header& header : headers) {
            const bool holds = header.value.find(secret.placeholder) != std::string::npos;
            if ((holds || basicCredentials(header.value)) && mayCarry(header.name, secret)) {
                used |= swapHeader(header, secret, swapped.forms);
            } else if (holds) {
                swapped.misplaced.push_back(secret.env);
            }
        }
        if (used) {
            swapped.names.push_back(secret.env);
        }
        if (used && secret.renewable) {
            swapped.renewable = secret.env;
            swapped.digest = sha256Hex(secret.value);
        }
        swapped.forms.push_back(secret.value);
        swapped.forms.insert(swapped.forms.end(), secret.former.begin(), secret.former.end());
    }
    return swapped;
}

std::vector<std::string> Secrets::namesFor(const HttpRequest& request) const {
    if (m_secrets.empty()) {
        return {};
    }
    http::Headers headers = request.headers;
    return swapInto(headers, request.url).names;
}

std::optional<std::string> Secrets::proxyLogin(const std::string& host) const {
    for (const Secret& secret : m_secrets) {
        if (secret.env == "PROXY_LOGIN" && policy::anyHostMatches(secret.hosts, host)) {
            return secret.value;
        }
    }
    return std::nullopt;
}

Masker Secrets::masker() const {
    std::vector<std::string> values;
    values.reserve(m_secrets.size());
    for (const Secret& secret : m_secrets) {
        values.push_back(secret.value);
        values.insert(values.end(), secret.former.begin(), secret.former.end());
    }
    return Masker(values);
}

} // namespace nodgate::proxy
