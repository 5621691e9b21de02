// Not a test, though it is run as one: the `bench_window` target. It prints figures and judges none.

#include "app/terminal_view/terminal_view.h"
#include "core/base/text.h"
#include "tests/gui/api.h"
#include "tests/gui/driver.h"
#include "tests/gui/real_window.h"

#include <QElapsedTimer>
#include <QTimer>

#include <unistd.h>

using namespace nodgate;

class Benchmark : public QObject {
    Q_OBJECT

    /// NODGATE_BENCH_DIVISOR=10 gives a quick trial.
    static int scaled(int count) {
        return std::max(2, count / std::max(1, qEnvironmentVariableIntValue("NODGATE_BENCH_DIVISOR")));
    }

    static double msOf(const QElapsedTimer& clock) { return static_cast<double>(clock.nsecsElapsed()) / 1e6; }

    static void report(const std::string& what, std::vector<double> ms) {
        std::ranges::sort(ms);
        std::printf("%-46s median %6.1f   p95 %6.1f   longest %6.1f ms   (%zu)\n", what.c_str(),
                    ms[ms.size() / 2], ms[(ms.size() * 95 + 99) / 100 - 1], ms.back(), ms.size());
        std::fflush(stdout);
    }

    /// Unlike the clock's times, this means something on a busy machine too.
    static void reportCpu(std::clock_t began, std::size_t times) {
        std::printf("    of the window's CPU, on average %.1f ms\n",
                    static_cast<double>(std::clock() - began) * 1000 / CLOCKS_PER_SEC /
                        static_cast<double>(times));
    }

    /// Until the first frame that is drawn while `shown` holds. Unlike Driver's waits, it never sleeps.
    static void awaitFrame(const test::Driver& ui, const std::function<bool()>& shown) {
        QEventLoop loop;
        connect(&ui.window(), &QQuickWindow::frameSwapped, &loop, [&] {
            if (shown()) {
                loop.exit(0);
            }
        });
        QTimer::singleShot(test::patienceMs, &loop, [&] { loop.exit(1); });
        if (shown()) {
            ui.window().update();
        }
        if (loop.exec() != 0) {
            throw refused("waited in vain for a frame; the window shows:\n" + ui.text());
        }
    }

    static void startIdle(const test::Home& home, int count) {
        for (int at = 0; at < count; ++at) {
            const std::string name = "idle-" + std::to_string(at) + ".";
            home.start("seq -f '%g: a line of the kind that an agent prints' 200; echo " + name +
                           "; exec sleep 3600",
                       {"--name", name});
        }
    }

    /// Turns the wheel, and now and then jumps as the scroll bar would.
    static void scroll(const test::Driver& ui, const QString& name, const std::string& what) {
        QQuickItem* view = ui.item(name);
        std::vector<double> frames;
        const int steps = scaled(600);
        const std::clock_t began = std::clock();
        for (int step = 0; step < steps; ++step) {
            const qreal reach = view->property("contentHeight").toReal() - view->height();
            const qreal top = view->property("originY").toReal();
            const qreal next =
                step % 20 == 0 ? top + reach * step / steps : view->property("contentY").toReal() + 120;
            QElapsedTimer clock;
            clock.start();
            view->setProperty("contentY", std::min(next, top + reach));
            awaitFrame(ui, [] { return true; });
            frames.push_back(msOf(clock));
        }
        report("a frame while scrolling " + what, frames);
        reportCpu(began, frames.size());
    }

    static double cpuSeconds(std::int64_t pid) {
        const auto fields = split(readFile("/proc/" + std::to_string(pid) + "/stat", 4096), ' ');
        return (std::stod(fields.at(13)) + std::stod(fields.at(14))) /
               static_cast<double>(::sysconf(_SC_CLK_TCK));
    }

    static double residentMB(std::int64_t pid) {
        const auto fields = split(readFile("/proc/" + std::to_string(pid) + "/statm", 4096), ' ');
        return std::stod(fields.at(1)) * static_cast<double>(::sysconf(_SC_PAGESIZE)) / 1e6;
    }

private Q_SLOTS:
    void initTestCase() { qunsetenv("QML_DISABLE_DISK_CACHE"); }

