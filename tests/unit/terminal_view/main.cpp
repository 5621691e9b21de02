#include "tests/support/test.h"

#include <QGuiApplication>
#include <QQuickWindow>

int main(int argc, char** argv) {
    // Offscreen, so that the tests leave the desktop's clipboard alone; -platform overrides it.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QQuickWindow::setGraphicsApi(QSGRendererInterface::Software);
    const QGuiApplication application(argc, argv);
    return nodgate::test::runNamedTest(argc, argv);
}
