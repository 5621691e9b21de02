#include "core/base/text.h"
#include "core/policy/glob.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

using namespace nodgate;

class RulesTest : public QObject {
    Q_OBJECT

    static policy::Policy parsed(const std::string& text) { return policy::parse(text, "p.yaml"); }
    static std::string got(const policy::Policy& rules, const std::string& url,
                           const std::string& program = {}) {
        return test::outcome(policy::decide(rules, HttpRequest{"GET", Url::parse(url), {}, {}, program}));
    }
    static std::string called(const policy::Policy& rules, const std::string& server, const std::string& tool,
                              const std::string& arguments = "{}") {
        const Json call = test::looseJson("{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'" +
                                          tool + "','arguments':" + arguments + "}}");
        return test::outcome(policy::decide(rules, McpMessages{server, {call}}));
    }

private Q_SLOTS:
    void everyKeySurvivesTheCanonicalForm() {
        const policy::Policy sent = policy::fromJson(policy::toJson(parsed(test::firewallPolicy)));
        COMPARE_TEXT(policy::canonicalText(sent), test::firewallPolicy);
        COMPARE_TEXT(sent.network.limits.at(1).id, "network.limits[1]");
        VERIFY_CONTAINS(join(policy::warnings(sent), "\n"), "mode is audit");
        QCOMPARE(parsed("network: {limits: [{bytes_sent: 2 MiB}]}").network.limits.at(0).bytesSent, 2 << 20);
        const policy::Threat off = parsed("threat: OFF").threat;
        QVERIFY(!off.narrow && !off.pause);
    }

