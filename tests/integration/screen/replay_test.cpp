#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/rpc/client.h"
#include "core/rpc/control_socket.h"
#include "core/terminal/screen.h"
#include "tests/harness/home.h"

#include <random>

using namespace nodgate;

/// What the screen workers make of a run's output: its activity, and its past.
class ReplayTest : public QObject {
    Q_OBJECT

    /// The run's time, once its screen has shown `text`.
    static std::int64_t momentOf(const test::Home& home, const std::string& run, const std::string& text) {
        home.awaitOutput(run, text);
        const std::int64_t ms = nowMs() - home.show(run)["started_ms"].integer();
        QTest::qSleep(2);
        return ms;
    }

    static std::string screenAt(const test::Home& home, const std::string& run, std::int64_t ms) {
        const std::string time = std::to_string(ms / 60'000) + ':' + std::to_string(ms / 1000 % 60) + '.' +
                                 std::to_string(1000 + ms % 1000).substr(1);
        return home.output({"screen", run, "--at", time});
    }

private Q_SLOTS:
    void activityFollowsAProgramsReportsAndEndsWithIt() {
        const test::Home home;
        const std::string run =
            home.start("while read state; do printf '\\033]7501;state=%s\\a' $state; done");
        QCOMPARE(home.show(run)["activity"], Json(""));
        for (const auto& [state, activity] :
             {std::pair{"idle", "waiting"}, {"clear", ""}, {"blocked", "waiting"}, {"working", "working"}}) {
            home.output({"send", run, state});
            home.awaitActivity(run, activity);
        }
        VERIFY_CONTAINS(home.output({"ls"}), "working");
        VERIFY_CONTAINS(home.output({"show", run}), "working");
        COMPARE_TEXT(home.state(run), "running");
        home.output({"stop", run});
        QCOMPARE(home.show(run)["activity"], Json(""));
    }

    void aProfileNamesItsOwnSignals() {
        const test::Home home;
        const auto start = [&home](const std::string& activity) {
            const fs::path file =
                home.write("own.yaml",
                           "version: 1\ntitle: Own\ndescription: A shell\nprogram: sh\ninstall: Install it.\n"
                           "activity: " +
                               activity + "\n");
            return home.nodgate({"run", "--detach", "--runtime", "host", "--agent", file});
        };
        const test::Outcome bad = start("{screen: {working: '(x'}}");
        QVERIFY(bad.status != 0);
        VERIFY_CONTAINS(bad.err, "activity.screen.working");
        COMPARE_TEXT(start("{title: {working: ^busy}, screen: {waiting: '^ready$'}}").err, "");
        const std::string run = home.lastRun();
        home.output({"send", run, "echo; echo ready"});
        home.awaitActivity(run, "waiting");
        home.output({"send", run, "printf '\\033]2;busy\\a'"});
        home.awaitActivity(run, "working");
    }

    void showsPastMomentsOfLiveEndedAndResumedRuns() {
        const test::Home home;
        const std::string run = home.start(
            "stty -echo; echo ready; while read word; do printf '\\033[2J\\033[H%s\\n' $word; done");
        const std::int64_t ready = momentOf(home, run, "ready");
        home.output({"send", run, "second"});
        const std::int64_t second = momentOf(home, run, "second");
        COMPARE_TEXT(screenAt(home, run, ready), "ready\n");
        COMPARE_TEXT(home.output({"screen", run}), "second\n");
        home.output({"stop", run});
        home.output({"run", "--resume", run, "--detach"});
        home.output({"send", run, "third"});
        const std::int64_t third = momentOf(home, run, "third\n");
        home.output({"stop", run});
        COMPARE_TEXT(screenAt(home, run, 0), "");
        COMPARE_TEXT(screenAt(home, run, second), "second\n");
        VERIFY_CONTAINS(screenAt(home, run, third), "third\n");
        for (const char* bad : {"", "soon", "-1", "1:", "1.", "1:2:3:4", "99999999999999999999"}) {
            const test::Outcome outcome = home.nodgate({"screen", run, std::string("--at=") + bad});
            QCOMPARE(outcome.status, 2);
        }
    }

    void seeksAnywhereInALongTranscriptAsAFreshReplayWould() {
        const test::Home home;
        // Long enough for snapshots to be thinned out; what is never shown is quick to emulate.
        const std::string run =
            home.start("for i in $(seq 48); do printf '\\033[3%dm%d\\n\\033_' $((i % 8)) $i; "
                       "head -c 270000 /dev/zero | tr '\\0' x; printf '\\033\\\\'; [ $i = 20 ] && echo half "
                       "&& read x; done; true");
        const std::int64_t half = momentOf(home, run, "half");
        rpc::Client daemon(rpc::connectToDaemon(home.paths()), "cli");
        daemon.call("terminal.resize", Json::object({{"run", run}, {"rows", 10}, {"cols", 30}}));
        home.output({"send", run, ""});
        home.output({"wait", run});
        const std::int64_t length =
            home.show(run)["ended_ms"].integer() - home.show(run)["started_ms"].integer();

        terminal::Screen screen;
        const auto seek = [&](std::int64_t ms) {
            const rpc::Message reply = daemon.call("terminal.seek", Json::object({{"run", run}, {"ms", ms}}));
            QVERIFY(reply.body.empty() || screen.apply(reply.body));
            QVERIFY(reply.head["next_ms"].integer(ms + 1) > ms);
        };
        seek(length);
        QCOMPARE(screen.state().cols, 30);
        VERIFY_CONTAINS(screen.text(), "47\n48\n");
        seek(half);
        QCOMPARE(screen.state().cols, 80);
        VERIFY_CONTAINS(screen.text(), "20\nhalf\n");
        std::mt19937 random(6);
        for (int round = 0; round < 5; ++round) {
            const auto ms = static_cast<std::int64_t>(random() % length);
            seek(ms);
            COMPARE_TEXT(screen.text(), screenAt(home, run, ms));
        }
    }
};

NODGATE_TEST(ReplayTest, "replay")
#include "replay_test.moc"
