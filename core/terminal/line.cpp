#include "core/terminal/line.h"

#include "core/base/text.h"
#include "core/terminal/line_reader.h"
#include "core/terminal/line_writer.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace nodgate::terminal {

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
    LineWriter writer;
    if (line.wraps) {
        writer.markWrapped();
    }
    for (const Cell& cell : line.cells) {
        if (cell.width != 0) {
            writer.add(cell);
        }
    }
    return std::string(writer.bytes());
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
