#include "app/terminal_view/terminal_view.h"

#include "app/terminal_view/renderer.h"
#include "core/base/error.h"

#include <QCursor>
#include <QQuickWindow>

#include <algorithm>
#include <cmath>

namespace nodgate {
namespace {

/// Dragging a window's edge should not make the agent redraw for every pixel.
constexpr int sizeSettleMs = 40;
constexpr int dragScrollMs = 40;

int cellsIn(qreal length, qreal cell, int least, int most) {
    return static_cast<int>(std::clamp<qreal>(length / cell, least, most));
}

} // namespace

TerminalView::TerminalView(QQuickItem* parent) : QQuickPaintedItem(parent), m_font("monospace") {
    m_font.setStyleHint(QFont::Monospace);
    m_font.setPixelSize(13);
    setFillColor(m_background);
    setOpaquePainting(true);
    setAcceptedMouseButtons(Qt::LeftButton | Qt::MiddleButton | Qt::RightButton);
    setAcceptHoverEvents(true);
    setActiveFocusOnTab(true);
    setKeepMouseGrab(true);
    setFlag(ItemAcceptsInputMethod);
    setCursor(Qt::IBeamCursor);

    m_sizeTimer.setSingleShot(true);
    m_sizeTimer.setInterval(sizeSettleMs);
    connect(&m_sizeTimer, &QTimer::timeout, this, &TerminalView::requestSize);
    m_dragScrollTimer.setInterval(dragScrollMs);
    connect(&m_dragScrollTimer, &QTimer::timeout, this, &TerminalView::extendSelection);
    measure();
}

void TerminalView::applyFrame(const QByteArray& frame) {
    using terminal::State;
    const bool first = !m_screen.started();
    const State before = m_screen.state();
    try {
        if (!m_screen.apply({frame.constData(), static_cast<std::size_t>(frame.size())})) {
            return;
        }
    } catch (const Error& error) {
        Q_EMIT problem(QString::fromStdString(describe(error)));
        return;
    }
    const State& now = m_screen.state();
    if (now.cols != before.cols || now.has(State::AlternateScreen) != before.has(State::AlternateScreen)) {
        select({});
    }
    if (first) {
        requestSize();
    }
    scrollTo(viewTop());
}

void TerminalView::reset() {
    m_screen = {};
    m_scrolledTo.reset();
    m_preedit.clear();
    mouseUngrabEvent();
    select({});
    scrollTo(liveTop());
    updateAll();
}

QString TerminalView::screenText() const {
    return QString::fromStdString(m_screen.text());
}

QString TerminalView::selectedText() const {
    return QString::fromStdString(m_selection.text(m_screen));
}

void TerminalView::select(const TerminalSelection& selection) {
    if (selection != m_selection) {
        m_selection = selection;
        updateAll();
        Q_EMIT selectionChanged();
    }
}

void TerminalView::setFont(const QFont& font) {
    if (font != m_font) {
        m_font = font;
        m_font.setStyleHint(QFont::Monospace);
        measure();
        Q_EMIT appearanceChanged();
    }
}

void TerminalView::setForeground(const QColor& color) {
    if (color != m_foreground) {
        m_foreground = color;
        updateAll();
        Q_EMIT appearanceChanged();
    }
}

void TerminalView::setBackground(const QColor& color) {
    if (color != m_background) {
        m_background = color;
        setOpaquePainting(color.alpha() == 255);
        setFillColor(color);
        updateAll();
        Q_EMIT appearanceChanged();
    }
}

void TerminalView::setInteractive(bool interactive) {
    if (interactive != m_interactive) {
        m_interactive = interactive;
        updateInputMethod(Qt::ImEnabled);
        updateAll();
        Q_EMIT interactiveChanged();
    }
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

void TerminalView::measure() {
    m_metrics = CellMetrics::of(m_font, window() != nullptr ? window()->effectiveDevicePixelRatio() : 1);
    m_sizeTimer.start();
    scrollTo(viewTop());
    updateAll();
}

void TerminalView::requestSize() {
    const terminal::State& state = m_screen.state();
    const bool fits = m_screen.started() && state.rows == rows() && state.cols == cols();
    if (!fits && isVisible() && width() > 0 && height() > 0) {
        Q_EMIT sizeRequested(rows(), cols());
    }
}

/// The view's top line while it follows the output. The view may be taller or shorter than the
/// screen, whose size another client may have set.
terminal::LineNumber TerminalView::liveTop() const {
    if (rows() < m_screen.state().rows) {
        const LineNumber end = std::max(m_screen.contentEnd(), m_screen.cursorLine() + 1);
        return std::max(m_screen.topLine(), end - rows());
    }
    const bool alternate = m_screen.state().has(terminal::State::AlternateScreen);
    return alternate ? m_screen.topLine() : std::max(m_screen.firstLine(), m_screen.endLine() - rows());
}

terminal::LineNumber TerminalView::oldestTop() const {
    const bool alternate = m_screen.state().has(terminal::State::AlternateScreen);
    return alternate && !m_scrolledTo ? m_screen.topLine() : m_screen.firstLine();
}

qreal TerminalView::scrollPosition() const {
    return static_cast<qreal>(viewTop() - oldestTop()) * scrollSize() / rows();
}

qreal TerminalView::scrollSize() const {
    return rows() / static_cast<qreal>(liveTop() - oldestTop() + rows());
}

void TerminalView::setScrollPosition(qreal position) {
    const LineNumber top = oldestTop() + std::llround(qBound(0.0, position, 1.0) * rows() / scrollSize());
    if (std::min(top, liveTop()) != viewTop()) {
        scrollTo(top);
    }
}

void TerminalView::scrollTo(LineNumber top) {
    top = std::max(top, oldestTop());
    m_scrolledTo = top < liveTop() ? std::optional(top) : std::nullopt;
    updateChangedRows();
    Q_EMIT scrollChanged();
}

QRectF TerminalView::cursorRect() const {
    const auto row = static_cast<int>(std::min<LineNumber>(m_screen.cursorLine() - viewTop(), rows()));
    return m_metrics.rect(row, m_screen.state().cursorCol);
}

/// A plain update() would shrink to the area of the next partial one.
void TerminalView::updateAll() {
    update(boundingRect().toAlignedRect());
}

QSGNode* TerminalView::updatePaintNode(QSGNode* node, UpdatePaintNodeData* data) {
    if (node == nullptr) {
        updateAll();
    }
    return QQuickPaintedItem::updatePaintNode(node, data);
}

void TerminalView::updateChangedRows() {
    const auto updateRow = [this](const QRectF& cell) {
        update(QRectF(0, cell.top(), width(), cell.height()).toAlignedRect());
    };
    const LineNumber top = viewTop();
    m_shownLines.resize(rows());
    for (int row = 0; row < rows(); ++row) {
        const std::string_view line = m_screen.encodedLine(top + row);
        if (line != m_shownLines[row] || !m_selection.empty()) {
            m_shownLines[row] = line;
            updateRow(m_metrics.rect(row, 0));
        }
    }
    updateRow(m_shownCursor);
    if (std::exchange(m_shownCursor, cursorRect()) != cursorRect()) {
        updateRow(m_shownCursor);
        updateInputMethod(Qt::ImCursorRectangle);
    }
}

void TerminalView::paint(QPainter* painter) {
    const QRectF dirty = painter->hasClipping() ? painter->clipBoundingRect() : boundingRect();
    const LineNumber top = viewTop();
    painter->setRenderHint(QPainter::Antialiasing, false);
    TerminalRenderer renderer(*painter, m_font, m_metrics, {m_foreground, m_background});
    for (int row = 0; row < rows(); ++row) {
        if (dirty.intersects(m_metrics.rect(row, 0, terminal::maxCols))) {
            renderer.drawLine(m_screen.line(top + row), row, m_selection.columnsOf(top + row));
        }
    }

    const terminal::State& state = m_screen.state();
    const LineNumber cursorRow = m_screen.cursorLine() - top;
    if (!m_interactive || !m_screen.started() || cursorRow >= rows()) {
        return;
    }
    if (!m_preedit.isEmpty()) {
        renderer.drawPreedit(m_preedit, cursorRect().topLeft());
    } else if (state.has(terminal::State::CursorVisible)) {
        renderer.drawCursor(m_screen.line(m_screen.cursorLine()), static_cast<int>(cursorRow),
                            state.cursorCol, state.cursorShape, hasActiveFocus());
    }
}

} // namespace nodgate
