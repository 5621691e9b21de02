#include "core/emulator/machine.h"

#include "core/base/text.h"
#include "core/emulator/clusters.h"

#include <vterm.h>

#include <algorithm>
#include <charconv>

namespace nodgate::terminal {

struct Machine::Callbacks {
    static Machine& machine(void* user) { return *static_cast<Machine*>(user); }

    static void* allocate(std::size_t size, void* user) {
        Heap& heap = *static_cast<Heap*>(user);
        const auto unused = std::ranges::find(heap.used, false);
        if (unused == heap.used.end() || size > Heap::blockBytes) {
            std::abort(); // libvterm does not check for null.
        }
        *unused = true;
        return (heap.blocks.at(unused - heap.used.begin()) = {}).data();
    }

    static void release(void* block, void* user) {
        Heap& heap = *static_cast<Heap*>(user);
        for (std::size_t index = 0; index < Heap::blockCount; ++index) {
            heap.used[index] = heap.used[index] && heap.blocks[index].data() != block;
        }
    }

    static inline VTermAllocatorFunctions allocator{allocate, release};

    static int putGlyph(VTermGlyphInfo* glyph, VTermPos at, void* user) {
        Machine& self = machine(user);
        const Cell cell{.chars = {self.m_meant != 0 ? self.m_meant : glyph->chars[0]},
                        .style = self.m_pen,
                        .width = static_cast<std::uint8_t>(glyph->width == 2 ? 2 : 1),
                        .link = self.m_link};
        Grid& grid = self.shown();
        if (at.col == 0 && vterm_state_get_lineinfo(vterm_obtain_state(self.m_vterm), at.row)->continuation) {
            grid.markWrapped(at.row - 1);
        }
        grid.put({at.row, at.col}, cell);
        self.m_wrapPending = at.col + cell.width == grid.cols();
        if (!std::exchange(self.m_shifted, false) && !self.m_wrapPending) {
            self.m_next = Position{at.row, at.col + cell.width};
        } else {
            self.m_next.reset();
        }
        return 1;
    }

    // Side margins are never set, so a scroll moves whole rows, or the rest of one row sideways.
    static int scroll(VTermRect area, int upward, int leftward, void* user) {
        Machine& self = machine(user);
        if (leftward != 0) {
            self.m_shifted = true;
            self.shown().shift({area.start_row, area.start_col}, leftward, self.m_pen.background);
        } else {
            self.shown().scroll(area.start_row, area.end_row, upward, self.m_pen.background,
                                self.m_alternateShown ? nullptr : &self.m_scrollback);
        }
        return 1;
    }

    static int erase(VTermRect area, int /*selective*/, void* user) {
        Machine& self = machine(user);
        for (int row = area.start_row; row < area.end_row; ++row) {
            self.shown().erase(row, area.start_col, area.end_col, self.m_pen.background);
        }
        return 1;
    }

    static int resize(int /*rows*/, int /*cols*/, VTermStateFields* fields, void* /*user*/) {
        for (VTermLineInfo* lines : fields->lineinfos) {
            std::fill_n(lines, maxRows, VTermLineInfo{});
        }
        return 1;
    }

    static int clearScrollback(void* user) {
        machine(user).m_scrollback.keep(0);
        return 1;
    }

    static void output(const char* bytes, std::size_t size, void* user) {
        machine(user).reply({bytes, size});
    }

    static constexpr VTermStateCallbacks table{
        .putglyph = putGlyph,
        .scrollrect = scroll,
        .erase = erase,
        .resize = resize,
        .sb_clear = clearScrollback,
    };
};

// libvterm leaves it to its caller to enlarge its table of rows, so it starts with the most.
Machine::Machine(int rows, int cols)
    : m_vterm(vterm_new_with_allocator(maxRows, cols, &Callbacks::allocator, &m_heap)), m_main(rows, cols),
      m_alternate(rows, cols) {
    vterm_set_utf8(m_vterm, 1);
    vterm_output_set_callback(m_vterm, Callbacks::output, this);
    VTermState* state = vterm_obtain_state(m_vterm);
    vterm_state_set_callbacks(state, &Callbacks::table, this);
    vterm_state_reset(state, 1);
    vterm_set_size(m_vterm, rows, cols);
}

void Machine::print(std::string_view text) {
    while (!text.empty()) {
        std::size_t size = printableAsciiPrefix(text);
        if (size > 0) {
            printAscii(text.substr(0, size));
        } else {
            const CodePoint point = decodeUtf8(text);
            printCharacter(point.value);
            size = point.length;
        }
        m_inText = true;
        text.remove_prefix(size);
    }
}

void Machine::printAscii(std::string_view text) {
    if (!m_firstSetAscii || m_shiftedOut) {
        send(text);
        return;
    }
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, std::max(room(), 1));
        if (m_next && room() > 0) {
            shown().put(*m_next, piece, m_pen, m_link);
            advance(static_cast<int>(piece.size()));
        } else {
            send(piece);
        }
        text.remove_prefix(piece.size());
    }
}

