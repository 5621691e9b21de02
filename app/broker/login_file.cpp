#include "app/broker/login_file.h"

#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace nodgate::broker {
namespace {

constexpr std::size_t largestLoginFile = std::size_t{32} << 20;
constexpr std::int64_t farExpiryMs = 4'102'444'800'000; // The year 2100.

const Json& memberAt(const Json& object, std::string_view path) {
    const std::size_t dot = path.find('.');
    return dot == std::string_view::npos ? object[path]
                                         : memberAt(object[path.substr(0, dot)], path.substr(dot + 1));
}

/// Does nothing for an empty path or a null.
void setMember(Json& object, std::string_view path, const Json& value) {
    if (path.empty() || value.isNull()) {
        return;
    }
    const std::size_t dot = path.find('.');
    Json inner = dot == std::string_view::npos ? value : object[path.substr(0, dot)];
    if (dot != std::string_view::npos) {
        setMember(inner, path.substr(dot + 1), value);
    }
    object.set(path.substr(0, dot), std::move(inner));
}

void listTexts(const Json& object, const std::string& prefix, std::vector<std::string>& paths) {
    for (const auto& [name, value] : object.members()) {
        if (value.isString()) {
            paths.push_back(prefix + name);
        } else if (value.isObject()) {
            listTexts(value, prefix + name + ".", paths);
        }
    }
}

Json variablesIn(const std::string& text) {
    Json variables = Json::object();
    for (const std::string& whole : split(text, '\n')) {
        std::string_view line = trimmed(whole);
        line.remove_prefix(line.starts_with("export ") ? 7 : 0);
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) {
            continue;
        }
        const std::string_view value = trimmed(line.substr(equals + 1));
        const bool quoted = value.find_first_of("\"'`") == 0;
        variables.set(trimmed(line.substr(0, equals)), quoted ? value.substr(1, value.find(value[0], 1) - 1)
                                                              : value.substr(0, value.find('#')));
    }
    return variables;
}

/// Null where the text is no JWT. Its signature is the server's business.
Json claimsOf(const std::string& token) {
    const std::vector<std::string> parts = split(token, '.');
    std::string payload = parts.size() == 3 ? replaced(replaced(parts[1], "-", "+"), "_", "/") : "";
    payload.append((4 - payload.size() % 4) % 4, '=');
    try {
        return Json::parse(fromBase64(payload).value_or(""));
    } catch (const Error&) {
        return {};
    }
}

std::string jwtPart(std::string_view bytes) {
    return replaced(replaced(replaced(toBase64(bytes), "+", "-"), "/", "_"), "=", "");
}

std::int64_t boundedTime(double ms) {
    return static_cast<std::int64_t>(std::clamp<double>(ms, 0, farExpiryMs));
}

/// The old refresh token is spent by now, so this is the only copy of the user's login. A new file would
/// have another owner under sudo, and part from its hard links. On a full disk or over a mounted file, none
/// can be made. The old one is then overwritten, and never truncated.
void saveLogin(const fs::path& path, std::string text) {
    struct stat old {};
    const bool replaceable =
        ::stat(path.c_str(), &old) == 0 && old.st_uid == ::geteuid() && old.st_nlink == 1;
    const auto replace = [&] { writeFileAtomically(path, text, old.st_mode & 0777); };
    try {
        if (replaceable) {
            replace();
            return;
        }
    } catch (const Error&) {
        // The other way is left.
    }
    const Fd file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file) {
        replace();
        return;
    }
    text.resize(std::max(text.size(), static_cast<std::size_t>(old.st_size)), ' ');
    writeAll(file.get(), text);
    ::fsync(file.get());
}

} // namespace

LoginFile::LoginFile(const agents::Login& login, const fs::path& path) : m_login(&login), m_path(path) {
    // Reading a pipe would never end.
    if (std::error_code ignored; fs::is_other(path, ignored)) {
        throw refused("the login file " + path.string() + " is not a regular file");
    }
    const std::string content = cleanText(readFile(path, largestLoginFile));
    if (login.variables) {
        m_content = variablesIn(content);
    } else {
        try {
            m_content = Json::parse(content);
        } catch (const Error&) {
            m_content = {};
        }
    }
    if (!m_content.isObject()) {
        throw refused("the login file " + path.string() + " is not a valid JSON object");
    }
    const Json& member = memberAt(m_content, login.token);
    if ((!member.isNull() && !member.isString()) ||
        std::ranges::any_of(token(), [](unsigned char byte) { return byte < ' ' || byte >= 0x7F; })) {
        throw refused(login.token + " in the login file " + path.string() + " is not one line of ASCII text");
    }
}

std::string LoginFile::text(const std::string& member) const {
    return member.empty() ? "" : std::string(trimmed(memberAt(m_content, member).str()));
}

std::vector<std::string> LoginFile::members() const {
    std::vector<std::string> paths;
    listTexts(m_content, {}, paths);
    return paths;
}

std::int64_t LoginFile::expiresMs() const {
    const agents::Refresh& refresh = m_login->refresh;
    if (refresh.url.empty()) {
        return 0;
    }
    return boundedTime(refresh.expires.empty() ? claimsOf(token())["exp"].number() * 1000
                                               : memberAt(m_content, refresh.expires).number());
}

std::string LoginFile::standInIdToken() const {
    const Json real = claimsOf(idToken());
    Json claims = Json::object({{"exp", farExpiryMs / 1000}});
    for (const std::string& name : m_login->claims) {
        if (real.has(name)) {
            claims.set(name, real[name]);
        }
    }
    return jwtPart(R"({"alg":"none","typ":"JWT"})") + "." + jwtPart(claims.dump()) + "." + jwtPart("nodgate");
}

Json LoginFile::standIn() const {
    const agents::Refresh& refresh = m_login->refresh;
    Json content = Json::object();
    for (const std::string& member : m_login->keep) {
        setMember(content, member, memberAt(m_content, member));
    }
    for (const std::string& member : m_login->copies) {
        setMember(content, member, "{placeholder}");
    }
    setMember(content, m_login->token, "{placeholder}");
    setMember(content, refresh.token, "{placeholder}");
    setMember(content, refresh.idToken, standInIdToken());
    setMember(content, refresh.expires, farExpiryMs);
    setMember(content, refresh.stamp, formatTime(nowMs()));
    return content;
}

void LoginFile::store(const Json& reply) {
    const agents::Refresh& refresh = m_login->refresh;
    for (const auto& [member, name] : {std::pair{&m_login->token, "access_token"},
                                       {&refresh.token, "refresh_token"},
                                       {&refresh.idToken, "id_token"}}) {
        if (!reply[name].str().empty()) {
            setMember(m_content, *member, reply[name]);
        }
    }
    setMember(m_content, refresh.expires, nowMs() + boundedTime(reply["expires_in"].number(3600) * 1000));
    setMember(m_content, refresh.stamp, formatTime(nowMs()));
    saveLogin(m_path, m_content.dump() + "\n");
}

} // namespace nodgate::broker
