#include "core/emulator/row.h"

#include <utility>

namespace nodgate::terminal {

void Row::restamp() {
    thread_local std::uint64_t last = 0;
    m_stamp = ++last;
}

LineWriter* Row::writerAt(int col) {
    if (m_hasCells || col < m_writer.columns()) {
        return nullptr;
    }
    restamp();
    if (col > m_writer.columns()) {
        m_writer.add(std::string(col - m_writer.columns(), ' '), {});
    }
    return &m_writer;
}

Line& Row::edit() {
    restamp();
    if (!std::exchange(m_hasCells, true)) {
        m_line = decodeLine(m_writer.bytes());
    }
    return m_line;
}

void Row::markWrapped() {
    restamp();
    m_line.wraps = true;
    m_writer.markWrapped();
}

void Row::clear() {
    m_stamp = 0;
    m_hasCells = false;
    m_writer.clear();
}

} // namespace nodgate::terminal
