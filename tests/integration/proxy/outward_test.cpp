#include "core/base/digest.h"
#include "core/base/text.h"
#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class OutwardTest : public QObject {
    Q_OBJECT

    static inline const std::string ownValue = "plum-quartz-71-harbour-lantern";
    static inline const std::string canary = "moss-violet-93-anchor-thimble";

    static proxy::Settings knowing(proxy::Settings settings) {
        settings.secrets = {{"OWN_KEY", "nodgate-placeholder-00", ownValue, {"other.test"}}};
        settings.canaries = {{"BAIT", canary}};
        return settings;
    }

private Q_SLOTS:
    void stopsASecretAnywhereAndTellsTheDaemonNoneOfIt_data() {
        QTest::addColumn<QString>("mode");
        QTest::newRow("deny") << "deny";
        QTest::newRow("ask") << "ask";
    }

    void stopsASecretAnywhereAndTellsTheDaemonNoneOfIt() {
        QFETCH(QString, mode);
        const std::string start = accessKey.substr(0, 10);
        const std::string rest = accessKey.substr(10);
        const std::string host = toLower(accessKey) + ".api.test";
        const std::vector<std::pair<std::string, std::string>> leaks{
            {requestText("GET", "https://api.test/a/" + accessKey), accessKey},
            {requestText("GET", "https://api.test/?k=" + toHex(accessKey)), toHex(accessKey)},
            {requestText("GET", "https://api.test/?a=" + start + "&b=" + rest), rest},
            {requestText("GET", "https://api.test/", "X-Note: " + accessKey + "\r\n"), accessKey},
            {requestText("POST", "https://api.test/", "", "key=" + toBase64(ownValue)), toBase64(ownValue)},
            {requestText("POST", "https://api.test/", "", "the bait is " + canary), canary},
            {requestText("POST", "https://api.test/", "Content-Encoding: gzip\r\n", gzipped(accessKey)),
             accessKey},
            {requestText("POST", "https://api.test/", "Content-Type: application/json\r\n",
                         Json::object({{"a", start}, {"b", rest}}).dump()),
             rest},
            {"GET https://" + host + "/ HTTP/1.1\r\nHost: " + host + "\r\n\r\n", toLower(accessKey)}};
        localserver::Server server(echoRequest, overTls);
        proxy::Settings settings = knowing(
            settingsFor(server, "  default: allow\ninspect: {secrets: " + mode.toStdString() + "}\n"));
        settings.resolver = [](const std::string&) { return std::vector<IpAddress>(); };
        GateHost gate(GateHost::InProcess(), settings);
        gate.holdAll();
        for (const auto& [text, value] : leaks) {
            Agent agent(gate);
            agent.send(text);
            const Json request = gate.next("request").head;
            QVERIFY2(request["verdict"].str() == mode.toStdString(), text.c_str());
            QVERIFY(!request["findings"].items().empty());
            gate.answer(request, false);
            VERIFY_CONTAINS(agent.read().json()["rule"].str(), "inspect.");
            VERIFY_LACKS(gate.everything(), value);
        }
        QCOMPARE(server.connections(), 0U);
    }

    void hidesASecretThatThePolicyLetsPass() {
        localserver::Server server(echoRequest, overTls);
        for (const std::string inspect :
             {"secrets: warn", "secrets: off", "exempt: [{hosts: [api.test], findings: [secret]}]"}) {
            GateHost gate(settingsFor(server, "  default: allow\ninspect: {" + inspect + "}\n"));
            COMPARE_TEXT(gate.curl({"https://api.test/" + accessKey}).out, "GET /" + accessKey + " ");
            VERIFY_LACKS(gate.everything(), accessKey);
        }
    }

    void stopsThePieceThatCompletesASecret() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        Agent agent(gate);
        QCOMPARE(agent.secure().send(requestText("GET", "/?p=" + accessKey.substr(0, 10))).read().head.status,
                 200);
        QCOMPARE(agent.send(requestText("GET", "/?p=" + accessKey.substr(10))).read().head.status, 403);
        VERIFY_LACKS(gate.everything(), accessKey.substr(10));
    }

    void sendsAProviderTheRedactedRequest() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(knowing(settingsFor(server, "  default: allow\n  providers: [api.test]\n")));
        const std::string body =
            Json::object({{"text", "I read " + accessKey + " and " + ownValue + "."}}).dump();
        Agent agent(gate);
        QCOMPARE(agent.secure().send(requestText("POST", "/", "", body)).read().head.status, 200);
        const std::string text = Json::parse(server.requests().at(0).body)["text"].str();
        VERIFY_CONTAINS(text, "I read [redacted:");
        VERIFY_LACKS(text, accessKey);
        VERIFY_LACKS(text, ownValue);
        QCOMPARE(gate.next("request").head["redacted"].items().size(), 2U);

        const std::string upgrade = requestText("GET", "/", "Connection: Upgrade\r\nUpgrade: websocket\r\n");
        QCOMPARE(agent.send(upgrade).read().head.status, 426);
    }

    void letsOnlyAnAuditOverruleADenialAndNeverInward() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server, "  default: deny\nmode: audit\n"));
        gate.holdAll();
        const auto overrule = [&](const std::string& text) {
            Agent agent(gate);
            agent.send(text);
            const Json id = gate.next("request").head["id"];
            gate.send(Json::object({{"type", "verdict"}, {"id", id}, {"allow", true}, {"audit", true}}));
            return agent.read();
        };
        QCOMPARE(overrule(requestText("GET", "https://api.test/")).head.status, 200);
        const Reply inward =
            overrule("GET http://127.0.0.1:" + std::to_string(server.port()) + "/ HTTP/1.0\r\n\r\n");
        COMPARE_TEXT(inward.json()["rule"].str(), "network.private");
        QCOMPARE(server.connections(), 1U);
    }

    void judgesEachHopOfARedirect() {
        localserver::Server server(
            [](const auto&, auto& responder) {
                responder.reply(302, "", {{"Location", "https://other.test/"}});
            },
            overTls);
        GateHost gate(settingsFor(server, "  default: deny\n  rules: [{host: api.test, verdict: allow}]\n"));
        VERIFY_CONTAINS(gate.curl({"-L", "https://api.test/"}).out, "network.default");
        QCOMPARE(server.requests().size(), 1U);
    }

    void refusesANameThatTurnsInwardAfterItsFirstAnswer() {
        localserver::Server server(echoRequest);
        proxy::Settings settings = settingsFor(server);
        int lookups = 0;
        settings.resolver = [&](const std::string&) {
            return ++lookups == 1 ? std::vector<IpAddress>() : std::vector{*IpAddress::parse("127.0.0.1")};
        };
        GateHost gate(GateHost::InProcess(), settings);
        const std::string text =
            "GET http://turns.test:" + std::to_string(server.port()) + "/ HTTP/1.0\r\n\r\n";
        QCOMPARE(Agent(gate).send(text).read().head.status, 502);
        COMPARE_TEXT(Agent(gate).send(text).read().json()["rule"].str(), "network.private");
        QCOMPARE(server.connections(), 0U);
    }
};

NODGATE_TEST(OutwardTest, "outward")
#include "outward_test.moc"
