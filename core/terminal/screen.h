#pragma once

#include "core/terminal/frame.h"

namespace nodgate::terminal {

/// A client's copy of a run's screen and scrollback.
class Screen {
public:
    /// Returns false for a frame of changes that does not follow on from the last one, as when no
    /// full frame has come yet. Throws a bad-input Error for a malformed frame. Either way the
    /// screen stays as it was.
    bool apply(std::string_view frameBytes);

    /// Whether any frame has been applied.
    bool started() const { return m_started; }
    /// Whether the last frame was a full one, after which any line may differ.
    bool replaced() const { return m_replaced; }
    /// The columns of the longest line since the last full frame.
    int widest() const { return m_widest; }
    const State& state() const { return m_state; }

    /// The scrollback runs from firstLine() up to topLine(), and the screen from there to endLine().
    LineNumber firstLine() const { return m_scrollback.begin(); }
    LineNumber topLine() const { return m_scrollback.end(); }
    LineNumber endLine() const { return topLine() + m_state.rows; }
    LineNumber cursorLine() const { return topLine() + m_state.cursorRow; }
    /// The line after the screen's last one that shows anything; topLine() for a blank screen.
    LineNumber contentEnd() const;

    /// Blank for a line that is not kept.
    Line line(LineNumber number) const { return decodeLine(encodedLine(number)); }
    std::string_view encodedLine(LineNumber number) const;

    /// The screen without its scrollback, as screenText() writes it.
    std::string text() const;

private:
    bool follows(const Frame& frame) const;

    State m_state;
    Scrollback m_scrollback;
    std::vector<std::string> m_rows = std::vector<std::string>(m_state.rows);
    bool m_started = false;
    bool m_replaced = false;
    int m_widest = 0;
};

/// Each row and a line feed, without trailing spaces and trailing empty rows.
std::string screenText(const std::vector<Line>& rows);

} // namespace nodgate::terminal
