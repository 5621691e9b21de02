// How TerminalView fits a screen into its item.
#include "app/terminal_view/terminal_view.h"

#include <QQuickWindow>

#include <algorithm>

namespace nodgate {
namespace {

/// By how many pixels the font may shrink. Zooming in therefore enlarges shrunken text too.
constexpr int mostGlimpseShrink = 4;
constexpr int mostWholeShrink = 6;

int cellsIn(qreal length, qreal cell, int least, int most) {
    return static_cast<int>(std::clamp<qreal>(length / cell, least, most));
}

} // namespace

void TerminalView::setFit(Fit fit) {
    if (std::exchange(m_fit, fit) != fit) {
        measure();
    }
}

QSize TerminalView::naturalSize() const {
    const CellMetrics natural = CellMetrics::of(m_font, pixelRatio());
    return {cellsIn(width(), natural.width, terminal::minCols, terminal::maxCols),
            cellsIn(height(), natural.height, terminal::minRows, terminal::maxRows)};
}

int TerminalView::rows() const {
    return cellsIn(height(), m_metrics.height, terminal::minRows, terminal::maxRows);
}

int TerminalView::cols() const {
    return cellsIn(width(), m_metrics.width, terminal::minCols, terminal::maxCols);
}

void TerminalView::geometryChange(const QRectF& now, const QRectF& before) {
    QQuickPaintedItem::geometryChange(now, before);
    if (now.size() != before.size()) {
        measure();
    }
}

void TerminalView::itemChange(ItemChange change, const ItemChangeData& data) {
    QQuickPaintedItem::itemChange(change, data);
    const bool shown = change == ItemVisibleHasChanged && data.boolValue;
    if (shown || change == ItemDevicePixelRatioHasChanged ||
        (change == ItemSceneChange && data.window != nullptr)) {
        measure();
    }
}

qreal TerminalView::pixelRatio() const {
    return window() != nullptr ? window()->effectiveDevicePixelRatio() : 1;
}

void TerminalView::measure() {
    m_shownFont = m_font;
    m_metrics = CellMetrics::of(m_shownFont, pixelRatio());
    const int smallest =
        std::max(m_font.pixelSize() - (m_fit == Fit::Whole ? mostWholeShrink : mostGlimpseShrink), 5);
    while (m_shownFont.pixelSize() > smallest &&
           (cols() < neededSize().width() || rows() < neededSize().height())) {
        m_shownFont.setPixelSize(m_shownFont.pixelSize() - 1);
        m_metrics = CellMetrics::of(m_shownFont, pixelRatio());
    }
    m_sizeTimer.start();
    scrollTo(viewTop());
    updateAll();
}

void TerminalView::requestSize() {
    const terminal::State& state = m_screen.state();
    const bool fits = m_screen.started() && state.rows == rows() && state.cols == cols();
    if (!fits && m_fit == Fit::Resize && isVisible() && width() > 0 && height() > 0) {
        Q_EMIT sizeRequested(rows(), cols());
    }
}

/// The cells that should be in view. Lines above them can be scrolled to.
QSize TerminalView::neededSize() const {
    const terminal::State& state = m_screen.state();
    if (m_fit == Fit::Resize || !m_screen.started()) {
        return {0, 0};
    }
    if (m_fit == Fit::Glimpse) {
        return {state.cols, 0};
    }
    return {m_screen.widest(), state.has(terminal::State::AlternateScreen) ? state.rows : 0};
}

void TerminalView::panTo(int col) {
    const int pan = std::max(std::min(col, neededSize().width() - cols()), 0);
    if (std::exchange(m_pan, pan) != pan) {
        updateAll();
    }
}

/// A full-screen agent has its last words at the top and its prompt at the bottom, and often
/// nothing between them. A glimpse makes one empty row of many.
void TerminalView::squeeze() {
    m_squeezed.clear();
    if (m_fit != Fit::Glimpse || m_scrolledTo || liveTop() <= m_screen.topLine()) {
        return;
    }
    bool gap = false;
    for (LineNumber number = liveTop() + rows() - 1; std::ssize(m_squeezed) < rows(); --number) {
        const bool empty = number != m_screen.cursorLine() &&
                           std::ranges::all_of(m_screen.line(number).cells, &terminal::Cell::isSpace);
        const bool enoughAbove = number - m_screen.topLine() >= rows() - std::ssize(m_squeezed);
        if (!(std::exchange(gap, empty) && empty && enoughAbove)) {
            m_squeezed.push_back(number);
        }
    }
    std::ranges::reverse(m_squeezed);
}

terminal::LineNumber TerminalView::lineAt(int row) const {
    return row < std::ssize(m_squeezed) ? m_squeezed[row] : viewTop() + row;
}

int TerminalView::rowOf(LineNumber line) const {
    const auto found = std::ranges::find(m_squeezed, line);
    return static_cast<int>(found != m_squeezed.end() ? found - m_squeezed.begin()
                                                      : std::min<LineNumber>(line - viewTop(), rows()));
}

} // namespace nodgate
