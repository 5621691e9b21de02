#pragma once

#include "app/terminal_view/cell_metrics.h"
#include "app/terminal_view/palette.h"
#include "core/terminal/frame.h"

#include <QPainter>
#include <QRawFont>

namespace nodgate {

/// These restyle the columns from the first up to the second, before a line is drawn.
void markMatch(terminal::Line& line, std::pair<int, int> columns, bool current);
void markLink(terminal::Line& line, std::pair<int, int> columns);

/// Draws cells on the grid. It lasts for one paint, since a QRawFont belongs to one thread.
class TerminalRenderer {
public:
    TerminalRenderer(QPainter& painter, const QFont& font, const CellMetrics& metrics,
                     const TerminalPalette& palette)
        : m_painter(painter), m_font(font), m_metrics(metrics), m_palette(palette) {}

    /// `selected` is the first selected column and the one after the last.
    void drawLine(const terminal::Line& line, int row, std::pair<int, int> selected);
    void drawCursor(const terminal::Line& line, int row, int col, terminal::CursorShape shape, bool focused);
    /// Text that an input method has not committed yet. It moves left so as to end by `right`.
    void drawPreedit(const QString& text, int cursor, QPointF at, qreal right);

private:
    void drawRun(const terminal::Line& line, int row, int begin, int end, const QColor& ink);
    void drawFitted(const terminal::Cell& cell, const QRectF& area);
    void drawBox(char32_t character, const QRectF& area, const QColor& ink);
    void drawRules(const terminal::Style& style, const QRectF& area, const QColor& ink);
    QFont fontFor(const terminal::Style& style) const;
    const QRawFont& rawFontFor(const terminal::Style& style);
    qreal stroke() const { return m_metrics.stroke / m_metrics.pixelRatio; }

    QPainter& m_painter;
    const QFont& m_font;
    const CellMetrics& m_metrics;
    TerminalPalette m_palette;
    std::array<QRawFont, 4> m_rawFonts;
};

} // namespace nodgate