void Machine::advance(int columns) {
    m_next.value().col += columns;
    m_ahead += columns;
}

/// libvterm's widths are years old and it knows no emoji of several characters, so beyond ASCII
/// it sees only stand-ins of the right width.
void Machine::printCharacter(char32_t character) {
    const Position at = cursor();
    const int width = columnsOf(character);
    auto last = width == 0 || (m_inText && mayJoin(character))
                    ? shown().before({at.row, m_wrapPending ? grid().cols() : at.col})
                    : std::nullopt;
    if (last && (width == 0 || joins(last->second, character))) {
        Cell& cell = last->second;
        if (!m_wrapPending && widens(cell, character)) {
            control(" ");
            cell.width = 2;
        }
        if (const auto unused = std::ranges::find(cell.chars, U'\0'); unused != cell.chars.end()) {
            *unused = character;
        }
        shown().put(last->first, cell);
    } else if (width > 0 && width <= room()) {
        shown().put(at, {.chars = {character},
                         .style = m_pen,
                         .width = static_cast<std::uint8_t>(width),
                         .link = m_link});
        advance(width);
    } else if (width > 0) {
        m_meant = character;
        control(width == 2 ? "\u4E00" : "\u00E9");
        m_meant = 0;
    }
}

void Machine::control(std::string_view bytes) {
    m_wrapPending = m_inText = false;
    m_ahead = bytes == "\r" ? 0 : m_ahead;
    send(bytes);
}

void Machine::send(std::string_view bytes) {
    m_next.reset();
    if (m_ahead > 0) {
        std::array<char, 16> forward{"\x1B["};
        char* end = std::to_chars(&forward[2], &forward.back(), std::exchange(m_ahead, 0)).ptr;
        *end++ = 'C';
        vterm_input_write(m_vterm, forward.data(), static_cast<std::size_t>(end - forward.data()));
    }
    vterm_input_write(m_vterm, bytes.data(), bytes.size());
}

void Machine::designate(char slot, char set) {
    m_firstSetAscii = slot == '(' ? set == 'B' : m_firstSetAscii;
    control(std::string{'\x1B', slot, set});
}

void Machine::shiftOut(bool out) {
    m_shiftedOut = out;
    control(out ? "\x0E" : "\x0F");
}

Position Machine::cursor() const {
    VTermPos at{};
    vterm_state_get_cursorpos(vterm_obtain_state(m_vterm), &at);
    return {at.row, at.col + m_ahead};
}

void Machine::moveCursor(Position to) {
    control("\x1B[" + std::to_string(to.row + 1) + ';' + std::to_string(to.col + 1) + 'H');
    // Only writing into the last column makes libvterm wrap the next character.
    if (const auto last = to.col == grid().cols() ? shown().before({cursor().row, to.col}) : std::nullopt) {
        control(" ");
        shown().put(last->first, last->second);
    }
}

void Machine::resize(int rows, int cols) {
    Position at = cursor();
    at.col = m_wrapPending ? grid().cols() : at.col;
    Position& mainCursor = m_alternateShown ? m_mainCursor : at;
    mainCursor = m_main.reflow(rows, cols, mainCursor, m_scrollback);
    m_alternate.crop(rows, cols);
    // libvterm would keep a top margin that lies below the new last row.
    control("\x1B[r");
    vterm_set_size(m_vterm, rows, cols);
    moveCursor(at);
}

void Machine::useAlternateScreen(bool on) {
    if (on == m_alternateShown) {
        return;
    }
    m_alternateShown = on;
    control(on ? "\x1B[?1047h" : "\x1B[?1047l");
    if (on) {
        m_mainCursor = cursor();
        m_mainPen = m_pen;
    } else {
        moveCursor(m_mainCursor);
        m_pen = m_mainPen;
    }
}

} // namespace nodgate::terminal
