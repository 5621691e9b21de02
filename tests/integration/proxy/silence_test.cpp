#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class SilenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anEventStreamAndAHeldRequestSurvive130Seconds() {
        const auto events = [](const localserver::Request& request, localserver::Responder& responder) {
            responder.beginStream(200, {{"Content-Type", "text/event-stream"}});
            responder.chunk("data: before\n\n");
            responder.pause(std::chrono::seconds(request.method == "GET" ? 130 : 0));
            responder.chunk("data: after\n\n");
        };
        localserver::Server server(events, overTls);
        GateHost gate(settingsFor(
            server, "  default: ask\n  rules: [{host: api.test, methods: [GET], verdict: allow}]\n"));
        Agent held(gate);
        held.secure().send(requestText("POST", "/", "", "x"));
        const Json ask = gate.next("request").head;

        Command curl = gate.curlCommand({"https://api.test/events"});
        curl.timeoutMs = 200'000;
        const Outcome outcome = execute(curl);
        COMPARE_TEXT(outcome.err + outcome.out, "data: before\n\ndata: after\n\n");
        QCOMPARE(outcome.status, 0);

        gate.answer(ask, true);
        QVERIFY(held.read().complete);
    }
};

NODGATE_TEST(SilenceTest, "silence")
#include "silence_test.moc"
