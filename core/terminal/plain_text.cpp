#include "core/terminal/plain_text.h"

#include <algorithm>
#include <utility>

namespace nodgate::terminal {
namespace {

/// Keeps a few bytes of cursor movement from becoming a flood of spaces.
constexpr std::int64_t widestGap = 256;

} // namespace

std::string PlainText::feed(std::string_view bytes) {
    parse(bytes);
    return std::exchange(m_out, {});
}

std::string PlainText::finish() {
    endStream();
    return std::exchange(m_out, {});
}

void PlainText::onText(std::string_view text) {
    if (m_leftLine && m_written > 0) {
        m_out += '\n';
        m_written = 0;
    }
    m_leftLine = false;
    if (m_column != m_written) {
        m_out.append(std::clamp<std::int64_t>(m_column - m_written, 1, widestGap), ' ');
    }
    m_out += text;
    m_column += std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
    m_written = m_column;
}

void PlainText::onControl(char control) {
    if (control == '\n' || control == '\v' || control == '\f') {
        endLine();
    } else if (control == '\r') {
        moveToColumn(0);
    } else if (control == '\t') {
        onText("\t");
    }
}

void PlainText::onEscape(char intermediate, char command) {
    if (intermediate == 0 && (command == 'D' || command == 'E')) {
        endLine();
    } else if (intermediate == 0 && command == 'M') {
        moveToRow(m_row - 1);
    }
}

void PlainText::onCsi(const Csi& csi) {
    if (csi.leader != 0 || csi.intermediate != 0) {
        return;
    }
    switch (csi.command) {
    case 'A':
    case 'B':
        moveToRow(m_row + (csi.command == 'A' ? -csi.count() : csi.count()));
        break;
    case 'C':
    case 'D':
        moveToColumn(m_column + (csi.command == 'D' ? -csi.count() : csi.count()));
        break;
    case 'E':
    case 'F':
        moveToRow(m_row + (csi.command == 'F' ? -csi.count() : csi.count()));
        moveToColumn(0);
        break;
    case 'G':
    case '`':
        moveToColumn(csi.count() - 1);
        break;
    case 'H':
    case 'f':
        moveToRow(csi.count(0) - 1);
        moveToColumn(csi.count(1) - 1);
        break;
    case 'd':
        moveToRow(csi.count() - 1);
        break;
    default:
        break;
    }
}

void PlainText::moveToColumn(std::int64_t column) {
    m_column = std::max<std::int64_t>(column, 0);
    m_leftLine = m_leftLine || m_column == 0;
}

void PlainText::moveToRow(std::int64_t row) {
    m_leftLine = m_leftLine || row != m_row;
    m_row = row;
}

void PlainText::endLine() {
    m_out += '\n';
    ++m_row;
    m_column = 0;
    m_written = 0;
}

} // namespace nodgate::terminal
