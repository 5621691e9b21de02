#include "core/base/error.h"
#include "core/operations/graphql.h"
#include "core/operations/words.h"

#include <algorithm>
#include <map>
#include <set>

namespace nodgate::operations {
namespace {

void requireGraphql(bool condition) {
    if (!condition) {
        throw badInput("the text is not a GraphQL document within the limits");
    }
}

bool isNameCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Names, numbers, punctuation and strings, without comments, commas and space.
class GraphqlTokens {
public:
    explicit GraphqlTokens(std::string_view text) : m_rest(text) { advance(); }

    bool atEnd() const { return m_token.empty(); }
    bool at(std::string_view token) const { return m_token == token; }
    bool atName() const { return !atEnd() && isNameCharacter(m_token[0]); }

    bool take(std::string_view token) {
        const bool found = at(token);
        if (found) {
            advance();
        }
        return found;
    }

    std::string_view name() {
        requireGraphql(atName());
        const std::string_view token = m_token;
        advance();
        return token;
    }

    void advance() {
        skipIgnored();
        m_token = m_rest.substr(0, m_rest.empty() ? 0 : tokenLength());
        m_rest.remove_prefix(m_token.size());
    }

private:
    void skipIgnored() {
        while (true) {
            m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n,"), m_rest.size()));
            if (m_rest.starts_with("\xEF\xBB\xBF")) {
                m_rest.remove_prefix(3);
            } else if (m_rest.starts_with('#')) {
                const std::string_view comment = m_rest.substr(0, m_rest.find_first_of("\r\n"));
                // Some servers also end a comment at a control character or a Unicode line separator.
                requireGraphql(std::ranges::none_of(comment, [](unsigned char c) { return c < '\t'; }) &&
                               comment.find_first_of("\v\f") == std::string_view::npos &&
                               comment.find("\u2028") == std::string_view::npos &&
                               comment.find("\u2029") == std::string_view::npos);
                m_rest.remove_prefix(comment.size());
            } else {
                return;
            }
        }
    }

    std::size_t tokenLength() const {
        if (isNameCharacter(m_rest[0])) {
            return static_cast<std::size_t>(std::ranges::find_if_not(m_rest, isNameCharacter) -
                                            m_rest.begin());
        }
        if (m_rest[0] == '"') {
            return m_rest.starts_with(blockQuote) ? blockStringLength() : stringLength();
        }
        requireGraphql(std::string_view("!$&().:=@[]{|}+-").find(m_rest[0]) != std::string_view::npos);
        return m_rest.starts_with("...") ? 3 : 1;
    }

    std::size_t stringLength() const {
        std::size_t at = 1;
        while (at < m_rest.size() && m_rest[at] != '"') {
            requireGraphql(m_rest[at] != '\n' && m_rest[at] != '\r');
            at += m_rest[at] == '\\' ? 2 : 1;
        }
        requireGraphql(at < m_rest.size());
        return at + 1;
    }

    std::size_t blockStringLength() const {
        std::size_t at = 0;
        do {
            at = m_rest.find(blockQuote, at + blockQuote.size());
            requireGraphql(at != std::string_view::npos);
        } while (m_rest[at - 1] == '\\');
        return at + blockQuote.size();
    }

    static constexpr std::string_view blockQuote = R"(""")";
    std::string_view m_rest;
    std::string_view m_token;
};

/// What a selection set holds at its own level, through inline fragments.
struct RootSelection {
    std::vector<std::string_view> fields;
    std::vector<std::string_view> spreads;
};

class GraphqlParser {
public:
    explicit GraphqlParser(std::string_view text) : m_tokens(text) {}

    std::vector<GraphqlOperation> document() {
        std::vector<GraphqlOperation> operations;
        std::vector<RootSelection> roots;
        while (!m_tokens.atEnd()) {
            if (m_tokens.take("fragment")) {
                fragment();
            } else {
                operations.push_back(operationHead());
                selectionSet(roots.emplace_back(), 0);
            }
        }
        requireGraphql(!operations.empty());
        for (std::size_t i = 0; i < operations.size(); ++i) {
            operations[i].fields = expanded(roots[i]);
        }
        return operations;
    }

private:
    GraphqlOperation operationHead() {
        if (m_tokens.at("{")) {
            return {"query"};
        }
        GraphqlOperation operation{std::string(m_tokens.name())};
        requireGraphql(isListed("query mutation subscription", operation.type));
        if (m_tokens.atName()) {
            operation.name = m_tokens.name();
        }
        skipArguments();
        skipDirectives();
        return operation;
    }

    void fragment() {
        const auto [entry, isNew] = m_fragments.try_emplace(m_tokens.name());
        requireGraphql(isNew && m_tokens.take("on"));
        m_tokens.name();
        skipDirectives();
        selectionSet(entry->second, 0);
    }

    void selectionSet(RootSelection& into, std::size_t depth) {
        requireGraphql(depth < deepestGraphql && m_tokens.take("{"));
        do {
            if (m_tokens.take("...")) {
                spread(into, depth);
            } else {
                field(into, depth);
            }
        } while (!m_tokens.take("}"));
    }

    void spread(RootSelection& into, std::size_t depth) {
        if (m_tokens.take("on")) {
            m_tokens.name();
        } else if (m_tokens.atName()) {
            into.spreads.push_back(m_tokens.name());
            skipDirectives();
            return;
        }
        skipDirectives();
        selectionSet(into, depth + 1);
    }

    void field(RootSelection& into, std::size_t depth) {
        const std::string_view aliasOrName = m_tokens.name();
        into.fields.push_back(m_tokens.take(":") ? m_tokens.name() : aliasOrName);
        skipArguments();
        skipDirectives();
        if (m_tokens.at("{")) {
            RootSelection nested;
            selectionSet(nested, depth + 1);
        }
    }

    void skipArguments() {
        for (std::size_t open = m_tokens.take("(") ? 1 : 0; open > 0; m_tokens.advance()) {
            requireGraphql(!m_tokens.atEnd());
            open += m_tokens.at("(") ? 1 : 0;
            open -= m_tokens.at(")") ? 1 : 0;
        }
    }

    void skipDirectives() {
        while (m_tokens.take("@")) {
            m_tokens.name();
            skipArguments();
        }
    }

    std::vector<std::string> expanded(const RootSelection& root) {
        std::vector<std::string> fields;
        std::set<std::string_view> seen;
        for (std::vector<const RootSelection*> pending{&root}; !pending.empty();) {
            const RootSelection& selection = *pending.back();
            pending.pop_back();
            m_expandedCount += selection.fields.size() + selection.spreads.size();
            requireGraphql(m_expandedCount <= mostGraphqlFields);
            fields.insert(fields.end(), selection.fields.begin(), selection.fields.end());
            for (const std::string_view name : selection.spreads) {
                requireGraphql(m_fragments.contains(name));
                if (seen.insert(name).second) {
                    pending.push_back(&m_fragments[name]);
                }
            }
        }
        requireGraphql(!fields.empty());
        return fields;
    }

    GraphqlTokens m_tokens;
    std::map<std::string_view, RootSelection> m_fragments;
    std::size_t m_expandedCount = 0;
};

} // namespace

std::vector<GraphqlOperation> parseGraphql(std::string_view document) {
    requireGraphql(document.size() <= longestGraphql);
    return GraphqlParser(document).document();
}

} // namespace nodgate::operations
