#include "app/gui/main_window.h"

#include "app/gui/icon.h"
#include "app/gui/workbench.h"

#include <QQmlApplicationEngine>
#include <QQuickStyle>
#include <QQuickWindow>

#include <mutex>

namespace nodgate::gui {

MainWindow::MainWindow(const Paths& paths, const fs::path& daemon)
    : m_workbench(std::make_unique<Workbench>(paths, daemon)),
      m_engine(std::make_unique<QQmlApplicationEngine>()) {
    static std::once_flag styled;
    std::call_once(styled, [] { QQuickStyle::setStyle("Basic"); });
    m_engine->addImportPath("qrc:/qml");
    m_engine->setInitialProperties({{"app", QVariant::fromValue(m_workbench.get())}});
    m_engine->load(QUrl("qrc:/qml/Nodgate/shell/Main.qml"));
    m_window = qobject_cast<QQuickWindow*>(m_engine->rootObjects().value(0));
    if (m_window == nullptr) {
        throw refused("cannot load the window",
                      "Install the QML modules named above; `installers/quickstart.sh build` does that.");
    }
    m_workbench->commands()->attach(m_window);
    m_window->setIcon(applicationIcon());
    m_workbench->connection()->open();
    m_window->show();
}

MainWindow::~MainWindow() = default;

void MainWindow::openBundle(const char* path) {
    m_workbench->evidence()->open(QString::fromLocal8Bit(path));
}

} // namespace nodgate::gui
