#pragma once

#include "app/gui/settings.h"

namespace nodgate::gui {

/// The theme and the panes. Every property is remembered under its name.
class WindowLayout : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the layout")
    /// "light" or "dark"; anything else follows the system.
    Q_PROPERTY(QString theme MEMBER m_theme NOTIFY changed)
    /// 0 until the user drags it: the pane then grows with the window.
    Q_PROPERTY(int listWidth MEMBER m_listWidth NOTIFY changed)
    Q_PROPERTY(int queueWidth MEMBER m_queueWidth NOTIFY changed)
    Q_PROPERTY(bool listOpen MEMBER m_listOpen NOTIFY changed)
    Q_PROPERTY(bool queueOpen MEMBER m_queueOpen NOTIFY changed)

public:
    explicit WindowLayout(WindowSettings& settings);

    void toggle(const char* name) { setProperty(name, !property(name).toBool()); }
    void resetPanes();

Q_SIGNALS:
    void changed();

private:
    QString m_theme = "system";
    int m_listWidth = 0;
    int m_queueWidth = 0;
    bool m_listOpen = true;
    bool m_queueOpen = true;
};

} // namespace nodgate::gui
