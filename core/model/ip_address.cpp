#include "core/model/url.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

namespace nodgate {
namespace {

using AddressBytes = std::array<std::uint8_t, 16>;

constexpr std::size_t mappedOffset = 12;
constexpr AddressBytes mappedPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
constexpr AddressBytes nat64Prefix{0, 0x64, 0xFF, 0x9B};

/// The addresses that share their first `bits` bits, at most 32, with `first`.
struct AddressBlock {
    std::uint32_t first;
    int bits;

    constexpr bool holds(std::uint32_t word) const { return (word ^ first) >> (32 - bits) == 0; }
};

constexpr std::uint32_t quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    return a << 24 | b << 16 | c << 8 | d;
}

constexpr auto privateV4 = std::to_array<AddressBlock>({
    {quad(0, 0, 0, 0), 8},        // This network; Linux connects 0.0.0.0 to loopback.
    {quad(10, 0, 0, 0), 8},       // Private.
    {quad(100, 64, 0, 0), 10},    // Carrier NAT and overlay networks.
    {quad(127, 0, 0, 0), 8},      // Loopback.
    {quad(168, 63, 129, 16), 32}, // Azure's host agent.
    {quad(169, 254, 0, 0), 16},   // Link-local, and most metadata services.
    {quad(172, 16, 0, 0), 12},    // Private.
    {quad(192, 0, 0, 0), 24},     // Protocol assignments.
    {quad(192, 0, 2, 0), 24},     // Documentation.
    {quad(192, 88, 99, 0), 24},   // 6to4 relays.
    {quad(192, 168, 0, 0), 16},   // Private.
    {quad(198, 18, 0, 0), 15},    // Benchmarks.
    {quad(198, 51, 100, 0), 24},  // Documentation.
    {quad(203, 0, 113, 0), 24},   // Documentation.
    {quad(224, 0, 0, 0), 3},      // Multicast, reserved and broadcast.
});

constexpr AddressBlock globalUnicast{0x20000000, 3};
constexpr AddressBlock sixToFour{0x20020000, 16};
constexpr auto reservedGlobalUnicast = std::to_array<AddressBlock>({
    {0x20010000, 23}, // Protocol assignments, Teredo among them.
    {0x20010DB8, 32}, // Documentation.
    {0x3FFF0000, 20}, // Documentation.
});

std::uint32_t wordAt(const AddressBytes& bytes, std::size_t at) {
    return quad(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]);
}

bool hasPrefix96(const AddressBytes& bytes, const AddressBytes& prefix) {
    return std::equal(bytes.begin(), bytes.begin() + mappedOffset, prefix.begin());
}

bool inAnyBlock(const auto& blocks, std::uint32_t word) {
    return std::ranges::any_of(blocks, [word](const AddressBlock& block) { return block.holds(word); });
}

} // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
    const bool v6 = text.find(':') != std::string_view::npos;
    if (v6) {
        text = text.substr(0, text.find('%')); // A zone names an interface, not another address.
    }
    // The C functions stop at a NUL, and inet_aton() at a space, and ignore what follows.
    if (text.find_first_not_of("0123456789abcdefABCDEFxX.:") != std::string_view::npos) {
        return std::nullopt;
    }
    const std::string terminated(text);
    IpAddress address{mappedPrefix};
    if (v6) {
        const bool read = ::inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1;
        return read ? std::optional(address) : std::nullopt;
    }
    in_addr v4{};
    if (::inet_aton(terminated.c_str(), &v4) == 0) {
        return std::nullopt;
    }
    std::memcpy(&address.bytes[mappedOffset], &v4, sizeof v4);
    return address;
}

std::string IpAddress::toString() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    const bool v4 = hasPrefix96(bytes, mappedPrefix);
    ::inet_ntop(v4 ? AF_INET : AF_INET6, &bytes[v4 ? mappedOffset : 0], text.data(), text.size());
    return text.data();
}

bool IpAddress::isPrivate() const {
    if (hasPrefix96(bytes, mappedPrefix) || hasPrefix96(bytes, nat64Prefix)) {
        return inAnyBlock(privateV4, wordAt(bytes, mappedOffset));
    }
    const std::uint32_t first = wordAt(bytes, 0);
    if (sixToFour.holds(first)) {
        return inAnyBlock(privateV4, wordAt(bytes, 2));
    }
    return !globalUnicast.holds(first) || inAnyBlock(reservedGlobalUnicast, first);
}

} // namespace nodgate
