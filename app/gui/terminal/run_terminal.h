#pragma once

#include "app/gui/terminal/live_terminal.h"

namespace nodgate::gui {

/// The current run's own terminal: it sets the size of the agent's, and shows the replay.
class RunTerminal : public nodgate::gui::LiveTerminal {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit RunTerminal(QQuickItem* parent = nullptr) : LiveTerminal(parent) {}

private:
    void componentComplete() override;
    void follow() override;
    bool showsPresent() const override { return !m_app->terminals()->replay()->active(); }
    void reportSize();
};

} // namespace nodgate::gui
