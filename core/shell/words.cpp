#include "core/base/text.h"
#include "core/scan/decode.h"
#include "core/shell/reader.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

namespace nodgate::shell {
namespace {

/// What a substitution is likely to print, where that can be told without running it.
std::optional<std::string> plainOutput(const Script& script) {
    const bool decoded = script.size() == 2 && script[1].piped && script[1].words.size() == 2 &&
                         script[1].words[0].text == "base64" &&
                         isOneOf(script[1].words[1].text, "-d --decode");
    if ((script.size() != 1 && !decoded) || script[0].words.size() < 2 || !script[0].redirects.empty() ||
        !isOneOf(script[0].words[0].text, "echo printf which")) {
        return std::nullopt;
    }
    std::vector<std::string> parts;
    for (const Word& word : std::span(script[0].words).subspan(1)) {
        if (!word.substituted.empty()) {
            return std::nullopt;
        }
        if (!isOneOf(word.text, "-n -e -ne -en %s")) {
            parts.push_back(scan::decodeBackslashes(word.text));
        }
    }
    return decoded ? scan::decodeBase64(join(parts, "")) : join(parts, " ");
}

/// Decodes the escape of $'...' that `text` begins with, after its backslash, and returns its length.
std::size_t decodeEscape(std::string_view text, std::string& out) {
    constexpr std::string_view letters = "abeEfnrtv\\'\"?";
    constexpr std::string_view meanings = "\a\b\x1B\x1B\f\n\r\t\v\\'\"?";
    if (const std::size_t at = letters.find(text[0]); at != std::string_view::npos) {
        out += meanings[at];
        return 1;
    }
    if (text[0] == 'c' && text.size() > 1) {
        out += static_cast<char>(text[1] & 0x1F);
        return 2;
    }
    const std::size_t skip = isAmong(text[0], "xuU") ? 1 : 0;
    const std::string_view digits = text.substr(skip, text[0] == 'x'   ? 2
                                                      : text[0] == 'u' ? 4
                                                      : text[0] == 'U' ? 8
                                                                       : 3);
    std::uint32_t code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, skip ? 16 : 8).ptr;
    if (end == digits.data()) {
        out += '\\';
        return 0;
    }
    isAmong(text[0], "uU") ? appendUtf8(out, code) : out.push_back(static_cast<char>(code));
    return skip + static_cast<std::size_t>(end - digits.data());
}

} // namespace

Word Reader::readOperand() {
    skipBlanks();
    const std::size_t start = m_at;
    Draft word;
    readWord(word);
    if (m_at == start) {
        complain("a word that is missing");
    }
    return word.whole();
}

void Reader::readWord(Draft& word) {
    if (peek() == '~' && isAmong(peek(1), "/ \t\n;&|<>()") && take("~")) {
        expand(word, "HOME", true, true);
    } else if (peek() == '~' && isAmong(peek(1), "+-")) {
        word.add(Draft::Gap);
    }
    while (more()) {
        if (take("<(") || take(">(")) {
            word.add("/dev/fd/", Draft::Implied);
            word.add(Draft::Gap);
            std::ranges::move(readList(true), std::back_inserter(word.substituted));
        } else if (atWordEnd()) {
            break;
        } else if (!readQuotes(word)) {
            readPiece(word, false);
        }
    }
}

bool Reader::readQuotes(Draft& word) {
    if (take("'")) {
        const std::size_t end = m_text.find('\'', m_at);
        word.add(m_text.substr(m_at, end - m_at));
        m_at = std::min(end, m_text.size() - 1) + 1;
        if (end == std::string_view::npos) {
            complain("a quote that is not closed");
        }
    } else if (take("$'")) {
        word.add(readEscapedString());
    } else if (take("\"") || take("$\"")) {
        while (!take("\"")) {
            if (!more()) {
                complain("a quote that is not closed");
                break;
            }
            readPiece(word, true);
        }
    } else {
        return false;
    }
    word.add(Draft::Quoted);
    return true;
}