    void fiftyRuns() {
        const test::Home home;
        const test::Api api(home);
        // Each request holds the time at which it was sent.
        const std::string asker =
            home.start("exec python3 -c \"import sys, time, urllib.request as web\n"
                       "for line in sys.stdin:\n"
                       " try: web.urlopen('http://api.test/', b'%d' % (time.time() * 1000))\n"
                       " except OSError: pass\"",
                       {"--policy", api.policy});
        const int idle = std::max(3, scaled(50) - 1);
        startIdle(home, idle);

        std::vector<double> starts;
        for (int at = 0; at <= scaled(40); ++at) {
            QElapsedTimer clock;
            clock.start();
            test::RealWindow window(home);
            window.awaitUsable();
            starts.push_back(msOf(clock));
            QTest::qWait(at == 0 ? 1000 : 0);
        }
        report("the very first start, which compiles QML", {starts.front()});
        report("process start to a usable window", {starts.begin() + 1, starts.end()});

        const test::Driver ui(home);
        ui.waitForText("terminalView", "idle-");
        QTest::qWait(4000); // The machine's checks.
        std::vector<double> switches;
        const auto* terminal = qobject_cast<TerminalView*>(ui.item("terminalView"));
        const std::clock_t began = std::clock();
        for (int at = 0; at < scaled(200); ++at) {
            const int lap = at % (2 * idle - 2); // Down the list and up again.
            const bool down = lap < idle - 1;
            const std::string mark = "idle-" + std::to_string(down ? idle - 2 - lap : lap - idle + 2) + ".";
            QElapsedTimer clock;
            clock.start();
            ui.press(down ? Qt::Key_PageDown : Qt::Key_PageUp, Qt::ControlModifier);
            awaitFrame(ui, [&] { return terminal->screenText().contains(mark.c_str()); });
            switches.push_back(msOf(clock));
            QTest::qWait(30);
        }
        report("a key to another run's terminal on screen", switches);
        reportCpu(began, switches.size());

        std::vector<double> cards;
        QQuickItem* queue = ui.item("approvals");
        for (int at = 0; at < scaled(60); ++at) {
            QProcess enter; // It comes 100 ms after the text, when the window is waiting.
            test::start(enter, home.command({"send", asker, "go"}));
            awaitFrame(ui, [&] { return !ui.all("card", queue).isEmpty(); });
            const qint64 now = QDateTime::currentMSecsSinceEpoch();
            test::finish(enter);
            const Json approval = home.awaitApproval();
            cards.push_back(static_cast<double>(now - std::stoll(approval["request"]["body"].str())));
            home.output({"deny", approval["id"].str()});
            ui.waitFor("the card to go", [&] { return !ui.has("card"); });
            QTest::qWait(100);
        }
        report("a request to its card on screen", cards);
    }

    void twentyIdleRuns() {
        const test::Home home;
        startIdle(home, scaled(20));
        test::RealWindow window(home);
        window.awaitUsable();
        QTest::qWait(5000);
        const pid_t daemon = home.daemon();
        const std::array before{cpuSeconds(window.pid()), cpuSeconds(daemon)};
        const int seconds = scaled(30);
        QTest::qWait(seconds * 1000);
        std::printf("idle, the window: %.0f MB resident, %.2f%% of a core\n", residentMB(window.pid()),
                    (cpuSeconds(window.pid()) - before[0]) * 100 / seconds);
        std::printf("idle, the daemon: %.0f MB resident, %.2f%% of a core\n", residentMB(daemon),
                    (cpuSeconds(daemon) - before[1]) * 100 / seconds);
    }

    void longLists() {
        const test::Home home;
        const test::Api api(home, "deny");
        const int events = scaled(100'000);
        const std::string lines = std::to_string(scaled(50'000));
        test::Command command =
            home.command({"run", "--policy", api.policy, "--", "sh", "-c",
                          "seq -f 'int value%g = compute(\"text\", 42); // A remark' " + lines +
                              " >long.cpp; "
                              "curl -sZ --parallel-max 32 'http://api.test/[1-" +
                              std::to_string(events) + "]' >/dev/null"});
        command.timeoutMs = 1'200'000;
        QCOMPARE(test::execute(command).status, 0);
        const test::Driver ui(home);
        ui.click("activityTab");
        const QQuickItem* list = ui.item("activity");
        ui.waitFor("every event", [&] { return list->property("count").toInt() >= events; });
        scroll(ui, "activity", std::to_string(events) + " events");
        ui.click("changesTab");
        ui.waitForText("changesSummary", "+" + lines);
        scroll(ui, "diff", lines + " changed lines");
    }
};

NODGATE_TEST(Benchmark, "benchmark")
#include "benchmark.moc"
