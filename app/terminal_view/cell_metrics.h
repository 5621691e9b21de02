#pragma once

#include <QFont>
#include <QRectF>

namespace nodgate {

/// The grid that a font makes. Cells are whole device pixels, which keeps text crisp and lets box
/// drawing join up at any scale.
struct CellMetrics {
    qreal pixelRatio = 1;
    qreal width = 1;
    qreal height = 1;
    qreal baseline = 1;
    int stroke = 1; ///< The thickness of a light line, in device pixels.

    static CellMetrics of(const QFont& font, qreal pixelRatio);

    QRectF rect(int row, int col, int cols = 1) const {
        return {col * width, row * height, cols * width, height};
    }
};

} // namespace nodgate
