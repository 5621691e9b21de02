#pragma once

#include "app/terminal_view/logical_line.h"

#include <QString>

#include <span>

namespace nodgate {

/// The places of a text in a screen and its scrollback, across wrapped lines.
class TerminalSearch {
public:
    void setQuery(const QString& text, bool matchCase);
    /// Forgets what was found, as when the lines have new numbers.
    void restart();
    /// Catches up with the lines from `first` on. What has scrolled off is not read again.
    void update(const terminal::Screen& screen, terminal::LineNumber first);

    int count() const { return static_cast<int>(m_matches.size()); }
    /// Counts from 0; -1 where there is no match.
    int current() const;
    const CellRange& at(int index) const { return m_matches.at(index); }
    std::span<const CellRange> touching(terminal::LineNumber line) const;
    /// Chooses the last match that begins before `line`, or else the first.
    void chooseBefore(terminal::LineNumber line);
    /// Moves on, or back for a negative step, and round at the ends.
    void step(int by);

private:
    std::u32string folded(std::u32string text) const;

    std::u32string m_query;
    bool m_matchCase = false;
    std::vector<CellRange> m_matches;
    CellEdge m_current;
    /// The lines from the first up to the second can no longer change, and have been read.
    std::pair<terminal::LineNumber, terminal::LineNumber> m_read;
};

} // namespace nodgate
