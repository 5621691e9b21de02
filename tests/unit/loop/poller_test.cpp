#include "app/loop/link.h"
#include "tests/support/test.h"

#include <list>
#include <set>
#include <thread>

using namespace nodgate;
using loop::Watch;

class LoopTest : public QObject {
    Q_OBJECT

    /// One turn that does not wait.
    static void turnOnce() {
        loop::post([] {});
        loop::turn();
    }

    static void turnUntil(const std::function<bool()>& condition) {
        while (!condition()) {
            loop::turn();
        }
    }

private Q_SLOTS:
    void watchesOfOneDescriptorAreIndependent() {
        const auto [ours, theirs] = socketPair();
        std::string calls;
        Watch readable(ours.get(), Watch::Until::Readable, [&calls] { calls += 'r'; });
        Watch writable(ours.get(), Watch::Until::Writable, [&calls] { calls += 'w'; });
        turnOnce();
        writable.setEnabled(false);
        writeAll(theirs.get(), "x");
        turnOnce();
        turnOnce();
        writable.setEnabled(true);
        readable.setEnabled(false);
        turnOnce();
        COMPARE_TEXT(calls, "wrrw");
    }

    void aDisabledWatchSleepsThroughAHangUp() {
        auto [ours, theirs] = socketPair();
        int calls = 0;
        Watch readable(ours.get(), Watch::Until::Readable, [&calls] { ++calls; });
        readable.setEnabled(false);
        theirs.reset();
        bool due = false;
        loop::Timer timer([&due] { due = true; });
        timer.start(20);
        int turns = 0;
        for (; !due; ++turns) {
            loop::turn();
        }
        QVERIFY(turns <= 2);
        QCOMPARE(calls, 0);
        readable.setEnabled(true);
        turnOnce();
        QCOMPARE(calls, 1);
    }

    void aWatchThatHasGoneIsNotCalledNorIsTheHeirOfItsNumber() {
        std::array pairs{socketPair(), socketPair()};
        std::array<std::optional<Watch>, 2> watches;
        int calls = 0;
        const auto replaceBoth = [&] {
            ++calls;
            for (std::size_t index = 0; index < 2; ++index) {
                watches.at(index).reset();
                pairs.at(index) = {};
                pairs.at(index) = socketPair();
                watches.at(index).emplace(pairs.at(index).first.get(), Watch::Until::Readable,
                                          [&calls] { ++calls; });
            }
        };
        for (std::size_t index = 0; index < 2; ++index) {
            watches.at(index).emplace(pairs.at(index).first.get(), Watch::Until::Writable, replaceBoth);
        }
        turnOnce();
        turnOnce();
        QCOMPARE(calls, 1);
    }

    void moreReadyDescriptorsThanATurnTakesAreAllServed() {
        std::list<std::pair<Fd, Fd>> pairs;
        std::list<Watch> watches;
        std::set<int> served;
        while (pairs.size() < 150) {
            const int fd = pairs.emplace_back(socketPair()).first.get();
            watches.emplace_back(fd, Watch::Until::Writable, [&served, fd] { served.insert(fd); });
        }
        for (int turn = 0; turn < 3; ++turn) {
            loop::turn();
        }
        QCOMPARE(served.size(), pairs.size());
    }

    void aTimerThatIsStoppedOrStartedAgainWhileDueStaysSilent() {
        std::string calls;
        loop::Timer stopped([&calls] { calls += 's'; });
        loop::Timer again([&calls] { calls += 'a'; });
        loop::Timer first([&] {
            calls += 'f';
            stopped.stop();
            again.start(0);
            throw refused("a fault in one callback");
        });
        loop::Timer last([&calls] { calls += 'l'; });
        for (loop::Timer* timer : {&first, &stopped, &again, &last}) {
            timer->start(0);
        }
        last.startUnlessRunning(600'000);
        turnOnce();
        COMPARE_TEXT(calls, "fl");
        turnOnce();
        turnOnce();
        COMPARE_TEXT(calls, "fla");
    }

    void whatAnotherThreadPostsArrivesInOrder() {
        std::vector<int> numbers;
        const std::jthread other([&numbers] {
            for (int number = 0; number < 20'000; ++number) {
                loop::post([&numbers, number] { numbers.push_back(number); });
            }
        });
        turnUntil([&numbers] { return numbers.size() == 20'000; });
        QVERIFY(std::ranges::is_sorted(numbers));
    }

    void aLinkWritesInTheSameTurnAndGoesOnWhereItsSocketIsFull() {
        auto [ours, theirs] = socketPair();
        std::vector<std::size_t> sizes;
        int drains = 0;
        loop::Link sender(std::move(ours), {.drained = [&drains] { ++drains; }});
        const loop::Link receiver(std::move(theirs), {.message = [&sizes](const rpc::Message& message) {
                                      sizes.push_back(message.body.size());
                                  }});
        loop::post([&sender] { sender.send(Json::object(), "x"); });
        loop::turn();
        QCOMPARE(drains, 1);
        sender.send(Json::object(), std::string(3'000'000, 'x'));
        loop::turn();
        QVERIFY(sender.backlog() > 0);
        sender.send(Json::object(), "xx");
        turnUntil([&sizes] { return sizes.size() == 3; });
        QCOMPARE(sizes, (std::vector<std::size_t>{1, 3'000'000, 2}));
        QCOMPARE(drains, 2);
    }
};

NODGATE_TEST(LoopTest, "poller")
#include "poller_test.moc"
