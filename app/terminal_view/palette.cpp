#include "app/terminal_view/palette.h"

namespace nodgate {
namespace {

constexpr std::array<QRgb, 16> colorsOnDark{
    0x2A303A, 0xEF6B73, 0x7FCB7A, 0xE5C06B, 0x62A4F5, 0xC78BE8, 0x56C2CC, 0xC5CCD8,
    0x737D8E, 0xFF8F96, 0x9FE39A, 0xF7D98C, 0x8CBFFF, 0xDDAAFA, 0x7FDDE6, 0xF5F7FA,
};
constexpr std::array<QRgb, 16> colorsOnLight{
    0x20252D, 0xC22F3A, 0x22782E, 0x8A6400, 0x1C5FC9, 0x8A3FB8, 0x12757F, 0xAEB5C0,
    0x5F6877, 0xDB4550, 0x2E913C, 0xA67A08, 0x3578E5, 0xA457D4, 0x1B8E9A, 0xF5F7FA,
};

/// xterm's cube of 6 x 6 x 6 colours, then its 24 greys.
QColor extendedColor(int index) {
    if (index >= 232) {
        const int grey = 8 + 10 * (index - 232);
        return {grey, grey, grey};
    }
    const auto level = [index](int place) {
        const int step = (index - 16) / place % 6;
        return step == 0 ? 0 : 55 + 40 * step;
    };
    return {level(36), level(6), level(1)};
}

} // namespace

QColor TerminalPalette::ink(const terminal::Style& style) const {
    const QColor color = style.has(terminal::Style::Reverse) ? resolve(style.background, m_background)
                                                             : resolve(style.foreground, m_foreground);
    if (!style.has(terminal::Style::Dim)) {
        return color;
    }
    const QColor behind = paper(style);
    const auto faded = [](int front, int back) { return (3 * front + 2 * back) / 5; };
    return {faded(color.red(), behind.red()), faded(color.green(), behind.green()),
            faded(color.blue(), behind.blue())};
}

QColor TerminalPalette::paper(const terminal::Style& style) const {
    return style.has(terminal::Style::Reverse) ? resolve(style.foreground, m_foreground)
                                               : resolve(style.background, m_background);
}

QColor TerminalPalette::resolve(terminal::Color color, const QColor& fallback) const {
    if (color.kind() == terminal::Color::Default) {
        return fallback;
    }
    if (color.kind() == terminal::Color::Rgb) {
        return QColor::fromRgb(color.value());
    }
    if (color.value() >= colorsOnDark.size()) {
        return extendedColor(static_cast<int>(color.value()));
    }
    return QColor::fromRgb(
        (qGray(m_background.rgb()) < 128 ? colorsOnDark : colorsOnLight).at(color.value()));
}

} // namespace nodgate
