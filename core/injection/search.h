#pragma once

#include "core/injection/judge.h"

namespace nodgate::injection {

/// This much of a text's beginning is judged sentence by sentence; the rest, only around anchors.
constexpr std::size_t closelyRead = 8 << 10;

struct Scope {
    std::string_view where;
    Source source = Source::Content;
};

/// Finds the passages that are worth judging, under every disguise, and judges them.
std::vector<Finding> search(std::string_view text, const Scope& scope);

} // namespace nodgate::injection
