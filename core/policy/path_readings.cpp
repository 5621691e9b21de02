#include "core/policy/path_readings.h"

#include "core/base/text.h"
#include "core/policy/glob.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace nodgate::policy {
namespace {

constexpr std::size_t mostReadings = 128;
constexpr std::size_t mostReadingBytes = 128 << 10;

/// Decodes the escapes whose byte is `wanted`, and writes the others in upper case.
std::string decodeEscapes(std::string_view path, bool (*wanted)(unsigned char)) {
    std::string out;
    out.reserve(path.size());
    while (!path.empty()) {
        unsigned char byte = 0;
        const bool escape =
            path.front() == '%' && path.size() >= 3 &&
            std::from_chars(path.data() + 1, path.data() + 3, byte, 16).ptr == path.data() + 3;
        if (!escape) {
            out += path.front();
        } else if (wanted(byte)) {
            out += static_cast<char>(byte);
        } else {
            out += toUpper(path.substr(0, 3));
        }
        path.remove_prefix(escape ? 3 : 1);
    }
    return out;
}

/// Spaces and letters beyond ASCII can only travel encoded, so a pattern may spell them either way.
std::string asSent(std::string_view path) {
    return decodeEscapes(path, [](unsigned char c) { return c == ' ' || c >= 0x80; });
}

std::string decodeUnreserved(std::string_view path) {
    return decodeEscapes(path, [](unsigned char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
               c == '.' || c == '_' || c == '~';
    });
}

std::string decodeAllButSlashes(std::string_view path) {
    return decodeEscapes(path, [](unsigned char c) { return c != '/'; });
}

std::string decodeAll(std::string_view path) {
    return decodeEscapes(path, [](unsigned char) { return true; });
}

std::string turnBackslashes(std::string_view path) {
    return replaced(path, "\\", "/");
}

std::string mergeSlashes(std::string_view path) {
    std::string out(path);
    out.erase(std::unique(out.begin(), out.end(), [](char a, char b) { return a == '/' && b == '/'; }),
              out.end());
    return out;
}

std::string dropParameters(std::string_view path) {
    std::string out;
    bool inParameter = false;
    for (const char c : path) {
        inParameter = c == ';' || (inParameter && c != '/');
        if (!inParameter) {
            out += c;
        }
    }
    return out;
}

/// Some servers end the path at its first semicolon.
std::string cutAtSemicolon(std::string_view path) {
    return std::string(path.substr(0, path.find(';')));
}

/// A decoded path that is parsed again, or handed to C, ends early.
std::string cutAtTerminator(std::string_view path) {
    return std::string(path.substr(0, path.find_first_of(std::string_view("?#\0", 3))));
}

/// A URL parser that follows the WHATWG standard skips these, which makes ".\t." a dot segment.
std::string dropTabsAndBreaks(std::string_view path) {
    std::string out(path);
    std::erase_if(out, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
    return out;
}

/// The same parser takes what follows two leading slashes for a host.
std::string dropLeadingHost(std::string_view path) {
    if (!path.starts_with("//")) {
        return std::string(path);
    }
    const std::size_t rest = path.find('/', path.find_first_not_of('/'));
    return std::string(rest == std::string_view::npos ? "/" : path.substr(rest));
}

/// Windows ignores spaces at the end of a name, which makes ".. " a dot segment.
std::string trimSegments(std::string_view path) {
    std::vector<std::string> segments = split(path, '/');
    for (std::string& segment : segments) {
        segment.erase(segment.find_last_not_of(' ') + 1);
    }
    return join(segments, "/");
}

std::string resolveDots(std::string_view path) {
    std::string out;
    while (!path.empty()) {
        const std::string_view segment = path.substr(0, path.find('/', 1));
        path.remove_prefix(segment.size());
        if (segment != "/." && segment != "/..") {
            out += segment;
            continue;
        }
        if (const std::size_t parent = out.rfind('/'); segment == "/.." && parent != std::string::npos) {
            out.resize(parent);
        }
        out += path.empty() ? "/" : "";
    }
    return out;
}

/// A chain of servers may take these steps in any order, and more than once.
constexpr std::array serverSteps{decodeUnreserved,  decodeAllButSlashes, decodeAll,      turnBackslashes,
                                 mergeSlashes,      dropParameters,      cutAtSemicolon, cutAtTerminator,
                                 dropTabsAndBreaks, dropLeadingHost,     trimSegments,   resolveDots};

bool hasOneReading(std::string_view path) {
    char previous = 0;
    for (const char c : path) {
        if (c == '%' || c == '\\' || c == ';' || c == '#' || (previous == '/' && (c == '/' || c == '.'))) {
            return false;
        }
        previous = c;
    }
    return true;
}

/// Overlong UTF-8 and %uXXXX are two more ways to spell a dot or a slash to an old server.
bool hasLegacyEncoding(std::string_view path) {
    return std::ranges::any_of(
        std::array<std::string_view, 6>{"\xC0", "\xC1", "\xE0\x80", "\xF0\x80", "%u00", "%U00"},
        [path](std::string_view mark) { return path.find(mark) != std::string_view::npos; });
}

bool hasEscapes(std::string_view pattern) {
    return pattern.find('%') != std::string_view::npos;
}

bool matchesAsSent(std::string_view pattern, std::string_view path) {
    return hasEscapes(pattern) ? globMatches(asSent(pattern), path) : globMatches(pattern, path);
}

/// A server that decodes the path would decode what the pattern names too.
bool matchesDecoded(std::string_view pattern, std::string_view path) {
    return hasEscapes(pattern) && globMatches(decodeAll(pattern), decodeAll(path));
}

std::string_view lessFinalSlash(std::string_view path) {
    return path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0));
}

} // namespace

PathReadings::PathReadings(std::string_view path) {
    if (hasOneReading(path)) {
        m_readings.emplace_back(path);
    } else {
        m_readings.push_back(asSent(path));
        explore();
    }
}

void PathReadings::explore() {
    std::size_t bytes = 0;
    for (std::size_t next = 0; next < m_readings.size(); ++next) {
        bytes += m_readings[next].size();
        if (m_readings.size() > mostReadings || bytes > mostReadingBytes ||
            hasLegacyEncoding(m_readings[next])) {
            m_unbounded = true;
            return;
        }
        for (const auto step : serverSteps) {
            std::string reading = step(m_readings[next]);
            if (std::ranges::find(m_readings, reading) == m_readings.end()) {
                m_readings.push_back(std::move(reading));
            }
        }
    }
}

bool PathReadings::allMatch(const std::vector<std::string>& patterns) const {
    if (m_unbounded) {
        return std::ranges::find(patterns, "/**") != patterns.end();
    }
    return std::ranges::all_of(m_readings, [&](const std::string& reading) {
        const bool sent = &reading == m_readings.data();
        return std::ranges::any_of(patterns, [&](const std::string& pattern) {
            return matchesAsSent(pattern, reading) || (!sent && matchesDecoded(pattern, reading));
        });
    });
}

bool PathReadings::anyMatches(const std::vector<std::string>& patterns) const {
    return m_unbounded || std::ranges::any_of(patterns, [this](const std::string& spelt) {
               const std::string pattern = toLower(decodeAll(spelt));
               return std::ranges::any_of(m_readings, [&pattern](const std::string& reading) {
                   const std::string path = toLower(reading);
                   return globMatches(pattern, path) ||
                          globMatches(lessFinalSlash(pattern), lessFinalSlash(path));
               });
           });
}

} // namespace nodgate::policy
