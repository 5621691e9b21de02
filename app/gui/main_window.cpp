#include "app/gui/main_window.h"

#include "app/gui/approvals/approval_commands.h"
#include "app/gui/approvals/approval_desktop.h"
#include "app/gui/icon.h"
#include "app/gui/review/review_commands.h"
#include "app/gui/workbench.h"

#include <QDir>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLoggingCategory>
#include <QQmlApplicationEngine>
#include <QQuickStyle>
#include <QQuickWindow>
#include <QScreen>

#include <mutex>

// Qt documents it, and leaves its declaration to the caller.
Q_GUI_EXPORT void qt_set_sequence_auto_mnemonic(bool on);

namespace nodgate::gui {
namespace {

Q_LOGGING_CATEGORY(windowLog, "nodgate.window", QtInfoMsg)

bool hasGraphicsProcessor() {
    return !QDir("/dev/dri").entryList({"renderD*"}, QDir::System).isEmpty() ||
           QFile::exists("/dev/nvidiactl") || QFile::exists("/dev/dxg");
}

void chooseStyle() {
    QQuickStyle::setStyle("Basic");
    // Otherwise a file that an agent calls "R&D" takes Alt+D from the cards.
    qt_set_sequence_auto_mnemonic(false);
    // OpenGL done by the processor takes several times the memory and time of Qt's own renderer.
    if (!hasGraphicsProcessor() && !qEnvironmentVariableIsSet("QSG_RHI_BACKEND")) {
        QQuickWindow::setGraphicsApi(QSGRendererInterface::Software);
    }
    if (QFontDatabase::hasFamily("Inter")) {
        QFont font("Inter");
        font.setStyleStrategy(
            QFont::PreferNoShaping); // Its ligatures would turn an agent's "->" into an arrow.
        QGuiApplication::setFont(font);
    }
}

void restoreSize(QQuickWindow& window, WindowSettings& settings) {
    const QSize size(settings.value("width", 1440).toInt(), settings.value("height", 900).toInt());
    window.resize(size.boundedTo(window.screen()->availableSize()).expandedTo(window.minimumSize()));
    settings.value("maximized", false).toBool() ? window.showMaximized() : window.show();
    const auto remember = [&window, &settings] {
        if (window.visibility() == QWindow::Windowed) {
            settings.setValue("width", window.width());
            settings.setValue("height", window.height());
        }
        if (window.visibility() == QWindow::Windowed || window.visibility() == QWindow::Maximized) {
            settings.setValue("maximized", window.visibility() == QWindow::Maximized);
        }
    };
    QObject::connect(&window, &QWindow::widthChanged, &settings, remember);
    QObject::connect(&window, &QWindow::heightChanged, &settings, remember);
    QObject::connect(&window, &QWindow::visibilityChanged, &settings, remember);
}

/// For the benchmark, and for tests that cannot look into the process.
void logFirstPage(QQuickWindow& window, Workbench& app) {
    QObject::connect(
        &app, &Workbench::pageChanged, &window,
        [&window, &app] {
            QObject::connect(
                &window, &QQuickWindow::frameSwapped, &window,
                [&window, &app] {
                    qCDebug(windowLog, "usable: %d runs, %dx%d at scale %g on %s", app.runList().count(),
                            window.width(), window.height(), window.devicePixelRatio(),
                            qPrintable(QGuiApplication::platformName()));
                },
                Qt::SingleShotConnection);
        },
        Qt::SingleShotConnection);
}

} // namespace

MainWindow::MainWindow(const Paths& paths, const fs::path& daemon)
    : m_workbench(std::make_unique<Workbench>(paths, daemon)),
      m_engine(std::make_unique<QQmlApplicationEngine>()) {
    static std::once_flag styled;
    std::call_once(styled, chooseStyle);
    addApprovalCommands(*m_workbench);
    addReviewCommands(*m_workbench);
    m_engine->addImportPath("qrc:/qml");
    m_engine->setInitialProperties({{"app", QVariant::fromValue(m_workbench.get())}});
    m_engine->load(QUrl("qrc:/qml/Nodgate/shell/Main.qml"));
    m_window = qobject_cast<QQuickWindow*>(m_engine->rootObjects().value(0));
    if (m_window == nullptr) {
        throw refused(
            Workbench::tr("cannot load the window").toStdString(),
            Workbench::tr("Install the QML modules named above; `installers/quickstart.sh build` does that.")
                .toStdString());
    }
    m_workbench->commands()->attach(m_window);
    m_desktop = std::make_unique<ApprovalDesktop>(*m_workbench, *m_engine, *m_window);
    m_window->setIcon(applicationIcon());
    QObject::connect(m_window, &QWindow::visibilityChanged, m_workbench.get(),
                     [this](QWindow::Visibility now) {
                         m_workbench->setOnScreen(now != QWindow::Hidden && now != QWindow::Minimized);
                     });
    logFirstPage(*m_window, *m_workbench);
    m_workbench->connection()->open();
    restoreSize(*m_window, *m_workbench->settings());
}

MainWindow::~MainWindow() = default;

void MainWindow::openBundle(const char* path) {
    m_workbench->evidence()->open(QString::fromLocal8Bit(path));
}

} // namespace nodgate::gui
