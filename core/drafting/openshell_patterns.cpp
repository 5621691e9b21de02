#include "core/drafting/openshell_patterns.h"

#include "core/base/text.h"
#include "core/policy/glob.h"

#include <algorithm>

namespace nodgate::drafting::openshell {
namespace {

constexpr std::size_t mostAlternatives = 128;
constexpr std::string_view foreignSyntax = "?[]{}\\";
/// Something after the slash. Our "/**" also matches the folder itself, and OpenShell's does not.
constexpr std::string_view anythingBelow = "/*/**";

bool hasStar(std::string_view text) {
    return text.find('*') != std::string_view::npos;
}

/// The characters of a class such as "0-9_"; none where it is negated or holds other signs.
Texts classMembers(std::string_view body) {
    Texts members;
    for (std::size_t at = 0; at < body.size(); ++at) {
        const int first = static_cast<unsigned char>(body[at]);
        at += at + 2 < body.size() && body[at + 1] == '-' ? 2 : 0;
        for (int c = first; c <= static_cast<unsigned char>(body[at]); ++c) {
            if (std::isalnum(c) == 0 && c != '-' && c != '_' && c != '.') {
                return {};
            }
            members.emplace_back(1, static_cast<char>(c));
        }
    }
    return members;
}

/// Spells out classes and braces. Nothing where the glob has other syntax, or too many spellings.
Texts spelledOut(std::string_view glob) {
    Texts spellings{""};
    while (!glob.empty()) {
        std::size_t length = std::min(glob.find_first_of(foreignSyntax), glob.size());
        Texts choices{std::string(glob.substr(0, length))};
        if (length == 0) {
            const std::size_t close = glob.find_first_of(foreignSyntax, 1);
            const std::string ends{glob.front(), close == std::string_view::npos ? ' ' : glob[close]};
            const std::string_view body = glob.substr(1, close - 1);
            choices = ends == "[]" ? classMembers(body) : ends == "{}" ? split(body, ',') : Texts();
            length = close + 1;
        }
        if (choices.empty() || spellings.size() * choices.size() > mostAlternatives) {
            return {};
        }
        Texts longer;
        for (const std::string& start : spellings) {
            for (const std::string& choice : choices) {
                longer.push_back(start + choice);
            }
        }
        spellings = std::move(longer);
        glob.remove_prefix(length);
    }
    return spellings;
}

/// With a `*` for everything from the first sign that we lack to the last.
Translation spelledOrBlurred(const std::string& glob, Verdict verdict) {
    Texts spellings = spelledOut(glob);
    if (!spellings.empty() || verdict == Verdict::Allow) {
        const bool exact = !spellings.empty();
        return {std::move(spellings), exact};
    }
    const std::string end = glob.substr(glob.find_last_of(foreignSyntax) + 1);
    return {{glob.substr(0, glob.find_first_of(foreignSyntax)) + "*" + end}, false};
}

std::string withStarsAs(std::string_view text, std::string_view stars) {
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '*') {
            out += text[at];
        } else if (at == 0 || text[at - 1] != '*') {
            out += stars;
        }
    }
    return out;
}

/// OpenShell's manual lets a `*` cross a slash and its engine does not, so each verdict takes the
/// reading that allows less.
std::string withSegmentStars(const std::string& pattern, Verdict verdict, bool& exact) {
    Texts segments = split(pattern, '/');
    for (std::string& segment : segments) {
        if (segment != "**" && hasStar(segment)) {
            exact = false;
            // A whole segment "**" could also stand for no segment; three stars cannot.
            segment = withStarsAs(segment, verdict == Verdict::Allow ? "*" : segment == "*" ? "***" : "**");
        }
    }
    return join(segments, "/");
}

bool coversPattern(const std::string& outer, const std::string& inner) {
    if (outer == inner || outer == "/**") {
        return true;
    }
    if (!hasStar(inner)) {
        return policy::globMatches(outer, inner);
    }
    const std::size_t star = outer.find('*');
    return outer.ends_with(anythingBelow) && star == outer.size() - anythingBelow.size() + 1 &&
           inner.starts_with(outer.substr(0, star)) && !inner.substr(star).starts_with("**");
}

} // namespace

