#include "app/terminal_view/search.h"

#include <algorithm>

namespace nodgate {

void TerminalSearch::setQuery(const QString& text, bool matchCase) {
    m_matchCase = matchCase;
    m_query = folded(text.toStdU32String());
    restart();
}

void TerminalSearch::restart() {
    m_matches.clear();
    m_read = {INT64_MAX, INT64_MAX};
}

std::u32string TerminalSearch::folded(std::u32string text) const {
    if (!m_matchCase) {
        std::ranges::transform(text, text.begin(), [](char32_t one) { return QChar::toCaseFolded(one); });
    }
    return text;
}

void TerminalSearch::update(const terminal::Screen& screen, terminal::LineNumber first) {
    if (m_query.empty()) {
        return;
    }
    // A match may begin in the scrollback and end on the screen.
    const auto overlap = 2 * std::ssize(m_query) / (screen.state().cols - 1) + 1;
    const terminal::LineNumber from = first < m_read.first ? first : std::max(first, m_read.second - overlap);
    std::erase_if(m_matches, [&](const CellRange& match) {
        return match.begin.line < first || match.begin.line >= from;
    });
    for (terminal::LineNumber number = from; number < screen.endLine();) {
        const LogicalLine line(screen, number, screen.endLine());
        const std::u32string text = folded(line.text);
        for (auto at = text.find(m_query); at != std::u32string::npos;) {
            const CellRange match = line.rangeOf(at, m_query.size());
            const bool fresh = m_matches.empty() || m_matches.back().end <= match.begin;
            if (fresh) {
                m_matches.push_back(match);
            }
            at = text.find(m_query, at + 1);
        }
        number = line.next;
    }
    m_read = {first, screen.topLine()};
}

int TerminalSearch::current() const {
    const auto found = std::ranges::lower_bound(m_matches, m_current, {}, &CellRange::begin);
    return std::min(static_cast<int>(found - m_matches.begin()), count() - 1);
}

std::span<const CellRange> TerminalSearch::touching(terminal::LineNumber line) const {
    return {std::ranges::lower_bound(m_matches, CellEdge{line, 0}, {}, &CellRange::end),
            std::ranges::lower_bound(m_matches, CellEdge{line + 1, 0}, {}, &CellRange::begin)};
}

void TerminalSearch::chooseBefore(terminal::LineNumber line) {
    const auto after = std::ranges::lower_bound(m_matches, CellEdge{line, 0}, {}, &CellRange::begin);
    m_current = m_matches.empty() ? CellEdge{} : (after == m_matches.begin() ? after : after - 1)->begin;
}

void TerminalSearch::step(int by) {
    if (!m_matches.empty()) {
        m_current = at(((current() + by) % count() + count()) % count()).begin;
    }
}

} // namespace nodgate
