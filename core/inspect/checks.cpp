#include "core/inspect/checks.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/inspect/checksums.h"
#include "core/inspect/shape.h"
#include "core/scan/alphabet.h"

#include <algorithm>

namespace nodgate::patterns {
const scan::CompiledPatterns& accounts();
const scan::CompiledPatterns& secrets();
} // namespace nodgate::patterns

namespace nodgate::inspect {
namespace {

constexpr std::size_t longestToken = 4096;
constexpr std::size_t judgedLength = 512;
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
    const std::string_view start = token.substr(0, judgedLength);
    if ((stuckToWord && (isWordy(start) || isMonotonous(start))) || isStandIn(*match.pattern, start)) {
        return {};
    }
    return token.substr(scan::offsetIn(token, match.value));
}

/// For a prefix so short that names and hashes have it too.
std::string_view checkWeakToken(const scan::Match& match, std::string_view text) {
    const Place place(text, match.whole);
    const std::string_view near =
        place.before.substr(place.before.size() - std::min(place.before.size(), blobLength));
    const std::string_view lead = near.substr(scan::runStart(near, near.size(), isTokenCharacter));
    const bool inHash = lead.size() > 4 && !isWordy(lead);
    if (scan::isAlnum(place.behind(0)) || inHash || followsBlob(place) || isWordy(match.whole) ||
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
    return std::ranges::find(usual, toLower(value)) != std::end(usual) ||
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
    const std::size_t group = scan::runEnd(match.whole, 0, scan::isDigit);
    const char gap = group == match.whole.size() ? '.' : match.whole[group];
    const auto digitsAhead = scan::runEnd(place.after.substr(0, 8), 1, scan::isDigit) - 1;
    // A fraction, or a part of a longer row of numbers.
    const bool continues = (place.behind(0) == gap && scan::isDigit(place.behind(1))) ||
                           (place.ahead(0) == gap && digitsAhead >= (gap == '.' ? 1 : group));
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

/// Whether all that `origin` has beyond `kept` is one and the same gap.
bool hasEvenGaps(std::string_view origin, std::string_view kept) {
    std::string_view first;
    for (const char wanted : kept) {
        const std::string_view gap = origin.substr(0, origin.find(wanted));
        first = first.empty() ? gap : first;
        if (gap.size() == origin.size() || (!gap.empty() && gap != first)) {
            return false;
        }
        origin.remove_prefix(gap.size() + 1);
    }
    return true;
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

const scan::Matcher& accountMatcher() {
    static const scan::Matcher matcher(patterns::accounts());
    return matcher;
}

std::string_view confirmed(const scan::Match& match, std::string_view text) {
    const Check* check = std::ranges::find(checks, match.pattern->check, &Check::name);
    if (check == std::end(checks)) {
        throw refused("the pattern " + std::string(match.pattern->id) + " names an unknown check",
                      "Correct its file and build again.");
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
    const std::string_view written = origin.substr(0, 128);
    if (isMonotonous(start) || withoutStandIns(start).size() < start.size()) {
        return false;
    }
    if (check.empty() || match.whole.starts_with("AKIA")) {
        return !isWordy(written) || !isWordy(written.substr(written.size() / 3));
    }
    // Names in code add up to a weak prefix and a jumble, but not with the same gap each time.
    return (check == "weak" || check == "aws-key") && hasDigit(start.substr(4)) && !isWordy(written) &&
           !isWordy(start) && hasEvenGaps(origin, match.whole);
}

std::string_view withLaterPieces(std::string_view origin, std::string_view text) {
    const std::size_t lastPiece = scan::runStart(origin, origin.size(), isTokenCharacter);
    const std::size_t gapStart = scan::runStart(origin, lastPiece, std::not_fn(isTokenCharacter));
    const std::string_view gap = origin.substr(gapStart, lastPiece - gapStart);
    const std::size_t pieceSize = gapStart - scan::runStart(origin, gapStart, isTokenCharacter);
    const Place place(text, origin);
    const std::string_view after = place.after.substr(0, longestToken);
    std::size_t end = scan::runEnd(after, 0, isTokenCharacter);
    // Only a piece of the full size is followed by another.
    for (std::size_t size = origin.size() - lastPiece + end;
         size == pieceSize && !gap.empty() && after.substr(end).starts_with(gap);) {
        size = scan::runEnd(after, end + gap.size(), isTokenCharacter) - end - gap.size();
        end += size > 0 && size <= pieceSize ? gap.size() + size : 0;
    }
    return place.extendedBy(end);
}

} // namespace nodgate::inspect