Translation translatePath(const std::string& glob, Verdict verdict) {
    const std::string rooted = glob.starts_with("**") ? "/" + glob : glob;
    if (!rooted.starts_with('/')) {
        return {verdict == Verdict::Allow ? Texts() : Texts{"/**"}, false};
    }
    Translation result = spelledOrBlurred(rooted, verdict);
    for (std::string& pattern : result.patterns) {
        pattern = withSegmentStars(pattern, verdict, result.exact);
        if (pattern.size() > 3 && pattern.ends_with("/**")) {
            pattern.replace(pattern.size() - 3, 3, anythingBelow);
        }
    }
    return result;
}

Translation translateNames(const Texts& globs, Verdict verdict) {
    Translation all;
    for (const std::string& glob : globs) {
        const Translation one = spelledOrBlurred(glob, verdict);
        all.patterns.insert(all.patterns.end(), one.patterns.begin(), one.patterns.end());
        all.exact = all.exact && one.exact;
    }
    return all;
}

Translation translatePrograms(const Texts& binaries, Verdict verdict) {
    Translation all;
    for (const std::string& binary : binaries) {
        const std::string path = binary.starts_with("**") ? "/" + binary : binary;
        // A bare name matches nothing in OpenShell, and a program in any folder here.
        if (path.starts_with('/') &&
            (!hasStar(path) || path.find_first_of(foreignSyntax) == std::string::npos)) {
            all.patterns.push_back(path);
        } else {
            all.exact = false;
        }
    }
    return all.exact || verdict == Verdict::Allow ? all : Translation{{}, false};
}

Texts withDotsInStars(const Texts& patterns) {
    Texts dotted;
    for (const std::string& pattern : patterns) {
        for (std::size_t at = pattern.find('*'); at != std::string::npos && pattern != "**";
             at = pattern.find('*', at + 1)) {
            dotted.push_back(std::string(pattern).insert(at, "*."));
        }
    }
    return dotted;
}

std::string enclosingHost(const std::string& glob) {
    const std::size_t last = glob.find_last_of("*?]}");
    if (!glob.empty() && (last == std::string::npos || glob.find(':') != std::string::npos)) {
        return glob;
    }
    const std::size_t dot = glob.find('.', last);
    return dot == std::string::npos ? "*" : "*" + glob.substr(dot);
}

bool hostGlobMatches(const std::string& glob, const std::string& host) {
    return policy::globMatches(replaced(toLower(glob), ".", "/"), replaced(host, ".", "/"));
}

bool hostsMayOverlap(const std::string& left, const std::string& right) {
    const std::string one = enclosingHost(toLower(left));
    const std::string other = enclosingHost(toLower(right));
    return policy::wildcardMatches(one, other) || policy::wildcardMatches(other, one);
}

bool pathsMayOverlap(const std::string& left, const std::string& right) {
    if (!hasStar(left) || !hasStar(right)) {
        return policy::globMatches(left, right) || policy::globMatches(right, left);
    }
    const std::size_t literal = std::min(left.find('*'), right.find('*'));
    return left.compare(0, literal, right, 0, literal) == 0;
}

Translation commonPaths(const Texts& left, const Texts& right, Verdict verdict) {
    Translation common;
    const auto add = [&common](const std::string& pattern) {
        if (std::ranges::count(common.patterns, pattern) == 0) {
            common.patterns.push_back(pattern);
        }
    };
    for (const std::string& one : left) {
        for (const std::string& other : right) {
            if (coversPattern(one, other)) {
                add(other);
            } else if (coversPattern(other, one)) {
                add(one);
            } else if (pathsMayOverlap(one, other)) {
                common.exact = false;
                if (verdict != Verdict::Allow) {
                    add(other);
                }
            }
        }
    }
    return common;
}

} // namespace nodgate::drafting::openshell
