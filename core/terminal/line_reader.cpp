#include "core/terminal/line_reader.h"

#include "core/base/text.h"
#include "core/terminal/wire.h"

namespace nodgate::terminal {
namespace {

Color takeColor(std::string_view& in) {
    const Color color{static_cast<std::uint32_t>(wire::takeNumber(in, Color::of(Color::Rgb, 0xFFFFFF).bits))};
    if (color.kind() != Color::Rgb && color.value() > (color.kind() == Color::Indexed ? 255U : 0U)) {
        throw wire::malformed("a colour does not exist");
    }
    return color;
}

Style takeStyle(std::string_view& in) {
    Style style;
    style.attributes = static_cast<std::uint16_t>(wire::takeNumber(in, Style::All));
    style.foreground = takeColor(in);
    style.background = takeColor(in);
    return style;
}

bool takeTag(std::string_view& in, char tag) {
    const bool found = !in.empty() && in.front() == tag;
    in.remove_prefix(found ? 1 : 0);
    return found;
}

char32_t takeCharacter(std::string_view& in) {
    const CodePoint point = in.empty() ? CodePoint{} : decodeUtf8(in);
    if (!point.valid || !isPrintable(point.value)) {
        throw wire::malformed("a cell holds no printable character");
    }
    in.remove_prefix(point.length);
    return point.value;
}

Link takeLink(std::string_view& in) {
    const std::string_view target = wire::takeBytes(in);
    Link link(target);
    if (link.target() != target) {
        throw wire::malformed("a link is not short, visible text");
    }
    return link;
}

/// Leaves a last character that has marks.
std::string_view takeRun(std::string_view& in) {
    std::size_t size = printableAsciiPrefix(in);
    size -= size > 0 && size < in.size() && in[size] == wire::markTag ? 1 : 0;
    const std::string_view run = in.substr(0, size);
    in.remove_prefix(size);
    return run;
}

} // namespace

LineReader::LineReader(std::string_view bytes, int cols)
    : m_rest(bytes), m_cols(cols), m_wraps(takeTag(m_rest, wire::wrapTag)) {}

bool LineReader::next() {
    if (m_rest.empty()) {
        return false;
    }
    if (takeTag(m_rest, wire::styleTag)) {
        m_cell.style = takeStyle(m_rest);
    }
    if (takeTag(m_rest, wire::linkTag)) {
        m_cell.link = takeLink(m_rest);
    }
    m_run = takeRun(m_rest);
    if (m_run.empty()) {
        m_cell.width = takeTag(m_rest, wire::wideTag) ? 2 : 1;
        m_cell.chars = {takeCharacter(m_rest)};
        for (std::size_t i = 1; i < m_cell.chars.size() && takeTag(m_rest, wire::markTag); ++i) {
            m_cell.chars[i] = takeCharacter(m_rest);
        }
    }
    const std::ptrdiff_t width = m_run.empty() ? m_cell.width : std::ssize(m_run);
    if (width > m_cols - m_end) {
        throw wire::malformed("a line is wider than the screen");
    }
    m_end += static_cast<int>(width);
    return true;
}

} // namespace nodgate::terminal
