#include "core/base/digest.h"
#include "tests/integration/proxy/agent.h"

#include <sys/socket.h>

using namespace nodgate;
using namespace nodgate::test;

class VerdictTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void passesAnAllowedRequestAndReportsIt() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        COMPARE_TEXT(gate.curl({"-d", "hello", "https://api.test/a?b=c"}).out, "POST /a?b=c hello");

        const Json request = gate.next("request").head;
        COMPARE_TEXT(request["verdict"].str(), "allow");
        COMPARE_TEXT(request["rule"].str(), "network.default");
        COMPARE_TEXT(request["method"].str(), "POST");
        COMPARE_TEXT(request["url"].str(), "https://api.test/a?b=c");
        COMPARE_TEXT(request["host"].str(), "api.test:443");
        QCOMPARE(request["body_size"].integer(), 5);
        QVERIFY(!request.has("headers"));

        const Json result = gate.next("result").head;
        QCOMPARE(result["id"], request["id"]);
        QCOMPARE(result["status"].integer(), 200);
        QCOMPARE(result["bytes"].integer(), 17);
        COMPARE_TEXT(result["address"].str(), "127.0.0.1:" + std::to_string(server.port()));
        COMPARE_TEXT(result["error"].str(), "");
        QCOMPARE(gate.finish(), 0);
    }

    void decidesEachRequestOfAConnection() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server,
                                  "  default: deny\n"
                                  "  rules: [{host: api.test, paths: [\"/open/**\"], verdict: allow}]\n"));
        Agent agent(gate);
        QCOMPARE(agent.secure().send(requestText("GET", "/open/a")).read().head.status, 200);
        const Reply denied = agent.send(requestText("GET", "/open/../shut")).read();
        QCOMPARE(denied.head.status, 403);
        COMPARE_TEXT(denied.json()["error"].str(), "denied");
        COMPARE_TEXT(denied.json()["rule"].str(), "network.default");
        VERIFY_CONTAINS(denied.json()["reason"].str(), "api.test");
        QCOMPARE(
            agent.send(requestText("HEAD", "/")).read(http::Parser::Kind::ResponseWithoutBody).head.status,
            403);
        QCOMPARE(agent.send(requestText("GET", "/open/b")).read().head.status, 200);
        QCOMPARE(server.requests().size(), 2U);
    }

    void showsAnAskAndFollowsTheAnswer() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server, "  default: ask\n"));
        Agent agent(gate);
        const std::string body(70'000, 'b');
        const std::string text = requestText("POST", "/x", "X-One: 1\r\n", body);
        agent.secure().send(text);
        const rpc::Message ask = gate.next("request");
        COMPARE_TEXT(ask.head["headers"].dump(),
                     R"([["Host","api.test"],["X-One","1"],["Content-Length","70000"]])");
        QCOMPARE(ask.body, body.substr(0, 65536));
        QCOMPARE(
            ask.head["digest"].str(),
            sha256Hex("POST https://api.test/x\nHost: api.test\nX-One: 1\nContent-Length: 70000\n\n" + body));

        gate.answer(ask.head, false, "Use \"staging\".");
        COMPARE_TEXT(agent.read().json()["note"].str(), "Use \"staging\".");
        QCOMPARE(server.connections(), 0U);

        agent.send(text);
        gate.answer(gate.next("request").head, true);
        QCOMPARE(agent.read().body, "POST /x " + body);
    }

    void doesNothingBeforeTheDaemonAnswers() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(
            settingsFor(server, "  default: allow\n  rules: [{host: other.test, verdict: deny}]\n"));
        gate.holdAll();
        Agent allowed(gate);
        allowed.secure().send(requestText("GET", "/"));
        const Json first = gate.next("request").head;
        Agent denied(gate);
        denied.send("GET http://other.test/ HTTP/1.0\r\n\r\n");
        const Json second = gate.next("request").head;

        Agent(gate).secure(); // The gate has had several turns since.
        char byte = 0;
        QCOMPARE(::recv(denied.wire().fd(), &byte, 1, MSG_DONTWAIT), -1);
        QCOMPARE(server.connections(), 0U);

        // The daemon can refuse what the gate allows, but not allow what it denies.
        gate.answer(first, false);
        gate.answer(second, true);
        QCOMPARE(allowed.read().head.status, 403);
        COMPARE_TEXT(denied.read().json()["rule"].str(), "network.rules[0]");
        COMPARE_TEXT(gate.next("result").head["rule"].str(), "network.rules[0]");
        QCOMPARE(server.connections(), 0U);
    }

    void cancelsWhenTheAgentHangsUp() {
        localserver::Server server(echoRequest, overTls);
        for (const char* network : {"  default: ask\n", "  default: allow\n"}) {
            GateHost gate(settingsFor(server, network));
            gate.holdAll();
            std::optional<Agent> agent(gate);
            agent->secure().send(requestText("POST", "/", "", "x"));
            const Json request = gate.next("request").head;
            agent.reset();
            QCOMPARE(gate.next("cancel").head["id"], request["id"]);

            gate.answer(request, true);
            VERIFY_CONTAINS(gate.next("result").head["error"].str(), "hung up");
        }
        QCOMPARE(server.connections(), 0U);
    }

    void answersAnAgentThatHasOnlyFinishedWriting() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        gate.holdAll();
        Agent agent(gate);
        agent.secure().send(requestText("GET", "/1") + requestText("GET", "/2")).wire().finishWriting();
        for (const std::string target : {"/1", "/2"}) {
            QVERIFY(agent.waitFor("H"));
            gate.answer(gate.next("request").head, true);
            QCOMPARE(agent.read().body, "GET " + target + " ");
        }
        QVERIFY(agent.isClosed());
    }

    void dropsHeldRequestsWhenTheDaemonGoes() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server, "  default: ask\n"));
        Agent agent(gate);
        agent.secure().send(requestText("GET", "/"));
        gate.next("request");
        QCOMPARE(gate.finish(), 0);
        QVERIFY(agent.isClosed());
        QCOMPARE(server.connections(), 0U);
    }

    void asksForThePassword() {
        localserver::Server server(echoRequest, overTls);
        proxy::Settings settings = settingsFor(server);
        settings.token = "open-sesame";
        GateHost gate(settings);
        const Reply challenge = Agent(gate).send(requestText("GET", "https://api.test/")).read();
        QCOMPARE(challenge.head.status, 407);
        VERIFY_CONTAINS(challenge.header("Proxy-Authenticate"), "Basic");
        VERIFY_CONTAINS(gate.curl({"-U", "nodgate:wrong", "https://api.test/"}).err, "407");
        COMPARE_TEXT(gate.next("rejected").head["target"].str(), "api.test:443");

        COMPARE_TEXT(gate.curl({"-U", "nodgate:open-sesame", "--proxy-anyauth", "https://api.test/"}).out,
                     "GET / ");
        const std::string password = "Proxy-Authorization: basic " + toBase64("nodgate:open-sesame") + "\r\n";
        QCOMPARE(Agent(gate).send(requestText("GET", "https://api.test/", password)).read().head.status, 200);
        QCOMPARE(server.requests().size(), 2U);
        COMPARE_TEXT(server.requests()[1].header("Proxy-Authorization"), "");
    }
};

NODGATE_TEST(VerdictTest, "verdict")
#include "verdict_test.moc"
