#include "core/terminal/screen.h"
#include "tests/support/process.h"
#include "tests/unit/terminal/screen_process.h"

using namespace nodgate;
using namespace nodgate::terminal;

class WorkerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesTextWithoutFramesAndEndsWithItsSocket() {
        test::ScreenProcess worker;
        worker.output("\033[31mred   \r\n\r\n");
        const auto messages = worker.drain();
        QCOMPARE(messages.size(), 1U);
        QCOMPARE(messages[0].head["id"], Json(7));
        COMPARE_TEXT(messages[0].body, "red\n");
        const std::string status = readFile("/proc/" + std::to_string(worker.pid()) + "/status", 1 << 16);
        VERIFY_CONTAINS(status, "NoNewPrivs:\t1\nSeccomp:\t2");
        QCOMPARE(worker.close(), 0);
    }

    void answersQueriesUnlessReplaying() {
        test::ScreenProcess worker;
        worker.send("output", Json::object({{"replay", true}}), "ab\033[c");
        worker.output("\033[6n");
        const rpc::Message answer = worker.receive();
        COMPARE_TEXT(answer.head["type"].str(), "write");
        COMPARE_TEXT(answer.body, "\033[1;3R");
    }

    void sendsFramesWhileWatched() {
        test::ScreenProcess worker;
        Screen screen;
        worker.output("first" + std::string(30, '\n'));
        worker.send("watch", Json::object({{"on", true}}));
        const rpc::Message full = worker.receive();
        QVERIFY(full.head["full"].boolean() && screen.apply(full.body));
        COMPARE_TEXT(screen.line(0).text(), "first");

        worker.output("\033[?2026h\rnever ended");
        const rpc::Message change = worker.receive();
        QVERIFY(!change.head["full"].boolean() && screen.apply(change.body));
        VERIFY_CONTAINS(screen.text(), "never ended");

        worker.send("resize", Json::object({{"rows", 10}, {"cols", 100'000}}));
        QVERIFY(screen.apply(worker.receive().body));
        QCOMPARE(screen.state().cols, maxCols);

        worker.send("watch", Json::object({{"on", true}}));
        QVERIFY(worker.receive().head["full"].boolean());
        worker.send("watch", Json::object({{"on", false}}));
        worker.output("unseen");
        QCOMPARE(worker.drain().size(), 1U);
    }

    void explainsItselfWhenRunByHand() {
        const auto outcome = test::execute({.arguments = {test::program("nodgate-screen")}});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.err, "nodgate screen RUN");
    }
};

NODGATE_TEST(WorkerTest, "worker")
#include "worker_test.moc"
