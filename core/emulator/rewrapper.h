#pragma once

#include "core/emulator/grid.h"

#include <functional>

namespace nodgate::terminal {

/// Joins wrapped lines and breaks them again at another width.
class Rewrapper {
public:
    Rewrapper(int cols, std::function<void(const Line&)> sink) : m_cols(cols), m_sink(std::move(sink)) {}

    /// `cursorCol` is the cursor's column where it stands in this line, else -1.
    void add(const Line& line, int cursorCol = -1);
    /// Gives up the last row, where the last line was a wrapped one.
    void finish();

    /// The cursor's place among the new rows. Its column is the width itself where it follows a
    /// full row.
    Position cursor() const { return m_cursor; }

private:
    void endRow(bool wraps);

    int m_cols;
    std::function<void(const Line&)> m_sink;
    Line m_row;
    int m_rowCount = 0;
    Position m_cursor;
    bool m_cursorInRow = false;
};

/// The same text at another width, numbered up to the same end.
Scrollback rewrapped(const Scrollback& scrollback, int cols);

} // namespace nodgate::terminal
