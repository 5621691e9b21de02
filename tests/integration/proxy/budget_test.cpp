#include "core/proxy/budgets.h"
#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class BudgetTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void limitsRequestsByHostOrByRun() {
        localserver::Server server(echoRequest, overTls);
        for (const std::string per : {"host", "run"}) {
            GateHost gate(settingsFor(server, "  default: allow\n  limits: [{per: " + per +
                                                  ", requests_per_minute: 2}]\n"));
            Agent agent(gate);
            QCOMPARE(agent.secure().send(requestText("GET", "/")).read().head.status, 200);
            QCOMPARE(agent.send(requestText("GET", "/")).read().head.status, 200);
            const Reply third = agent.send(requestText("GET", "/")).read();
            QCOMPARE(third.head.status, 429);
            COMPARE_TEXT(third.json()["rule"].str(), "network.limits[0]");
            COMPARE_TEXT(gate.nextWith("deny").head["rule"].str(), "network.limits[0]");
            QCOMPARE(Agent(gate).send("GET https://other.test/ HTTP/1.0\r\n\r\n").read().head.status,
                     per == "host" ? 200 : 429);
        }
    }

    void forgetsARequestAfterAMinute() {
        proxy::Budgets budgets;
        const std::vector<policy::Limit> limits{{.requestsPerMinute = 1}, {.bytesSent = 100}};
        const auto passesAt = [&](int second) {
            return !budgets.spend(limits, "a.test", {.request = true},
                                  proxy::Budgets::Time(std::chrono::seconds(second)));
        };
        QVERIFY(passesAt(0));
        QVERIFY(!passesAt(59));
        QVERIFY(passesAt(60));
    }

    void refusesAnUploadAndCutsADownload() {
        localserver::Server server(
            [](const auto&, auto& responder) { responder.reply(200, std::string(700'000, '\0')); }, overTls);
        GateHost gate(settingsFor(
            server, "  default: allow\n  limits: [{bytes_sent: 1000}, {bytes_received: 1000000}]\n"));
        Agent agent(gate);
        const Reply upload = agent.secure().send(requestText("POST", "/", "", std::string(1001, '.'))).read();
        QCOMPARE(upload.head.status, 403);
        COMPARE_TEXT(upload.json()["rule"].str(), "network.limits[0]");
        QVERIFY(agent.send(requestText("GET", "/")).read().complete);

        const Reply cut = agent.send(requestText("GET", "/")).read();
        QVERIFY(!cut.complete && cut.body.size() <= 300'000);
        gate.next("result");
        COMPARE_TEXT(gate.next("result").head["rule"].str(), "network.limits[1]");
        QCOMPARE(Agent(gate).secure().send(requestText("GET", "/")).read().head.status, 403);
        QCOMPARE(server.requests().size(), 2U);
    }
};

NODGATE_TEST(BudgetTest, "budget")
#include "budget_test.moc"
