#pragma once

#include <functional>
#include <span>
#include <string_view>

namespace nodgate::operations {

/// The keys that lead to a member of the parse tree, and its value where that is a string.
using SqlVisitor = std::function<void(std::span<const std::string_view> keys, std::string_view value)>;

/// Parses `text` and visits every member of its tree, parents first. Throws a bad-input Error.
void walkSqlTree(std::string_view text, const SqlVisitor& visit);

} // namespace nodgate::operations
