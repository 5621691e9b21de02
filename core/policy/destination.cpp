#include "core/policy/destination.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/operations/form.h"
#include "core/operations/words.h"

#include <algorithm>

namespace nodgate::policy {
namespace {

using operations::isListed;

constexpr std::string_view loopbackNames =
    "localhost.localdomain localhost4 localhost6 localhost4.localdomain4 localhost6.localdomain6 "
    "ip6-localhost ip6-loopback";
constexpr std::string_view metadataNames =
    "metadata metadata.internal metadata.google.internal metadata.goog metadata.azure.internal instance-data "
    "instance-data.ec2.internal metadata.tencentyun.com metadata.platformequinix.com metadata.packet.net";
/// Every name under these leads to this machine, its host or its cluster.
constexpr std::string_view inwardDomains =
    "localtest.me lvh.me vcap.me lacolhost.com localho.st localhost.direct local.gd docker.internal "
    "containers.internal ec2.internal compute.internal kubernetes.default kubernetes.default.svc "
    "cluster.local";
/// These answer with an address that is written in the name, in one of several ways.
constexpr std::string_view echoDomains = "nip.io sslip.io xip.io traefik.me backname.io 1u.ms rbndr.us";

bool isUnder(std::string_view domains, std::string_view host) {
    while (!isListed(domains, host)) {
        const std::size_t dot = host.find('.');
        if (dot == std::string_view::npos) {
            return false;
        }
        host.remove_prefix(dot + 1);
    }
    return true;
}

bool spellsPrivateAddress(std::string_view text) {
    const auto address = IpAddress::parse(text);
    return address && address->isPrivate();
}

/// As in 10.0.0.1.example.com and app-10-0-0-1.example.com.
bool embedsPrivateQuad(std::string_view host) {
    const std::vector<std::string> parts = split(replaced(host, "-", "."), '.');
    for (auto first = parts.begin(); parts.end() - first >= 4; ++first) {
        const std::string quad = join({first, first + 4}, ".");
        // Reserved blocks are left out: 0-1-2-3 is more likely a version, and 230-1-2-3 a serial number.
        const bool likely = isListed("10.* 100.* 127.* 168.* 169.* 172.* 192.* 0.0.0.0 0177.* 0x*", quad);
        if (likely && spellsPrivateAddress(quad)) {
            return true;
        }
    }
    return false;
}

/// As in 7f000001.nip.io and fe80--1.sslip.io.
bool embedsPrivateHex(std::string_view host) {
    const auto isHexQuad = [](const std::string& part) {
        return part.size() == 8 && spellsPrivateAddress("0x" + part);
    };
    const auto isDashedV6 = [](const std::string& label) {
        return label.find('-') != std::string::npos && spellsPrivateAddress(replaced(label, "-", ":"));
    };
    return std::ranges::any_of(split(replaced(host, "-", "."), '.'), isHexQuad) ||
           std::ranges::any_of(split(host, '.'), isDashedV6);
}

} // namespace

Destination classify(std::string_view host) {
    if (const auto address = IpAddress::parse(host)) {
        return address->isPrivate() ? Destination::Private : Destination::Ordinary;
    }
    if (isUnder("localhost", host) || isListed(loopbackNames, host)) {
        return Destination::Private;
    }
    if (isListed(metadataNames, host)) {
        return Destination::Metadata;
    }
    const bool inward = isUnder(inwardDomains, host) || embedsPrivateQuad(host) ||
                        (isUnder(echoDomains, host) && embedsPrivateHex(host));
    return inward ? Destination::Inward : Destination::Ordinary;
}

std::optional<Url> redirectTarget(const Url& from, std::string_view location) {
    // Browsers drop tabs and line ends anywhere, and read a backslash as a slash.
    std::string text = replaced(trimmed(location), "\\", "/");
    std::erase_if(text, [](unsigned char c) { return c < ' '; });
    const std::size_t mark = text.find_first_of(":/?#");
    const bool hasScheme = mark != std::string::npos && text[mark] == ':';
    const std::string scheme = hasScheme ? toLower(text.substr(0, mark)) : from.secure ? "https" : "http";
    if (isListed("file jar netdoc unix http+unix", scheme)) {
        throw badInput("it leads to a local file");
    }
    text.erase(0, hasScheme ? mark + 1 : 0);
    const bool networked =
        isListed("http https ws wss ftp* sftp tftp gopher* dict ldap* telnet redis smb*", scheme);
    if (!networked || (!hasScheme && !text.starts_with("//"))) {
        return std::nullopt;
    }
    text.erase(0, text.find_first_not_of('/'));
    std::string authority = text.substr(0, text.find_first_of("/?#"));
    const std::string rest = text.substr(authority.size());
    authority = operations::percentDecoded(authority.substr(authority.rfind('@') + 1));
    if (authority.ends_with(':')) {
        authority.pop_back();
    }
    const bool secure = isListed("https wss", scheme);
    return Url{secure, Endpoint::parse(authority, secure ? 443 : 80),
               rest.starts_with('/') ? rest : "/" + rest};
}

} // namespace nodgate::policy
