#pragma once

#include <QQuickItem>
#include <QTimer>

#include <optional>

namespace nodgate::gui {

/// Armed once it has stood still on the screen for half a second. An agent chooses when its card
/// appears, so without this it could slide Allow under a click meant for something else.
class Arming : public QQuickItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(bool armed READ armed NOTIFY armedChanged)

public:
    static constexpr int delayMs = 500;

    explicit Arming(QQuickItem* parent = nullptr);

    bool armed() const { return m_armed; }
    /// Starts over: what a press would do has changed, or something no longer covers it.
    Q_INVOKABLE void restart();

Q_SIGNALS:
    void armedChanged();

private:
    void follow(QQuickWindow* window);
    void checkPlace();
    void setArmed(bool armed);

    QTimer m_delay;
    std::optional<QPointF> m_place; ///< On the screen; nothing while it is not drawn.
    bool m_armed = false;
};

} // namespace nodgate::gui
