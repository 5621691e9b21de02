#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class PolicyChangeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cutsOnlyTheStreamsThatItWouldNotAllow() {
        std::atomic<bool> goOn = false;
        localserver::Server server(
            [&](const auto&, localserver::Responder& responder) {
                responder.beginStream(200, {{"Content-Type", "text/event-stream"}});
                responder.chunk("data: one\n\n");
                while (!goOn && responder.pause(std::chrono::milliseconds(5))) {
                }
                responder.chunk("data: two\n\n");
            },
            overTls);
        GateHost gate(settingsFor(server));
        Agent kept(gate);
        Agent cut(gate);
        QVERIFY(kept.secure().send(requestText("GET", "/kept")).waitFor("one"));
        QVERIFY(cut.secure().send(requestText("GET", "/cut")).waitFor("one"));
        gate.change(settingsFor(
            server, "  default: allow\n  rules: [{host: api.test, paths: [/cut], verdict: ask}]\n"));
        goOn = true;
        const Reply reply = cut.read();
        QVERIFY(!reply.complete);
        COMPARE_TEXT(reply.body, "data: one\n\n");
        COMPARE_TEXT(gate.next("result").head["rule"].str(), "network.rules[0]");
        COMPARE_TEXT(kept.read().body, "data: one\n\ndata: two\n\n");
    }

    void judgesWaitingRequestsAgain() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server, "  default: ask\n"));
        std::deque<Agent> agents;
        std::vector<Json> asks;
        for (const char* target : {"/yes", "/no", "/same"}) {
            agents.emplace_back(gate).secure().send(requestText("GET", target));
            asks.push_back(gate.next("request").head);
        }
        gate.change(settingsFor(server, "  default: ask\n  rules:\n"
                                        "    - {host: api.test, paths: [/yes], verdict: allow}\n"
                                        "    - {host: api.test, paths: [/no], verdict: deny}\n"));
        QCOMPARE(gate.next("cancel").head["id"], asks[0]["id"]);
        QCOMPARE(agents[0].read().head.status, 200);
        COMPARE_TEXT(agents[1].read().json()["rule"].str(), "network.rules[1]");
        gate.answer(asks[2], true);
        QCOMPARE(agents[2].read().head.status, 200);
    }

    void takesNewRootsAndNarrowingAndSurvivesABadPolicy() {
        localserver::Server server(echoRequest, overTls);
        proxy::Settings settings = settingsFor(server);
        GateHost gate(settings);
        Agent agent(gate);
        const std::string post = requestText("POST", "/", "", "x");
        QCOMPARE(agent.secure().send(post).read().head.status, 200);

        settings.trust = "not a certificate";
        QVERIFY(gate.change(settings).has("error"));
        QCOMPARE(agent.send(post).read().head.status, 200);

        settings.trust.clear();
        QVERIFY(!gate.change(settings).has("error"));
        QCOMPARE(agent.send(post).read().head.status, 502);

        settings.narrowed = true;
        gate.change(settings);
        agent.send(post);
        COMPARE_TEXT(gate.nextWith("ask").head["rule"].str(), "threat.narrow");
    }
};

NODGATE_TEST(PolicyChangeTest, "change")
#include "change_test.moc"
