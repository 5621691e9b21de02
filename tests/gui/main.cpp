#include "tests/gui/private_bus.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#include <QGuiApplication>
#include <QProcessEnvironment>
#include <QtQuickTest/quicktest.h>

int main(int argc, char** argv) {
    // Runs get the window's environment, which is this process's.
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        if (nodgate::test::isWithheldFromTests(name)) {
            qunsetenv(qPrintable(name));
        }
    }
    const QTemporaryDir runtime;
    qputenv("XDG_RUNTIME_DIR", runtime.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "xcb");
    qputenv("QT_QUICK_BACKEND", "software");
    qputenv("QT_QPA_PLATFORMTHEME", "gnome"); // Under this theme Enter presses a focused button.
    qputenv("QML_DISABLE_DISK_CACHE", "1");
    qunsetenv("QT_IM_MODULE");
    nodgate::test::startPrivateBus(runtime.path().toStdString());
    const QGuiApplication application(argc, argv);
    if (QGuiApplication::arguments().value(1) == "controls") {
        std::string option = "-import";
        std::string modules = "qrc:/qml";
        std::array words{argv[0], option.data(), modules.data()};
        return quick_test_main(words.size(), words.data(), "controls", NODGATE_SOURCE_DIR "/tests/gui");
    }
    return nodgate::test::runNamedTest(argc, argv);
}
