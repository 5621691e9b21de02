#include "core/highlight/syntax.h"

#include "core/base/text.h"

#include <optional>

namespace nodgate::highlight {
namespace {

/// Just past the enclosure's end; npos where the line ends first.
std::size_t endOf(const Enclosure& enclosure, std::string_view line, std::size_t at) {
    if (enclosure.close.empty()) {
        return line.size();
    }
    for (; at < line.size(); ++at) {
        if (line[at] == '\\' && enclosure.token == Token::Text) {
            ++at;
        } else if (line[at] == enclosure.close.front() && line.substr(at).starts_with(enclosure.close)) {
            return at + enclosure.close.size();
        }
    }
    return std::string_view::npos;
}

State openingAt(const Language& language, std::string_view line, std::size_t at) {
    for (std::size_t index = 0; index < language.enclosures.size(); ++index) {
        const Enclosure& enclosure = language.enclosures[index];
        if (line[at] != enclosure.open.front() || !line.substr(at).starts_with(enclosure.open)) {
            continue;
        }
        // Neither the # of $# or of a URL nor the apostrophe of "don't" begins anything.
        const bool glued = at > 0 && line[at - 1] != ' ' && line[at - 1] != '\t';
        const bool apostrophe =
            enclosure.open == "'" && at > 1 && isWordByte(line[at - 1]) && isWordByte(line[at - 2]);
        if (!(enclosure.open == "#" && glued) && !apostrophe) {
            return static_cast<State>(index + 1);
        }
    }
    return 0;
}

std::optional<Token> tokenOf(const Language& language, std::string_view word, std::string_view rest) {
    if (word.front() >= '0' && word.front() <= '9') {
        return Token::Number;
    }
    if (language.ignoresCase ? language.keywords.contains(toLower(word)) : language.keywords.contains(word)) {
        return Token::Keyword;
    }
    return rest.starts_with('(') ? std::optional(Token::Name) : std::nullopt;
}

} // namespace

State readLine(const Language& language, std::string_view line, State state, std::vector<Span>* spans) {
    for (std::size_t at = 0; at < line.size();) {
        const std::size_t begin = at;
        std::optional<Token> token;
        if (state == 0 && isWordByte(line[at])) {
            while (at < line.size() && isWordByte(line[at])) {
                ++at;
            }
            token = spans ? tokenOf(language, line.substr(begin, at - begin), line.substr(at)) : token;
        } else if (const State open = state != 0 ? state : openingAt(language, line, at); open == 0) {
            ++at;
        } else {
            const Enclosure& enclosure = language.enclosures[open - 1];
            const std::size_t end = endOf(enclosure, line, at + (state == 0 ? enclosure.open.size() : 0));
            state = end == std::string_view::npos && enclosure.spansLines ? open : 0;
            at = std::min(end, line.size());
            token = enclosure.token;
        }
        if (spans != nullptr && token) {
            spans->push_back({{begin, at}, *token});
        }
    }
    return state;
}

} // namespace nodgate::highlight
