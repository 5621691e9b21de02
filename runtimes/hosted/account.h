#pragma once

#include "runtimes/hosted/web.h"

namespace nodgate::hosted {

/// The user's account with a service, as the environment gives it, and the words for what goes wrong there.
class Account {
public:
    struct Names {
        std::string service;
        std::string keyVariable;
        std::string addressVariable;
        std::string source; ///< What the service starts a machine from: "template" or "snapshot".
    };

    /// `usualAddress` holds where the address variable is not set.
    Account(Names names, std::string usualAddress);

    const Names& names() const { return m_names; }
    /// Each throws where the variable cannot be used.
    const std::string& key() const;
    std::string api() const;

    Web web(std::vector<std::string> headers) const;
    /// Keeps `secret` out of clean().
    void conceal(const std::string& secret);
    /// A server's text, short and without the key.
    std::string clean(std::string_view text) const;
    /// Why the service would not do `action`, and what to do about it.
    Error failure(const std::string& action, const Reply& reply) const;
    /// `reply`, where it is a good one.
    Reply expect(const std::string& action, Reply reply) const;

private:
    Names m_names;
    std::string m_key;
    std::string m_address;
    std::vector<std::string> m_secrets;
};

/// Whether `text` is 1 to 128 of letters, digits, "-" and "_", so that it fits a path and a host name.
bool isIdentifier(std::string_view text);
/// Whether `text` fits a header's value: visible ASCII, with no space.
bool isToken(std::string_view text);
std::string withoutLastSlash(std::string url);

} // namespace nodgate::hosted
