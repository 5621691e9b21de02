#pragma once

#include "app/gui/workbench.h"

#include <QImage>
#include <QQuickPaintedItem>

#include <map>

namespace nodgate::gui {

/// The current run's page, as pixels: the window decodes nothing that a page wrote. It asks for frames only
/// while it can be seen, and passes input on only while the user has the browser.
class BrowserView : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(nodgate::gui::Workbench* app MEMBER m_app NOTIFY appChanged REQUIRED)
    Q_PROPERTY(QRectF pageRect READ pageRect NOTIFY pageRectChanged)
    Q_PROPERTY(QString problem READ problem NOTIFY pageRectChanged)
    Q_PROPERTY(QString preedit READ preedit NOTIFY preeditChanged)

public:
    explicit BrowserView(QQuickItem* parent = nullptr);
    ~BrowserView() override;

    /// Where the page is drawn: at the top, whole, and never enlarged. Empty until a frame has come.
    QRectF pageRect() const;
    /// Why there is no picture, where the daemon said so.
    QString problem() const { return m_problem; }
    /// What an input method is still composing, which the page does not get.
    QString preedit() const { return m_preedit; }
    const QImage& frame() const { return m_frame; }

    void paint(QPainter* painter) override;
    QVariant inputMethodQuery(Qt::InputMethodQuery query) const override;

Q_SIGNALS:
    void appChanged();
    void pageRectChanged();
    void preeditChanged();

private:
    void componentComplete() override;
    void follow();
    void unwatch();
    void takeFrame(const Json& head, const std::string& body);
    void showFrame(QImage frame, const QString& problem = {});

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void inputMethodEvent(QInputMethodEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override { event->accept(); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseUngrabEvent() override { releaseButtons(Qt::AllButtons, {}); }
    void hoverMoveEvent(QHoverEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    bool interactive() const { return m_browser && m_browser->takesInput() && !m_frame.isNull(); }
    /// The frame's pixel that is nearest to this point of the view.
    QPoint pixelAt(const QPointF& point) const;
    void movePointer(const QSinglePointEvent& event);
    void sendMouse(const char* action, Qt::MouseButtons buttons, int clicks, Qt::KeyboardModifiers modifiers);
    void sendKey(const char* action, const QString& key, const QString& text,
                 Qt::KeyboardModifiers modifiers);
    void releaseButtons(Qt::MouseButtons buttons, Qt::KeyboardModifiers modifiers);
    /// Leaves nothing held down in the page.
    void letGo();

    Workbench* m_app = nullptr;
    QPointer<Connection> m_connection;
    QPointer<RunBrowser> m_browser;
    std::optional<LatestCall> m_watch;
    std::string m_watched; ///< The run whose frames the daemon sends.
    QImage m_frame;
    QString m_problem;

    QString m_preedit;
    std::map<quint32, QString> m_heldKeys; ///< By their place on the keyboard.
    Qt::MouseButtons m_heldButtons;
    QPoint m_pointer; ///< In the frame's pixels.
    struct {
        Qt::MouseButton button = Qt::NoButton;
        QPointF place;
        quint64 time = 0;
        int count = 0;
    } m_click;
};

} // namespace nodgate::gui
