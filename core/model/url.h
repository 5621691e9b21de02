#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace nodgate {

/// An IPv6 address, or an IPv4 address mapped into ::ffff:0:0/96.
struct IpAddress {
    std::array<std::uint8_t, 16> bytes{};

    /// Reads every spelling that a resolver would: 127.1, 0x7f000001, 0177.0.0.1, ::ffff:127.0.0.1.
    static std::optional<IpAddress> parse(std::string_view text);
    /// Dotted quad for IPv4, else compressed IPv6 with no brackets.
    std::string toString() const;
    /// Anything but a public unicast address: loopback, private, link-local, metadata, multicast,
    /// reserved, and the IPv6 forms that embed one of those.
    bool isPrivate() const;

    bool operator==(const IpAddress&) const = default;
};

/// A name in lower case with no final dot, or an address as IpAddress::toString() writes it.
/// Brackets around an IPv6 address are optional. Throws a bad-input Error.
std::string canonicalHost(std::string_view text);

/// A canonical host and a port.
struct Endpoint {
    std::string host;
    std::uint16_t port = 0;

    /// Reads "host", "host:port" or "[v6]:port". With no `defaultPort`, the port must be there.
    /// Throws a bad-input Error.
    static Endpoint parse(std::string_view authority, std::uint16_t defaultPort = 0);
    /// "host:port", with brackets around an IPv6 address.
    std::string toString() const;

    bool operator==(const Endpoint&) const = default;
};

struct Url {
    bool secure = false;
    Endpoint endpoint;
    std::string target; ///< Path and query exactly as they were sent; begins with "/".

    /// Reads an absolute http or https URL. Throws a bad-input Error, also for one with a user name.
    static Url parse(std::string_view text);
    /// Leaves out a default port.
    std::string toString() const;
    /// The target up to its query.
    std::string_view path() const;
};

} // namespace nodgate
