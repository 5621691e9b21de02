#pragma once

#include "core/highlight/syntax.h"

namespace nodgate::highlight {

/// The words of `line` that `other` lacks, in order. None where the two have too little in common
/// for that to help a reader.
std::vector<Range> changedWords(std::string_view line, std::string_view other);

} // namespace nodgate::highlight