std::string Reader::readEscapedString() {
    const std::size_t start = m_at;
    while (m_at < m_text.size() && m_text[m_at] != '\'') {
        m_at += m_text[m_at] == '\\' ? 2 : 1;
    }
    std::string_view raw = m_text.substr(start, m_at - start);
    if (m_at >= m_text.size() || raw.find("\\x{") != std::string_view::npos) {
        complain("a $'...' that cannot be read");
    }
    m_at = std::min(m_at + 1, m_text.size());
    std::string text;
    while (!raw.empty()) {
        const bool escape = raw[0] == '\\' && raw.size() > 1;
        text.append(escape ? 0 : 1, raw[0]);
        raw.remove_prefix(1 + (escape ? decodeEscape(raw.substr(1), text) : 0));
    }
    return text.substr(0, text.find('\0'));
}

std::string Reader::readName() {
    std::string name;
    while (isNameByte(peek())) {
        name += next();
    }
    return name;
}

void Reader::readPiece(Draft& word, bool quoted) {
    if (take("`")) {
        return readBackquotes(word, quoted);
    }
    if (!more()) {
        return;
    }
    const char c = next();
    if (c == '\\' && more() && (!quoted || isAmong(m_text[m_at], "\"\\$`"))) {
        return word.add(m_text.substr(m_at++, 1));
    }
    if (c != '$') {
        return word.add({&c, 1}, quoted ? 0 : Draft::Bare);
    }
    if ((take("((") && readArithmetic(word, "))")) || (take("[") && readArithmetic(word, "]"))) {
        return;
    }
    if (take("(")) {
        substitute(word, readList(true), quoted);
    } else if (take("{")) {
        readParameter(word, quoted);
    } else if (isAmong(peek(), "?#$!-")) {
        word.guess(std::string{c, next()}, true);
    } else if (isAmong(peek(), "@*0123456789")) {
        word.guess("${1}", next() != '@' && quoted);
    } else if (isNameByte(peek())) {
        const std::string name = readName();
        // Braces come first, so they can lengthen the name.
        expand(word, name, quoted, quoted || !isAmong(peek(), "{,}"));
    } else if (!quoted && isAmong(peek(), ",}=~^")) {
        word.guess("$", false); // Braces, or zsh, can make an expansion of it.
    } else {
        word.add("$");
    }
}

void Reader::readParameter(Draft& word, bool quoted) {
    m_reading.overLimit |= ++m_depth > maxNesting;
    if (isAmong(peek(), " \t\n|(")) {
        complain("an expansion that can run commands");
    }
    const std::string name = readName();
    Draft inner;
    bool closed = false;
    while (more() && !(closed = take("}"))) {
        if (quoted && peek() == '\'') {
            // Whether these quotes count depends on the operator and on the shell.
            next();
            const std::size_t end = m_text.find_first_of("'}$`\"\\", m_at);
            if (end == std::string_view::npos || m_text[end] != '\'') {
                complain("a single quote within \"${...}\"");
            } else {
                m_at = end + 1;
            }
        } else if (!quoted && (take("<(") || take(">("))) {
            std::ranges::move(readList(true), std::back_inserter(inner.substituted));
        } else if (!readQuotes(inner)) {
            readPiece(inner, quoted);
        }
    }
    --m_depth;
    Word rest = inner.whole();
    if (!closed || rest.text.ends_with("@P")) {
        complain(closed ? "an expansion that can run commands" : "a ${ that is not closed");
    }
    m_wary |= !rest.shape.empty();
    std::ranges::move(rest.substituted, std::back_inserter(word.substituted));
    if (rest.text.find('@') != std::string::npos || rest.text.starts_with('!') ||
        rest.text.find("${1}") != std::string::npos) {
        word.add(Draft::WideGap);
    }
    if (rest.text == ":0:1" && isOneOf(name, "PATH HOME PWD SHELL")) {
        word.guess("/", quoted);
    } else if (!m_variables.contains(name) && name != "HOME" &&
               (rest.text.starts_with(":-") || rest.text.starts_with(":="))) {
        word.guess(rest.text.substr(2), quoted);
    } else {
        expand(word, name, quoted, rest.shape.empty());
    }
}

