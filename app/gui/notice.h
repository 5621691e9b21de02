#pragma once

#include "app/gui/look.h"

#include <QTimer>

#include <functional>

namespace nodgate::gui {

/// The outcome of the user's last action. A success goes by itself; the rest stay until dismissed or
/// replaced.
class Notice : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the notice")
    Q_PROPERTY(QString text MEMBER m_text NOTIFY changed)
    Q_PROPERTY(int tone MEMBER m_tone NOTIFY changed)
    Q_PROPERTY(QString action MEMBER m_actionName NOTIFY changed)

public:
    Notice() {
        m_expiry.setSingleShot(true);
        connect(&m_expiry, &QTimer::timeout, this, &Notice::dismiss);
    }

    void show(Tone::Value tone, const QString& text) { set(tone, text, {}, {}); }
    /// A small success, which goes sooner.
    void flash(const QString& text) {
        show(Tone::Good, text);
        m_expiry.start(2500);
    }
    /// A success or a warning, with a button.
    void offer(const QString& text, const QString& actionName, std::function<void()> action,
               Tone::Value tone = Tone::Good) {
        set(tone, text, actionName, std::move(action));
    }
    Q_INVOKABLE void act() {
        if (const std::function<void()> action = m_action) {
            dismiss();
            action();
        }
    }
    Q_INVOKABLE void dismiss() { show(Tone::Neutral, {}); }

Q_SIGNALS:
    void changed();

private:
    void set(Tone::Value tone, const QString& text, const QString& actionName, std::function<void()> action) {
        m_tone = tone;
        m_text = text;
        m_actionName = actionName;
        m_action = std::move(action);
        tone == Tone::Good ? m_expiry.start(m_action ? 30'000 : 8000) : m_expiry.stop();
        Q_EMIT changed();
    }

    QTimer m_expiry;
    QString m_text;
    QString m_actionName;
    std::function<void()> m_action;
    int m_tone = Tone::Neutral;
};

} // namespace nodgate::gui
