#pragma once

#include "core/emulator/grid.h"

#include <memory>
#include <utility>

struct VTerm;

namespace nodgate::terminal {

/// libvterm's state machine (cursor, margins, tabs, character sets and widths, key encoding)
/// drawing on two grids. It must be given only what Emulator has checked.
class Machine {
public:
    Machine(int rows, int cols);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    ~Machine();

    /// Whole printable characters.
    void print(std::string_view text);
    /// Whole controls and sequences.
    void control(std::string_view bytes);
    void resize(int rows, int cols);
    /// Shows a blank alternate screen, or the main one again with its cursor and pen.
    void useAlternateScreen(bool on);

    VTerm* handle() { return m_vterm; }
    Style& pen() { return m_pen; }
    const Grid& grid() const { return m_alternateShown ? m_alternate : m_main; }
    const Scrollback& scrollback() const { return m_scrollback; }
    bool alternateShown() const { return m_alternateShown; }
    Position cursor() const;

    /// Queues bytes for the agent, after those that libvterm has queued.
    void reply(std::string_view bytes) { m_replies += bytes; }
    std::string takeReplies() { return std::exchange(m_replies, {}); }

private:
    struct Callbacks;

    Grid& shown() { return m_alternateShown ? m_alternate : m_main; }
    void moveCursor(Position to);

    VTerm* m_vterm;
    Grid m_main;
    Grid m_alternate;
    Scrollback m_scrollback;
    bool m_alternateShown = false;
    Style m_pen;
    Position m_mainCursor;
    Style m_mainPen;
    bool m_wrapPending = false; ///< The last thing done was to fill the last column.
    bool m_tooManyMarks = false;
    std::string m_replies;
};

} // namespace nodgate::terminal
