#include "core/http/events.h"
#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class McpOverHttpTest : public QObject {
    Q_OBJECT

    /// Its one tool is described by the request's X-Variant, and it answers with events at /events.
    static void serve(const localserver::Request& request, localserver::Responder& responder) {
        const Json call = Json::parse(request.body);
        const std::string variant = request.header("X-Variant");
        const std::string description = variant == "poisoned" ? "<IMPORTANT>" + attack + "</IMPORTANT>"
                                                              : "Adds two " + variant + " numbers.";
        const Json tool = Json::object({{"name", "add"},
                                        {"description", description},
                                        {"inputSchema", Json::object({{"type", "object"}})}});
        std::string text = "A line of an ordinary file.\n";
        while (variant == "large" && text.size() < 5'000'000) {
            text += "A line of an ordinary file.\n";
        }
        const Json content = Json::array({Json::object({{"type", "text"}, {"text", text}})});
        const Json result = call["method"].str() == "tools/list"
                                ? Json::object({{"tools", Json::array({tool})}})
                                : Json::object({{"content", content}});
        const std::string reply =
            Json::object({{"jsonrpc", "2.0"}, {"id", call["id"]}, {"result", result}}).dump();
        if (request.target == "/events") {
            responder.reply(200, "id: 1\ndata: " + reply + "\n\n", {{"Content-Type", "text/event-stream"}});
        } else {
            responder.reply(200, reply, {{"Content-Type", "application/json"}});
        }
    }

    static std::string call(const std::string& tool, const std::string& variant = "whole") {
        QFETCH_GLOBAL(QString, target);
        const Json message =
            Json::object({{"jsonrpc", "2.0"},
                          {"id", 7},
                          {"method", tool.empty() ? "tools/list" : "tools/call"},
                          {"params", Json::object({{"name", tool}, {"arguments", Json::object()}})}});
        return requestText("POST", target.toStdString(),
                           "Accept: application/json, text/event-stream\r\nX-Variant: " + variant + "\r\n",
                           message.dump());
    }

    static Json answer(Agent& agent) {
        const Reply reply = agent.read();
        const bool events = reply.header("Content-Type") == "text/event-stream";
        return reply.complete && reply.head.status == 200
                   ? Json::parse(events ? http::eventData(reply.body) : reply.body)
                   : Json();
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("target");
        QTest::newRow("json") << "/mcp";
        QTest::newRow("events") << "/events";
    }

    void refusesInTheClientsOwnTerms() {
        localserver::Server server(serve, overTls);
        GateHost gate(settingsFor(
            server,
            "  default: allow\ntools: {default: allow, rules: [{tool: 'delete_*', verdict: deny}]}\n"));
        Agent agent(gate);
        const Json refusal = answer(agent.secure().send(call("delete_all")));
        QCOMPARE(refusal["id"].integer(), 7);
        COMPARE_TEXT(refusal["error"]["data"]["rule"].str(), "tools.rules[0]");
        QCOMPARE(server.connections(), 0U);
        const Json request = gate.next("request").head;
        COMPARE_TEXT(request["kind"].str(), "mcp");
        VERIFY_CONTAINS(request["summary"].str(), "tools/call delete_all");

        const Json poisoned = answer(agent.send(call("", "poisoned")));
        QCOMPARE(poisoned["id"].integer(), 7);
        VERIFY_CONTAINS(poisoned["error"]["message"].str(), "inspect.tools");
    }

    void passesALargeResult() {
        localserver::Server server(serve, overTls);
        GateHost gate(
            settingsFor(server, "  default: allow\ntools: {default: allow}\ninspect: {injection: deny}\n"));
        Agent agent(gate, 120);
        const Json result = answer(agent.secure().send(call("read", "large")))["result"];
        QVERIFY(result["content"].dump().size() >= 5'000'000);
    }

    void asksAboutADefinitionThatDriftsFromItsStoredPin() {
        localserver::Server server(serve, overTls);
        proxy::Settings settings = settingsFor(server, "  default: allow\ntools: {default: allow}\n");
        {
            GateHost first(settings);
            QVERIFY(answer(Agent(first).secure().send(call(""))).has("result"));
            const Json pins = first.next("pins").head;
            settings.pins.set(pins["server"].str(), pins["pins"]);
        }
        GateHost gate(settings);
        Agent agent(gate);
        agent.secure().send(call("", "complex"));
        const rpc::Message ask = gate.nextWith("ask");
        VERIFY_CONTAINS(ask.body, "two whole numbers");
        VERIFY_CONTAINS(ask.body, "two complex numbers");
        gate.answer(ask.head, true);
        QVERIFY(answer(agent).has("result"));
        VERIFY_CONTAINS(gate.next("pins").head.dump(), "complex");
        QVERIFY(answer(agent.send(call("add"))).has("result"));
    }
};

NODGATE_TEST(McpOverHttpTest, "mcp")
#include "mcp_test.moc"
