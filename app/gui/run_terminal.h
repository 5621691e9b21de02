#pragma once

#include "app/gui/workbench.h"

#include <QColor>
#include <QFont>
#include <QQuickItem>

namespace nodgate {
class TerminalView;
} // namespace nodgate

namespace nodgate::gui {

/// A TerminalView joined to the current run. It asks for frames only while it can be seen.
class RunTerminal : public QQuickItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(nodgate::gui::Workbench* app MEMBER m_app REQUIRED)
    Q_PROPERTY(QFont font MEMBER m_font NOTIFY styleChanged)
    Q_PROPERTY(QColor foreground MEMBER m_foreground NOTIFY styleChanged)
    Q_PROPERTY(QColor background MEMBER m_background NOTIFY styleChanged)
    Q_PROPERTY(qreal scrollPosition READ scrollPosition WRITE setScrollPosition NOTIFY scrolled)
    Q_PROPERTY(qreal scrollSize READ scrollSize NOTIFY scrolled)

public:
    explicit RunTerminal(QQuickItem* parent = nullptr);

    qreal scrollPosition() const;
    void setScrollPosition(qreal position);
    qreal scrollSize() const;

Q_SIGNALS:
    void styleChanged();
    void scrolled();

private:
    void componentComplete() override;
    void geometryChange(const QRectF& now, const QRectF& before) override;
    void watch();
    void showFrame(const Json& head, const std::string& body);
    void sendInput(const QByteArray& input);
    void sendSize(int rows, int cols);

    TerminalView* m_view;
    Workbench* m_app = nullptr;
    QFont m_font;
    QColor m_foreground;
    QColor m_background;
    std::string m_shown;   ///< The run whose screen the view holds.
    std::string m_watched; ///< The run whose frames the daemon sends.
};

} // namespace nodgate::gui
