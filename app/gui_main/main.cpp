#include "app/gui/main_window.h"
#include "core/base/error.h"

#include <QGuiApplication>

#include <csignal>
#include <cstdio>

int main(int argc, char** argv) {
    using namespace nodgate;
    std::signal(SIGPIPE, SIG_IGN);
    const QGuiApplication application(argc, argv);
    QGuiApplication::setApplicationName("nodgate");
    QGuiApplication::setDesktopFileName("nodgate");
    try {
        gui::MainWindow window(Paths::fromEnvironment());
        if (argc > 1) {
            window.openBundle(argv[1]);
        }
        return QGuiApplication::exec();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-gui: %s\n", describe(error).c_str());
        return static_cast<int>(asError(error).kind());
    }
}
