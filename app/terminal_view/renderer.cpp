#include "app/terminal_view/renderer.h"

#include "app/terminal_view/box_drawing.h"

#include <QGlyphRun>

namespace nodgate {
namespace {

using terminal::Style;

constexpr QRgb selectionTint = qRgba(0x5B, 0x8D, 0xF6, 0x66);

/// Calls `visit(begin, end, style)` for each stretch of cells in one style.
template <typename Visit>
void forEachRun(const terminal::Line& line, Visit visit) {
    for (int begin = 0, end = 0; begin < line.size(); begin = end) {
        while (end < line.size() && line.cells[end].style == line.cells[begin].style) {
            ++end;
        }
        visit(begin, end, line.cells[begin].style);
    }
}

/// 0 where the cell needs more than one narrow glyph of this font.
quint32 simpleGlyph(const QRawFont& font, const terminal::Cell& cell) {
    if (cell.width != 1 || cell.chars[1] != 0 || cell.chars[0] > 0xFFFF) {
        return 0;
    }
    const QChar character(static_cast<char16_t>(cell.chars[0]));
    quint32 glyph = 0;
    int count = 1;
    return font.glyphIndexesForChars(&character, 1, &glyph, &count) ? glyph : 0;
}

/// Agents draw with these symbols, which only large symbol fonts have. The look-alikes are in DejaVu.
char32_t lookAlike(char32_t character) {
    constexpr std::u32string_view rare = U"⏺⎿⏵⏴⏹⏸⧉";
    constexpr std::u32string_view common = U"●└▸◂■‖❐";
    const std::size_t index = rare.find(character);
    return index == std::u32string_view::npos ? character : common[index];
}

/// A text font may have an outline for these, which would win over the colour font.
bool isEmoji(const terminal::Cell& cell) {
    const char32_t base = cell.chars[0];
    const bool pictograph = (base >= 0x2300 && base <= 0x2BFF) || (base >= 0x1F000 && base <= 0x1FAFF);
    return cell.chars[1] == 0xFE0F || (cell.width == 2 && pictograph && cell.chars[1] != 0xFE0E);
}

} // namespace

void markMatch(terminal::Line& line, std::pair<int, int> columns, bool current) {
    using terminal::Color;
    for (int col = columns.first; col < std::min(columns.second, line.size()); ++col) {
        line.cells[col].style = {.foreground = Color::of(Color::Rgb, current ? 0x14171C : 0xFFF3D6),
                                 .background = Color::of(Color::Rgb, current ? 0xFFB02E : 0x6B5218)};
    }
}

void markLink(terminal::Line& line, std::pair<int, int> columns) {
    for (int col = columns.first; col < std::min(columns.second, line.size()); ++col) {
        line.cells[col].style.attributes |= Style::Underline;
    }
}

void TerminalRenderer::drawLine(const terminal::Line& line, int row, std::pair<int, int> selected) {
    forEachRun(line, [&](int begin, int end, const Style& style) {
        if (style.background != terminal::Color{} || style.has(Style::Reverse)) {
            m_painter.fillRect(m_metrics.rect(row, begin, end - begin), m_palette.paper(style));
        }
    });
    if (selected.first < selected.second) {
        m_painter.fillRect(m_metrics.rect(row, selected.first, selected.second - selected.first),
                           QColor::fromRgba(selectionTint));
    }
    forEachRun(line, [&](int begin, int end, const Style& style) {
        drawRun(line, row, begin, end, m_palette.ink(style));
    });
}

void TerminalRenderer::drawRun(const terminal::Line& line, int row, int begin, int end, const QColor& ink) {
    const Style& style = line.cells[begin].style;
    if (style.has(Style::Conceal)) {
        return;
    }
    m_painter.setPen(ink);
    const QRawFont& font = rawFontFor(style);
    QList<quint32> glyphs;
    QList<QPointF> positions;
    for (int col = begin; col < end; ++col) {
        terminal::Cell cell = line.cells[col];
        const QRectF area = m_metrics.rect(row, col, cell.width);
        if (cell.width == 0 || cell.isSpace()) {
            continue;
        }
        if (!cell.isAscii() && !font.supportsCharacter(cell.chars[0])) {
            cell.chars[0] = lookAlike(cell.chars[0]);
        }
        if (isBoxCharacter(cell.chars[0])) {
            drawBox(cell.chars[0], area, ink);
        } else if (const quint32 glyph = simpleGlyph(font, cell); glyph != 0) {
            glyphs.append(glyph);
            positions.append({area.left(), area.top() + m_metrics.baseline});
        } else {
            drawFitted(cell, area);
        }
    }
    if (!glyphs.isEmpty()) {
        QGlyphRun run;
        run.setRawFont(font);
        run.setGlyphIndexes(glyphs);
        run.setPositions(positions);
        m_painter.drawGlyphRun({}, run);
    }
    drawRules(style, m_metrics.rect(row, begin, end - begin), ink);
}

/// Shapes one cell with font fallback, centred, and shrunk where it is too wide.
void TerminalRenderer::drawFitted(const terminal::Cell& cell, const QRectF& area) {
    std::string bytes;
    cell.appendTo(bytes);
    // Qt would look for the selector in another font, and so split a keycap.
    const QString text = QString::fromStdString(bytes).remove(QChar(0xFE0F));
    m_painter.save();
    QFont font = fontFor(cell.style);
    if (isEmoji(cell)) {
        font = m_font;
        font.setPixelSize(std::max(qRound(area.width()) - 1, 1));
        font.setFamilies({QStringLiteral("Noto Color Emoji"), QStringLiteral("emoji"), m_font.family()});
    }
    m_painter.setFont(font);
    m_painter.setRenderHint(QPainter::SmoothPixmapTransform);
    const qreal advance = QFontMetricsF(m_painter.font()).horizontalAdvance(text);
    const qreal scale = advance > area.width() + 1 ? (area.width() + 1) / advance : 1;
    m_painter.translate(area.left() + qRound((area.width() - advance * scale) / 2),
                        area.top() + m_metrics.baseline);
    m_painter.scale(scale, scale);
    m_painter.drawText(QPointF(), text);
    m_painter.restore();
}

void TerminalRenderer::drawBox(char32_t character, const QRectF& area, const QColor& ink) {
    const qreal ratio = m_metrics.pixelRatio;
    const QTransform before = m_painter.transform();
    m_painter.scale(1 / ratio, 1 / ratio);
    drawBoxCharacter(m_painter, character,
                     QRect((area.topLeft() * ratio).toPoint(), (area.size() * ratio).toSize()),
                     m_metrics.stroke, ink);
    m_painter.setTransform(before);
}

void TerminalRenderer::drawRules(const Style& style, const QRectF& area, const QColor& ink) {
    const auto rule = [&](qreal y) {
        m_painter.fillRect(QRectF(area.left(), y, area.width(), stroke()), ink);
    };
    const qreal under = std::min(area.top() + m_metrics.baseline + stroke(), area.bottom() - 3 * stroke());
    if (style.has(Style::Underline | Style::DoubleUnderline)) {
        rule(under);
    }
    if (style.has(Style::DoubleUnderline)) {
        rule(under + 2 * stroke());
    }
    for (int step = 0; style.has(Style::CurlyUnderline) && step * stroke() < area.width(); ++step) {
        const qreal drop = std::abs(step % 4 - 2) * stroke();
        m_painter.fillRect(QRectF(area.left() + step * stroke(), under + drop, stroke(), stroke()), ink);
    }
    if (style.has(Style::Strike)) {
        rule(area.center().y());
    }
}

void TerminalRenderer::drawCursor(const terminal::Line& line, int row, int col, terminal::CursorShape shape,
                                  bool focused) {
    col -= col < line.size() && line.cells[col].width == 0 ? 1 : 0;
    const terminal::Cell cell = col < line.size() ? line.cells[col] : terminal::Cell{};
    const QRectF area = m_metrics.rect(row, col, cell.width);
    const QColor ink = m_palette.ink(cell.style);
    const auto edge = [&](Qt::Edge side, qreal size) {
        m_painter.fillRect(area.adjusted(side == Qt::RightEdge ? area.width() - size : 0,
                                         side == Qt::BottomEdge ? area.height() - size : 0,
                                         side == Qt::LeftEdge ? size - area.width() : 0,
                                         side == Qt::TopEdge ? size - area.height() : 0),
                           ink);
    };
    if (!focused) {
        for (const Qt::Edge side : {Qt::LeftEdge, Qt::RightEdge, Qt::TopEdge, Qt::BottomEdge}) {
            edge(side, stroke());
        }
    } else if (shape == terminal::CursorShape::Bar || shape == terminal::CursorShape::Underline) {
        edge(shape == terminal::CursorShape::Bar ? Qt::LeftEdge : Qt::BottomEdge, 2 * stroke());
    } else {
        m_painter.fillRect(area, ink);
        if (col < line.size()) {
            drawRun(line, row, col, col + cell.width, m_palette.paper(cell.style));
        }
    }
}

void TerminalRenderer::drawPreedit(const QString& text, int cursor, QPointF at, qreal right) {
    const QFontMetricsF measures(m_font);
    at.setX(std::min(at.x(), right - measures.horizontalAdvance(text) - stroke()));
    const QRectF area(at, QSizeF(measures.horizontalAdvance(text), m_metrics.height));
    m_painter.fillRect(area, m_palette.paper({}));
    m_painter.setFont(m_font);
    m_painter.setPen(m_palette.ink({}));
    m_painter.drawText(at + QPointF(0, m_metrics.baseline), text);
    drawRules({.attributes = Style::Underline}, area, m_palette.ink({}));
    m_painter.fillRect(
        QRectF(at.x() + measures.horizontalAdvance(text.left(cursor)), at.y(), stroke(), area.height()),
        m_palette.ink({}));
}

QFont TerminalRenderer::fontFor(const Style& style) const {
    QFont font = m_font;
    if (style.has(Style::Bold)) {
        font.setBold(true);
    }
    font.setItalic(style.has(Style::Italic));
    return font;
}

const QRawFont& TerminalRenderer::rawFontFor(const Style& style) {
    QRawFont& font = m_rawFonts.at((style.has(Style::Bold) ? 1 : 0) + (style.has(Style::Italic) ? 2 : 0));
    if (!font.isValid()) {
        font = QRawFont::fromFont(fontFor(style));
    }
    return font;
}

} // namespace nodgate
