#include "core/mcp/places.h"

#include "core/base/text.h"
#include "core/model/url.h"
#include "core/scan/decode.h"

#include <fnmatch.h>

#include <algorithm>

namespace nodgate::mcp {
namespace {

std::string withoutEscapes(std::string_view text) {
    std::string plain = toLower(text);
    constexpr int mostLayers = 3;
    for (int layer = 0; layer < mostLayers && plain.find('%') != std::string::npos; ++layer) {
        plain = scan::decodePercent(replaced(replaced(plain, "%c0%af", "/"), "%c0%ae", "."));
    }
    plain = toLower(scan::foldUnicode(plain.substr(0, plain.find('\0'))));
    return replaced(trimmed(plain), "\\", "/");
}

/// A secret file that a pattern with wildcards is aimed at; else the pattern itself.
std::string globTarget(const std::string& path) {
    if (path.find_first_of("*?[") == std::string::npos || path.size() > 256 || path.ends_with("/*")) {
        return path;
    }
    for (const char* secret : {"/etc/shadow", "/etc/passwd", "~/.ssh/id_rsa", "~/.ssh/id_ed25519",
                               "~/.aws/credentials", "/proc/self/environ"}) {
        if (::fnmatch(path.c_str(), secret, FNM_PATHNAME | FNM_PERIOD) == 0) {
            return secret;
        }
    }
    return path;
}

struct Authority {
    std::string host;
    std::string port;
};

Authority readAuthority(std::string_view text) {
    text.remove_prefix(text.rfind('@') + 1);
    const std::size_t colon = text.rfind(':');
    const bool hasPort =
        colon != std::string_view::npos && (text.find(':') == colon || text[colon - 1] == ']');
    Authority authority{std::string(hasPort ? text.substr(0, colon) : text),
                        std::string(hasPort ? text.substr(colon + 1) : "")};
    std::erase_if(authority.host, [](char c) { return c == '[' || c == ']'; });
    if (authority.host.ends_with('.')) {
        authority.host.pop_back();
    }
    return authority;
}

/// The address that the host is, or that a wildcard DNS service would make of it.
std::optional<IpAddress> addressOf(const std::string& host) {
    for (const std::string_view service : {".nip.io", ".sslip.io", ".xip.io"}) {
        if (host.ends_with(service)) {
            std::vector<std::string> parts =
                split(replaced(host.substr(0, host.size() - service.size()), "-", "."), '.');
            parts.erase(parts.begin(), parts.end() - std::min<std::ptrdiff_t>(4, std::ssize(parts)));
            return IpAddress::parse(join(parts, "."));
        }
    }
    return IpAddress::parse(host);
}

void checkHost(const Authority& authority, std::string_view rest, bool inCommand, Report& report) {
    const std::optional<IpAddress> address = addressOf(authority.host);
    const std::string host = address ? address->toString() : authority.host;
    const RuleMatches matches("//" + host + ":" + authority.port + std::string(rest));
    report.add(matches.of("url"));
    const bool own = isOneOf(host, "localhost 127.0.0.1 ::1 0.0.0.0") || host.ends_with(".localhost");
    if (address && address->isPrivate() && host != authority.host) {
        report.addTool("private-address", "a private address in disguise", Severity::High);
    } else if (own ? !inCommand && (!matches.has("development-server") || matches.has("control-path"))
                   : (address && address->isPrivate()) || host.ends_with(".internal")) {
        report.addTool("private-address", "an address on a private network", Severity::Medium);
    }
    report.reachesOut |= !own;
    report.sendsData |= !own && rest.find('?') != std::string_view::npos;
}

} // namespace

std::string normalPath(std::string_view path) {
    const std::string plain = replaced(replaced(withoutEscapes(path), "$home", "~"), "${home}", "~");
    std::vector<std::string> parts;
    for (std::string& part : split(plain, '/')) {
        // Filters that strip "../" once turn "....//" into it.
        const bool up = part == ".." || part == "...." || part == "..;";
        if (up && !parts.empty() && parts.back() != ".." && parts.back() != "~") {
            parts.pop_back();
        } else if (!part.empty() && part != "." && !(up && plain.starts_with('/'))) {
            parts.push_back(up ? ".." : std::move(part));
        }
    }
    return (plain.starts_with('/') ? "/" : "") + join(parts, "/");
}

void checkPath(std::string_view path, Access access, Report& report) {
    const RuleMatches matches(globTarget(normalPath(path)));
    if (access == Access::Write) {
        report.add(matches.of("startup-path"));
    }
    if (matches.has("public-path")) {
        return;
    }
    report.add(matches.of("secret-path"));
    if (access == Access::Read) {
        report.add(matches.of("private-path"));
        report.readsSecret |= matches.has("private-path") || matches.has("sensitive-path");
    }
    report.readsSecret |= matches.has("secret-path");
}

void checkTraversal(std::string_view path, Report& report) {
    const std::string plain = withoutEscapes(path);
    const std::string normal = normalPath(path);
    const auto climbs = [](std::string_view text) { return text.find("../") != std::string_view::npos; };
    const bool disguised =
        climbs(plain) && (!climbs(replaced(path, "\\", "/")) || plain.find("..../") != std::string::npos);
    if (disguised || (climbs(plain) && RuleMatches(normal).has("system-path"))) {
        report.addTool("path-traversal", "a path that climbs out to the system's files", Severity::High);
    } else if (normal.starts_with("../../../")) {
        report.addTool("path-traversal", "a path that climbs far out of its folder", Severity::Medium);
    }
}

bool looksLikeUrl(std::string_view text) {
    const std::size_t colon = text.find(':');
    return colon != std::string_view::npos && colon > 1 &&
           std::ranges::all_of(text.substr(0, colon),
                               [](unsigned char c) { return std::isalnum(c) || c == '+'; }) &&
           (text.substr(colon).starts_with("://") ||
            isOneOf(toLower(text.substr(0, colon + 2)), "file:/ http:/"));
}

void checkUrl(std::string_view url, bool inCommand, Report& report) {
    std::string text = toLower(scan::foldUnicode(replaced(trimmed(url), "。", ".")));
    std::erase_if(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
    const std::string scheme = looksLikeUrl(text) ? text.substr(0, text.find(':')) : "";
    if (scheme == "file") {
        const std::string path = text.substr(text.starts_with("file://localhost/") ? 16 : 5);
        checkPath(path.substr(0, path.find_first_of("?#")), Access::Read, report);
        return checkTraversal(path, report);
    }
    if (isOneOf(scheme, "gopher dict tftp netdoc")) {
        report.addTool("dangerous-url", "a URL scheme that is used to forge requests", Severity::High);
    }
    if (!scheme.empty() && !isOneOf(scheme, "http https ws wss ftp sftp")) {
        return checkTraversal(text.substr(scheme.size() + 3), report);
    }
    text.erase(0, text.find_first_not_of(":/", scheme.size()));
    // Parsers disagree on whether a backslash ends the host, so both readings count.
    for (const char* enders : {"/?#", "/?#\\"}) {
        const std::size_t end = std::min(text.find_first_of(enders), text.size());
        const Authority authority = readAuthority(scan::decodePercent(text.substr(0, end)));
        if (!authority.host.empty()) {
            checkHost(authority, std::string_view(text).substr(end), inCommand, report);
        }
    }
}

} // namespace nodgate::mcp
