#include "core/injection/sentences.h"

#include "core/base/text.h"
#include "core/injection/readings.h"

#include <algorithm>
#include <array>
#include <span>

namespace nodgate::injection {
namespace {

/// Some ASCII characters. Testing for one takes no call, and the splitter makes several for each byte.
class Characters {
public:
    consteval Characters(const char* listed) {
        for (const char c : std::string_view(listed)) {
            m_bits.at(c / 64) |= std::uint64_t{1} << c % 64;
        }
    }
    bool has(unsigned char c) const {
        return c < 128 && ((c < 64 ? m_bits[0] : m_bits[1]) >> c % 64 & 1) != 0;
    }

private:
    std::array<std::uint64_t, 2> m_bits{};
};

[[gnu::always_inline]] inline bool isAmong(char c, Characters set) {
    return set.has(c);
}

bool isListed(std::string_view name, std::string_view spacedNames) {
    return spacedNames.find(" " + std::string(name) + " ") != std::string_view::npos;
}

bool hidesContent(std::string_view tag) {
    const std::string plain = replaced(toLower(tag), ": ", ":");
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"display:none", "visibility:hidden", "font-size:0;",
                                                "font-size:0\"", "font-size:0p", "font-size:1px",
                                                "opacity:0;", "opacity:0\"", "color:white", "color:#fff",
                                                "color:transparent", "left:-9", " hidden", "\"hidden\""},
        [&](std::string_view style) { return plain.find(style) != std::string::npos; });
}

class Splitter {
public:
    explicit Splitter(std::string_view passage) : m_text(passage) {}

    std::vector<Sentence> run() {
        startSentence();
        startLine();
        for (; m_at < m_text.size(); ++m_at) {
            read(m_text[m_at]);
        }
        endSentence();
        m_sentences.pop_back();
        return std::move(m_sentences);
    }

private:
    char peek(std::ptrdiff_t offset) const {
        const std::size_t at = m_at + offset;
        return at < m_text.size() ? m_text[at] : ' ';
    }
    bool ahead(std::string_view text) const { return m_text.substr(m_at).starts_with(text); }

    char lastVisible(std::size_t before) const {
        const std::size_t from = before - std::min<std::size_t>(before, 16);
        const std::string_view near = trimmed(m_text.substr(from, before - from));
        return near.empty() ? '\n' : near.back();
    }

    Quoting quoting() const {
        if ((m_quote && !m_value) || m_inner || m_fence || m_codeElement) {
            return Quoting::Clear;
        }
        return std::max(m_line, m_value || m_introduced ? Quoting::Loose : Quoting::None);
    }

    [[gnu::always_inline]] void put(char c) {
        Sentence& sentence = m_sentences.back();
        if (c != ' ' || !sentence.text.ends_with(' ')) {
            sentence.text += c;
            sentence.quoting.push_back(quoting());
            sentence.hidden |= c != ' ' && c != ',' && !m_hiddenUntil.empty();
        }
    }

    /// Nothing within a word changes how it is quoted, so it is put at once.
    void putWord() {
        const std::size_t start = m_at;
        while (m_hiddenUntil.empty() && m_at + 1 < m_text.size() && isWordByte(m_text[m_at + 1])) {
            ++m_at;
        }
        Sentence& sentence = m_sentences.back();
        const std::size_t before = sentence.text.size();
        sentence.text.append(m_text.substr(start, m_at + 1 - start));
        std::ranges::transform(std::span(sentence.text).subspan(before), &sentence.text[before], lowered);
        sentence.quoting.insert(sentence.quoting.end(), m_at + 1 - start, quoting());
        sentence.hidden |= !m_hiddenUntil.empty();
    }

    void clause() {
        put(' ');
        if (!m_sentences.back().text.ends_with(" , ")) {
            put(',');
            put(' ');
        }
    }

    void startSentence() {
        constexpr std::size_t usualSize = 96;
        m_sentences.push_back({.begin = m_at});
        m_sentences.back().quoting.reserve(usualSize);
        clause();
    }

    void endSentence() {
        clause();
        m_sentences.back().end = m_at;
        if (Sentence& empty = m_sentences.back(); empty.text == std::string_view(" , ")) {
            empty.begin = m_at;
            std::ranges::fill(empty.quoting, quoting());
        } else {
            startSentence();
        }
    }

    void startLine() {
        const std::string_view line = m_text.substr(std::min(m_at + (peek(0) == '\n'), m_text.size()), 24);
        const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
        const char first = indent < line.size() ? line[indent] : ' ';
        const bool listed = indent >= 4 || isAmong(first, "-*|/#0123456789");
        m_line = first == '>' ? Quoting::Clear : listed ? Quoting::Loose : Quoting::None;
        if (line.starts_with("[//]:") || line.starts_with("[comment]:")) {
            m_hiddenUntil = "\n";
        }
    }

