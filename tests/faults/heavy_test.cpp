#include "tests/faults/processes.h"
#include "tests/faults/siege.h"
#include "tests/gui/real_window.h"
#include "tests/remote/far_user.h"

using namespace nodgate;

/// What needs a display, a far machine or a browser.
class HeavyFaultsTest : public QObject {
    Q_OBJECT

    static void besiegeWindow() {
        test::Yard yard;
        test::Siege siege(yard, {{}, {"--runtime", "host"}});
        std::optional<test::RealWindow> window;
        const auto open = [&] {
            window.emplace(yard.home, std::map<std::string, std::string>{{"QT_QPA_PLATFORM", "offscreen"},
                                                                         {"QT_QUICK_BACKEND", "software"}});
            window->awaitUsable();
        };
        siege.kill(8, {.victims = [&] { return std::vector{static_cast<pid_t>(window.value().pid())}; },
                       .before = open});
        siege.lift();
    }

    static void besiegeBridge() {
        const test::Sshd sshd;
        test::Yard yard;
        yard.home.environment["PATH"] = sshd.searchPath();
        test::Siege siege(yard, {test::overSsh(), {}});
        QCOMPARE(siege.kill(7, {.victims = siege.workers({"nodgate-bridge"}), .mostInterrupted = 1}), 7);
        siege.lift();
        test::awaitNothingLeft(sshd);
    }

    static void besiegeBrowser() {
        test::Yard yard;
        test::Siege siege(yard, {{"--runtime", "browser"}, {}});
        const auto noBrowser = [&] {
            yard.await([&] { return siege.workers({"chromium"})().empty(); }, "Chromium to end");
        };
        QCOMPARE(
            siege.kill(
                5, {.victims = siege.workers({"nodgate-browser"}), .mostInterrupted = 1, .after = noBrowser}),
            5);
        siege.lift();
    }

private Q_SLOTS:
    void eightKillsOfTheWindow() { VERIFY_HOLDS(besiegeWindow); }
    void sevenKillsOfTheBridge() { VERIFY_HOLDS(besiegeBridge); }
    void fiveKillsOfTheBrowsersGuard() { VERIFY_HOLDS(besiegeBrowser); }
};

NODGATE_TEST(HeavyFaultsTest, "heavy")
#include "heavy_test.moc"
