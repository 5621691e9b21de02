#include "core/terminal/line_writer.h"

#include "core/base/text.h"
#include "core/terminal/wire.h"

namespace nodgate::terminal {
namespace {

/// Otherwise a long link in every cell would make a screen of gigabytes.
constexpr std::size_t mostLinkBytesInLine = 8192;

} // namespace

inline void LineWriter::use(const Style& style) {
    if (style != m_style) {
        m_style = style;
        m_bytes += wire::styleTag;
        wire::putNumber(m_bytes, style.attributes);
        wire::putNumber(m_bytes, style.foreground.bits);
        wire::putNumber(m_bytes, style.background.bits);
    }
}

inline void LineWriter::use(const Link& link) {
    if (link != m_link && m_linkBytes <= mostLinkBytesInLine) {
        m_link = link;
        m_linkBytes += link.target().size();
        m_bytes += wire::linkTag;
        wire::putBytes(m_bytes, m_linkBytes <= mostLinkBytesInLine ? link.target() : "");
    }
}

void LineWriter::add(std::string_view run, const Style& style) {
    use(style);
    use(Link());
    m_bytes += run;
    m_columns += static_cast<int>(run.size());
}

void LineWriter::add(const Cell& cell) {
    use(cell.style);
    use(cell.link);
    m_columns += cell.width;
    if (cell.isAscii()) {
        m_bytes += static_cast<char>(cell.chars[0]);
        return;
    }
    if (cell.width == 2) {
        m_bytes += wire::wideTag;
    }
    appendUtf8(m_bytes, cell.chars[0]);
    for (std::size_t i = 1; i < cell.chars.size() && cell.chars[i] != 0; ++i) {
        m_bytes += wire::markTag;
        appendUtf8(m_bytes, cell.chars[i]);
    }
}

bool LineWriter::wraps() const {
    return m_bytes.starts_with(wire::wrapTag);
}

void LineWriter::markWrapped() {
    if (!wraps()) {
        m_bytes.insert(m_bytes.begin(), wire::wrapTag);
    }
}

void LineWriter::clear() {
    m_bytes.clear();
    m_columns = 0;
    m_style = {};
    m_link = {};
    m_linkBytes = 0;
}

} // namespace nodgate::terminal
