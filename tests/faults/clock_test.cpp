#include "core/base/clock.h"
#include "core/base/text.h"
#include "tests/faults/yard.h"

using namespace nodgate;

/// Only one program's clock is set, by skew/.
class ClockFaultsTest : public QObject {
    Q_OBJECT

    static constexpr std::int64_t day = 86'400;

    static void setClock(const test::Home& home, std::int64_t seconds) {
        fs::create_symlink(std::to_string(seconds), home.path() / "skew.new");
        fs::rename(home.path() / "skew.new", home.path() / "skew");
    }

    static test::Command skewed(const test::Home& home, const std::vector<std::string>& words) {
        test::Command command = home.command(words);
        command.environment.insert(
            {{"LD_PRELOAD", NODGATE_SKEW},
             {"NODGATE_SKEW", home.path() / "skew"},
             {"ASAN_OPTIONS", environmentValue("ASAN_OPTIONS") + ":verify_asan_link_order=0"}});
        return command;
    }

    static void startSkewed(const test::Home& home) {
        test::insist(test::execute(skewed(home, {"daemon", "start"})).status == 0,
                     "the daemon did not start");
    }

    static Json grantsOf(const test::Home& home) { return Json::parse(home.output({"grants", "--json"})); }

    /// Its second step waits for an approval.
    static Json startAsking(test::Yard& yard) {
        yard.approves = false;
        startSkewed(yard.home);
        yard.home.output(yard.arguments("asks", {"--detach"}, 3));
        return yard.home.awaitApproval();
    }

    static void bothWays() {
        QTest::addColumn<std::int64_t>("step");
        QTest::newRow("ahead") << day;
        QTest::newRow("back") << -day;
    }

private Q_SLOTS:
    void anApprovalKeepsItsTimeAndReceiptsTheirOrder_data() { bothWays(); }
    void anApprovalKeepsItsTimeAndReceiptsTheirOrder() {
        QFETCH(const std::int64_t, step);
        test::Yard yard;
        const Json before = startAsking(yard);
        setClock(yard.home, step);
        const Json after = yard.home.awaitApproval();
        QCOMPARE(after["id"], before["id"]);
        QVERIFY(std::abs(after["expires_ms"].integer() - before["expires_ms"].integer() - 1000 * step) <
                1000);
        yard.home.output({"approve", after["id"].str()});
        yard.home.output({"wait", "asks"});
        QCOMPARE(yard.reached("asks"), 3);
        COMPARE_TEXT(replaced(yard.home.output({"transcript", "asks"}), "\r", ""),
                     "step 1\nstep 2\nstep 3\n");

        const std::vector<Json> jumps = yard.home.events("asks", "clock");
        QCOMPARE(jumps.size(), 1U);
        VERIFY_CONTAINS(jumps[0]["summary"].str(), std::string(QTest::currentDataTag()) + " by 86400 s");
        const std::vector<Json> decisions = yard.home.events("asks", "http");
        COMPARE_TEXT(decisions.at(1)["verdict"].str() + " " + decisions.at(2)["verdict"].str(), "ask allow");
        QCOMPARE(decisions[1]["time"].str() < decisions[2]["time"].str(), step > 0);
        const std::int64_t waited = decisions[2]["detail"]["waited_ms"].integer(-1);
        QVERIFY(waited >= 0 && waited < 1000 * day);
        VERIFY_HOLDS([&] { yard.checkEvidence("asks"); });

        // An attached client gets the new output and no other.
        COMPARE_TEXT(replaced(yard.home.output({"run", "--resume", "asks"}), "\r", ""),
                     "step 4\nstep 5\nstep 6\n");
    }

    void anApprovalTimesOutAfterTheTimeThatReallyPasses_data() { bothWays(); }
    void anApprovalTimesOutAfterTheTimeThatReallyPasses() {
        QFETCH(const std::int64_t, step);
        test::Yard yard("approvals: {timeout: 2}");
        yard.approves = false;
        startSkewed(yard.home);
        yard.home.output(yard.arguments("asks", {"--detach"}, 2));
        yard.await([&] { return yard.home.events("asks", "http").size() > 1; }, "the question");
        setClock(yard.home, step);
        yard.home.output({"wait", "asks"});
        const Json answer = yard.home.events("asks", "http").back();
        COMPARE_TEXT(answer["verdict"].str() + " by " + answer["by"].str(), "deny by timeout");
        QVERIFY(answer["detail"]["waited_ms"].integer() > 1900);
        QCOMPARE(yard.reached("asks"), 1);
    }

    void aTimedGrantGainsNothingFromAClockSetBack() {
        test::Yard yard;
        yard.home.output({"approve", startAsking(yard)["id"].str(), "--for", "1h"});
        setClock(yard.home, -day);
        const std::int64_t left =
            grantsOf(yard.home).items().at(0)["expires_ms"].integer() - (nowMs() - 1000 * day);
        QVERIFY(left > 0 && left < 3'601'000);
    }

    void aTimedGrantEndsWithAClockSetPastIt() {
        test::Yard yard;
        yard.home.output({"approve", startAsking(yard)["id"].str(), "--for", "1h"});
        for (const std::int64_t seconds : {day, std::int64_t{0}}) {
            setClock(yard.home, seconds);
            QCOMPARE(grantsOf(yard.home), Json::array());
        }
    }

    void aTimedGrantEndsWithAClockSetBackBetweenDaemons() {
        test::Yard yard;
        yard.home.output({"approve", startAsking(yard)["id"].str(), "--for", "1h"});
        yard.home.output({"daemon", "stop"});
        QCOMPARE(grantsOf(yard.home).items().size(), 1U);
        yard.home.output({"daemon", "stop"});
        setClock(yard.home, -day);
        startSkewed(yard.home);
        QCOMPARE(grantsOf(yard.home), Json::array());
    }

    void aToolsWaitEndsThoughTheClockKeepsGoingBack() {
        const test::Home home;
        const Json arguments = Json::object({{"run", home.start("sleep 600")}, {"timeout", 1}});
        const Json params = Json::object({{"name", "wait_run"}, {"arguments", arguments}});
        test::Command serve = skewed(home, {"mcp", "serve"});
        serve.input = Json::object({{"id", 1}, {"method", "tools/call"}, {"params", params}}).dump() + "\n";
        QProcess server;
        test::start(server, serve);
        std::int64_t skew = 0;
        test::await(
            [&] {
                setClock(home, skew -= 3600);
                return server.waitForReadyRead(50) || server.canReadLine();
            },
            "the wait to end");
        server.closeWriteChannel();
        VERIFY_CONTAINS(test::finish(server).out, "\\\"ended\\\":false");
    }
};

NODGATE_TEST(ClockFaultsTest, "clock")
#include "clock_test.moc"