void Reader::readBackquotes(Draft& word, bool quoted) {
    std::string inner;
    while (more() && m_text[m_at] != '`') {
        if (m_text[m_at] == '\\' && m_at + 1 < m_text.size()) {
            const char escaped = m_text[++m_at];
            inner.append(isAmong(escaped, quoted ? "`\\$\"" : "`\\$") ? 0 : 1, '\\');
        }
        inner += m_text[m_at++];
    }
    if (!take("`")) {
        complain("a backquote that is not closed");
    }
    const std::string_view outer = std::exchange(m_text, inner);
    const std::size_t resume = std::exchange(m_at, 0);
    Script script = readList(false);
    m_text = outer;
    m_at = resume;
    substitute(word, std::move(script), quoted);
}

/// Where it turns out to be something else, such as `$((a) | b)`, goes back to the last opening sign.
bool Reader::readArithmetic(Draft& word, std::string_view closer) {
    const std::size_t start = m_at;
    const char opener = closer == "]" ? '[' : '(';
    m_reading.overLimit |= ++m_depth > maxNesting;
    Draft inner;
    bool suspect = false;
    char last = ' ';
    for (int open = 0; more() && (open > 0 || peek() != closer[0]);) {
        const char c = peek();
        open += c == opener ? 1 : c == closer[0] ? -1 : 0;
        // Quotes can hide the end, and two names in a row are a command for a shell that lacks (( )).
        const bool blank = isAmong(c, " \t");
        suspect |= opener == '(' && (c == '\'' || (blank && isNameByte(last) && isNameByte(peek(1))));
        last = blank ? last : c;
        if (!(opener == '[' && c == '\'' && readQuotes(inner)) && !(c == '"' && readQuotes(inner))) {
            readPiece(inner, true);
        }
    }
    --m_depth;
    if (!take(closer)) {
        spend(m_at - start);
        m_at = m_text.rfind(opener, start - 1);
        m_at = opener == '(' ? m_text.rfind(opener, m_at - 1) : m_at;
        return false;
    }
    Word sum = inner.whole();
    if (suspect || sum.shape.find("$(") != std::string::npos || sum.shape.find('`') != std::string::npos) {
        complain("arithmetic that cannot be read");
    }
    m_wary = true;
    word.add(Draft::Gap);
    std::ranges::move(sum.substituted, std::back_inserter(word.substituted));
    return true;
}

void Reader::substitute(Draft& word, Script script, bool quoted) {
    const bool alone = script.size() == 1 && script[0].words.size() == 1 && !m_reading.definesFunctions;
    const std::string program = alone ? script[0].words[0].shape : "";
    const std::string output = plainOutput(script).value_or("");
    spend(output.size());
    word.add(program == "pwd" ? "/" : "", Draft::Implied);
    word.guess(output, quoted || isOneOf(program, "pwd nproc"));
    std::ranges::move(script, std::back_inserter(word.substituted));
}

void Reader::expand(Draft& word, const std::string& name, bool quoted, bool plain) {
    const auto known = m_variables.find(name);
    if (name == "IFS") {
        return word.guess(" ", quoted);
    }
    if (known == m_variables.end()) {
        const bool folder = plain && isOneOf(name, "HOME PWD");
        word.add(folder ? "/" : "", Draft::Implied);
        return word.guess(name == "HOME" ? "~" : "${" + name + "}", quoted || folder);
    }
    const Word& value = known->second.value;
    spend(value.text.size());
    // Shells differ in whether they split and glob a variable.
    const bool oneWord = !value.text.empty() && value.text.find_first_of(" \t\n*?[") == std::string::npos;
    if (known->second.certain && plain && !m_wary && (quoted || oneWord)) {
        return word.add(value.text);
    }
    word.guess(value.text, quoted);
    // Without what they substitute in turn, so that variables cannot double a script again and again.
    for (const Command& command : value.substituted) {
        Command& copy = word.substituted.emplace_back(Command{.piped = command.piped, .syntax = true});
        for (const Word& each : command.words) {
            copy.words.push_back({Value::literal(each.text)});
            spend(each.text.size() + sizeof(Word));
        }
        spend(sizeof(Command));
    }
}

std::string withoutUnknowns(std::string_view text) {
    std::string out;
    for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
        out += text.substr(0, open);
        text.remove_prefix(std::min(text.find('}', open), text.size() - 1) + 1);
    }
    return out.append(text);
}

} // namespace nodgate::shell
