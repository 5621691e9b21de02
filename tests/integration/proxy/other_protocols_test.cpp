// What the gate's port speaks besides HTTP.

#include "core/proxy/database/postgres_wire.h"
#include "core/toolserver/wire.h"
#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class OtherProtocolsTest : public QObject {
    Q_OBJECT

    static proxy::Settings settingsWith(std::string_view policy) {
        return {.policy = policy::parse(policy, "/policy.yaml")};
    }

private Q_SLOTS:
    void aCeilingsRuleHoldsForTheGatesOwnTools() {
        GateHost gate(settingsWith("ceilings:\n  - name: team\n    policy: |\n"
                                   "      tools: {rules: [{tool: check_policy, verdict: deny}]}\n"));
        Agent agent(gate);
        agent.send(std::string{toolserver::greeting, '\n'});
        agent.send(R"({"jsonrpc":"2.0","id":1,"method":"tools/call",)"
                   R"("params":{"name":"check_policy","arguments":{"action":{}}}})"
                   "\n");
        QVERIFY(agent.waitFor("\n"));
        VERIFY_CONTAINS(agent.wire().input(), "nodgate denied this (ceiling team:tools.rules[0])");
    }

    void aDatabaseClientIsLedToTheFirstHostWithNoWildcard() {
        GateHost gate(settingsWith("network:\n  rules:\n"
                                   "    - {host: '?.db.test', protocol: postgres, verdict: ask}\n"
                                   "    - {host: main.test, protocol: postgres, verdict: ask}\n"));
        Agent agent(gate);
        agent.send(proxy::postgres::Startup{3 << 16, {{"user", "u"}}}.encoded());
        COMPARE_TEXT(gate.next("request").head["host"].str(), "main.test:5432");
    }
};

NODGATE_TEST(OtherProtocolsTest, "other_protocols")
#include "other_protocols_test.moc"
