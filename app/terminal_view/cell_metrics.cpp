#include "app/terminal_view/cell_metrics.h"

#include <QFontMetricsF>

namespace nodgate {

CellMetrics CellMetrics::of(const QFont& font, qreal pixelRatio) {
    constexpr qreal lineSpacing = 1.1;
    const QFontMetricsF text(font);
    const auto snapped = [pixelRatio](qreal length) {
        return std::max(qRound(length * pixelRatio), 1) / pixelRatio;
    };
    CellMetrics metrics{.pixelRatio = pixelRatio};
    metrics.width = snapped(text.horizontalAdvance(u'M'));
    metrics.height = snapped(text.height() * lineSpacing);
    metrics.baseline = snapped(text.ascent() + (metrics.height - text.height()) / 2);
    metrics.stroke = std::max(qRound(metrics.width * pixelRatio / 9), 1);
    return metrics;
}

} // namespace nodgate
