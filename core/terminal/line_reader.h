#pragma once

#include "core/terminal/line.h"

namespace nodgate::terminal {

/// Goes through an encoded line a piece at a time, and checks it on the way. A piece is a run of ASCII
/// characters, one a cell, or else a single cell.
class LineReader {
public:
    explicit LineReader(std::string_view bytes, int cols = maxCols);

    bool wraps() const { return m_wraps; }
    /// False at the end. Throws a bad-input Error unless the piece is printable and within the columns.
    bool next();

    /// Empty where the piece is a single cell.
    std::string_view run() const { return m_run; }
    /// For a run, only its style and link count.
    const Cell& cell() const { return m_cell; }
    /// The column after the piece.
    int end() const { return m_end; }

private:
    std::string_view m_rest;
    int m_cols;
    bool m_wraps;
    std::string_view m_run;
    Cell m_cell;
    int m_end = 0;
};

} // namespace nodgate::terminal
