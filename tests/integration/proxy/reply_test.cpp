#include "core/base/text.h"
#include "tests/integration/proxy/agent.h"
#include "tests/support/sanitized.h"

#include <semaphore>

using namespace nodgate;
using namespace nodgate::test;

class ReplyTest : public QObject {
    Q_OBJECT

    using Request = localserver::Request;
    using Responder = localserver::Responder;

    /// Sends the request's body as its raw reply, then does what the target says.
    static void playBack(const Request& request, Responder& responder) {
        responder.raw(request.body);
        if (request.target == "/close") {
            responder.close();
        } else if (request.target == "/cut") {
            responder.cut();
        }
    }

    static std::int64_t peakKibibytes(int pid) {
        const std::string status = readFile("/proc/" + std::to_string(pid) + "/status", 1 << 20);
        return std::stoll(status.substr(status.find("VmHWM:") + 6));
    }

private Q_SLOTS:
    void passesEachEventBeforeTheNextExists() {
        std::counting_semaphore<> seen(0);
        const auto events = [&](const Request&, Responder& responder) {
            responder.beginStream(200, {{"Content-Type", "text/event-stream"}});
            for (int event = 0; seen.try_acquire_for(std::chrono::seconds(40)) && event < 3; ++event) {
                responder.chunk("data: " + std::to_string(event) + "\n\n");
            }
        };
        localserver::Server server(events, overTls);
        GateHost gate(settingsFor(server));
        Agent agent(gate);
        agent.secure().send(requestText("GET", "/"));
        for (const char* part : {"event-stream\r\n", "data: 0\n\n", "data: 1\n\n", "data: 2\n\n"}) {
            QVERIFY2(agent.waitFor(part), part);
            seen.release();
        }
        QVERIFY(agent.read().complete);
    }

    void neverPassesACutReplyOffAsWhole() {
        const std::string chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npart\r\n";
        const std::string sized = "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\npart";
        const std::vector<std::pair<std::string, std::string>> cases{
            {"/cut", chunked}, {"/close", chunked}, {"/", chunked + "garbage\r\n"},
            {"/cut", sized},   {"/close", sized},   {"/cut", "HTTP/1.1 200 OK\r\n\r\npart"}};
        for (const bool secure : {true, false}) {
            localserver::Server server(playBack, secure ? overTls : localserver::Options());
            GateHost gate(settingsFor(server));
            const std::string origin = secure ? "https://api.test" : "http://api.test";
            for (const auto& [target, reply] : cases) {
                for (const char* version : {"--http1.1", "--http1.0"}) {
                    const Outcome outcome = gate.curl({version, "--data-binary", reply, origin + target});
                    QVERIFY2(outcome.status == 18 || outcome.status == 56,
                             join({origin, version, reply}, " ").c_str());
                    const Json result = gate.next("result").head;
                    QCOMPARE(result["status"].integer(), 200);
                    QVERIFY(!result["error"].str().empty());
                }
            }
        }
    }

    void takesATlsEndWithNoCloseNotifyAsACut() {
        const auto stall = [](const Request&, Responder& responder) {
            responder.raw("HTTP/1.1 200 OK\r\n\r\npart");
            responder.pause(std::chrono::minutes(1));
        };
        localserver::Server server(stall, overTls);
        GateHost gate(settingsFor(server));
        Agent agent(gate);
        QVERIFY(agent.secure().send(requestText("GET", "/")).waitFor("part"));
        server.dropConnections();
        QVERIFY(!agent.read().complete);
        QVERIFY(!agent.wire().endedCleanly());
    }

