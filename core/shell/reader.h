#pragma once

#include "core/shell/draft.h"

#include <map>

namespace nodgate::shell {

bool isNameByte(char c);
bool isAmong(char c, std::string_view set);

/// The state of one reading. cursor.cpp moves through the text, reader.cpp has the grammar, words.cpp quotes
/// and expansions, and redirects.cpp redirects and here-documents.
class Reader {
public:
    explicit Reader(std::string_view text) : m_text(text) {}
    Reading read();

private:
    struct HereDocument {
        std::size_t command;
        std::size_t redirect;
        std::string end;
        bool quoted;
        bool indented;
        std::size_t announcedAt;
    };

    /// The commands of the whole text, of a subshell or of a substitution.
    struct List {
        Script script = Script(1);            ///< The last is being read.
        std::vector<std::string_view> blocks; ///< The last keyword of each block that is open.
        std::vector<HereDocument> documents;
        bool commandDue = false;
        bool conditional = false;
        bool onlyAnd = true;                 ///< The chain so far has no operator but &&.
        std::vector<std::string> setInChain; ///< Variables that are certain only while that lasts.

        Command& command() { return script.back(); }
        bool begun() const { return !script.back().words.empty() || !script.back().redirects.empty(); }
    };

    struct Variable {
        Word value;
        bool certain = false;
    };

    bool more() const { return m_at < m_text.size() && !m_reading.overLimit; }
    /// These three pass over line continuations, which may stand within any token.
    char peek(std::size_t offset = 0) const;
    bool take(std::string_view token);
    char next();
    std::string_view takeLine();
    bool atWordEnd() const;
    std::string peekKeyword() const;
    bool takeKeyword(std::string_view keyword);
    void skipBlanks(bool lineEnds = false);
    void complain(const char* problem);
    void spend(std::size_t bytes);

    Script readList(bool nested);
    bool readSeparator(List& list);
    void endCommand(List& list, bool takesEffect);
    void leaveChain(List& list);
    bool readKeyword(List& list);
    void readLoopHead(List& list);
    void readPatterns(List& list);
    void readTest(Command& command);
    void readParenthesis(List& list);
    void readCommandWord(Command& command);
    Word readAssigned();

    bool readRedirect(List& list);
    void readHereDocuments(List& list);
    std::string readHereText(const HereDocument& document);

    Word readOperand();
    void readWord(Draft& word);
    bool readQuotes(Draft& word);
    void readPiece(Draft& word, bool quoted);
    std::string readEscapedString();
    std::string readName();
    void readParameter(Draft& word, bool quoted);
    void readBackquotes(Draft& word, bool quoted);
    bool readArithmetic(Draft& word, std::string_view closer);
    void substitute(Draft& word, Script script, bool quoted);
    void expand(Draft& word, const std::string& name, bool quoted, bool plain);

    std::string_view m_text;
    std::size_t m_at = 0;
    std::size_t m_depth = 0;
    std::size_t m_budget = maxExpansion;
    Reading m_reading;
    std::map<std::string, Variable> m_variables;
    /// Something was read that can change variables unseen, so from here on none is certain.
    bool m_wary = false;
};

} // namespace nodgate::shell
