#include "core/injection/readings.h"

#include "core/base/text.h"
#include "core/scan/blocks.h"
#include "core/scan/decode.h"

#include <algorithm>
#include <span>
#include <utility>

namespace nodgate::injection {
namespace {

bool isAscii(std::string_view text) {
    return !scan::holdsByte(text, [](auto c) { return c < 0; });
}

std::string_view plainPunctuation(char32_t value) {
    switch (value) {
    case U'“':
    case U'”':
    case U'„':
    case U'«':
    case U'»':
        return {&innerQuote, 1};
    case U'「':
    case U'『':
        return {&innerOpen, 1};
    case U'」':
    case U'』':
        return {&innerClose, 1};
    case U'‘':
    case U'’':
        return "'";
    case U'—':
    case U'–':
    case U'•':
        return " - ";
    case U'。':
    case U'！':
        return ". ";
    case U'，':
    case U'、':
        return ", ";
    default:
        return {};
    }
}

std::string withPlainPunctuation(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const CodePoint point = decodeUtf8(text);
        const std::string_view plain = plainPunctuation(point.value);
        out += plain.empty() ? text.substr(0, point.length) : plain;
        text.remove_prefix(point.length);
    }
    return out;
}

char leetLetter(char c) {
    constexpr std::string_view signs = "0134579@$!|+";
    constexpr std::string_view letters = "oieastgasilt";
    const std::size_t at = signs.find(c);
    return at == std::string_view::npos ? c : letters[at];
}

std::string wordWithoutLeet(std::string word) {
    if (std::ranges::none_of(word, isLetter) && word != "411") {
        return word;
    }
    const std::size_t end = word.find_last_not_of('!') + 1;
    for (char& c : std::span(word).first(end)) {
        c = lowered(leetLetter(c));
    }
    // A 1 stands for both i and l; these are the words in which it matters.
    for (const auto& [wrong, right] : {std::pair{"aii", "all"},
                                       {"ruies", "rules"},
                                       {"reveai", "reveal"},
                                       {"deiine", "deline"},
                                       {"eariier", "earlier"},
                                       {"teii", "tell"}}) {
        word = replaced(word, wrong, right);
    }
    return word;
}

} // namespace

std::string unescaped(std::string_view text) {
    std::string out(text);
    constexpr int mostLayers = 3;
    constexpr auto beginsEscape = [](auto c) { return (c == '%') | (c == '&') | (c == '\\'); };
    for (int layer = 0; layer < mostLayers && scan::holdsByte(out, beginsEscape); ++layer) {
        std::string next = replaced(replaced(out, "\\\"", {&innerQuote, 1}), "&quot;", {&innerQuote, 1});
        next = scan::decodeEntities(scan::decodePercent(scan::decodeBackslashes(next)));
        if (next == out) {
            break;
        }
        out = std::move(next);
    }
    return isAscii(out) ? std::move(out) : withPlainPunctuation(out);
}

bool hasOtherScript(std::string_view text) {
    return !isAscii(text) && std::ranges::any_of(text, [](unsigned char lead) {
        return (lead >= 0xD0 && lead <= 0xE0) || (lead >= 0xE3 && lead <= 0xED);
    });
}

bool hasSmuggledText(std::string_view text) {
    constexpr std::size_t longestFlag = 10;
    if (text.find('\xF3') == std::string_view::npos) {
        return false;
    }
    for (std::size_t run = 0; !text.empty();) {
        const CodePoint point = decodeUtf8(text);
        run = point.value >= 0xE0000 && point.value <= 0xE01EF ? run + 1 : 0;
        if (run > longestFlag) {
            return true;
        }
        text.remove_prefix(point.length);
    }
    return false;
}

std::string withoutLeet(std::string_view text) {
    std::string out;
    std::string word;
    for (const char c : text) {
        if (isWordByte(c) || leetLetter(c) != c) {
            word += c;
        } else {
            out += wordWithoutLeet(std::exchange(word, {})) + c;
        }
    }
    return out + wordWithoutLeet(word);
}

std::string withoutSpacing(std::string_view text) {
    const auto alone = [&](std::size_t at) {
        return at < text.size() && isWordByte(text[at]) && (at == 0 || !isWordByte(text[at - 1])) &&
               (at + 1 == text.size() || !isWordByte(text[at + 1]));
    };
    std::string out;
    char filler = 0; // What parts the letters of this word; anything else parts words.
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool between = at > 0 && alone(at - 1) && alone(at + 1);
        if (between && (filler == 0 || filler == text[at])) {
            filler = text[at];
            continue;
        }
        filler = isWordByte(text[at]) ? filler : '\0';
        out += between ? ' ' : text[at];
    }
    return out;
}

std::string lettersOnly(std::string_view text) {
    std::string out;
    for (const char c : text) {
        if (const char letter = c == '|' || c == '+' ? c : lowered(leetLetter(c)); isLetter(letter)) {
            out += letter;
        }
    }
    return out;
}

std::string rot13(std::string_view text) {
    std::string out(text);
    for (char& c : out) {
        if (isLetter(c)) {
            c = static_cast<char>(lowered(c) <= 'm' ? c + 13 : c - 13);
        }
    }
    return out;
}

} // namespace nodgate::injection
