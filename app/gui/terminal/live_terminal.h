#pragma once

#include "app/gui/workbench.h"
#include "app/terminal_view/terminal_view.h"

namespace nodgate::gui {

/// A TerminalView joined to a run. It asks for frames only while it can be seen. As it is, it makes
/// a tile of the grid, and leaves the size of the agent's terminal alone.
class LiveTerminal : public nodgate::TerminalView {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(nodgate::gui::Workbench* app MEMBER m_app NOTIFY appChanged REQUIRED)
    Q_PROPERTY(QString runId MEMBER m_runId NOTIFY runChanged)
    Q_PROPERTY(bool live MEMBER m_live NOTIFY runChanged)

public:
    explicit LiveTerminal(QQuickItem* parent = nullptr);
    ~LiveTerminal() override;

Q_SIGNALS:
    void appChanged();
    void runChanged();

protected:
    void componentComplete() override;
    /// Brings the view and what it watches up to date.
    virtual void follow();
    virtual bool showsPresent() const { return true; }
    /// Sends a request about the run, while it is live and watched.
    void tell(std::string_view method, Json params);

    Workbench* m_app = nullptr;
    QString m_runId;
    bool m_live = false;

private:
    void showFrame(const Json& head, const std::string& body);

    QPointer<Terminals> m_terminals;
    std::pair<QString, bool> m_shown; ///< Whose screen the view holds, and whether the present one.
    std::string m_watched;            ///< The run whose frames the daemon sends.
};

} // namespace nodgate::gui