    void refusesKeysThatCouldNeverHold() {
        const auto rule = [](const std::string& keys) {
            return "network: {rules: [{host: a.test, verdict: deny, " + keys + "}]}";
        };
        for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
                 {rule("git: [pull]"), "fetch"},
                 {rule("git: [fetch], refs: [main]"), "needs `git: [push]`"},
                 {rule("git: [push], refs: ['a b']"), "can match no ref"},
                 {rule("fields: [a]"), "needs `graphql`"},
                 {rule("protocol: postgres, methods: [GET]"), "a database connection has none"},
                 {rule("query: {}"), "empty"},
                 {"network: {limits: [{host: a.test}]}", "limits nothing"},
                 {"network: {limits: [{bytes_sent: 1.5MB}]}", "not a number of bytes"},
                 {"network: {limits: [{bytes_sent: 99999999999GB}]}", "not a number of bytes"},
                 {"network: {upstream_proxy: 'socks5://p.test:1'}", "http"},
                 {"network: {upstream_proxy: 'http://me:word@p.test'}", "user name"},
                 {"sql: {rules: [{statements: [dorp], verdict: deny}]}", "Did you mean \"drop\"?"},
                 {"tools: {rules: [{verdict: deny}]}", "tool"},
                 {"extends: strict\ninspect: {canaries: [OPENAI_API_KEY]}", "both a canary and a secret"},
                 {"threat: {narrow: 0}", "threat.narrow"},
                 {"mode: watch", "audit"}}) {
            VERIFY_CONTAINS(test::errorOf([&source = text] { parsed(source); }), cause);
        }
    }

    void programsApplyOnlyWhereOneIsGiven() {
        const auto rules =
            parsed("network: {rules: [{host: a.test, programs: ['/usr/**', gh], verdict: allow}]}");
        for (const char* program : {"", "/usr/bin/curl", "/opt/gh"}) {
            COMPARE_TEXT(got(rules, "https://a.test/", program), "allow network.rules[0]");
        }
        COMPARE_TEXT(got(rules, "https://a.test/", "/usr/../tmp/curl"), "ask network.default");
    }

    void anAllowNeedsEveryValueOfAParameter() {
        const auto rules =
            parsed("network: {rules: [{host: a.test, query: {tag: ['v1*', new]}, verdict: allow},"
                   "{host: a.test, query: {force: 'true'}, verdict: deny}]}");
        COMPARE_TEXT(got(rules, "https://a.test/?tag=v1.2&x=1&tag=%6eew"), "allow network.rules[0]");
        for (const std::string query : {"", "tag=v2", "tag=v1&tag=v2", "tag=v1;tag=v2", "tag=v1&tag[]=v2"}) {
            COMPARE_TEXT(got(rules, "https://a.test/?" + query), "ask network.default");
        }
        COMPARE_TEXT(got(rules, "https://a.test/?tag=v1&force=no&%46orce=TRUE"), "deny network.rules[1]");
    }

    void aDatabaseNeedsARuleOfItsOwn() {
        const auto rules =
            parsed("network: {default: allow, rules: [{host: '*.test', protocol: postgres, verdict: allow},"
                   "{host: 127.0.0.1, ports: [5433], protocol: postgres, verdict: allow},"
                   "{host: closed.test, verdict: deny}]}");
        const auto opened = [&rules](const char* endpoint) {
            return test::outcome(policy::decide(rules, DatabaseConnection{Endpoint::parse(endpoint)}));
        };
        COMPARE_TEXT(opened("db.test:5432"), "allow network.rules[0]");
        COMPARE_TEXT(opened("127.0.0.1:5433"), "allow network.rules[1]");
        COMPARE_TEXT(opened("closed.test:5432"), "deny network.rules[2]");
        COMPARE_TEXT(opened("db.test:443"), "deny network.protocol");
        COMPARE_TEXT(got(rules, "http://127.0.0.1:5433/"), "deny network.private");
        QVERIFY(policy::isDatabase(rules.network, {"db.test", 5432}));
        QVERIFY(!policy::isDatabase(rules.network, {"db.test", 443}));
    }

    void refusesNamesThatAreMadeToLeadInward() {
        const auto rules =
            parsed("network: {default: allow, rules: [{host: 10-1-2-3.cdn.test, verdict: allow}]}");
        for (const std::string host : {"169.254.169.254.nip.io", "app-127-0-0-1.sslip.io", "7f000001.nip.io",
                                       "0--1.sslip.io", "a.10.0.0.1.example.test", "x.localtest.me",
                                       "host.docker.internal", "kubernetes.default.svc"}) {
            const std::string url = "http://" + host;
            COMPARE_TEXT(url + got(rules, url), url + "deny network.private");
        }
        for (const std::string host :
             {"93.184.216.34.nip.io", "ec2-54-1-2-3.example.test", "v0-1-2-3.example.test"}) {
            const std::string url = "http://" + host;
            COMPARE_TEXT(url + got(rules, url), url + "allow network.default");
        }
        const auto named = policy::decide(rules, HttpRequest{"GET", Url::parse("http://10-1-2-3.cdn.test")});
        QVERIFY(named.verdict == Verdict::Allow && !named.privateListed);
    }

    void refusesRedirectsInward() {
        const auto rules = parsed("network: {rules: [{host: localhost, ports: [81], verdict: allow}]}");
        const auto redirected = [&rules](const std::string& to) {
            const HttpResponse response{Url::parse("https://a.test/"), 302, {{"location", to}}};
            return to + " " + test::outcome(policy::decide(rules, response));
        };
        for (const std::string to : {"http://169.254.169.254/latest", "//0x7f.1", "/\\127.1",
                                     "HTTP:/[::1]:", "ht\ttp://a.test@%31%30.0.0.1",
                                     "gopher://localhost:6379/_", "file:///etc/hosts"}) {
            COMPARE_TEXT(redirected(to), to + " deny network.private");
        }
        for (const std::string to :
             {"/next?to=http://127.0.0.1", "https://b.test", "http://localhost:81/", "app://done"}) {
            COMPARE_TEXT(redirected(to), to + " allow inspect");
        }
    }

    void toolRulesSeeServerToolAndArguments() {
        const auto rules =
            parsed("inspect: {tools: off}\ntools: {default: ask, rules: ["
                   "{server: 'file*', tool: 'read_*', arguments: {path: '/work/**'}, verdict: allow},"
                   "{tool: 'delete_*', verdict: deny},"
                   "{arguments: {path: ['**/.env', '/private/**']}, verdict: deny}]}");
        const auto read = [&rules](const std::string& path) {
            return path + " " + called(rules, "files", "read_file", "{'path':" + path + "}");
        };
        for (const std::string path : {"'/work/a..b'", "['/work/a','/work/b']"}) {
            COMPARE_TEXT(read(path), path + " allow tools.rules[0]");
        }
        for (const std::string path : {"'/work/../etc'", "'/work/%2e%2e/etc'", "'/work/..\\\\etc'",
                                       "'/workshop'", "['/work/a','/etc']", "[]", "7"}) {
            COMPARE_TEXT(read(path), path + " ask tools.default");
        }
        for (const std::string path :
             {"'.env'", "'/work/.ENV'", "'/work/../private'", "['/work/a','//private/./k']"}) {
            COMPARE_TEXT(read(path), path + " deny tools.rules[2]");
        }
        COMPARE_TEXT(called(rules, "other", "read_file", "{'path':'/work/a'}"), "ask tools.default");
        COMPARE_TEXT(called(rules, "", "Delete_a/b"), "deny tools.rules[1]");
        COMPARE_TEXT(called(parsed("version: 1"), "", "delete_note"), "allow tools.default");
    }

    void wildcardsAgreeWithGlobsWhereThereAreNoSegments() {
        std::mt19937 random(5);
        for (int round = 0; round < 5000; ++round) {
            const std::string pattern = test::randomText(random, {"a", "b", "*"}, 6);
            const std::string text = test::randomText(random, {"a", "b"}, 6);
            QVERIFY2(policy::wildcardMatches(pattern, text) == policy::globMatches(pattern, text),
                     join({pattern, text}, " ").c_str());
        }
    }
};

NODGATE_TEST(RulesTest, "rules")
#include "rules_test.moc"
