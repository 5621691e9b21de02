#pragma once

#include "core/scan/buffer.h"

#include <string>
#include <string_view>
#include <vector>

namespace nodgate::inspect {

/// Parts texts that are searched together but have nothing to do with each other. No rewriting drops it.
constexpr char barrier = '\xFF';
/// Stands between values that may be pieces of one secret.
constexpr char joint = '\x1F';

enum class Rewrite {
    NoJoints,
    NoSpaces,
    NoPunctuation, ///< But for _ and -, which tokens have.
    NoDashes,      ///< Nor other punctuation but _.
    OnlyAlnum,
    UpperCase,
    Rot13,
    Reversed,
};

/// A text with one simple disguise undone, and the way back to it. It is for one thread.
class Rewriting {
public:
    Rewriting(std::string_view source, Rewrite rewrite);

    std::string_view text() const { return {m_bytes.data(), m_size}; }
    /// The part of the source that `part` of text() came from.
    std::string_view origin(std::string_view part) const;

private:
    std::size_t sourceOffset(std::size_t offset) const;

    std::string_view m_source;
    Rewrite m_rewrite;
    scan::Buffer<char, 4096 + 16> m_bytes;
    std::size_t m_size = 0;
    /// The text's length at the start of each block of the source. Made when origin() is first asked.
    mutable std::vector<std::size_t> m_marks;
};

} // namespace nodgate::inspect
