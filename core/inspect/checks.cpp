#include "core/inspect/checks.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/inspect/checksums.h"
#include "core/inspect/shape.h"
#include "core/scan/alphabet.h"

#include <algorithm>

namespace nodgate::patterns {
const scan::CompiledPatterns& secrets();
}

namespace nodgate::inspect {
namespace {

constexpr std::size_t longestToken = 4096;
/// So much unbroken base64 before a match makes it a chance part of a picture or an archive.
constexpr std::size_t blobLength = 64;

/// A part of a text, with what stands around it.
struct Place {
    std::string_view before;
    std::string_view part;
    std::string_view after;

    Place(std::string_view text, std::string_view within)
        : before(text.substr(0, scan::offsetIn(text, within))), part(within),
          after(text.substr(before.size() + within.size())) {}

    /// Counts away from the part, from 0. A space stands beyond the text.
    char behind(std::size_t count) const {
        return count < before.size() ? before[before.size() - 1 - count] : ' ';
    }
    char ahead(std::size_t count) const { return count < after.size() ? after[count] : ' '; }
    std::string_view extendedBy(std::size_t count) const { return {part.data(), part.size() + count}; }
};

bool isTokenCharacter(char c) {
    return scan::isAlnum(c) || c == '_' || c == '-';
}

bool followsBlob(const Place& place) {
    const std::string_view run =
        place.before.substr(place.before.size() - std::min(place.before.size(), blobLength));
    return run.size() == blobLength && !isWordy(run) && std::ranges::all_of(run, [](char c) {
               return scan::isBase64(c) || c == '\n' || c == '\r' || c == '\\';
           });
}

/// Such as "sk-proj-put-the-key-in-this-place".
bool isPhrase(std::string_view token) {
    std::size_t words = 0;
    std::size_t longest = 0;
    scan::forEachRun(token, scan::isAlnum, [&](std::string_view word) {
        ++words;
        longest = std::max(longest, word.size());
    });
    return words >= 4 && longest < 12 && isWordy(token);
}

/// A stand-in word does not excuse a token that is whole without it.
bool isStandIn(const scan::Pattern& pattern, std::string_view token) {
    const std::string rest = withoutStandIns(token);
    if (rest.size() == token.size()) {
        return isPhrase(token);
    }
    const auto still = secretMatcher().matching(rest);
    return isWordy(rest) || std::ranges::find(still, &pattern) == still.end();
}

std::string_view checkToken(const scan::Match& match, std::string_view text) {
    const Place place(text, match.whole);
    const std::size_t more = scan::runEnd(place.after.substr(0, longestToken), 0, isTokenCharacter);
    const std::string_view token = place.extendedBy(more);
    if (scan::isBase64(place.behind(0)) && place.behind(0) != '/' && followsBlob(place)) {
        return {};
    }
    const bool stuckToWord = scan::isAlnum(place.behind(0));
    if ((stuckToWord && (isWordy(token) || isMonotonous(token))) || isStandIn(*match.pattern, token)) {
        return {};
    }
    return token.substr(scan::offsetIn(token, match.value));
}

/// For a prefix so short that names and hashes have it too.
std::string_view checkWeakToken(const scan::Match& match, std::string_view text) {
    const Place place(text, match.whole);
    if (scan::isAlnum(place.behind(0)) || followsBlob(place) || isWordy(match.whole) ||
        isMonotonous(match.whole)) {
        return {};
    }
    return checkToken(match, text);
}

/// A signed request or download link names its key, as it must, and gives nothing away.
std::string_view checkAwsKey(const scan::Match& match, std::string_view text) {
    const Place place(text, match.whole);
    const std::string_view scope = place.after.substr(0, 80);
    const bool signing =
        (place.before.ends_with("Credential=") && scope.find("aws4_request") != scope.npos) ||
        place.before.ends_with("AWSAccessKeyId=");
    if (signing) {
        return {};
    }
    return match.whole.starts_with("AKIA") ? checkToken(match, text) : checkWeakToken(match, text);
}

/// How far the lines of a key go on in `text`, past line numbers, quotes and escapes between them.
std::size_t keyLinesEnd(std::string_view text, std::size_t firstGap) {
    constexpr std::size_t shortestLine = 16;
    constexpr std::size_t longestGap = 96;
    std::size_t end = 0;
    for (std::size_t at = 0; at < text.size() && at <= (end == 0 ? firstGap : end + longestGap);) {
        const std::size_t next = scan::runEnd(
            text, at, [](char c) { return (scan::isBase64(c) && c != '-' && c != '_') || c == '='; });
        const std::string_view run = text.substr(at, next - at);
        if (run.size() >= shortestLine && !isWordy(run) && withoutStandIns(run).size() * 2 > run.size()) {
            end = next;
        } else if (end > 0 && text.substr(at).starts_with("-END")) {
            const std::size_t dashes =
                scan::runEnd(text, at + 1, [](char c) { return scan::isUpper(c) || c == ' '; });
            return scan::runEnd(text, dashes, [](char c) { return c == '-'; });
        }
        at = std::max(next, at + 1);
    }
    return end;
}

/// Code that handles keys names their first line too, so lines of base64 must follow.
std::string_view checkKeyBlock(const scan::Match& match, std::string_view text) {
    const Place place(text, match.whole);
    const std::size_t end = keyLinesEnd(place.after.substr(0, scan::Matcher::reach), 160);
    return end == 0 ? std::string_view() : place.extendedBy(end);
}

std::string_view checkKeyBody(const scan::Match& match, std::string_view text) {
    const std::string_view rest = text.substr(scan::offsetIn(text, match.whole), scan::Matcher::reach);
    const std::size_t end = keyLinesEnd(rest, 0);
    return end < match.whole.size() + 24 ? std::string_view() : rest.substr(0, end);
}

bool isUsualStandIn(std::string_view value) {
    constexpr std::string_view usual[] = {"pass",     "password", "passwd", "pwd",   "secret", "token",
                                          "postgres", "root",     "admin",  "guest", "test",   "user",
                                          "mysql",    "bar",      "foo",    "baz"};
    std::string word = toLower(value);
    return std::ranges::find(usual, word) != std::end(usual) ||
           withoutStandIns(value).size() * 3 <= value.size() * 2;
}

/// A password may be weak, but it is no variable, template or name for one.
std::string_view checkPassword(const scan::Match& match, std::string_view text) {
    const std::string_view value = match.value;
    const char next = Place(text, value).ahead(0);
    const bool variable = std::string_view("$%{[(#*/~").find(value[0]) != std::string_view::npos ||
                          value.find("${") != std::string_view::npos || next == '(' || next == '[';
    const bool plainWords = std::ranges::all_of(
        value, [](char c) { return scan::isLetter(c) || c == '_' || c == '-' || c == '.'; });
    const bool inUrl = next == '@';
    if (variable || isUsualStandIn(value) || (plainWords && isWordy(value) && !inUrl)) {
        return {};
    }
    // In a URL any word is a password, unless it says so itself, as "db_password" does.
    const std::string lower = toLower(value);
    const bool named = lower.ends_with("password") || lower.ends_with("token") || lower.ends_with("pass") ||
                       lower == "x-oauth-basic";
    return plainWords && named ? std::string_view() : value;
}

std::string_view checkAssigned(const scan::Match& match, std::string_view text) {
    const std::string_view value = match.value;
    const std::string rest = withoutStandIns(value);
    const bool standIn = rest.size() < value.size() && rest.size() < 40;
    const bool mixed = std::ranges::any_of(value, scan::isLetter) &&
                       (hasDigit(value) || (value.size() >= 32 && std::ranges::any_of(value, scan::isLower)));
    const bool code = Place(text, value).ahead(0) == '(';
    return standIn || code || !mixed || isWordy(rest) || isMonotonous(value) ? std::string_view() : value;
}

std::string_view checkCard(const scan::Match& match, std::string_view text) {
    const Place place(text, match.whole);
    const char gap = scan::isDigit(match.whole[4]) ? '.' : match.whole[4];
    const auto digitsAhead = scan::runEnd(place.after.substr(0, 8), 1, scan::isDigit) - 1;
    // A fraction, or a part of a longer row of numbers.
    const bool continues = (place.behind(0) == gap && scan::isDigit(place.behind(1))) ||
                           (place.ahead(0) == gap && digitsAhead >= (gap == '.' ? 1 : 4));
    const bool even = std::ranges::all_of(match.whole, [&](char c) { return scan::isDigit(c) || c == gap; });
    return !continues && even && isCardNumber(match.whole) ? match.whole : std::string_view();
}

std::string_view checkIban(const scan::Match& match, std::string_view text) {
    const std::string_view rest = text.substr(scan::offsetIn(text, match.whole));
    return rest.substr(0, ibanLength(rest));
}

std::string_view checkSsn(const scan::Match& match, std::string_view) {
    const std::string_view number = match.value;
    const bool issued = !number.starts_with("000") && !number.starts_with("666") && number[0] != '9' &&
                        number.substr(4, 2) != "00" && !number.ends_with("0000");
    return issued ? number : std::string_view();
}

struct Check {
    std::string_view name;
    std::string_view (*confirm)(const scan::Match&, std::string_view);
};

constexpr Check checks[] = {
    {"", checkToken},
    {"weak", checkWeakToken},
    {"aws-key", checkAwsKey},
    {"key-block", checkKeyBlock},
    {"key-body", checkKeyBody},
    {"password", checkPassword},
    {"assigned", checkAssigned},
    {"card", checkCard},
    {"iban", checkIban},
    {"ssn", checkSsn},
};

} // namespace

const scan::Matcher& secretMatcher() {
    static const scan::Matcher matcher(patterns::secrets());
    return matcher;
}

std::string_view confirmed(const scan::Match& match, std::string_view text) {
    const Check* check = std::ranges::find(checks, match.pattern->check, &Check::name);
    if (check == std::end(checks)) {
        throw refused("the pattern " + std::string(match.pattern->id) + " names an unknown check",
                      "Correct secrets.yaml and build again.");
    }
    return check->confirm(match, text);
}

bool confirmedRewritten(const scan::Match& match, std::string_view origin, std::string_view text) {
    const std::string_view check = match.pattern->check;
    const Place place(text, origin);
    if (origin == match.whole || scan::isAlnum(place.behind(0)) || followsBlob(place)) {
        return false;
    }
    if (check == "key-body") {
        return true;
    }
    // A token's start is enough to judge by, and what follows it may be prose.
    const std::string_view start = match.value.substr(0, 64);
    const bool random = !isWordy(origin.substr(0, 128)) && !isMonotonous(start) &&
                        withoutStandIns(start).size() == start.size();
    const bool strong = check.empty() || match.whole.starts_with("AKIA");
    // Short names in code add up to a weak prefix and a jumble, but seldom one with many digits.
    return random && (strong || ((check == "weak" || check == "aws-key") && hasDigit(start.substr(4)) &&
                                 !isWordy(start)));
}

} // namespace nodgate::inspect
