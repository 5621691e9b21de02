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
    /// Whole controls and sequences, other than those that choose a character set.
    void control(std::string_view bytes);
    /// Puts the character set '0', 'A' or 'B' into the slot '(' or ')'.
    void designate(char slot, char set);
    /// Chooses the second slot's character set, or the first's.
    void shiftOut(bool out);
    void resize(int rows, int cols);
    /// Shows a blank alternate screen, or the main one again with its cursor and pen.
    void useAlternateScreen(bool on);

    VTerm* handle() { return m_vterm; }
    Style& pen() { return m_pen; }
    void setLink(Link link) { m_link = std::move(link); }
    const Grid& grid() const { return m_alternateShown ? m_alternate : m_main; }
    const Scrollback& scrollback() const { return m_scrollback; }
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
    void printAscii(std::string_view text);
    void printCharacter(char32_t character);
    /// How many columns may be filled without libvterm.
    int room() const { return m_next ? grid().cols() - 1 - m_next->col : 0; }
    void advance(int columns);
    void send(std::string_view bytes);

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

    // libvterm is slow at text. Once it has placed a character, those that follow short of the last column
    // can only go beside it, so they are put there directly, and its cursor catches up when it is next
    // needed.
    std::optional<Position> m_next;
    int m_ahead = 0;        ///< The columns that libvterm's cursor has to catch up.
    bool m_shifted = false; ///< Cells have moved sideways since the last character, as in insert mode.
    bool m_firstSetAscii = true;
    bool m_shiftedOut = false;
};

} // namespace nodgate::terminal
