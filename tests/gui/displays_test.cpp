#include "tests/gui/real_window.h"

#include <QScopeGuard>

using namespace nodgate;

/// nodgate-gui opens without a complaint on each kind of display.
class DisplaysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void opensAtEachScale() {
        const test::Home home;
        home.run("true");
        for (const std::string scale : {"1.5", "2"}) {
            test::RealWindow window(home, {{"QT_SCALE_FACTOR", scale}});
            VERIFY_CONTAINS(window.awaitUsable(), "at scale " + scale + " on xcb");
            COMPARE_TEXT(window.complaints(), "");
        }
    }

    void opensOnWaylandAt4K() {
        const test::Home home;
        home.run("true");
        const test::TempDir sockets;
        const std::map<std::string, std::string> environment{
            {"XDG_RUNTIME_DIR", sockets.path()}, {"WAYLAND_DISPLAY", "test"}, {"QT_QPA_PLATFORM", "wayland"}};
        // It shows on Xvfb: the headless backend has no seat, and without one Qt 6.4 crashes at any text
        // field.
        QProcess weston;
        test::start(weston, {.arguments = {"weston", "--backend=x11-backend.so", "--socket=test",
                                           "--no-config", "--shell=kiosk-shell.so", "--use-pixman",
                                           "--width=1920", "--height=1080", "--scale=2"},
                             .environment = environment});
        const auto stop = qScopeGuard([&] {
            weston.terminate();
            weston.waitForFinished();
        });
        test::await([&] { return fs::exists(sockets.path() / "test"); }, "weston");
        test::RealWindow window(home, environment);
        VERIFY_CONTAINS(window.awaitUsable(), "1 runs, 1920x1080 at scale 2 on wayland");
        COMPARE_TEXT(window.complaints(), "");
    }
};

NODGATE_TEST(DisplaysTest, "displays")
#include "displays_test.moc"
