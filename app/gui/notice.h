#pragma once

#include "app/gui/look.h"

namespace nodgate::gui {

/// The outcome of the user's last action. It stays until it is dismissed or replaced.
class Notice : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the notice")
    Q_PROPERTY(QString text MEMBER m_text NOTIFY changed)
    Q_PROPERTY(int tone MEMBER m_tone NOTIFY changed)

public:
    void show(Tone::Value tone, const QString& text) {
        m_tone = tone;
        m_text = text;
        Q_EMIT changed();
    }
    Q_INVOKABLE void dismiss() { show(Tone::Neutral, {}); }

Q_SIGNALS:
    void changed();

private:
    QString m_text;
    int m_tone = Tone::Neutral;
};

} // namespace nodgate::gui
