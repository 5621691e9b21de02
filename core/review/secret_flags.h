#pragma once

#include "core/review/review.h"

namespace nodgate::review {

struct AddedLine {
    int number;
    std::string_view text; ///< With its line end.
};

/// The credentials in the lines that a file gains, by kind and line. No flag holds a value.
std::vector<Flag> secretFlags(const std::vector<AddedLine>& lines);

} // namespace nodgate::review
