#pragma once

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

/// A text with one simple disguise undone, and the way back to it.
class Rewriting {
public:
    Rewriting(std::string_view source, Rewrite rewrite);

    std::string_view text() const { return m_text; }
    /// The part of the source that `part` of text() came from.
    std::string_view origin(std::string_view part) const;

private:
    std::size_t sourceOffset(std::size_t offset) const;

    std::string_view m_source;
    Rewrite m_rewrite;
    std::string m_text;
    std::vector<std::size_t> m_marks; ///< The text's length at the start of each block of the source.
};

} // namespace nodgate::inspect
