#include "core/operations/sql_tree.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/utf8.h"
#include "core/operations/sql.h"

#include <pg_query.h>
#include <pg_query/pg_query.pb-c.h>

#include <algorithm>
#include <memory>

namespace nodgate::operations {
namespace {

void checkSqlBytes(std::string_view text) {
    if (text.size() > longestSql) {
        throw badInput("the SQL is longer than " + std::to_string(longestSql) + " bytes",
                       "Send it in parts.");
    }
    // The parser would stop at a NUL, and in another encoding a quote can be half of a character.
    if (text.find('\0') != std::string_view::npos || !isUtf8(text)) {
        throw badInput("the SQL holds a NUL or is not UTF-8", "Send UTF-8, with binary data as parameters.");
    }
}

/// The parser's message quotes the text where it stopped, which may be a secret.
Error sqlSyntaxError(const PgQueryError& error) {
    const std::string_view message = error.message;
    const std::string_view cause =
        message.substr(0, std::min(message.find(" at or near"), message.find('"')));
    return badInput("the SQL does not parse: " + revealed(trimmed(cause)) + " (character " +
                        std::to_string(error.cursorpos) + ")",
                    "Write it as PostgreSQL " PG_MAJORVERSION " reads it.");
}

/// Only an operator, a keyword or a bracket can add a level to the tree.
bool canNest(int token) {
    const bool plainValue = token >= PG_QUERY__TOKEN__IDENT && token <= PG_QUERY__TOKEN__PARAM;
    return plainValue ? token == PG_QUERY__TOKEN__Op : token != ',' && token != PG_QUERY__TOKEN__SQL_COMMENT;
}

/// No less than the depth of the tree that the tokens make.
std::size_t depthBound(std::span<PgQuery__ScanToken* const> tokens) {
    struct Group {
        std::size_t own = 0;
        std::size_t deepestChild = 0;
    };
    std::vector<Group> open(1);
    std::size_t deepest = 0;
    for (const PgQuery__ScanToken* scanned : tokens) {
        const int token = scanned->token;
        if (token == '(') {
            open.emplace_back();
        } else if (token == ')' && open.size() > 1) {
            const std::size_t depth = open.back().own + open.back().deepestChild + 1;
            open.pop_back();
            open.back().deepestChild = std::max(open.back().deepestChild, depth);
        } else if (token == ';' && open.size() == 1) {
            open.back() = {};
        } else if (canNest(token)) {
            ++open.back().own;
        }
        deepest = std::max(deepest, open.size() + open.back().own + open.back().deepestChild);
    }
    return deepest;
}

/// The library recurses through its tree with no limit, so "1+1+1+…" could overflow the stack.
void checkSqlDepth(const std::string& text) {
    if (text.size() < deepestSql) {
        return;
    }
    PgQueryScanResult scan = pg_query_scan(text.c_str());
    const std::shared_ptr<PgQueryScanResult> owner(&scan, [](auto* it) { pg_query_free_scan_result(*it); });
    if (scan.error != nullptr) {
        throw sqlSyntaxError(*scan.error);
    }
    const std::shared_ptr<PgQuery__ScanResult> result(
        pg_query__scan_result__unpack(nullptr, scan.pbuf.len,
                                      reinterpret_cast<std::uint8_t*>(scan.pbuf.data)),
        [](auto* it) { pg_query__scan_result__free_unpacked(it, nullptr); });
    if (!result || depthBound({result->tokens, result->n_tokens}) > deepestSql) {
        throw badInput("a statement chains or nests more than " + std::to_string(deepestSql) + " operations",
                       "Split it into simpler ones.");
    }
}

/// The string whose opening quote is at `at`, with its escapes. Leaves `at` on the closing quote.
std::string_view treeString(std::string_view tree, std::size_t& at) {
    const std::size_t start = ++at;
    while (tree[at] != '"') {
        at += tree[at] == '\\' ? 2 : 1;
    }
    return tree.substr(start, at - start);
}

/// The tree is JSON with no spaces, which the library wrote, and far deeper than Json reads.
void walkTreeText(std::string_view tree, const SqlVisitor& visit) {
    std::vector<std::string_view> keys;
    for (std::size_t at = 0; at < tree.size(); ++at) {
        if (tree[at] == '{') {
            keys.emplace_back();
        } else if (tree[at] == '}') {
            keys.pop_back();
        } else if (tree[at] == '"') {
            const std::string_view text = treeString(tree, at);
            if (tree[at + 1] == ':') {
                keys.back() = text;
                const bool holdsString = tree[at + 2] == '"';
                at += holdsString ? 2 : 0;
                visit(keys, holdsString ? treeString(tree, at) : std::string_view());
            }
        }
    }
}

} // namespace

void walkSqlTree(std::string_view text, const SqlVisitor& visit) {
    checkSqlBytes(text);
    const std::string terminated(text);
    checkSqlDepth(terminated);
    PgQueryParseResult parsed = pg_query_parse(terminated.c_str());
    const std::shared_ptr<PgQueryParseResult> owner(&parsed,
                                                    [](auto* it) { pg_query_free_parse_result(*it); });
    if (parsed.error != nullptr) {
        throw sqlSyntaxError(*parsed.error);
    }
    walkTreeText(parsed.parse_tree, visit);
}

} // namespace nodgate::operations
