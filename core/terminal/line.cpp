#include "core/terminal/line.h"

#include "core/base/text.h"
#include "core/terminal/wire.h"

#include <algorithm>

namespace nodgate::terminal {
namespace {

// An encoded line is UTF-8 with these control bytes between the characters.
constexpr char styleTag = 1;
constexpr char wideTag = 2;
constexpr char markTag = 3;
constexpr char wrapTag = 4;
constexpr char linkTag = 5;

/// Otherwise a long link in every cell would make a screen of gigabytes.
constexpr std::size_t mostLinkBytesInLine = 8192;

void putStyle(std::string& out, const Style& style) {
    out += styleTag;
    wire::putNumber(out, style.attributes);
    wire::putNumber(out, style.foreground.bits);
    wire::putNumber(out, style.background.bits);
}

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

Cell takeCell(std::string_view& in, const Style& style, const Link& link) {
    Cell cell{.style = style, .link = link};
    cell.width = takeTag(in, wideTag) ? 2 : 1;
    cell.chars[0] = takeCharacter(in);
    for (std::size_t i = 1; i < cell.chars.size() && takeTag(in, markTag); ++i) {
        cell.chars[i] = takeCharacter(in);
    }
    return cell;
}

} // namespace

Link::Link(std::string_view target) {
    const auto visible = [](char byte) { return byte > ' ' && byte <= '~'; };
    if (!target.empty() && target.size() <= maxBytes && std::ranges::all_of(target, visible)) {
        m_target = std::make_shared<const std::string>(target);
    }
}

void Cell::appendTo(std::string& text) const {
    for (std::size_t i = 0; width > 0 && i < chars.size() && chars[i] != 0; ++i) {
        appendUtf8(text, chars[i]);
    }
}

std::string Line::text(int begin, int end) const {
    std::string out;
    for (int col = std::max(begin, 0); col < std::min(end, size()); ++col) {
        cells[col].appendTo(out);
    }
    return out;
}

bool Line::isBlank() const {
    return std::ranges::all_of(cells, [](const Cell& cell) {
        return cell.isSpace() && cell.style.background == Color{} && cell.style.attributes == 0;
    });
}

bool isPrintable(char32_t value) {
    if (value < 0xA0) {
        return value >= 0x20 && value < 0x7F;
    }
    return (value < 0x202A || value > 0x202E) && (value < 0x2066 || value > 0x2069);
}

std::string encodeLine(const Line& line) {
    std::string out;
    out.reserve(line.cells.size());
    if (line.wraps) {
        out += wrapTag;
    }
    Style style;
    Link link;
    std::size_t linkBytes = 0;
    for (const Cell& cell : line.cells) {
        if (cell.width == 0) {
            continue;
        }
        if (cell.style != style) {
            style = cell.style;
            putStyle(out, style);
        }
        if (cell.link != link && linkBytes <= mostLinkBytesInLine) {
            link = cell.link;
            linkBytes += link.target().size();
            out += linkTag;
            wire::putBytes(out, linkBytes <= mostLinkBytesInLine ? link.target() : "");
        }
        if (cell.width == 2) {
            out += wideTag;
        }
        appendUtf8(out, cell.chars[0]);
        for (std::size_t i = 1; i < cell.chars.size() && cell.chars[i] != 0; ++i) {
            out += markTag;
            appendUtf8(out, cell.chars[i]);
        }
    }
    return out;
}

Line decodeLine(std::string_view bytes, int cols) {
    Line line;
    line.cells.reserve(std::min<std::size_t>(bytes.size(), cols));
    line.wraps = takeTag(bytes, wrapTag);
    Style style;
    Link link;
    while (!bytes.empty()) {
        if (takeTag(bytes, styleTag)) {
            style = takeStyle(bytes);
        }
        if (takeTag(bytes, linkTag)) {
            link = takeLink(bytes);
        }
        line.cells.push_back(takeCell(bytes, style, link));
        if (line.cells.back().width == 2) {
            line.cells.push_back({.style = style, .width = 0});
        }
        if (line.size() > cols) {
            throw wire::malformed("a line is wider than the screen");
        }
    }
    return line;
}

} // namespace nodgate::terminal
