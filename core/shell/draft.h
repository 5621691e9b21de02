#pragma once

#include "core/shell/shell.h"

#include <optional>

namespace nodgate::shell {

/// A word as it is read, before braces, splitting and globs make values of it.
class Draft {
public:
    /// A unit is a byte with one of the first three marks or none, or one of the others alone.
    enum Mark : char16_t {
        Bare = 0x100,     ///< Not quoted, so it may be a brace or a glob.
        Guessed = 0x200,  ///< Part of the text only.
        Implied = 0x400,  ///< Part of the shape only.
        Gap = 0x800,      ///< Unknown text.
        WideGap = 0x1000, ///< Unknown text that may be several words.
        Break = 0x2000,   ///< Where a guess parts two words.
        Quoted = 0x4000,  ///< Keeps an empty word.
    };

    Script substituted;

    void add(std::string_view text, char16_t mark = 0);
    void add(Mark mark) { m_units.push_back(mark); }
    /// An expansion whose result is not certain.
    void guess(std::string_view text, bool quoted);
    bool empty() const { return m_units.empty(); }

    /// As in an assignment: one word, with no braces or globs.
    Word whole();
    /// Nothing where braces would add more than `budget` bytes, which is reduced by what they add.
    std::optional<std::vector<Word>> expanded(std::size_t& budget);

private:
    std::u16string m_units;
};

} // namespace nodgate::shell
