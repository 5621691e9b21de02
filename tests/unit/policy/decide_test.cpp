#include "core/base/text.h"
#include "core/policy/decide.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class DecideTest : public QObject {
    Q_OBJECT

    static policy::Policy network(const std::string& keys) {
        return policy::parse("network: {" + keys + "}", "p.yaml");
    }
    static policy::Decision decision(const policy::Policy& rules, const std::string& url,
                                     const std::string& method = "GET") {
        return policy::decide(rules, HttpRequest{method, Url::parse(url)});
    }
    static std::string verdict(const policy::Policy& rules, const std::string& url,
                               const std::string& method = "GET") {
        return std::string(verdictName(decision(rules, url, method).verdict));
    }

private Q_SLOTS:
    void matchesHosts() {
        QVERIFY(policy::hostMatches("*.a.test", "x.a.test"));
        QVERIFY(policy::hostMatches("*.a.test", "y.x.a.test"));
        QVERIFY(policy::hostMatches("*", "a.test"));
        for (const char* host : {"a.test", "xa.test", "x.a.test.b.test"}) {
            QVERIFY2(!policy::hostMatches("*.a.test", host), host);
        }
        QVERIFY(!policy::hostMatches("a.test", "x.a.test"));
    }

    void matchesPortsAndMethods() {
        const auto rules = network("rules: [{host: a.test, verdict: allow}, {host: d.test, verdict: deny},"
                                   "{host: p.test, ports: [81], methods: [get], verdict: allow}]");
        COMPARE_TEXT(verdict(rules, "http://A.TEST./"), "allow");
        COMPARE_TEXT(verdict(rules, "https://a.test/"), "allow");
        COMPARE_TEXT(verdict(rules, "https://a.test:8443/"), "ask");
        COMPARE_TEXT(verdict(rules, "https://d.test:8443/"), "deny");
        COMPARE_TEXT(verdict(rules, "http://p.test:81/", "Get"), "allow");
        COMPARE_TEXT(verdict(rules, "http://p.test:81/", "POST"), "ask");
        COMPARE_TEXT(decision(rules, "http://p.test/").rule, "network.default");
        VERIFY_CONTAINS(decision(rules, "http://d.test/", "PUT").reason, "PUT to d.test:80");
    }

    void theStrictestMatchWinsInAnyOrder() {
        std::mt19937 random(4);
        const std::array<const char*, 4> hosts{"x.a.test", "*.a.test", "*", "other.test"};
        for (int round = 0; round < 500; ++round) {
            policy::Policy rules;
            rules.network.fallback = static_cast<Verdict>(random() % 3);
            int strictest = -1;
            for (auto count = random() % 5; count > 0; --count) {
                const auto host = random() % hosts.size();
                const auto level = static_cast<int>(random() % 3);
                rules.network.rules.push_back(
                    {.host = hosts.at(host), .verdict = static_cast<Verdict>(level)});
                strictest = host == 3 ? strictest : std::max(strictest, level);
            }
            QCOMPARE(decision(rules, "https://x.a.test/").verdict,
                     strictest < 0 ? rules.network.fallback : static_cast<Verdict>(strictest));
        }
    }

    void refusesPrivateDestinationsWhateverWildcardsSay() {
        const auto rules = network("default: allow, rules: [{host: '*', verdict: allow},"
                                   "{host: '*.localhost', verdict: allow},"
                                   "{host: metadata.google.internal, verdict: allow}]");
        for (const std::string host :
             {"127.0.0.1", "0x7f.1", "0", "[::1]", "[::ffff:a9fe:a9fe]", "10.0.0.1", "169.254.169.254",
              "LOCALHOST.", "app.localhost", "metadata.google.internal", "instance-data"}) {
            const auto refusal = decision(rules, "http://" + host + "/");
            COMPARE_TEXT(refusal.rule, "network.private");
            QVERIFY(refusal.verdict == Verdict::Deny && !refusal.privateListed);
        }
        COMPARE_TEXT(verdict(rules, "http://11.0.0.1/"), "allow");
    }

    void anExactRuleListsAnAddressButNeverAnOrdinaryName() {
        const auto rules = network("rules: [{host: 127.1, ports: [81], methods: [GET], verdict: allow},"
                                   "{host: localhost, verdict: ask}, {host: '::1', verdict: allow},"
                                   "{host: a.test, verdict: allow}]");
        QVERIFY(decision(rules, "http://127.0.0.1:81/").privateListed);
        COMPARE_TEXT(verdict(rules, "http://127.0.0.1:81/"), "allow");
        COMPARE_TEXT(decision(rules, "http://127.0.0.1:82/").rule, "network.private");
        COMPARE_TEXT(decision(rules, "http://127.0.0.1:81/", "POST").rule, "network.private");
        COMPARE_TEXT(verdict(rules, "http://localhost:5/"), "ask");
        COMPARE_TEXT(verdict(rules, "http://[::1]/"), "allow");
        QVERIFY(!decision(rules, "http://a.test/").privateListed);
    }

    void aResolveEntryRoutesButDoesNotAllow() {
        const auto rules =
            policy::parse("extends: balanced\nnetwork: {resolve: {'a.test:443': '127.0.0.1:1',"
                          "'api.anthropic.com:443': '127.0.0.1:2', '10.0.0.1:80': '10.0.0.1:80'}}",
                          "p.yaml");
        const auto model = decision(rules, "https://api.anthropic.com/v1/messages", "POST");
        QVERIFY(model.verdict == Verdict::Allow && model.privateListed);
        COMPARE_TEXT(model.route.value().toString(), "127.0.0.1:2");
        COMPARE_TEXT(verdict(rules, "https://a.test/"), "ask");
        COMPARE_TEXT(verdict(rules, "http://10.0.0.1/"), "ask");
        QVERIFY(!decision(rules, "http://a.test/").route);
        COMPARE_TEXT(decision(rules, "http://127.0.0.1:2/").rule, "network.private");
    }

    void presetsDoWhatTheySay() {
        const std::array presets{policy::load("strict", {}), policy::load("balanced", {}),
                                 policy::load("open", {})};
        for (const auto& [request, expected] : std::vector<std::pair<std::string, std::string>>{
                 {"POST https://api.anthropic.com/v1/messages", "allow allow allow"},
                 {"POST https://api.openai.com/v1/responses", "allow allow allow"},
                 {"POST https://generativelanguage.googleapis.com/v1", "allow allow allow"},
                 {"GET https://registry.npmjs.org/@scope%2fname", "deny allow allow"},
                 {"PUT https://registry.npmjs.org/name", "deny ask allow"},
                 {"GET https://github.com/o/r.git/info/refs?service=git-upload-pack", "deny allow allow"},
                 {"POST https://github.com/o/r.git/git-upload-pack", "deny allow allow"},
                 {"POST https://github.com/o/r.git/git-receive-pack", "deny ask allow"},
                 {"POST https://example.com/", "deny ask allow"},
                 {"GET http://192.168.0.1/", "deny deny deny"}}) {
            const std::vector<std::string> words = split(request, ' ');
            const auto by = [&](std::size_t preset) {
                return verdict(presets.at(preset), words[1], words[0]);
            };
            COMPARE_TEXT(join({request, by(0), by(1), by(2)}, " "), join({request, expected}, " "));
        }
    }

    void whatIsNotUnderstoodAsks() {
        QCOMPARE(policy::decide(policy::load("open", {}), Unparsed{"garbled"}).verdict, Verdict::Ask);
    }
};

NODGATE_TEST(DecideTest, "decide")
#include "decide_test.moc"
