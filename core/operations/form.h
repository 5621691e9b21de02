#pragma once

#include "core/model/action.h"

namespace nodgate::operations {

struct Parameter {
    std::string name;
    std::string value;
};

/// Decodes %XX once, and leaves a stray % alone.
std::string percentDecoded(std::string_view text);
/// The decoded parameters of a query or a form. Some servers also end a parameter at ";".
std::vector<Parameter> readForm(std::string_view text, std::string_view separators = "&");
/// What follows the "?".
std::string_view queryOf(const Url& url);
/// Whether any header of this name holds `word`, which is in lower case.
bool headerMentions(const std::vector<Header>& headers, std::string_view name, std::string_view word);

} // namespace nodgate::operations
