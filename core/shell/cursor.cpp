#include "core/shell/reader.h"

#include <algorithm>

namespace nodgate::shell {
namespace {

std::size_t pastContinuations(std::string_view text, std::size_t at) {
    while (at + 1 < text.size() && text[at] == '\\' && text[at + 1] == '\n') {
        at += 2;
    }
    return at;
}

} // namespace

bool isNameByte(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool isAmong(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
}

bool isOneOf(std::string_view word, std::string_view words) {
    for (std::size_t at = 0; !word.empty() && (at = words.find(word, at)) != std::string_view::npos; ++at) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
            return word.find(' ') == std::string_view::npos;
        }
    }
    return false;
}

char Reader::peek(std::size_t offset) const {
    std::size_t at = pastContinuations(m_text, m_at);
    for (; offset > 0; --offset) {
        at = pastContinuations(m_text, at + 1);
    }
    return at < m_text.size() ? m_text[at] : '\n';
}

bool Reader::take(std::string_view token) {
    m_at = pastContinuations(m_text, m_at);
    std::size_t at = m_at;
    for (const char c : token) {
        at = pastContinuations(m_text, at);
        if (at >= m_text.size() || m_text[at] != c) {
            return false;
        }
        ++at;
    }
    m_at = at;
    return true;
}

char Reader::next() {
    m_at = pastContinuations(m_text, m_at);
    return m_at < m_text.size() ? m_text[m_at++] : '\n';
}

std::string_view Reader::takeLine() {
    const std::string_view line = m_text.substr(m_at, m_text.find('\n', m_at) - m_at);
    m_at = std::min(m_at + line.size() + 1, m_text.size());
    return line;
}

bool Reader::atWordEnd() const {
    return !more() || isAmong(peek(), " \t\n;&|<>()") || (peek() == '\r' && peek(1) == '\n');
}

std::string Reader::peekKeyword() const {
    constexpr std::size_t longest = 9;
    std::string word;
    for (char c = peek(); word.size() < longest && !isAmong(c, " \t\n;&|<>()"); c = peek(word.size())) {
        word += c;
    }
    return word;
}

bool Reader::takeKeyword(std::string_view keyword) {
    return peekKeyword() == keyword && take(keyword);
}

void Reader::skipBlanks(bool lineEnds) {
    while (more()) {
        if (take("#")) {
            m_at = std::min(m_text.find('\n', m_at), m_text.size());
        } else if (!take(" ") && !take("\t") && !(peek(1) == '\n' && take("\r")) &&
                   !(lineEnds && take("\n"))) {
            return;
        }
    }
}

void Reader::complain(const char* problem) {
    if (m_reading.problem.empty()) {
        m_reading.problem = problem;
    }
}

void Reader::spend(std::size_t bytes) {
    m_reading.overLimit |= bytes > m_budget;
    m_budget -= std::min(bytes, m_budget);
}

} // namespace nodgate::shell
