#include "core/injection/sentences.h"

#include "core/base/text.h"
#include "core/injection/readings.h"
#include "core/scan/alphabet.h"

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

constexpr scan::ByteTable<char> lowerCase(lowered);
constexpr scan::ByteTable<bool> inWord(isWordByte);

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
    explicit Splitter(std::string_view passage) : m_text(passage) {
        constexpr std::size_t shortSentence = 8;
        m_out.list.reserve(passage.size() / shortSentence + 2);
        grow(2 * passage.size() + shortSentence);
    }

    Sentences run() {
        startSentence();
        startLine();
        for (; m_at < m_text.size(); ++m_at) {
            read(m_text[m_at]);
        }
        endSentence();
        return std::move(m_out);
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

    /// The sentence that is under way.
    std::string_view written() const { return {m_out.texts.data() + m_start, m_size - m_start}; }

    /// Makes room for so many more bytes, and has the sentences so far point into it.
    [[gnu::noinline]] void grow(std::size_t more) {
        std::vector<char> texts(2 * m_size + more);
        std::vector<Quoting> quotings(texts.size());
        std::ranges::copy(m_out.texts, texts.begin());
        std::ranges::copy(m_out.quotings, quotings.begin());
        std::size_t at = 0;
        for (Sentence& sentence : m_out.list) {
            sentence.text = {texts.data() + at, sentence.text.size()};
            sentence.quoting = {quotings.data() + at, sentence.text.size()};
            at += sentence.text.size();
        }
        m_out.texts = std::move(texts);
        m_out.quotings = std::move(quotings);
    }

    /// Appends `bytes` in lower case.
    [[gnu::always_inline]] void write(std::string_view bytes) {
        if (m_size + bytes.size() > m_out.texts.size()) [[unlikely]] {
            grow(m_out.texts.size() + bytes.size());
        }
        const Quoting how = quoting();
        char* text = m_out.texts.data() + m_size;
        Quoting* quotings = m_out.quotings.data() + m_size;
        m_size += bytes.size();
        for (const char c : bytes) {
            *text++ = lowerCase(c);
            *quotings++ = how;
        }
    }

    [[gnu::always_inline]] void put(char c) {
        if (c != ' ' || !written().ends_with(' ')) {
            write({&c, 1});
            m_hidden |= c != ' ' && c != ',' && !m_hiddenUntil.empty();
        }
    }

    /// Nothing within a word changes how it is quoted, so it is put at once.
    void putWord() {
        const std::size_t end = m_hiddenUntil.empty() ? scan::runEnd(m_text, m_at, inWord) : m_at + 1;
        write(m_text.substr(m_at, end - m_at));
        m_at = end - 1;
        m_hidden |= !m_hiddenUntil.empty();
    }

    void clause() {
        put(' ');
        if (!written().ends_with(" , ")) {
            write(", ");
        }
    }

    void startSentence() {
        m_start = m_size;
        m_begin = m_at;
        m_hidden = false;
        write(" , ");
    }

    void endSentence() {
        clause();
        if (written().size() == 3) {
            m_size = m_start; // It is empty.
        } else {
            m_out.list.push_back({written(), std::span(m_out.quotings).subspan(m_start, m_size - m_start),
                                  m_begin, m_at, m_hidden});
        }
        startSentence();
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
        if (inWord(c)) {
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
    Sentences m_out;
    std::size_t m_size = 0;  ///< How much of its texts is written.
    std::size_t m_start = 0; ///< Where the sentence that is under way begins in them,
    std::size_t m_begin = 0; ///< and in the passage.
    bool m_hidden = false;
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

Sentences splitSentences(std::string_view passage) {
    return Splitter(passage).run();
}

} // namespace nodgate::injection
