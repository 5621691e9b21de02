#include "core/mcp/shell.h"

#include "core/base/text.h"
#include "core/mcp/report.h"
#include "core/scan/decode.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace nodgate::mcp::shell {
namespace {

/// Marks a place where an expansion parts two words.
constexpr char wordBreak = '\x1F';

bool isNameByte(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool isAmong(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
}

/// What a substitution prints, where that can be told without running it.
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

class Parser {
public:
    explicit Parser(std::string_view text) : m_text(text) {}

    bool overLimit() const { return m_overLimit; }

    Script readScript(char closer) {
        Script script(1);
        m_overLimit |= ++m_depth > maxNesting;
        std::vector<std::pair<std::size_t, std::string>> hereDocuments;
        while (more() && (closer == '\0' || !take({&closer, 1}))) {
            if (take("\\\n") || take(" ") || take("\t") || take("\r")) {
                continue;
            }
            if (peek() == '#') {
                m_at = std::min(m_text.find('\n', m_at), m_text.size());
            } else if (take("<<<")) {
                script.back().words.push_back(readOperand(closer));
                script.back().input = script.back().words.back().text;
            } else if (take("<<-") || take("<<")) {
                hereDocuments.emplace_back(script.size() - 1, readOperand(closer).text);
            } else if (take("\n")) {
                for (const auto& [index, end] : std::exchange(hereDocuments, {})) {
                    script[index].input = readHereDocument(end);
                }
                nextCommand(script, script.back().piped && script.back().words.empty());
            } else if (std::string sign = readRedirectSign(); !sign.empty()) {
                script.back().redirects.push_back({std::move(sign), readOperand(closer)});
            } else if (take("||") || take(";") || take("&") || take(")") || take("{ ") || take(":()")) {
                nextCommand(script, false);
            } else if (take("|&") || take("|")) {
                nextCommand(script, true);
            } else {
                addWord(script.back(), closer);
            }
        }
        --m_depth;
        std::erase_if(script, [](const Command& it) { return it.words.empty() && it.redirects.empty(); });
        return script;
    }

private:
    bool more() const { return m_at < m_text.size() && !m_overLimit; }
    char peek(std::size_t offset = 0) const {
        return m_at + offset < m_text.size() ? m_text[m_at + offset] : ' ';
    }

    bool take(std::string_view text) {
        const bool there = m_text.substr(m_at).starts_with(text);
        m_at += there ? text.size() : 0;
        return there;
    }

    std::string_view takeUntil(char end) {
        const std::string_view text = m_text.substr(m_at, m_text.find(end, m_at) - m_at);
        m_at = std::min(m_at + text.size() + 1, m_text.size());
        return text;
    }

    static void nextCommand(Script& script, bool piped) {
        if (!script.back().words.empty() || !script.back().redirects.empty()) {
            script.emplace_back();
        }
        script.back().piped = piped;
    }

    std::string readHereDocument(const std::string& end) {
        std::string body;
        while (more()) {
            const std::string_view line = takeUntil('\n');
            if (trimmed(line) == end) {
                break;
            }
            body.append(line).push_back('\n');
        }
        return body;
    }

    std::string readRedirectSign() {
        const std::size_t skip = std::isdigit(static_cast<unsigned char>(peek())) || peek() == '&' ? 1 : 0;
        if (!isAmong(peek(skip), "<>") || peek(skip + 1) == '(') {
            return {};
        }
        const std::size_t length = isAmong(peek(skip + 1), ">&|") ? 2 : 1;
        m_at += skip + length;
        return std::string(m_text.substr(m_at - length, length));
    }

    Word readOperand(char closer) {
        while (take(" ") || take("\t")) {
        }
        return readWord(closer);
    }

    void addWord(Command& command, char closer) {
        const bool braces = peek() == '{' && command.words.empty();
        const bool group = peek() == '(' && command.words.empty();
        Word word = readWord(closer);
        const std::size_t equals = word.text.find('=');
        const bool assigns =
            equals != std::string::npos && equals > 0 &&
            std::all_of(word.text.begin(), word.text.begin() + std::ptrdiff_t(equals), isNameByte) &&
            (command.words.empty() || command.words.back().text.find('=') != std::string::npos ||
             isOneOf(command.words[0].text, "export local declare"));
        if (assigns) {
            m_variables[word.text.substr(0, equals)] = {word.text.substr(equals + 1), word.substituted};
        } else if (braces && word.text.ends_with('}')) {
            word.text = replaced(word.text.substr(1, word.text.size() - 2), ",", {&wordBreak, 1});
        } else if (group) {
            command.words.push_back({"subshell"});
        }
        if (assigns || word.text.find(wordBreak) == std::string::npos) {
            return command.words.push_back(std::move(word));
        }
        for (std::string& part : split(word.text, wordBreak)) {
            if (!part.empty() || !word.substituted.empty()) {
                command.words.push_back({std::move(part), std::exchange(word.substituted, {})});
            }
        }
    }

    Word readWord(char closer) {
        Word word;
        while (more() && (closer == '\0' || peek() != closer)) {
            if (take("<(") || take(">(") || take("(")) {
                substitute(word, ')', false);
            } else if (isAmong(peek(), " \t\r\n;&|<>)")) {
                break;
            } else if (take("'")) {
                word.text += takeUntil('\'');
            } else if (take("$'")) {
                word.text += scan::decodeBackslashes(takeUntil('\''));
            } else if (take("\"") || take("$\"")) {
                while (more() && !take("\"")) {
                    readPiece(word, true);
                }
            } else {
                readPiece(word, false);
            }
        }
        return word;
    }

    void readPiece(Word& word, bool quoted) {
        if (take("\\\n")) {
            return;
        }
        if (take("$(")) {
            substitute(word, ')', quoted);
        } else if (take("`")) {
            substitute(word, '`', quoted);
        } else if (take("${")) {
            expand(word, takeUntil('}'), quoted);
        } else if (peek() == '$' &&
                   (isAmong(peek(1), "@*") || std::isdigit(static_cast<unsigned char>(peek(1))))) {
            word.text += "${1}";
            m_at += 2;
        } else if (peek() == '$' && isNameByte(peek(1))) {
            const std::size_t start = ++m_at;
            while (isNameByte(peek())) {
                ++m_at;
            }
            expand(word, m_text.substr(start, m_at - start), quoted);
        } else {
            m_at +=
                peek() == '\\' && m_at + 1 < m_text.size() && (!quoted || isAmong(peek(1), "\"\\$`")) ? 1 : 0;
            word.text += m_text[m_at++];
        }
    }

    void insert(Word& word, const std::string& value, bool quoted) {
        m_expanded += value.size();
        m_overLimit |= m_expanded > maxExpansion;
        word.text += quoted ? value : replaced(value, " ", {&wordBreak, 1});
    }

    void substitute(Word& word, char closer, bool quoted) {
        Script script = readScript(closer);
        const std::optional<std::string> output = plainOutput(script);
        if (output) {
            insert(word, *output, quoted);
        }
        // That it was decoded is worth knowing too.
        if (!output || script.size() > 1) {
            std::ranges::move(script, std::back_inserter(word.substituted));
        }
    }

    void expand(Word& word, std::string_view expression, bool quoted) {
        const std::string name(expression.begin(), std::ranges::find_if_not(expression, isNameByte));
        const std::string_view rest = expression.substr(name.size());
        const auto known = m_variables.find(name);
        if (name == "IFS") {
            word.text += quoted ? ' ' : wordBreak;
        } else if (rest == ":0:1" && isOneOf(name, "PATH HOME PWD SHELL")) {
            word.text += '/';
        } else if (known != m_variables.end()) {
            insert(word, known->second.text, quoted);
            copyCommands(known->second.substituted, word);
        } else if (rest.starts_with(":-") || rest.starts_with(":=")) {
            insert(word, std::string(rest.substr(2)), quoted);
        } else {
            word.text += name == "HOME" ? "~" : "${" + name + "}";
        }
    }

    /// Without what they substitute in turn, so that variables cannot double a script again and again.
    void copyCommands(const Script& script, Word& into) {
        for (const Command& command : script) {
            Command& copy = into.substituted.emplace_back(Command{.piped = command.piped});
            for (const Word& word : command.words) {
                insert(copy.words.emplace_back(), word.text, true);
                m_expanded += sizeof(Word);
            }
            m_expanded += sizeof(Command);
        }
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::size_t m_depth = 0;
    std::size_t m_expanded = 0;
    bool m_overLimit = false;
    std::map<std::string, Word> m_variables;
};

} // namespace

std::optional<Script> parse(std::string_view text) {
    Parser parser(text);
    Script script = parser.readScript('\0');
    return parser.overLimit() ? std::nullopt : std::optional(std::move(script));
}

std::string withoutUnknowns(std::string_view text) {
    std::string out;
    for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
        out += text.substr(0, open);
        text.remove_prefix(std::min(text.find('}', open), text.size() - 1) + 1);
    }
    return out.append(text);
}

} // namespace nodgate::mcp::shell
