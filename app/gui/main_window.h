#pragma once

#include "core/base/paths.h"

#include <memory>

class QQmlApplicationEngine;
class QQuickWindow;

namespace nodgate::gui {

class ApprovalDesktop;
class Workbench;

/// The window with all that stands behind it. Destroying it leaves the daemon and its runs going.
class MainWindow {
public:
    /// Shows the window and connects. `daemon` is nodgate-daemon; by default the one beside the
    /// running program. Throws where the window's QML cannot be loaded.
    explicit MainWindow(const Paths& paths, const fs::path& daemon = {});
    ~MainWindow();

    void openBundle(const char* path);
    QQuickWindow& window() const { return *m_window; }
    Workbench& workbench() const { return *m_workbench; }

private:
    std::unique_ptr<Workbench> m_workbench;
    std::unique_ptr<QQmlApplicationEngine> m_engine;
    std::unique_ptr<ApprovalDesktop> m_desktop;
    QQuickWindow* m_window = nullptr;
};

} // namespace nodgate::gui
