#pragma once

#include "app/gui/look.h"

#include <QTimer>

#include <functional>

namespace nodgate::gui {

/// The outcome of the user's last action. It stays until it is dismissed or replaced.
class Notice : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the notice")
    Q_PROPERTY(QString text MEMBER m_text NOTIFY changed)
    Q_PROPERTY(int tone MEMBER m_tone NOTIFY changed)
    Q_PROPERTY(QString action MEMBER m_actionName NOTIFY changed)

public:
    void show(Tone::Value tone, const QString& text) { set(tone, text, {}, {}); }
    /// A small success, which goes by itself.
    void flash(const QString& text) {
        show(Tone::Good, text);
        QTimer::singleShot(2500, this, [this, text] {
            if (m_text == text) {
                dismiss();
            }
        });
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
        Q_EMIT changed();
    }

    QString m_text;
    QString m_actionName;
    std::function<void()> m_action;
    int m_tone = Tone::Neutral;
};

} // namespace nodgate::gui
