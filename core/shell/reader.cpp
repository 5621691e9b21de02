#include "core/shell/reader.h"

#include <algorithm>
#include <array>
#include <utility>

namespace nodgate::shell {
namespace {

struct Keyword {
    std::string_view word;
    std::string_view follows; ///< Empty for one that opens a block.
    bool closes = false;
};

constexpr auto keywords = std::to_array<Keyword>({{"if"},
                                                  {"then", "if elif"},
                                                  {"elif", "then"},
                                                  {"else", "then"},
                                                  {"fi", "then else", true},
                                                  {"while"},
                                                  {"until"},
                                                  {"for"},
                                                  {"select"},
                                                  {"do", "while until for select"},
                                                  {"done", "do", true},
                                                  {"case"},
                                                  {"esac", "case", true},
                                                  {"{"},
                                                  {"}", "{", true}});

constexpr std::string_view declarations = "export local declare typeset readonly";
constexpr std::string_view changingVariables =
    "export local declare typeset readonly eval source . read readarray mapfile printf getopts let unset "
    "trap wait builtin command alias set shopt test [";
/// The shell gives these values of its own.
constexpr std::string_view specialVariables = "_ IFS PWD OLDPWD RANDOM SRANDOM SECONDS LINENO PIPESTATUS "
                                              "FUNCNAME GROUPS DIRSTACK HISTCMD UID EUID PPID "
                                              "EPOCHSECONDS EPOCHREALTIME SHELLOPTS";

/// Such as `set -euo pipefail`.
bool setsUsualOptions(const Command& command) {
    return command.words[0].text == "set" &&
           std::all_of(command.words.begin() + 1, command.words.end(), [](const Word& word) {
               return isOneOf(word.shape, "pipefail errexit nounset xtrace") ||
                      (word.shape.find_first_of("-+") == 0 &&
                       word.shape.find_first_not_of("euxo", 1) == std::string::npos);
           });
}

Word keywordWord(std::string_view keyword) {
    return {Value::literal(keyword)};
}

} // namespace

Reading Reader::read() {
    if (m_text.find(gap) != std::string_view::npos) {
        complain("a NUL byte");
    }
    m_reading.overLimit = m_text.size() > maxBytes;
    m_reading.script = readList(false);
    if (m_reading.overLimit) {
        m_reading.problem = "a command that is too long or too deeply nested";
    }
    return std::move(m_reading);
}

Script Reader::readList(bool nested) {
    List list;
    m_reading.overLimit |= ++m_depth > maxNesting;
    bool closed = false;
    for (skipBlanks(); more() && !(closed = nested && take(")")); skipBlanks()) {
        if (readRedirect(list) || readSeparator(list) || readKeyword(list)) {
            continue;
        }
        if (list.command().syntax) {
            complain("a word after the end of a block");
            endCommand(list, false);
        }
        if (peek() == '(') {
            readParenthesis(list);
        } else {
            readCommandWord(list.command());
        }
    }
    endCommand(list, false);
    if (nested != closed || !list.blocks.empty() || list.commandDue || !list.documents.empty()) {
        complain("a command, block or here-document that is not finished");
    }
    --m_depth;
    list.script.pop_back();
    return std::move(list.script);
}

bool Reader::readSeparator(List& list) {
    const bool begun = list.begun();
    if (take("\n")) {
        endCommand(list, true);
        list.conditional &= list.commandDue;
        if (!list.conditional) {
            leaveChain(list);
            list.onlyAnd = true;
        }
        readHereDocuments(list);
    } else if (take(";;&") || take(";;") || take(";&")) {
        endCommand(list, false);
        if (list.blocks.empty() || list.blocks.back() != "case" || list.commandDue) {
            complain("a ;; outside a case");
        } else {
            readPatterns(list);
        }
    } else if (isAmong(peek(), ";&|)")) {
        const bool both = take("&&");
        const bool chained = both || take("||");
        const bool piped = !chained && (take("|&") || take("|"));
        const char single = chained || piped ? ' ' : next();
        if (!begun || single == ')') {
            complain("an operator with no command before it");
        }
        endCommand(list, chained || single == ';');
        // `a=1 && b &` sets the variable in the background only.
        m_wary |= single == '&';
        // What follows a pipe is reached only as what precedes it is.
        if (!both && !piped) {
            leaveChain(list);
            list.onlyAnd = !chained;
        }
        list.command().piped = piped;
        list.commandDue = list.conditional = chained || piped;
    } else {
        return false;
    }
    return true;
}

void Reader::endCommand(List& list, bool takesEffect) {
    if (!list.begun()) {
        return;
    }
    const Command& command = list.command();
    if (command.assignments < command.words.size()) {
        const Word& name = command.words[command.assignments];
        m_wary |= !name.certain() || (isOneOf(name.text, changingVariables) && !setsUsualOptions(command));
    } else if (takesEffect && m_depth == 1 && list.blocks.empty() && list.onlyAnd && !command.piped) {
        for (const Word& word : command.words) {
            const auto known = m_variables.find(word.text.substr(0, word.text.find('=')));
            if (known != m_variables.end()) {
                known->second.certain = known->second.value.certain();
                if (list.conditional) {
                    list.setInChain.push_back(known->first);
                }
            }
        }
    }
    list.script.emplace_back();
    list.commandDue = false;
}

void Reader::leaveChain(List& list) {
    for (const std::string& name : std::exchange(list.setInChain, {})) {
        m_variables[name].certain = false;
    }
}

bool Reader::readKeyword(List& list) {
    if (list.begun() && !list.command().syntax) {
        return false;
    }
    const std::string word = peekKeyword();
    const auto keyword = std::ranges::find(keywords, word, &Keyword::word);
    if (keyword == keywords.end()) {
        if (list.begun() || !isOneOf(word, "! time coproc function [[")) {
            return false;
        }
        const std::size_t start = m_at;
        take(word);
        skipBlanks();
        if (word == "[[") {
            readTest(list.command());
        } else if (word == "function") {
            readOperand();
            skipBlanks();
            take("()");
            m_wary = m_reading.definesFunctions = list.commandDue = true;
        } else if (word == "coproc") {
            complain("a coprocess");
        } else if (word == "time" && peek() == '-' && !takeKeyword("-p") && !takeKeyword("--")) {
            m_at = start; // The program, which has more options than the keyword.
            return false;
        }
        return true;
    }
    take(word);
    endCommand(list, false);
    if (keyword->follows.empty()) {
        m_reading.overLimit |= list.blocks.size() > maxNesting * 4;
        list.blocks.push_back(keyword->word);
    } else if (list.commandDue || list.blocks.empty() || !isOneOf(list.blocks.back(), keyword->follows)) {
        complain("a keyword out of place");
    } else if (keyword->closes) {
        list.blocks.pop_back();
    } else {
        list.blocks.back() = keyword->word;
    }
    m_wary |= isOneOf(word, "while until for select");
    list.commandDue = !keyword->closes;
    if (keyword->closes || isOneOf(word, "for select case")) {
        list.command().words.push_back(keywordWord(word));
        list.command().syntax = true;
    }
    if (word == "case") {
        list.command().words.push_back(readOperand());
        skipBlanks(true);
        if (!takeKeyword("in")) {
            complain("a case without `in`");
        }
        readPatterns(list);
    } else if (isOneOf(word, "for select")) {
        readLoopHead(list);
    }
    return true;
}

void Reader::readLoopHead(List& list) {
    std::vector<Word>& words = list.command().words;
    skipBlanks();
    if (Draft head; take("((") && readArithmetic(head, "))")) {
        words.push_back(head.whole());
        return;
    }
    words.push_back(readOperand());
    m_variables[words.back().text] = {{Value::anything()}};
    skipBlanks(true);
    if (takeKeyword("in")) {
        for (skipBlanks(); !atWordEnd() || (more() && peek(1) == '(' && isAmong(peek(), "<>"));
             skipBlanks()) {
            words.push_back(readOperand());
        }
    }
}

void Reader::readPatterns(List& list) {
    endCommand(list, false);
    for (skipBlanks(); take("\n"); skipBlanks()) {
        readHereDocuments(list);
    }
    if (peekKeyword() == "esac") {
        return;
    }
    take("(");
    list.command().syntax = true;
    list.command().words.push_back(keywordWord("case"));
    do {
        list.command().words.push_back(readOperand());
        skipBlanks();
    } while (take("|"));
    if (!take(")")) {
        complain("a pattern of a case that is not finished");
    }
    endCommand(list, false);
}

void Reader::readTest(Command& command) {
    command.syntax = m_wary = true;
    command.words.push_back(keywordWord("[["));
    for (skipBlanks(true); !takeKeyword("]]"); skipBlanks(true)) {
        if (!more() || peek() == ';') {
            return complain("a [[ that is not closed");
        }
        if (atWordEnd() && !(isAmong(peek(), "<>") && peek(1) == '(')) {
            // Within a regular expression, what follows an operator begins no comment.
            if (next(); peek() == '#') {
                complain("a # within [[");
                next();
            }
            continue;
        }
        command.words.push_back(readOperand());
    }
}

void Reader::readParenthesis(List& list) {
    Command& command = list.command();
    const std::size_t start = m_at;
    Draft inner;
    take("(");
    if (list.begun()) {
        skipBlanks();
        if (command.words.size() == 1 && command.words[0].certain() && take(")")) {
            command.words.clear();
            command.assignments = 0;
            m_wary = m_reading.definesFunctions = list.commandDue = true;
            return;
        }
        complain("a parenthesis within a command");
    } else {
        command.syntax = true;
        command.words.push_back(keywordWord("subshell"));
        if (take("(") && readArithmetic(inner, "))")) {
            return command.words.push_back(inner.whole());
        }
    }
    m_at = start;
    take("(");
    command.words.push_back({{}, readList(true)});
    if (command.words.back().substituted.empty()) {
        complain("empty parentheses");
    }
}

void Reader::readCommandWord(Command& command) {
    const bool leading = command.assignments == command.words.size();
    const std::size_t start = m_at;
    Draft word;
    if (leading || isOneOf(command.words[command.assignments].shape, declarations)) {
        const std::string name = isAmong(peek(), "0123456789") ? "" : readName();
        word.add(name);
        const bool indexed = leading && !name.empty() && take("[");
        if (indexed && !readArithmetic(word, "]")) {
            complain("a [ that is not closed");
        }
        const bool appends = !name.empty() && take("+=");
        if (appends || (!name.empty() && take("="))) {
            Word value = readAssigned();
            m_wary |= appends || indexed || isOneOf(name, specialVariables) || name.starts_with("BASH");
            m_variables[name] = {value};
            value.text.insert(0, name + "=");
            value.shape.insert(0, name + "=");
            std::ranges::move(word.substituted, std::back_inserter(value.substituted));
            command.words.push_back(std::move(value));
            command.assignments += leading ? 1 : 0;
            return;
        }
        if (indexed) {
            complain("a glob in a program's name");
        }
        word = {};
        spend(indexed ? m_at - start : 0);
        m_at = start;
    }
    readWord(word);
    auto words = word.expanded(m_budget);
    m_reading.overLimit |= !words;
    if (words) {
        std::ranges::move(*words, std::back_inserter(command.words));
    }
}

Word Reader::readAssigned() {
    Draft value;
    if (take("(")) {
        value.add(Draft::Gap);
        for (skipBlanks(true); !take(")"); skipBlanks(true)) {
            const std::size_t start = m_at;
            readWord(value);
            value.add(" ");
            if (m_at == start) {
                complain("an array that is not closed");
                break;
            }
        }
    }
    readWord(value);
    return value.whole();
}

Reading read(std::string_view text) {
    return Reader(text).read();
}

} // namespace nodgate::shell
