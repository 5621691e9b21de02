#pragma once

#include "core/terminal/line.h"
#include "core/terminal/scrollback.h"

namespace nodgate::terminal {

/// Version 1 had no links, and is still read.
constexpr int frameVersion = 2;
constexpr std::size_t maxTitleBytes = 256;

/// The window's default colours as 0xRRGGBB, which is also what an agent is told when it asks.
constexpr std::uint32_t defaultForeground = 0xD8DEE9;
constexpr std::uint32_t defaultBackground = 0x14171C;

enum class CursorShape { Default, Block, Underline, Bar };
/// Which mouse events the agent has asked for; each includes those before it.
enum class MouseMode { Off, Click, Drag, Move };

/// All that a screen has besides its lines.
struct State {
    enum Mode : unsigned {
        CursorVisible = 1,
        AlternateScreen = 2,
        ApplicationCursor = 4,
        ApplicationKeypad = 8,
        BracketedPaste = 16,
        FocusReports = 32,
        SgrMouse = 64,
        All = 127,
    };

    int rows = 24;
    int cols = 80;
    int cursorRow = 0;
    int cursorCol = 0;
    CursorShape cursorShape = CursorShape::Default;
    MouseMode mouse = MouseMode::Off;
    unsigned modes = CursorVisible;
    std::string title;

    bool has(Mode mode) const { return (modes & mode) != 0; }
    void set(Mode mode, bool on) { modes = on ? modes | mode : modes & ~mode; }
    bool operator==(const State&) const = default;
};

/// A whole screen, or what has changed since the frame before: docs/terminal.md.
/// Its lines are views of encoded lines that something else owns.
struct Frame {
    bool full = false;
    State state;
    LineNumber top = 0;                     ///< The number of the screen's first row.
    int kept = 0;                           ///< How many lines the scrollback has now.
    std::vector<std::string_view> scrolled; ///< The newest of them, oldest first.
    std::vector<std::pair<int, std::string_view>> rows;
    int widest = 0; ///< The columns of its longest line. Set by decodeFrame.
};

std::string encodeFrame(const Frame& frame);
/// Checks every number and character, since the worker that made the frame reads an agent's bytes
/// and may have been taken over. Throws a bad-input Error.
Frame decodeFrame(std::string_view bytes);

} // namespace nodgate::terminal
