#include "core/terminal/frame_lane.h"
#include "core/terminal/screen.h"
#include "tests/unit/terminal/screen_process.h"

#include <array>
#include <deque>
#include <random>

using namespace nodgate;
using namespace nodgate::terminal;

class LanesTest : public QObject {
    Q_OBJECT

    static Fd laneTo(test::ScreenProcess& worker) {
        std::array<int, 2> ends{-1, -1};
        if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK | O_DIRECT) == 0) {
            worker.addLane(Fd(ends[1]));
        }
        return Fd(ends[0]);
    }

    static std::string packetFrom(const Fd& lane) {
        std::string packet(largestLanePacket, '\0');
        packet.resize(std::max<ssize_t>(0, ::read(lane.get(), packet.data(), packet.size())));
        return packet;
    }

private Q_SLOTS:
    void aSmallFrameTakesTheLaneAndStillReachesTheDaemon() {
        test::ScreenProcess worker;
        worker.send("watch", Json::object({{"on", true}}));
        const Fd lane = laneTo(worker);
        Screen screen;
        FrameOrder order;
        const rpc::Message full = worker.receive();
        QVERIFY(order.fromDaemon(full.head["number"].integer()) && screen.apply(full.body));

        worker.output("echo");
        const rpc::Message change = worker.receive();
        const std::string packet = packetFrom(lane);
        QVERIFY(order.fromLane(packet) == change.body && screen.apply(change.body));
        QVERIFY(!order.fromDaemon(change.head["number"].integer()));
        COMPARE_TEXT(screen.line(0).text(), "echo");
    }

    void aLaneThatIsFullOrClosedCostsTheDaemonNoFrame() {
        test::ScreenProcess worker;
        worker.send("watch", Json::object({{"on", true}}));
        const Fd unread = laneTo(worker);
        laneTo(worker);
        Screen screen;
        const rpc::Message full = worker.receive();
        QVERIFY(screen.apply(full.body));
        std::int64_t number = full.head["number"].integer();
        for (int key = 0; key < 40; ++key) {
            worker.output("k");
            const std::vector<rpc::Message> messages = worker.drain();
            QCOMPARE(messages.size(), 2U);
            QCOMPARE(messages[0].head["number"].integer(), ++number);
            QVERIFY(screen.apply(messages[0].body));
        }
        COMPARE_TEXT(screen.line(0).text(), std::string(40, 'k'));

        test::ScreenProcess restarted;
        restarted.send("watch", Json::object({{"on", true}}));
        QVERIFY(restarted.receive().head["number"].integer() > number);
    }

    void eachFrameCountsOnceHoweverTheTwoWaysInterleave() {
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937 random(seed);
            std::deque<std::int64_t> byDaemon;
            std::deque<std::int64_t> byLane;
            for (std::int64_t number = 100; number < 140; ++number) {
                byDaemon.push_back(number);
                if (random() % 4 != 0) {
                    byLane.push_back(number);
                }
            }
            const std::deque all = byDaemon;
            std::deque<std::int64_t> picked;
            FrameOrder order;
            while (!byDaemon.empty() || !byLane.empty()) {
                const bool lane = byDaemon.empty() || (!byLane.empty() && random() % 2 == 0);
                std::deque<std::int64_t>& way = lane ? byLane : byDaemon;
                if (lane ? !order.fromLane(lanePacket(way.front(), "frame")).empty()
                         : order.fromDaemon(way.front())) {
                    picked.push_back(way.front());
                }
                way.pop_front();
            }
            QVERIFY2(picked == all, qPrintable(QString("seed %1").arg(seed)));
        }
    }

    void framesWithNoNumberAllCountAndOddPacketsDoNot() {
        FrameOrder order;
        QVERIFY(order.fromDaemon(0) && order.fromDaemon(0));
        QVERIFY(order.fromLane(lanePacket(1, "frame")).empty());
        QVERIFY(order.fromDaemon(5));
        QVERIFY(order.fromLane("short").empty() && order.fromLane(lanePacket(INT64_MIN, "frame")).empty());
        QVERIFY(lanePacket(6, std::string(largestLanePacket, 'x')).empty());
    }
};

NODGATE_TEST(LanesTest, "lanes")
#include "lanes_test.moc"
