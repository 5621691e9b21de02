#pragma once

#include "core/terminal/line.h"

namespace nodgate::terminal {

/// Makes an encoded line from left to right.
class LineWriter {
public:
    /// Printable ASCII, a character a cell, with no link.
    void add(std::string_view run, const Style& style);
    /// Not the right half of a wide character.
    void add(const Cell& cell);
    void markWrapped();
    /// Keeps its memory.
    void clear();

    std::string_view bytes() const { return m_bytes; }
    int columns() const { return m_columns; }
    bool wraps() const;

private:
    void use(const Style& style);
    void use(const Link& link);

    std::string m_bytes;
    int m_columns = 0;
    Style m_style;
    Link m_link;
    std::size_t m_linkBytes = 0;
};

} // namespace nodgate::terminal