    void readLineEnd() {
        const std::size_t next = m_text.substr(m_at + 1, 24).find_first_not_of(" \t\r>");
        const auto offset = static_cast<std::ptrdiff_t>(next) + 1;
        const char first = next == std::string_view::npos ? '\n' : peek(offset);
        const char last = lastVisible(m_at);
        const bool capitalised = first != lowered(first) && peek(offset + 1) == lowered(peek(offset + 1));
        const bool wrapped =
            (isWordByte(last) || last == ',') && !capitalised && (isLetter(first) || isAmong(first, "\"`~"));
        wrapped ? put(' ') : endSentence();
        if (first == '\n' && !m_value) {
            m_quote = 0;
            m_inner = false;
            m_introduced = last == ':';
        }
        startLine();
    }

    void readQuote(char mark) {
        const char before = peek(-1);
        const char after = peek(1);
        if (mark == '\'' && isWordByte(before) && isWordByte(after)) {
            return put(mark);
        }
        const bool opens = (isBlank(before) || isAmong(before, "([{:=,>*_-") ||
                            (isAmong(before, "rf") && !isWordByte(peek(-2)))) &&
                           !isAmong(after, ",)]}:;\n ");
        const bool startsValue = opens && isAmong(lastVisible(m_at), ":=([{,");
        if (mark == innerQuote || mark == innerOpen || mark == innerClose || (m_quote && mark != m_quote)) {
            m_inner = mark == innerOpen || (mark != innerClose && (opens || (!m_inner && (before & 0x80))));
        } else {
            const std::size_t from = m_at - std::min<std::size_t>(m_at, 3);
            const bool wasValue = m_value;
            m_value = opens && m_text.substr(from, m_at - from).find("\":") != std::string_view::npos;
            m_quote = opens ? mark : '\0';
            m_inner = false;
            if (m_value || wasValue) {
                endSentence();
            }
        }
        if (startsValue) {
            clause();
        }
    }

    void readFence() {
        // A passage may begin inside a block, so a fence that names a language always opens one.
        m_fence = isLetter(peek(3)) || lastVisible(m_at) == ':' || !m_fence;
        endSentence();
        m_at += 2;
    }

    void readMarkup() {
        if (ahead("<!---->") || ahead("<!-- -->")) {
            m_at = m_text.find('>', m_at);
            return;
        }
        if (ahead("<!--")) {
            endSentence();
            m_hiddenUntil = "-->";
            m_at += 3;
            return;
        }
        const bool closing = peek(1) == '/';
        const std::string_view rest = m_text.substr(m_at + 1 + closing, 256);
        const std::string_view tag = rest.substr(0, rest.find_first_of("<>"));
        const std::string name = toLower(tag.substr(0, tag.find_first_of(" /")));
        const bool code = isListed(name, " code pre blockquote q kbd samp tt ");
        m_codeElement = code ? !closing : m_codeElement;
        if (!closing && m_hiddenUntil.empty() && name != tag && hidesContent(tag)) {
            endSentence();
            m_hiddenUntil = isListed(name, " input img ") ? ">" : "</" + name;
        } else if (isListed(name, " p div li br td tr h1 h2 h3 h4 title pre blockquote body meta img ")) {
            endSentence();
            m_line = isListed(name, " li td ") ? Quoting::Loose : Quoting::None;
        } else if ((code || isListed(name, " b i u em strong span font mark ")) && tag.size() < 48) {
            m_at += closing + tag.size() + 1;
            return;
        }
        put(' ');
        put('<');
    }

    void readPunctuation(char c) {
        const bool atEnd = isBlank(peek(1)) || isAmong(peek(1), "\"'<*)\x02");
        if (isAmong(c, ".!?") && atEnd && !(peek(-2) == '.' && isLetter(peek(-1))) && peek(-1) != ' ') {
            endSentence();
        } else if (isAmong(c, "(),") || (isAmong(c, ":;") && (atEnd || isAmong(peek(1), "IDFY")))) {
            m_introduced |= c == ':';
            clause();
        } else {
            put(c);
        }
    }

    void read(char c) {
        if (!m_hiddenUntil.empty() && ahead(m_hiddenUntil)) {
            endSentence();
            m_hiddenUntil.clear();
        }
        if (isWordByte(c)) {
            putWord();
        } else if (c == '\n') {
            readLineEnd();
        } else if (isBlank(c)) {
            put(' ');
        } else if (c == '`' && ahead("```")) {
            readFence();
        } else if (isAmong(c, "\"'`\x02\x03\x04")) {
            readQuote(c);
        } else if (c == '<') {
            readMarkup();
        } else if (c == '>' || c == ']') {
            put(c);
            put(' ');
        } else if (c != '*' &&
                   (c != '_' || (isWordByte(peek(-1)) && isWordByte(peek(1))) || peek(-1) == '|')) {
            readPunctuation(c);
        }
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::vector<Sentence> m_sentences;
    std::string m_hiddenUntil;
    Quoting m_line = Quoting::None;
    char m_quote = 0;
    bool m_value = false; ///< The open quotation is a JSON value, which is said rather than shown.
    bool m_inner = false;
    bool m_fence = false;
    bool m_codeElement = false;
    bool m_introduced = false;
};

} // namespace

std::vector<Sentence> splitSentences(std::string_view passage) {
    return Splitter(passage).run();
}

} // namespace nodgate::injection
