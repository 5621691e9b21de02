#include "core/rpc/channel.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class MessageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void framesSurviveAnyCut() {
        std::mt19937 random(3);
        std::string stream;
        for (int i = 0; i < 200; ++i) {
            rpc::encode(stream, Json::object({{"n", i}}), std::string(i, '\0'));
        }
        rpc::Decoder decoder;
        int count = 0;
        for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
            size = 1 + random() % 300;
            decoder.feed(stream.substr(at, size));
            while (const auto message = decoder.next()) {
                QCOMPARE(message->head["n"].integer(), count);
                QCOMPARE(message->body, std::string(count++, '\0'));
            }
        }
        QCOMPARE(count, 200);
    }

    void refusesAnOversizedFrameAtOnce() {
        rpc::Decoder decoder;
        decoder.feed("GET / HTTP/1.1\r\n");
        VERIFY_CONTAINS(test::errorOf([&] { decoder.next(); }), "size limit");
    }

    void passesADescriptor() {
        auto [left, right] = socketPair();
        auto [near, far] = socketPair();
        rpc::Channel(std::move(left)).send(Json::object(), {}, far.get());
        rpc::Channel receiver(std::move(right));
        QVERIFY(receiver.receive());
        rpc::Channel(receiver.takeAttached()).send(Json::object(), "through");
        COMPARE_TEXT(rpc::Channel(std::move(near)).receive().value().body, "through");
        QVERIFY(!receiver.receive());
    }
};

NODGATE_TEST(MessageTest, "message")
#include "message_test.moc"
