#include "app/terminal_view/terminal_view.h"

#include "app/terminal_view/renderer.h"
#include "core/base/error.h"

#include <QCursor>

#include <algorithm>
#include <cmath>

namespace nodgate {
namespace {

/// Dragging a window's edge should not make the agent redraw for every pixel.
constexpr int sizeSettleMs = 40;
constexpr int dragScrollMs = 40;
/// Twenty glimpses of busy agents should not take a core.
constexpr int glimpseMs = 200;

} // namespace

TerminalView::TerminalView(QQuickItem* parent) : QQuickPaintedItem(parent), m_font("monospace") {
    m_font.setStyleHint(QFont::Monospace);
    m_font.setPixelSize(13);
    // Not marked opaque: at a fractional scale, Qt would leave its last column of pixels unset.
    setFillColor(m_background);
    setAcceptedMouseButtons(Qt::LeftButton | Qt::MiddleButton | Qt::RightButton);
    setAcceptHoverEvents(true);
    setActiveFocusOnTab(true);
    setKeepMouseGrab(true);
    setFlag(ItemAcceptsInputMethod);
    setCursor(Qt::IBeamCursor);

    m_sizeTimer.setSingleShot(true);
    m_sizeTimer.setInterval(sizeSettleMs);
    connect(&m_sizeTimer, &QTimer::timeout, this, &TerminalView::requestSize);
    m_glimpseTimer.setSingleShot(true);
    m_glimpseTimer.setInterval(glimpseMs);
    connect(&m_glimpseTimer, &QTimer::timeout, this, [this] { scrollTo(viewTop()); });
    m_dragScrollTimer.setInterval(dragScrollMs);
    connect(&m_dragScrollTimer, &QTimer::timeout, this, &TerminalView::extendSelection);
    measure();
}

void TerminalView::applyFrame(const QByteArray& frame) {
    using terminal::State;
    const bool first = !m_screen.started();
    const State before = m_screen.state();
    const QSize needed = neededSize();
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
    if (m_screen.replaced()) {
        m_search.restart();
    }
    const int matches = m_search.count();
    m_search.update(m_screen, oldestTop());
    if (matches + m_search.count() > 0) {
        updateAll();
        Q_EMIT matchesChanged();
    }
    if (neededSize() != needed) {
        measure();
    } else if (first) {
        requestSize();
    }
    if (m_fit != Fit::Glimpse || hasActiveFocus()) {
        scrollTo(viewTop());
    } else if (!m_glimpseTimer.isActive()) {
        m_glimpseTimer.start();
    }
}

void TerminalView::reset() {
    m_screen = {};
    m_scrolledTo.reset();
    m_preedit.clear();
    mouseUngrabEvent();
    select({});
    m_search.restart();
    scrollTo(liveTop());
    updateAll();
    Q_EMIT matchesChanged();
}

void TerminalView::selectAll() {
    const TerminalSelection first(m_screen, {oldestTop(), 0}, TerminalSelection::Unit::Line);
    select(first.extendedTo(m_screen, {m_screen.contentEnd() - 1, 0}));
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
    constexpr int afterCursor = 4;
    panTo(m_fit != Fit::Glimpse ? m_pan
                                : (hasActiveFocus() ? m_screen.state().cursorCol + afterCursor - cols() : 0));
    squeeze();
    updateChangedRows();
    updateLink();
    Q_EMIT scrollChanged();
}

QRectF TerminalView::cursorRect() const {
    return cellRect(rowOf(m_screen.cursorLine()), m_screen.state().cursorCol);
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
    m_shownLines.resize(rows());
    for (int row = 0; row < rows(); ++row) {
        const std::string_view line = m_screen.encodedLine(lineAt(row));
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
    painter->setRenderHint(QPainter::Antialiasing, false);
    painter->translate(-m_pan * m_metrics.width, 0);
    TerminalRenderer renderer(*painter, m_shownFont, m_metrics, {m_foreground, m_background});
    for (int row = 0; row < rows(); ++row) {
        if (!dirty.intersects(m_metrics.rect(row, 0, terminal::maxCols))) {
            continue;
        }
        terminal::Line line = m_screen.line(lineAt(row));
        for (const CellRange& match : m_search.touching(lineAt(row))) {
            markMatch(line, match.columnsOf(lineAt(row)), match == m_search.at(m_search.current()));
        }
        markLink(line, m_link.range.columnsOf(lineAt(row)));
        renderer.drawLine(line, row, m_selection.columnsOf(lineAt(row)));
    }

    const terminal::State& state = m_screen.state();
    const int cursorRow = rowOf(m_screen.cursorLine());
    if (!m_interactive || !m_screen.started() || cursorRow >= rows()) {
        return;
    }
    if (!m_preedit.isEmpty()) {
        renderer.drawPreedit(m_preedit, m_preeditCursor, m_metrics.rect(cursorRow, state.cursorCol).topLeft(),
                             width() + m_pan * m_metrics.width);
    } else if (state.has(terminal::State::CursorVisible)) {
        renderer.drawCursor(m_screen.line(m_screen.cursorLine()), cursorRow, state.cursorCol,
                            state.cursorShape, hasActiveFocus());
    }
}

} // namespace nodgate
