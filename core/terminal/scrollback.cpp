#include "core/terminal/scrollback.h"

namespace nodgate::terminal {

void Scrollback::push(std::string_view line) {
    // The line that leaves hands on its memory, unless that is much.
    constexpr std::size_t usualBytes = 256;
    std::string kept;
    if (size() == maxLines && m_lines.front().capacity() <= usualBytes) {
        kept = std::move(m_lines.front());
        m_lines.pop_front();
        m_bytes -= kept.size();
    }
    m_bytes += line.size();
    m_lines.push_back(std::move(kept.assign(line)));
    ++m_end;
    keep(maxLines);
}

void Scrollback::keep(int count) {
    while (size() > count || m_bytes > maxBytes) {
        m_bytes -= m_lines.front().size();
        m_lines.pop_front();
    }
}

} // namespace nodgate::terminal
