#pragma once

#include "core/terminal/screen.h"

namespace nodgate::terminal {

/// Shows a run on the user's own terminal. It writes sequences of its own making from checked
/// cells, so no byte of the agent's steers that terminal.
///
/// Painting starts on the line where the cursor stands and uses only relative moves: short output
/// appears under the prompt, and long output scrolls into the terminal's own scrollback.
/// Each function returns the bytes to write.
class AnsiPainter {
public:
    /// Takes the terminal's size. Given `cols`, lines are cut to fit and wrapped lines stay joined.
    std::string begin(int rows, int cols = 0);
    /// Call it when the terminal's size changes.
    void resize(int rows, int cols);
    /// Throws a bad-input Error for a malformed frame.
    std::string paint(std::string_view frameBytes);
    /// Shows one line of nodgate's own under the output, or over the screen's last row where the
    /// output fills it. Empty text takes it away. Anything but printable ASCII becomes "?".
    std::string notice(std::string_view text);
    /// Restores the terminal's modes and leaves the cursor below the last output.
    std::string end();

private:
    LineNumber paintedEnd() const { return m_first + std::ssize(m_painted); }
    std::string repaint(bool resized);
    void catchUp(bool resized);
    void restartAt(LineNumber number);
    void paintLine(LineNumber number, std::string_view encoded);
    void moveTo(LineNumber number);
    void openLine();
    void forgetUpTo(LineNumber number);
    void mirrorModes(const State& wanted);

    Screen m_screen;
    State m_mirrored; ///< The state that was painted last.
    std::string m_out;
    std::string m_notice; ///< An encoded line.
    int m_rows = 24;
    int m_cols = 0;
    bool m_rewrapped = false; ///< The terminal may have moved what was painted.

    /// The lines that the cursor can still reach, encoded; the first has the number m_first.
    std::deque<std::string> m_painted{std::string()};
    LineNumber m_first = 0;
    LineNumber m_at = 0; ///< The line that the terminal's cursor is on.
};

} // namespace nodgate::terminal
