#include "core/emulator/pen.h"

#include <algorithm>

namespace nodgate::terminal {
namespace {

constexpr unsigned anyUnderline = Style::Underline | Style::DoubleUnderline | Style::CurlyUnderline;

struct AttributeCode {
    int code;
    unsigned clears;
    unsigned sets;
};

constexpr std::array<AttributeCode, 14> attributeCodes{{
    {1, 0, Style::Bold},
    {2, 0, Style::Dim},
    {3, 0, Style::Italic},
    {4, anyUnderline, Style::Underline},
    {7, 0, Style::Reverse},
    {8, 0, Style::Conceal},
    {9, 0, Style::Strike},
    {21, anyUnderline, Style::DoubleUnderline},
    {22, Style::Bold | Style::Dim, 0},
    {23, Style::Italic, 0},
    {24, anyUnderline, 0},
    {27, Style::Reverse, 0},
    {28, Style::Conceal, 0},
    {29, Style::Strike, 0},
}};

void changeAttributes(Style& pen, unsigned clears, unsigned sets) {
    pen.attributes = static_cast<std::uint16_t>((pen.attributes & ~clears) | sets);
}

bool startsColor(int code) {
    return code == 38 || code == 48 || code == 58;
}

/// How many parameters, from `index` on, make up one instruction.
std::size_t instructionSize(const Csi& csi, std::size_t index) {
    std::size_t size = 1;
    while (index + size < csi.parameters.size() && csi.parameters[index + size].joined) {
        ++size;
    }
    if (size == 1 && startsColor(csi.at(index))) {
        return csi.at(index + 1) == 2 ? 5 : 3;
    }
    return size;
}

void readColor(Color& color, const Csi& csi, std::size_t index, std::size_t size) {
    const auto byte = [&csi](std::size_t at) { return static_cast<unsigned>(std::min(csi.at(at), 255)); };
    if (index + size > csi.parameters.size()) {
        return;
    }
    if (csi.at(index + 1) == 5 && size >= 3) {
        color = Color::of(Color::Indexed, byte(index + 2));
    } else if (csi.at(index + 1) == 2 && size >= 5) {
        const std::size_t red = index + (size > 5 ? 3 : 2); // The long form names a colour space first.
        color = Color::of(Color::Rgb, byte(red) << 16 | byte(red + 1) << 8 | byte(red + 2));
    }
}

void applyCode(Style& pen, int code) {
    const int group = code / 10;
    const int digit = code % 10;
    if (code == 0) {
        pen = {};
    } else if ((group == 3 || group == 4) && digit != 8) {
        (group == 3 ? pen.foreground : pen.background) =
            digit == 9 ? Color{} : Color::of(Color::Indexed, digit);
    } else if ((group == 9 || group == 10) && digit < 8) {
        (group == 9 ? pen.foreground : pen.background) = Color::of(Color::Indexed, 8 + digit);
    } else if (const auto found = std::ranges::find(attributeCodes, code, &AttributeCode::code);
               found != attributeCodes.end()) {
        changeAttributes(pen, found->clears, found->sets);
    }
}

} // namespace

void applyRendition(Style& pen, const Csi& csi) {
    static constexpr std::array<unsigned, 5> underlines{0, Style::Underline, Style::DoubleUnderline,
                                                        Style::CurlyUnderline, Style::Underline};
    std::size_t index = 0;
    do {
        const int code = csi.at(index);
        const std::size_t size = instructionSize(csi, index);
        if (code == 38 || code == 48) {
            readColor(code == 38 ? pen.foreground : pen.background, csi, index, size);
        } else if (code == 4 && size > 1) {
            changeAttributes(pen, anyUnderline, underlines.at(std::min(csi.at(index + 1), 4)));
        } else {
            applyCode(pen, code);
        }
        index += size;
    } while (index < csi.parameters.size());
}

} // namespace nodgate::terminal
