#pragma once

#include "core/terminal/line.h"

#include <QColor>

namespace nodgate {

/// Turns a cell's style into colours. The first 16 suit a dark or a light background.
class TerminalPalette {
public:
    TerminalPalette(const QColor& foreground, const QColor& background)
        : m_foreground(foreground), m_background(background) {}

    QColor ink(const terminal::Style& style) const;
    QColor paper(const terminal::Style& style) const;

private:
    QColor resolve(terminal::Color color, const QColor& fallback) const;

    QColor m_foreground;
    QColor m_background;
};

} // namespace nodgate
