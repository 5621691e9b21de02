#include "core/tunnel/wire.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class WireTest : public QObject {
    Q_OBJECT

    struct Side {
        tunnel::Wire wire;
        std::vector<std::string> sent;
        std::vector<std::string> got;
    };

    static void carry(Side& from, Side& to, std::size_t most) {
        const std::string bytes(from.wire.output().substr(0, most));
        from.wire.wrote(bytes.size());
        to.wire.feed(bytes);
        while (const auto frame = to.wire.next()) {
            to.got.emplace_back(frame->payload);
        }
    }

    static void settle(Side& one, Side& other) {
        while (!one.wire.output().empty() || !other.wire.output().empty()) {
            carry(one, other, std::string::npos);
            carry(other, one, std::string::npos);
        }
    }

private Q_SLOTS:
    void framesArriveOnceAndInOrderWhereverTheConnectionIsCut() {
        for (unsigned seed = 1; seed <= 40; ++seed) {
            std::mt19937 random(seed);
            std::array<Side, 2> sides;
            for (int step = 0; step < 600; ++step) {
                const std::size_t turn = random() % 2;
                Side& side = sides.at(turn);
                if (const auto choice = random() % 20; step == 0 || choice == 0) {
                    sides[0].wire.restart();
                    sides[1].wire.restart();
                    side.wire.feed(std::string(random() % 30, 'x')); // A login script's greeting.
                } else if (choice == 1) {
                    side.wire.acknowledge();
                } else if (choice < 9) {
                    side.sent.push_back(std::to_string(step) + std::string(random() % 300, '\x01'));
                    side.wire.send(tunnel::Kind::Data, 7, side.sent.back());
                } else {
                    carry(side, sides.at(1 - turn), random() % 900);
                }
            }
            settle(sides[0], sides[1]);
            QVERIFY2(sides[0].got == sides[1].sent && sides[1].got == sides[0].sent,
                     std::to_string(seed).c_str());
        }
    }

    void whatHasArrivedIsNoLongerKept() {
        Side one;
        Side other;
        one.wire.restart();
        other.wire.restart();
        for (int count = 0; count < 100; ++count) {
            one.wire.send(tunnel::Kind::Data, 1, std::string(65536, 'x'));
            settle(one, other);
            QVERIFY(one.wire.backlog() < 300'000);
        }
        QCOMPARE(other.got.size(), 100U);
    }

    void aPeerThatHasForgottenItsPlaceIsRefused() {
        Side one;
        Side other;
        one.wire.restart();
        other.wire.restart();
        other.wire.send(tunnel::Kind::Data, 1, "before");
        settle(one, other);
        Side stranger;
        stranger.wire.restart();
        one.wire.restart();
        VERIFY_CONTAINS(test::errorOf([&] { settle(one, stranger); }), "lost its place");
    }

    void aPeerCannotFillThisSidesMemory() {
        tunnel::Wire wire;
        wire.restart();
        wire.feed(std::string(1 << 20, 'x'));
        QVERIFY(!wire.next());
        wire.feed("x");
        VERIFY_CONTAINS(test::errorOf([&] { wire.next(); }), "no greeting");
        const std::string piece(1 << 20, 'x');
        for (int count = 0; count < 64; ++count) {
            wire.send(tunnel::Kind::Data, 1, piece);
        }
        VERIFY_CONTAINS(test::errorOf([&] { wire.send(tunnel::Kind::Data, 1, "x"); }), "does not take");
    }

    void damagedBytesGiveFramesOrAnErrorAndNoMore() {
        int refusals = 0;
        for (unsigned seed = 1; seed <= 2000; ++seed) {
            std::mt19937 random(seed);
            Side sender;
            Side receiver;
            sender.wire.restart();
            receiver.wire.restart();
            settle(sender, receiver);
            for (int count = 0; count < 5; ++count) {
                sender.wire.send(tunnel::Kind::Data, 1, "payload");
            }
            std::string bytes(sender.wire.output());
            bytes[random() % bytes.size()] = static_cast<char>(random());
            receiver.wire.feed(bytes);
            std::size_t payloads = 0;
            const std::string error = test::errorOf([&] {
                while (const auto frame = receiver.wire.next()) {
                    payloads += frame->payload.size();
                }
            });
            QVERIFY(payloads < bytes.size());
            refusals += error.empty() ? 0 : 1;
        }
        QVERIFY(refusals > 100);
    }
};

NODGATE_TEST(WireTest, "wire")
#include "wire_test.moc"
