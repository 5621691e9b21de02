#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nodgate::operations {

constexpr std::size_t longestSql = 4 << 20;
constexpr std::size_t deepestSql = 4000;

/// One thing that a statement does. A rule may name it either way.
struct SqlOperation {
    std::string kind;    ///< Such as "transaction".
    std::string keyword; ///< Such as "commit"; the kind again where nothing is more precise.

    bool operator==(const SqlOperation&) const = default;
};

/// Everything that the statements of `text` do, also within one another, each listed once.
/// Reads PostgreSQL's dialect with PostgreSQL's own parser. Throws a bad-input Error.
std::vector<SqlOperation> readSql(std::string_view text);

/// Every kind and keyword.
const std::vector<std::string>& sqlNames();

} // namespace nodgate::operations
