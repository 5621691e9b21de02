#include "core/terminal/scrollback.h"

namespace nodgate::terminal {

void Scrollback::push(std::string line) {
    m_bytes += line.size();
    m_lines.push_back(std::move(line));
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
