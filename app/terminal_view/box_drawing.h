#pragma once

#include <QPainter>

namespace nodgate {

/// Whether a character is drawn as geometry. A font's box and block glyphs leave gaps between cells.
bool isBoxCharacter(char32_t character);
/// `cell` and `stroke` are in device pixels, and so must the painter's coordinates be.
void drawBoxCharacter(QPainter& painter, char32_t character, const QRect& cell, int stroke,
                      const QColor& color);

} // namespace nodgate