    void framesEveryKindOfReplyOnOneConnection() {
        localserver::Server server(playBack, overTls);
        GateHost gate(settingsFor(server));
        Agent agent(gate);
        agent.secure();
        const auto ask = [&](const char* method, const char* target, const std::string& reply) -> Agent& {
            return agent.send(requestText(method, target, "", "HTTP/1.1 " + reply));
        };
        const Reply head = ask("HEAD", "/", "200 OK\r\nContent-Length: 7\r\n\r\n")
                               .read(http::Parser::Kind::ResponseWithoutBody);
        COMPARE_TEXT(head.header("Content-Length"), "7");
        QCOMPARE(ask("PUT", "/", "204 No Content\r\n\r\n").read().head.status, 204);
        QCOMPARE(ask("PUT", "/", "304 Not Modified\r\nContent-Length: 7\r\n\r\n").read().head.status, 304);
        ask("PUT", "/",
            "100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
            "HTTP/1.1 299 Odd\r\nContent-Length: 2\r\nKeep-Alive: timeout=5\r\n\r\nok");
        COMPARE_TEXT(agent.read().header("Link"), "</a>");
        const Reply last = agent.read();
        COMPARE_TEXT(last.head.reason + last.body + last.header("Keep-Alive"), "Oddok");
        QCOMPARE(server.connections(), 1U);

        const Reply untilEnd = ask("PUT", "/close", "200 OK\r\n\r\nall of it").read();
        QVERIFY(untilEnd.complete && untilEnd.head.keepAlive);
        COMPARE_TEXT(untilEnd.body, "all of it");
        for (const char* bad :
             {"OK\r\n\r\n", "101 Switching\r\n\r\n", "200 OK\r\nTransfer-Encoding: gzip\r\n\r\n"}) {
            QCOMPARE(ask("PUT", "/", bad).read().head.status, 502);
        }
    }

    void servesHttp10Clients() {
        const auto handler = [](const Request& request, Responder& responder) {
            if (request.target == "/sized") {
                responder.reply(200, request.header("Host"));
            } else {
                responder.beginStream(200);
                responder.chunk("streamed");
            }
        };
        localserver::Server server(handler);
        GateHost gate(settingsFor(server));
        Agent agent(gate);
        const Reply sized =
            agent.send("GET http://api.test/sized HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").read();
        COMPARE_TEXT(sized.body + " " + sized.header("Connection"), "api.test keep-alive");
        const Reply streamed =
            agent.send("GET http://api.test/ HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").read();
        QVERIFY(streamed.complete);
        COMPARE_TEXT(streamed.body + streamed.header("Transfer-Encoding"), "streamed");
    }

    void holdsTheServerBackForASlowReader() {
        constexpr std::size_t total = 128 << 20;
        std::atomic<std::size_t> sent = 0;
        const auto flood = [&](const Request&, Responder& responder) {
            const std::string block(1 << 20, 'x');
            responder.beginStream(200);
            while (sent < total && responder.chunk(block)) {
                sent += block.size();
            }
        };
        localserver::Server server(flood, overTls);
        GateHost gate(settingsFor(server));
        Agent agent(gate);
        QVERIFY(agent.secure().send(requestText("GET", "/")).waitFor("xxx"));
        const std::int64_t before = peakKibibytes(gate.pid());
        for (std::size_t last = total; std::exchange(last, sent) != sent;) {
            QTest::qSleep(200);
        }
        QVERIFY(sent < total);
        const Reply reply = agent.read();
        QVERIFY(reply.complete);
        QCOMPARE(reply.body.size(), total);
        QVERIFY(test::sanitized || peakKibibytes(gate.pid()) - before < 8192);
    }

    void hangsUpOnTheServerWhenTheAgentDoes() {
        std::atomic<bool> told = false;
        const auto quiet = [&](const Request&, Responder& responder) {
            responder.beginStream(200);
            told = !responder.pause(std::chrono::minutes(1));
        };
        localserver::Server server(quiet, overTls);
        GateHost gate(settingsFor(server));
        QVERIFY(Agent(gate).secure().send(requestText("GET", "/")).waitFor("\r\n\r\n"));
        VERIFY_CONTAINS(gate.next("result").head["error"].str(), "hung up");
        QTRY_VERIFY_WITH_TIMEOUT(told, 60'000);
    }
};

NODGATE_TEST(ReplyTest, "reply")
#include "reply_test.moc"
