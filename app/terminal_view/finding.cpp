// TerminalView's search and links.
#include "app/terminal_view/terminal_view.h"

#include <QClipboard>
#include <QCursor>
#include <QDesktopServices>
#include <QGuiApplication>

namespace nodgate {

void TerminalView::find(const QString& text, bool matchCase) {
    m_search.setQuery(text, matchCase);
    m_search.update(m_screen, oldestTop());
    m_search.chooseBefore(viewTop() + rows());
    findNext(0);
}

void TerminalView::findNext(int step) {
    m_search.step(step);
    if (m_search.count() > 0) {
        const CellRange& match = m_search.at(m_search.current());
        if (match.begin.line < viewTop() || match.end.line >= viewTop() + rows()) {
            scrollTo(match.begin.line - rows() / 2);
        }
    }
    updateAll();
    Q_EMIT matchesChanged();
}

void TerminalView::updateLink() {
    TerminalLink link;
    if (m_hoverPoint) {
        const TerminalSelection::Point point = pointAt(*m_hoverPoint);
        link = TerminalLink::at(m_screen, {point.line, static_cast<int>(point.col)});
    }
    if (link != m_link) {
        m_link = link;
        setCursor(m_link.opens() ? Qt::PointingHandCursor : Qt::IBeamCursor);
        updateAll();
        Q_EMIT linkChanged();
    }
}

void TerminalView::openLink(const QString& target) {
    if (!TerminalLink{target}.opens()) {
        Q_EMIT problem(
            tr("Only http and https links open from a terminal. The context menu copies any link."));
    } else if (!QDesktopServices::openUrl(QUrl(target))) {
        Q_EMIT problem(tr("No browser opened the link. The context menu copies it."));
    }
}

void TerminalView::copyText(const QString& text) {
    if (!text.isEmpty()) {
        QGuiApplication::clipboard()->setText(text);
    }
}

} // namespace nodgate
