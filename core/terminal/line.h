#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace nodgate::terminal {

constexpr int minRows = 2;
constexpr int maxRows = 500;
constexpr int minCols = 2;
constexpr int maxCols = 1000;

/// The default colour, one of the 256 indexed ones, or 24-bit RGB.
struct Color {
    enum Kind : std::uint8_t { Default, Indexed, Rgb };

    std::uint32_t bits = 0; ///< The kind in the top byte, the index or 0xRRGGBB below it.

    static Color of(Kind kind, std::uint32_t value) { return {std::uint32_t{kind} << 24 | value}; }
    Kind kind() const { return static_cast<Kind>(bits >> 24); }
    std::uint32_t value() const { return bits & 0xFFFFFF; }
    bool operator==(const Color&) const = default;
};

struct Style {
    enum Attribute : std::uint16_t {
        Bold = 1,
        Dim = 2,
        Italic = 4,
        Underline = 8,
        DoubleUnderline = 16,
        CurlyUnderline = 32,
        Reverse = 64,
        Conceal = 128,
        Strike = 256,
        All = 511,
    };

    Color foreground;
    Color background;
    std::uint16_t attributes = 0;

    bool has(unsigned attribute) const { return (attributes & attribute) != 0; }
    bool operator==(const Style&) const = default;
};

/// Where a cell's text leads, as the agent named it with OSC 8.
class Link {
public:
    static constexpr std::size_t maxBytes = 2048;

    Link() = default;
    /// Leads nowhere unless `target` is short and all visible ASCII.
    explicit Link(std::string_view target);

    std::string_view target() const { return m_target ? std::string_view(*m_target) : std::string_view(); }
    bool operator==(const Link& other) const {
        return m_target == other.m_target || target() == other.target();
    }

private:
    std::shared_ptr<const std::string> m_target;
};

struct Cell {
    /// A character and those that combine with it; unused places are 0. The longest emoji has ten.
    std::array<char32_t, 10> chars{U' '};
    Style style;
    /// 2 for a wide character, whose right half is the next cell, of width 0.
    std::uint8_t width = 1;
    Link link;

    bool isSpace() const { return width == 1 && chars[0] == U' ' && chars[1] == 0; }
    bool isAscii() const { return width == 1 && chars[0] < 0x7F && chars[1] == 0; }
    void appendTo(std::string& text) const;
    bool operator==(const Cell&) const = default;
};

struct Line {
    std::vector<Cell> cells; ///< One a column; columns past the end are blank.
    bool wraps = false;      ///< The text goes on in the next line.

    /// The text of the columns from `begin` up to `end`.
    std::string text(int begin = 0, int end = maxCols) const;
    /// Whether nothing of it can be seen.
    bool isBlank() const;
    int size() const { return static_cast<int>(cells.size()); }
    bool operator==(const Line&) const = default;
};

/// False for what would steer a terminal or reorder text: C0, DEL, C1 and bidi controls.
bool isPrintable(char32_t value);

/// How many bytes at the start of `bytes` lie between the space and the tilde.
std::size_t printableAsciiPrefix(std::string_view bytes);

/// The compact form in which lines are sent and kept. A blank line is the empty string.
std::string encodeLine(const Line& line);
/// Throws a bad-input Error unless `bytes` is a line of printable characters in `cols` columns.
Line decodeLine(std::string_view bytes, int cols = maxCols);

} // namespace nodgate::terminal
