#pragma once

#include "core/terminal/line_writer.h"

namespace nodgate::terminal {

/// One row of a grid. Most rows are written from left to right and then scroll away, so a row stays in the
/// encoded form, which frames and the scrollback want, until some other edit needs its cells.
class Row {
public:
    /// Two rows that have the same stamp, in any grid and at any time, are equal.
    std::uint64_t stamp() const { return m_stamp; }
    int size() const { return m_hasCells ? m_line.size() : m_writer.columns(); }
    bool wraps() const { return m_hasCells ? m_line.wraps : m_writer.wraps(); }
    Line line() const { return m_hasCells ? m_line : decodeLine(m_writer.bytes()); }
    /// `spare` may be used to hold the result.
    std::string_view encoded(std::string& spare) const {
        return m_hasCells ? spare = encodeLine(m_line) : m_writer.bytes();
    }

    /// For adding text with no link at `col`. Null where that takes an edit of cells.
    LineWriter* writerAt(int col);
    Line& edit();
    void markWrapped();
    void clear();

private:
    void restamp();

    std::uint64_t m_stamp = 0;
    bool m_hasCells = false; ///< Which of the two below holds the row.
    LineWriter m_writer;
    Line m_line;
};

} // namespace nodgate::terminal
