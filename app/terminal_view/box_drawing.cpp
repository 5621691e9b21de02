#include "app/terminal_view/box_drawing.h"

#include <QPainterPath>

#include <array>
#include <string_view>

namespace nodgate {
namespace {

enum class Arm { None, Light, Heavy, Double };

struct Arms {
    Arm left, right, up, down;
};

/// The arms of U+2500 to U+257F, sixteen characters a line, each as four digits in Arms' order.
constexpr std::string_view armTable =
    "1100 2200 0011 0022 1100 2200 0011 0022 1100 2200 0011 0022 0101 0201 0102 0202 "
    "1001 2001 1002 2002 0110 0210 0120 0220 1010 2010 1020 2020 0111 0211 0121 0112 "
    "0122 0221 0212 0222 1011 2011 1021 1012 1022 2021 2012 2022 1101 2101 1201 2201 "
    "1102 2102 1202 2202 1110 2110 1210 2210 1120 2120 1220 2220 1111 2111 1211 2211 "
    "1121 1112 1122 2121 1221 2112 1212 2221 2212 2122 1222 2222 1100 2200 0011 0022 "
    "3300 0033 0301 0103 0303 3001 1003 3003 0310 0130 0330 3010 1030 3030 0311 0133 "
    "0333 3011 1033 3033 3301 1103 3303 3310 1130 3330 3311 1133 3333 0101 1001 1010 "
    "0110 0000 0000 0000 1000 0010 0100 0001 2000 0020 0200 0002 1200 0012 2100 0021 ";

Arms armsOf(char32_t character) {
    const auto arm = [character](unsigned index) {
        return static_cast<Arm>(armTable.at((character - U'─') * 5 + index) - '0');
    };
    return {arm(0), arm(1), arm(2), arm(3)};
}

int dashCount(char32_t character) {
    if (character >= U'┄' && character <= U'┋') {
        return character < U'┈' ? 3 : 4;
    }
    return character >= U'╌' && character <= U'╏' ? 2 : 0;
}

/// Where a line begins that runs through the middle of a cell `size` across.
int bandStart(int size, int thickness, int stroke) {
    return (size - stroke) / 2 - (thickness - stroke) / 2;
}

/// The area of the arms, each as thick as `thicknessOf` says. An arm reaches over those that cross it.
template <typename Thickness>
QRegion armRegion(const Arms& arms, QSize cell, int stroke, Thickness thicknessOf) {
    const int across = std::max({thicknessOf(arms.up), thicknessOf(arms.down), stroke});
    const int along = std::max({thicknessOf(arms.left), thicknessOf(arms.right), stroke});
    const int x = bandStart(cell.width(), across, stroke);
    const int y = bandStart(cell.height(), along, stroke);
    const auto horizontal = [&](Arm arm, int from, int to) {
        return QRect(from, bandStart(cell.height(), thicknessOf(arm), stroke), to - from, thicknessOf(arm));
    };
    const auto vertical = [&](Arm arm, int from, int to) {
        return QRect(bandStart(cell.width(), thicknessOf(arm), stroke), from, thicknessOf(arm), to - from);
    };
    return QRegion(horizontal(arms.left, 0, x + across)) + horizontal(arms.right, x, cell.width()) +
           vertical(arms.up, 0, y + along) + vertical(arms.down, y, cell.height());
}

QRegion lineRegion(char32_t character, QSize cell, int stroke) {
    const Arms arms = armsOf(character);
    // A double line is a thick one less its middle.
    QRegion region = armRegion(arms, cell, stroke, [=](Arm arm) { return static_cast<int>(arm) * stroke; }) -
                     armRegion(arms, cell, stroke, [=](Arm arm) { return arm == Arm::Double ? stroke : 0; });
    const int dashes = dashCount(character);
    for (int dash = 1; dash <= dashes; ++dash) {
        region -= arms.left != Arm::None
                      ? QRect(cell.width() * dash / dashes - stroke, 0, stroke, cell.height())
                      : QRect(0, cell.height() * dash / dashes - stroke, cell.width(), stroke);
    }
    return region;
}

void drawRoundCorner(QPainter& painter, const Arms& arms, const QRect& cell, int stroke,
                     const QColor& color) {
    const QRectF area = cell;
    const QPointF middle = area.topLeft() + QPointF(bandStart(cell.width(), stroke, stroke) + stroke / 2.0,
                                                    bandStart(cell.height(), stroke, stroke) + stroke / 2.0);
    const bool down = arms.down != Arm::None;
    const qreal side = arms.right != Arm::None ? area.right() : area.left();
    QPainterPath path({middle.x(), down ? area.bottom() : area.top()});
    path.lineTo(middle.x(), middle.y() + area.width() / (down ? 2 : -2));
    path.quadTo(middle, {side, middle.y()});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(path, QPen(color, stroke, Qt::SolidLine, Qt::FlatCap));
    painter.setRenderHint(QPainter::Antialiasing, false);
}

QRegion blockRegion(char32_t character, QSize cell) {
    const auto eighths = [cell](int left, int top, int right, int bottom) {
        const auto corner = [cell](int x, int y) {
            return QPoint((cell.width() * x + 4) / 8, (cell.height() * y + 4) / 8);
        };
        return QRegion(QRect(corner(left, top), corner(right, bottom) - QPoint(1, 1)));
    };
    const int index = static_cast<int>(character - U'▀');
    if (character == U'▀' || character == U'▔') {
        return eighths(0, 0, 8, character == U'▀' ? 4 : 1);
    }
    if (character == U'▐' || character == U'▕') {
        return eighths(character == U'▐' ? 4 : 7, 0, 8, 8);
    }
    if (character <= U'▏') {
        return character <= U'█' ? eighths(0, 8 - index, 8, 8) : eighths(0, 0, 16 - index, 8);
    }
    if (character <= U'▓') {
        return eighths(0, 0, 8, 8);
    }
    // One bit a quarter, in reading order.
    static constexpr std::array<int, 10> quarters{4, 8, 1, 13, 9, 7, 11, 2, 6, 14};
    QRegion region;
    for (int quarter = 0; quarter < 4; ++quarter) {
        const int x = quarter % 2 * 4;
        const int y = quarter / 2 * 4;
        region +=
            (quarters.at(character - U'▖') >> quarter & 1) != 0 ? eighths(x, y, x + 4, y + 4) : QRegion();
    }
    return region;
}

} // namespace

bool isBoxCharacter(char32_t character) {
    return character >= U'─' && character <= U'▟' && (character < U'╱' || character > U'╳');
}

void drawBoxCharacter(QPainter& painter, char32_t character, const QRect& cell, int stroke,
                      const QColor& color) {
    if (character >= U'╭' && character <= U'╰') {
        drawRoundCorner(painter, armsOf(character), cell, stroke, color);
        return;
    }
    QColor fill = color;
    if (character >= U'░' && character <= U'▓') {
        fill.setAlpha(64 * static_cast<int>(character - U'░' + 1));
    }
    const QRegion region =
        character < U'▀' ? lineRegion(character, cell.size(), stroke) : blockRegion(character, cell.size());
    for (const QRect& part : region) {
        painter.fillRect(part.translated(cell.topLeft()), fill);
    }
}

} // namespace nodgate
