#include "runtimes/hosted/network.h"

#include "core/base/text.h"
#include "core/tls/connector.h"
#include "runtimes/hosted/relay.h"
#include "runtimes/tether/reach.h"

#include <arpa/inet.h>
#include <netdb.h>

#include <algorithm>
#include <array>

namespace nodgate::hosted {
namespace {

// The look-up runs beside the probe, since each may wait for three seconds.
constexpr const char* probeScript = R"(
chmod 700 "$1" || exit
if [ -n "$5" ]; then timeout 3 getent ahosts "$5" >/dev/null 2>&1 & fi
word=$("$1" probe "$2" "$3" "$4") || exit
if [ -n "$5" ]; then wait $!; echo "$word $?"; else echo "$word"; fi
)";

/// Whether silence from the address means something. A private one may be another server there, or none.
/// A sandbox that merely lacks IPv6 would look closed.
bool isGlobal(const std::string& address) {
    in_addr four{};
    if (::inet_pton(AF_INET, address.c_str(), &four) != 1) {
        return false;
    }
    // 0/8, 10/8, 100.64/10, 127/8, 169.254/16, 172.16/12, 192.168/16 and 198.18/15
    constexpr std::array<std::pair<unsigned, unsigned>, 8> local{{{0x0000, 8},
                                                                  {0x0a00, 8},
                                                                  {0x6440, 10},
                                                                  {0x7f00, 8},
                                                                  {0xa9fe, 16},
                                                                  {0xac10, 12},
                                                                  {0xc0a8, 16},
                                                                  {0xc612, 15}}};
    return std::ranges::none_of(local, [top = ntohl(four.s_addr) >> 16U](const auto& range) {
        return (top ^ range.first) >> (16 - range.second) == 0;
    });
}

/// IPv4 where there is one.
std::string numericAddress(const std::string& host) {
    std::array<char, NI_MAXHOST> text{};
    for (const int family : {AF_INET, AF_INET6}) {
        const addrinfo wanted{.ai_family = family, .ai_socktype = SOCK_STREAM};
        if (addrinfo* found = nullptr;
            text[0] == 0 && ::getaddrinfo(host.c_str(), nullptr, &wanted, &found) == 0) {
            ::getnameinfo(found->ai_addr, found->ai_addrlen, text.data(), text.size(), nullptr, 0,
                          NI_NUMERICHOST);
            ::freeaddrinfo(found);
        }
    }
    return text.data();
}

/// Bytes that the server answers, and that hold no key.
std::string openingFor(const Address& api, const std::string& host) {
    std::string wire = api.secure ? "" : "HEAD / HTTP/1.0\r\nHost: " + api.authority() + "\r\n\r\n";
    if (std::string plain; api.secure) {
        tls::Connector connector("");
        connector.connect(host)->receive("", plain, wire);
    }
    return wire;
}

} // namespace

provider::Assurance judge(const Sighting& sighting) {
    const std::string asked = "The service was asked to block all traffic, but ";
    if (sighting.probe == "isolated") {
        return {true, "Checked from inside: the machine has no network interface but loopback."};
    }
    if (sighting.probe == "answered") {
        return {false, asked + "the machine got an answer from " + sighting.address + "."};
    }
    if (sighting.probe != "silent" || !sighting.answersAtHome || !isGlobal(sighting.address)) {
        return {false, asked + "that could not be checked: the probe needs the API at a public IPv4 address "
                               "that answers this computer directly."};
    }
    if (sighting.lookup == "0") {
        return {false, asked + "the machine can look up outside names, and so send data through DNS."};
    }
    // getent gives 2 for a name that it does not find, and timeout gives 124.
    if (sighting.lookup != "2" && sighting.lookup != "124") {
        return {false, asked + "its DNS could not be checked: that needs an API with a name, and getent and "
                               "timeout on the machine."};
    }
    return {true, "The service blocks traffic. Checked from inside: no answer from its API at " +
                      sighting.address + ", which answers this computer, and none from DNS."};
}

provider::Assurance probeNetwork(Service& service) {
    const Address api = Address::parse(service.account().api(), "");
    const std::string host = replaced(replaced(api.host, "[", ""), "]", "");
    const std::string opening = openingFor(api, host);
    Sighting sighting{.address = numericAddress(host)};
    const std::string name = sighting.address == host ? "" : host;
    const ScriptResult result = service.run({"sh", "-c", probeScript, "sh", porterPath, sighting.address,
                                             std::to_string(api.port), toHex(opening), name},
                                            false);
    if (result.status != 0) {
        throw cannotStart("nodgate's porter does not run in the sandbox: " +
                              service.account().clean(result.output),
                          "Use a Linux machine with the same kind of processor as this one.");
    }
    // A shell's start-up file may have written before it.
    const std::vector<std::string> lines = split(trimmed(result.output), '\n');
    const std::vector<std::string> words = split(lines.empty() ? "" : lines.back(), ' ');
    sighting.probe = words.empty() ? "" : words[0];
    sighting.lookup = words.size() > 1 ? words[1] : "";
    sighting.answersAtHome = sighting.probe == "silent" && isGlobal(sighting.address) &&
                             tether::answers(sighting.address, api.port, opening);
    return judge(sighting);
}

} // namespace nodgate::hosted
