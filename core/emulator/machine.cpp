#include "core/emulator/machine.h"

#include "core/base/text.h"

#include <vterm.h>

#include <algorithm>

namespace nodgate::terminal {

struct Machine::Callbacks {
    /// libvterm keeps every mark that follows a character, and scans them all for each new one.
    static constexpr std::size_t mostMarks = 256;

    static Machine& machine(void* user) { return *static_cast<Machine*>(user); }

    static int putGlyph(VTermGlyphInfo* glyph, VTermPos at, void* user) {
        Machine& self = machine(user);
        Cell cell{.style = self.m_pen, .width = static_cast<std::uint8_t>(std::clamp(glyph->width, 0, 2))};
        std::size_t count = 0;
        for (; glyph->chars[count] != 0; ++count) {
            if (count < cell.chars.size()) {
                cell.chars[count] = glyph->chars[count];
            }
        }
        self.m_tooManyMarks = count > mostMarks;
        Grid& grid = self.shown();
        if (cell.width == 0) {
            grid.combine({at.row, at.col}, cell.chars[0]);
            return 1;
        }
        if (at.col == 0 && vterm_state_get_lineinfo(vterm_obtain_state(self.m_vterm), at.row)->continuation) {
            grid.markWrapped(at.row - 1);
        }
        grid.put({at.row, at.col}, cell);
        self.m_wrapPending = at.col + cell.width == grid.cols();
        return 1;
    }

    // Side margins are never set, so a scroll moves whole rows, or the rest of one row sideways.
    static int scroll(VTermRect area, int upward, int leftward, void* user) {
        Machine& self = machine(user);
        if (leftward != 0) {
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
    : m_vterm(vterm_new(maxRows, cols)), m_main(rows, cols), m_alternate(rows, cols) {
    vterm_set_utf8(m_vterm, 1);
    vterm_output_set_callback(m_vterm, Callbacks::output, this);
    VTermState* state = vterm_obtain_state(m_vterm);
    vterm_state_set_callbacks(state, &Callbacks::table, this);
    vterm_state_reset(state, 1);
    vterm_set_size(m_vterm, rows, cols);
}

Machine::~Machine() {
    vterm_free(m_vterm);
}

void Machine::print(std::string_view text) {
    constexpr std::size_t sliceBytes = 4096;
    while (!text.empty()) {
        std::string_view slice = text.substr(0, sliceBytes);
        slice.remove_suffix(incompleteUtf8Tail(slice));
        vterm_input_write(m_vterm, slice.data(), slice.size());
        text.remove_prefix(slice.size());
        if (m_tooManyMarks) {
            control("\uFFFD"); // Another character makes libvterm forget the marks.
        }
    }
}

void Machine::control(std::string_view bytes) {
    m_wrapPending = false;
    vterm_input_write(m_vterm, bytes.data(), bytes.size());
}

Position Machine::cursor() const {
    VTermPos at{};
    vterm_state_get_cursorpos(vterm_obtain_state(m_vterm), &at);
    return {at.row, at.col};
}

void Machine::moveCursor(Position to) {
    control("\x1B[" + std::to_string(to.row + 1) + ';' + std::to_string(to.col + 1) + 'H');
    // Only writing into the last column makes libvterm wrap the next character.
    const Line& line = grid().lines()[cursor().row];
    if (to.col == grid().cols() && line.size() == to.col) {
        const Position last{cursor().row, to.col - (line.cells.back().width == 0 ? 2 : 1)};
        const Cell kept = line.cells[last.col];
        control(" ");
        shown().put(last, kept);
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
