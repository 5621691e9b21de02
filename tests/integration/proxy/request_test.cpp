#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class RequestTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void takesPlainHttpBothWays() {
        localserver::Server server(echoRequest);
        GateHost gate(settingsFor(server));
        COMPARE_TEXT(gate.curl({"http://api.test/absolute"}).out, "GET /absolute ");
        COMPARE_TEXT(gate.curl({"--proxytunnel", "http://api.test/tunnel"}).out, "GET /tunnel ");
        COMPARE_TEXT(gate.curl({"--proxytunnel", "--http2", "http://api.test/h2c"}).out, "GET /h2c ");
        COMPARE_TEXT(
            server.requests().at(2).header("Upgrade") + server.requests().at(2).header("HTTP2-Settings"), "");
        COMPARE_TEXT(gate.next("request").head["url"].str(), "http://api.test/absolute");
        COMPARE_TEXT(gate.next("request").head["url"].str(), "http://api.test/tunnel");
    }

    void keepsTheTargetAndDropsHopHeadersAndTrailers() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        const std::string headers = "Connection: X-Hop, Host\r\nX-Hop: 1\r\nKeep-Alive: 5\r\nTE: trailers\r\n"
                                    "x-kept: a\r\nx-kept: b\r\nTransfer-Encoding: Chunked\r\n";
        const std::string text = requestText("PUT", "/@scope%2fname/../x?q=%41", headers) +
                                 "2;note=1\r\nab\r\n1\r\nc\r\n0\r\nX-Trailer: late\r\n\r\n";
        COMPARE_TEXT(Agent(gate).secure().send(text).read().body, "PUT /@scope%2fname/../x?q=%41 abc");
        std::string received;
        const localserver::Request request = server.requests().at(0);
        for (const Header& header : request.headers) {
            received += header.name + "=" + header.value + " ";
        }
        COMPARE_TEXT(received, "Host=api.test x-kept=a x-kept=b Content-Length=3 ");
    }

    void sendsContinueItselfAndCarriesALargeBody() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        std::string body;
        for (int line = 0; body.size() < (12U << 20); ++line) {
            body += std::to_string(line) + std::string(1000, '.');
        }
        Agent agent(gate);
        agent.secure().send(requestText(
            "POST", "/", "Expect: 100-continue\r\nContent-Length: " + std::to_string(body.size()) + "\r\n"));
        QCOMPARE(agent.read().head.status, 100);
        QVERIFY(agent.send(body).read().body == "POST / " + body);
        COMPARE_TEXT(server.requests().at(0).header("Expect"), "");
    }

    void answersPipelinedRequestsInOrder() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server, "  default: allow\n"
                                          "  rules: [{host: api.test, methods: [DELETE], verdict: deny}]\n"));
        const std::string inner = requestText("DELETE", "/in-a-body");
        Agent agent(gate);
        agent.secure().send(requestText("POST", "/1", "", inner) + "\r\n" + requestText("DELETE", "/2") +
                            requestText("GET", "/3", "Connection: close\r\n"));
        QCOMPARE(agent.read().body, "POST /1 " + inner);
        QCOMPARE(agent.read().head.status, 403);
        COMPARE_TEXT(agent.read().body, "GET /3 ");
        QVERIFY(agent.isClosed());
        QVERIFY(agent.wire().endedCleanly());
        QCOMPARE(server.requests().size(), 2U);
    }

    void rejectsBadRequestsAndHarmsNoOther() {
        struct Case {
            std::string text;
            int status;
            const char* rule;
        };
        const std::vector<Case> cases{
            {"SSH-2.0-OpenSSH_9.2\r\n", 400, "http.malformed"},
            {"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400, "http.malformed"},
            {requestText("GET", "/", "Host: other.test\r\n"), 400, "http.malformed"},
            {requestText("POST", "/", "Transfer-Encoding: xchunked\r\n"), 400, "http.malformed"},
            {requestText("POST", "/", "Transfer-Encoding: chunked\r\n") + "zz\r\n", 400, "http.malformed"},
            {requestText("GET", "/", "X: " + std::string(70'000, 'x') + "\r\n"), 431, "http.malformed"},
            {"GET / HTTP/1.1\r\n\r\n", 400, "http.host"},
            {"GET / HTTP/1.1\r\nHost: other.test\r\n\r\n", 400, "http.host"},
            {"GET / HTTP/1.1\r\nHost: api.test:444\r\n\r\n", 400, "http.host"},
            {"GET https://other.test/ HTTP/1.1\r\nHost: other.test\r\n\r\n", 400, "http.host"},
            {requestText("GET", "http://api.test:443/"), 400, "http.host"},
            {requestText("GET", "https://user@api.test/"), 400, "http.target"},
            {requestText("CONNECT", "other.test:443"), 400, "http.target"},
            {requestText("GET", "/", "Connection: Upgrade\r\nUpgrade: SPDY/3.1\r\n"), 426, "http.upgrade"},
            {requestText("POST", "/", "Content-Length: 536870913\r\n"), 413, "limit.body"},
        };
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        Agent bystander(gate);
        bystander.secure().send("GET /fine HTTP/1.1\r\n");
        for (const Case& bad : cases) {
            Agent agent(gate);
            const Reply reply = agent.secure().send(bad.text).read();
            QVERIFY2(reply.head.status == bad.status, bad.text.substr(0, 80).c_str());
            COMPARE_TEXT(reply.json()["rule"].str(), bad.rule);
            QVERIFY(!reply.json()["remedy"].str().empty());
            QVERIFY(agent.isClosed());
            COMPARE_TEXT(gate.next("rejected").head["rule"].str(), bad.rule);
        }
        QCOMPARE(server.connections(), 0U);
        COMPARE_TEXT(bystander.send("Host: API.test.:443\r\n\r\n").read().body, "GET /fine ");
    }

    void rejectsWhatIsNotForAProxy() {
        localserver::Server server(echoRequest);
        GateHost gate(settingsFor(server));
        QCOMPARE(Agent(gate).send(requestText("GET", "/")).read().head.status, 400);
        QCOMPARE(Agent(gate).send(requestText("CONNECT", "api.test")).read().head.status, 400);
        QCOMPARE(Agent(gate).send(requestText("GET", "http://other.test/")).read().head.status, 400);
        QCOMPARE(Agent(gate).send(requestText("GET", "ftp://api.test/")).read().head.status, 400);
        const Reply ssh = Agent(gate).connect("api.test:22").send("SSH-2.0-OpenSSH_9.2\r\n").read();
        VERIFY_CONTAINS(ssh.json()["remedy"].str(), "https://");

        Agent unfinished(gate);
        unfinished.send(requestText("POST", "http://api.test/", "Content-Length: 9\r\n") + "half");
        unfinished.wire().finishWriting();
        QCOMPARE(unfinished.read().head.status, 400);
        QCOMPARE(server.connections(), 0U);
    }

    void limitsBodiesOneByOneAndTogether() {
        localserver::Server server(echoRequest);
        proxy::Settings settings = settingsFor(server, "  default: ask\n");
        settings.limits = {.bodyBytes = 1000, .bufferedBytes = 1500};
        GateHost gate(GateHost::InProcess(), settings);
        const std::string chunk = "258\r\n" + std::string(600, 'x') + "\r\n";
        const std::string chunked = requestText("POST", "http://api.test/", "Transfer-Encoding: chunked\r\n");
        QCOMPARE(Agent(gate).send(chunked + chunk + chunk).read().head.status, 413);

        const std::string full = requestText("POST", "http://api.test/", "", std::string(1000, 'x'));
        Agent holder(gate);
        holder.send(full);
        const Json held = gate.next("request").head;
        COMPARE_TEXT(Agent(gate).send(full).read().json()["rule"].str(), "limit.buffered");
        gate.answer(held, true);
        QCOMPARE(holder.read().head.status, 200);

        Agent later(gate);
        later.send(full);
        QCOMPARE(gate.next("request").head["body_size"].integer(), 1000);
    }

    void limitsConnections() {
        localserver::Server server(echoRequest);
        proxy::Settings settings = settingsFor(server);
        settings.limits.connections = 1;
        GateHost gate(GateHost::InProcess(), settings);
        const std::string text = requestText("GET", "http://api.test/");
        std::optional<Agent> first(gate);
        COMPARE_TEXT(Agent(gate).send(text).read().json()["rule"].str(), "limit.connections");
        QCOMPARE(first->send(text).read().head.status, 200);
        first.reset();
        // Not QTRY_COMPARE, which tries once more after a success, and so meets the limit again.
        QVERIFY(QTest::qWaitFor([&] { return Agent(gate).send(text).read().head.status == 200; }, 60'000));
    }

    void timesOutGreetingsButNotHeldOrIdleConnections() {
        localserver::Server server(echoRequest);
        proxy::Settings settings = settingsFor(server, "  default: ask\n");
        settings.limits.greetingTime = std::chrono::seconds(2);
        GateHost gate(GateHost::InProcess(), settings);
        const std::string text = requestText("GET", "http://api.test/");
        Agent idle(gate);
        idle.send(text);
        gate.answer(gate.next("request").head, false);
        QCOMPARE(idle.read().head.status, 403);
        Agent held(gate);
        held.send(text);
        const Json ask = gate.next("request").head;

        Agent silent(gate);
        Agent halfHandshake(gate);
        halfHandshake.connect("api.test:443").send("\x16\x03\x01");
        Agent halfHead(gate);
        QCOMPARE(halfHead.secure().send("GET / HTTP/1.1\r\nHo").read().head.status, 408);
        QVERIFY(silent.isClosed());
        QVERIFY(halfHandshake.isClosed());

        gate.answer(ask, true);
        QCOMPARE(held.read().head.status, 200);
        idle.send(text);
        gate.answer(gate.next("request").head, true);
        QCOMPARE(idle.read().head.status, 200);
    }
};

NODGATE_TEST(RequestTest, "request")
#include "request_test.moc"
