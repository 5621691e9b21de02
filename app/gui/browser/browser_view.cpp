#include "app/gui/browser/browser_view.h"

#include <QPainter>
#include <QQuickWindow>

namespace nodgate::gui {

BrowserView::BrowserView(QQuickItem* parent) : QQuickPaintedItem(parent) {
    setAcceptedMouseButtons(Qt::LeftButton | Qt::MiddleButton | Qt::RightButton);
    setAcceptHoverEvents(true);
    setFlag(ItemAcceptsInputMethod);
    connect(this, &QQuickItem::widthChanged, this, &BrowserView::pageRectChanged);
    connect(this, &QQuickItem::heightChanged, this, &BrowserView::pageRectChanged);
}

BrowserView::~BrowserView() {
    disconnect(this);
    unwatch();
}

void BrowserView::componentComplete() {
    QQuickPaintedItem::componentComplete();
    m_connection = m_app->connection();
    m_browser = m_app->run()->browser();
    m_watch.emplace(*m_connection);
    connect(m_connection, &Connection::eventArrived, this, &BrowserView::takeFrame);
    connect(m_browser, &RunBrowser::changed, this, &BrowserView::follow);
    connect(m_browser, &RunBrowser::handingBack, this, &BrowserView::letGo);
    connect(m_browser, &RunBrowser::wanted, this, [this] { forceActiveFocus(); });
    connect(m_app, &Workbench::onScreenChanged, this, &BrowserView::follow);
    connect(this, &QQuickItem::visibleChanged, this, [this] {
        // Hidden, it must not go on passing keys to the page.
        setFocus(isVisible());
        follow();
    });
    setFocus(isVisible());
    follow();
}

void BrowserView::follow() {
    const bool seen = isVisible() && m_app->onScreen();
    const std::string wanted = m_browser && seen && m_browser->open() ? m_browser->runId() : std::string();
    if (wanted != m_watched) {
        if (m_browser && m_browser->runId() == m_watched) {
            letGo();
        }
        unwatch();
        showFrame({});
        m_watched = wanted;
        if (!wanted.empty()) {
            (*m_watch)("browser.watch", Json::object({{"run", wanted}}), {},
                       [this](const Error& error) { showFrame({}, shown(error)); });
        }
    }
    if (!interactive()) {
        letGo();
    }
    if (hasActiveFocus()) {
        updateInputMethod(Qt::ImEnabled);
    }
}

void BrowserView::unwatch() {
    if (m_connection && !m_watched.empty()) {
        m_watch->forget();
        m_connection->notify("browser.unwatch", Json::object({{"run", std::exchange(m_watched, {})}}));
    }
}

void BrowserView::takeFrame(const Json& head, const std::string& body) {
    if (head["event"].str() != "browser.frame" || m_watched.empty() || head["run"].str() != m_watched) {
        return;
    }
    constexpr std::int64_t longestSide = 8192;
    const std::int64_t columns = head["width"].integer();
    const std::int64_t rows = head["height"].integer();
    const bool whole = std::min(columns, rows) > 0 && std::max(columns, rows) <= longestSide &&
                       std::ssize(body) == columns * rows * 4;
    QImage frame =
        whole ? QImage(static_cast<int>(columns), static_cast<int>(rows), QImage::Format_RGB32) : QImage();
    if (frame.isNull()) {
        showFrame({}, tr("A picture came whose size is wrong, so it is not shown."));
        return;
    }
    // Qt's own RGBX format would take the fourth byte for opacity in places.
    const char* from = body.data();
    for (int row = 0; row < rows; ++row) {
        auto* line = reinterpret_cast<QRgb*>(frame.scanLine(row));
        for (int column = 0; column < columns; ++column, from += 4) {
            line[column] = qRgb(from[0], from[1], from[2]);
        }
    }
    m_browser->setPage(head);
    showFrame(std::move(frame));
}

void BrowserView::showFrame(QImage frame, const QString& problem) {
    const bool moved = frame.size() != m_frame.size() || problem != m_problem;
    m_frame = std::move(frame);
    m_problem = problem;
    update();
    if (moved) {
        Q_EMIT pageRectChanged();
    }
    if (moved && hasActiveFocus()) {
        updateInputMethod(Qt::ImEnabled);
    }
}

QRectF BrowserView::pageRect() const {
    if (m_frame.isNull() || size().isEmpty()) {
        return {};
    }
    const qreal scale = std::min({1.0, width() / m_frame.width(), height() / m_frame.height()});
    const QSize fitted = m_frame.size() * scale;
    return {QPointF(std::floor((width() - fitted.width()) / 2), 0), fitted};
}

QPoint BrowserView::pixelAt(const QPointF& point) const {
    const QRectF page = pageRect();
    const auto along = [](qreal offset, qreal extent, int pixels) {
        return extent > 0 ? static_cast<int>(std::clamp(offset * pixels / extent, 0.0, pixels - 1.0)) : 0;
    };
    return {along(point.x() - page.x(), page.width(), m_frame.width()),
            along(point.y() - page.y(), page.height(), m_frame.height())};
}

void BrowserView::paint(QPainter* painter) {
    const QRectF page = pageRect();
    if (page.isEmpty()) {
        return;
    }
    // A painter only blends neighbours, and so loses the thin strokes of text that is scaled far down.
    const QSize pixels = (page.size() * window()->effectiveDevicePixelRatio()).toSize();
    painter->setRenderHint(QPainter::SmoothPixmapTransform);
    painter->drawImage(page, pixels.width() < m_frame.width()
                                 ? m_frame.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                 : m_frame);
}

} // namespace nodgate::gui
