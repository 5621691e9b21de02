#include "core/terminal/line.h"

#include "core/base/text.h"
#include "core/terminal/line_reader.h"
#include "core/terminal/wire.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace nodgate::terminal {
namespace {

/// Otherwise a long link in every cell would make a screen of gigabytes.
constexpr std::size_t mostLinkBytesInLine = 8192;

void putStyle(std::string& out, const Style& style) {
    out += wire::styleTag;
    wire::putNumber(out, style.attributes);
    wire::putNumber(out, style.foreground.bits);
    wire::putNumber(out, style.background.bits);
}

/// Each of these returns the cell after those that it has written.
const Cell* putRun(std::string& out, const Cell* first, const Cell* end) {
    std::array<char, 256> run; // Filled below.
    char* next = run.data();
    const Cell* cell = first;
    end = first + std::min(end - first, std::ssize(run));
    do {
        *next++ = static_cast<char>(cell->chars[0]);
    } while (++cell != end && cell->isAscii() && cell->style == first->style && cell->link == first->link);
    out.append(run.data(), static_cast<std::size_t>(cell - first));
    return cell;
}

const Cell* putCell(std::string& out, const Cell* cell) {
    if (cell->width == 2) {
        out += wire::wideTag;
    }
    appendUtf8(out, cell->chars[0]);
    for (std::size_t i = 1; i < cell->chars.size() && cell->chars[i] != 0; ++i) {
        out += wire::markTag;
        appendUtf8(out, cell->chars[i]);
    }
    return cell + 1;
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

std::size_t printableAsciiPrefix(std::string_view bytes) {
    // Sixteen at a time, since a loop over words of all lengths would be mispredicted at the end of each.
    using Block [[gnu::vector_size(16)]] = signed char;
    std::size_t size = 0;
    for (; std::endian::native == std::endian::little && size + sizeof(Block) <= bytes.size();
         size += sizeof(Block)) {
        Block block;
        std::memcpy(&block, bytes.data() + size, sizeof block);
        const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>((block < ' ') | (block > '~'));
        if ((low | high) != 0) {
            return size + (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
        }
    }
    while (size < bytes.size() && bytes[size] >= ' ' && bytes[size] <= '~') {
        ++size;
    }
    return size;
}

std::string encodeLine(const Line& line) {
    thread_local std::string out; // Grows once, so that each line takes one allocation of its own size.
    out.assign(line.wraps ? 1 : 0, wire::wrapTag);
    Style style;
    Link link;
    std::size_t linkBytes = 0;
    const Cell* const end = line.cells.data() + line.size();
    for (const Cell* cell = line.cells.data(); cell != end;) {
        if (cell->width == 0) {
            ++cell;
            continue;
        }
        if (cell->style != style) {
            style = cell->style;
            putStyle(out, style);
        }
        if (cell->link != link && linkBytes <= mostLinkBytesInLine) {
            link = cell->link;
            linkBytes += link.target().size();
            out += wire::linkTag;
            wire::putBytes(out, linkBytes <= mostLinkBytesInLine ? link.target() : "");
        }
        cell = cell->isAscii() ? putRun(out, cell, end) : putCell(out, cell);
    }
    return out;
}

Line decodeLine(std::string_view bytes, int cols) {
    LineReader reader(bytes, cols);
    Line line{.wraps = reader.wraps()};
    line.cells.reserve(std::min<std::size_t>(bytes.size(), cols));
    while (reader.next()) {
        const Cell& cell = reader.cell();
        for (const char byte : reader.run()) {
            line.cells.push_back(
                {.chars = {static_cast<char32_t>(byte)}, .style = cell.style, .link = cell.link});
        }
        if (reader.run().empty()) {
            line.cells.push_back(cell);
            line.cells.resize(reader.end(), {.style = cell.style, .width = 0});
        }
    }
    return line;
}

} // namespace nodgate::terminal
