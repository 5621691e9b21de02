#pragma once

#include "core/emulator/grid.h"

#include <cstddef>
#include <utility>

struct VTerm;

namespace nodgate::terminal {

/// libvterm's state machine (cursor, margins, tabs, character sets, key encoding)
/// drawing on two grids. It must be given only what Emulator has checked.
class Machine {
public:
    Machine(int rows, int cols);

    /// Whole printable characters.
    void print(std::string_view text);
    /// Whole controls and sequences.
    void control(std::string_view bytes);
    void resize(int rows, int cols);
    /// Shows a blank alternate screen, or the main one again with its cursor and pen.
    void useAlternateScreen(bool on);

    VTerm* handle() { return m_vterm; }
    Style& pen() { return m_pen; }
    void setLink(Link link) { m_link = std::move(link); }
    const Grid& grid() const { return m_alternateShown ? m_alternate : m_main; }
    const Scrollback& scrollback() const { return m_scrollback; }
    bool alternateShown() const { return m_alternateShown; }
    Position cursor() const;

    /// Queues bytes for the agent, after those that libvterm has queued.
    void reply(std::string_view bytes) { m_replies += bytes; }
    std::string takeReplies() { return std::exchange(m_replies, {}); }

private:
    friend class Emulator;
    struct Callbacks;

    /// All of libvterm's memory. It has no way to save its state, but these bytes can be put back.
    struct Heap {
        static constexpr std::size_t blockBytes = 4096;
        static constexpr std::size_t blockCount = 12;

        alignas(std::max_align_t) std::array<std::array<char, blockBytes>, blockCount> blocks{};
        std::array<bool, blockCount> used{};
    };

    /// A copy points into the original's heap, so it serves only to be assigned back to it.
    Machine(const Machine&) = default;
    Machine& operator=(const Machine&) = default;

    Grid& shown() { return m_alternateShown ? m_alternate : m_main; }
    void moveCursor(Position to);
    void printCharacter(char32_t character);

    Heap m_heap;
    VTerm* m_vterm;
    Grid m_main;
    Grid m_alternate;
    Scrollback m_scrollback;
    bool m_alternateShown = false;
    Style m_pen;
    Link m_link;
    Position m_mainCursor;
    Style m_mainPen;
    bool m_wrapPending = false; ///< The last thing done was to fill the last column.
    bool m_inText = false;      ///< The last thing done was to print.
    char32_t m_meant = 0;       ///< What the stand-in that libvterm is printing stands for.
    std::string m_replies;
};

} // namespace nodgate::terminal
