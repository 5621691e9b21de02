#include "core/shell/passwords.h"

#include "core/base/text.h"
#include "core/shell/shell.h"

#include <algorithm>

namespace nodgate::shell {
namespace {

/// Such as "--password" or "access_token".
bool namesPassword(std::string_view name) {
    return !name.starts_with("--no-") && (isOneOf(name.substr(name.find_last_of("-_") + 1),
                                                  "password passwd passphrase token otp apikey") ||
                                          name.ends_with("api-key") || name.ends_with("api_key") ||
                                          name.ends_with("client-secret") || name.ends_with("client_secret"));
}

/// Where in the word a password begins, or npos. `before` is the word before it, or the sign.
std::size_t passwordStart(std::string_view word, std::string_view before, bool curl) {
    if (before.starts_with("--") &&
        namesPassword(before.substr(0, before.size() - (before.ends_with('=') ? 1 : 0)))) {
        return 0;
    }
    if (before == "authorization:") {
        return 0;
    }
    const bool login = curl && isOneOf(before, "-u --user --proxy-user");
    const std::size_t sign = word.find(login ? ':' : '=');
    const bool named =
        (word.starts_with("--") || isOneOf(before, "? &")) && namesPassword(word.substr(0, sign));
    return sign != std::string_view::npos && (login || named) ? sign + 1 : std::string_view::npos;
}

} // namespace

std::string withoutPasswords(std::string_view text) {
    constexpr std::string_view breaks = " \t\r\n'\"`\\&;|<>()?";
    constexpr std::size_t shortest = 6;
    std::string shown;
    std::string before;
    bool curl = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t start = std::min(text.find_first_not_of(breaks, at), text.size());
        const std::size_t end = std::min(text.find_first_of(breaks, start), text.size());
        const std::string_view between = text.substr(at, start - at);
        const std::string word = toLower(text.substr(start, end - start));
        if (between.find_first_not_of(" '\"") != std::string_view::npos) {
            before = between;
        }
        const bool scheme = before == "authorization:" && isOneOf(word, "bearer basic token");
        const std::size_t kept = passwordStart(word, before, curl);
        const bool masks = !scheme && kept < word.size() && word.size() - kept >= shortest &&
                           std::string_view("-./~[").find(word[kept]) == std::string_view::npos &&
                           word.find('$') == std::string::npos && word.find("://") == std::string::npos;
        shown.append(between).append(text.substr(start, masks ? kept : word.size()));
        shown.append(masks ? "[redacted:password]" : "");
        curl = curl || word == "curl" || word.ends_with("/curl");
        before = scheme ? before : word;
        at = end;
    }
    return shown;
}

} // namespace nodgate::shell
