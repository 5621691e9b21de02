#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace nodgate::terminal {

/// A line's place in all output. The first screen's top row is 0, and a line keeps its number as
/// it scrolls. A change of width renumbers the scrollback, perhaps to below 0.
using LineNumber = std::int64_t;

/// The newest lines that have left the screen, encoded.
class Scrollback {
public:
    static constexpr int maxLines = 10'000;
    static constexpr std::size_t maxBytes = std::size_t{8} << 20;

    /// The lines kept are those from begin() up to end(), which is the screen's top row.
    LineNumber begin() const { return m_end - size(); }
    LineNumber end() const { return m_end; }
    int size() const { return static_cast<int>(m_lines.size()); }
    const std::string& at(LineNumber number) const { return m_lines.at(number - begin()); }

    void push(std::string_view line);
    /// Drops all but the newest `count` lines.
    void keep(int count);
    /// Gives the lines new numbers that run up to `end`.
    void renumber(LineNumber end) { m_end = end; }

private:
    std::deque<std::string> m_lines;
    std::size_t m_bytes = 0;
    LineNumber m_end = 0;
};

} // namespace nodgate::terminal
