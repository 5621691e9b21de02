#include "core/base/digest.h"
#include "core/policy/ceiling.h"
#include "core/policy/check.h"
#include "core/policy/containers.h"
#include "tests/gateway/samples.h"
#include "tests/support/loose_json.h"
#include "tests/support/test.h"

using namespace nodgate;

class GatewayRulesTest : public QObject {
    Q_OBJECT

    static policy::Policy section(const std::string& text) {
        return policy::parse("version: 1\ncontainers: " + text + "\n", "/none/p.yaml");
    }

    static policy::Policy sample() {
        return section(
            "{names: [api, 'db-*'], hide: [db-prod], blocked_paths: [/app/secrets, '/srv/*.pem'], rules: ["
            "{match: cat, verdict: allow}, {match: npm test, exact: true, container: api, verdict: allow},"
            "{match: grep, verdict: allow}, {match: rm, verdict: ask}, {match: rm -r, verdict: deny},"
            "{match: env, verdict: allow}, {match: sh, verdict: allow}, {match: find, verdict: allow},"
            "{match: busybox, verdict: allow}]}");
    }

    static std::string said(const policy::Decision& decision) {
        return std::string(verdictName(decision.verdict)) + " " + decision.rule;
    }

    static ContainerCall command(const std::string& line, const std::string& container = "api") {
        return {ContainerCall::Kind::Exec, container, split(line, ' '), "/app"};
    }

    static policy::Policy randomPolicy(std::mt19937& random) {
        std::vector<std::string> rules(random() % 5);
        for (std::string& rule : rules) {
            rule = "{match: " + test::anyOf(random, {"cat", "ls", "rm", "rm -r", "env", "git log"}) +
                   test::anyOf(random, {"", ", container: api", ", container: 'd*'"}) + ", verdict: " +
                   test::anyOf(random, {"allow", "allow", "allow, exact: true", "ask", "deny"}) + "}";
        }
        return section(
            "{names: " + test::anyOf(random, {"[]", "['*']", "['*']", "[api]", "[api, 'd*']"}) +
            test::anyOf(random, {"", ", hide: [db]"}) + test::anyOf(random, {"", ", default: ask"}) +
            test::anyOf(random, {"", ", blocked_paths: [/app/a]", ", blocked_paths: ['*.pem', /b/]"}) +
            ", rules: [" + join(rules, ", ") + "]}");
    }

    static ContainerCall randomCall(std::mt19937& random) {
        std::string line =
            test::anyOf(random, {"cat", "ls", "rm", "env", "git", "sh", "/bin/ls", "./cat", "A=b"});
        for (unsigned left = random() % 4; left > 0; --left) {
            line += " " +
                    test::anyOf(random, {"a", "-r", "log", "x.pem", "../b/c", "cat", ";", "$(ls)", "'", ""});
        }
        ContainerCall call =
            command(line, test::anyOf(random, {"api", "api", "db", "web", "nodgate-1", "-x"}));
        call.kind = random() % 4 == 0 ? ContainerCall::Kind::Logs : call.kind;
        return call;
    }

private Q_SLOTS:
    void aCommandGetsItsVerdict_data() {
        QTest::addColumn<QString>("expected");
        const std::vector<std::pair<const char*, const char*>> rows{
            {"cat notes.txt", "allow containers.rules[0]"},
            {"/usr/bin/cat notes.txt", "allow containers.rules[0]"},
            {"cat a;b $(id) >c", "allow containers.rules[0]"},
            {"./cat notes.txt", "deny containers.default"},
            {"ls", "deny containers.default"},
            {"A=b cat x", "deny containers.default"},
            {"npm test", "allow containers.rules[1]"},
            {"npm test --watch", "deny containers.default"},
            {"rm a", "ask containers.rules[3]"},
            {"rm -fr a", "deny containers.rules[4]"},
            {"env ls", "deny containers.default"},
            {"find src -name a", "allow containers.rules[7]"},
            {"sh -c cat", "deny containers.shell"},
            {"sh", "deny containers.shell"},
            {"env bash script", "deny containers.shell"},
            {"busybox sh -c cat", "deny containers.shell"},
            {"find . -exec sh -c cat ;", "deny containers.shell"},
            {"--privileged cat", "deny unparsed"},
            {"cat secrets/db", "deny containers.blocked_paths"},
            {"cat /tmp/../app//SECRETS", "deny containers.blocked_paths"},
            {"grep -fsecrets/db x", "deny containers.blocked_paths"},
            {"grep --file=/srv/a.pem x", "deny containers.blocked_paths"},
            {"cat file:///app/%73ecrets", "deny containers.blocked_paths"},
            {"cat secrets.md", "allow containers.rules[0]"},
            {"grep -r x", "deny containers.blocked_paths"},
            {"cat /proc/1/environ", "deny containers.blocked_paths"},
            {"cat /proc/self/root/app/x", "deny containers.blocked_paths"},
            {"cat /run/secrets/db", "deny containers.blocked_paths"}};
        for (const auto& [line, expected] : rows) {
            QTest::newRow(line) << expected;
        }
    }
    void aCommandGetsItsVerdict() {
        QFETCH(const QString, expected);
        COMPARE_TEXT(said(policy::decide(sample(), command(QTest::currentDataTag()))),
                     expected.toStdString());
    }

    void checkReadsEachOperation() {
        const auto checked = [](const std::string& members, const policy::Policy& rules = sample()) {
            return said(
                policy::checkAction(rules, test::doubleQuoted("{'kind':'container'," + members + "}")));
        };
        COMPARE_TEXT(checked("'operation':'list'"), "allow containers.names");
        COMPARE_TEXT(checked("'operation':'list'", policy::load("open", "/")), "deny containers.names");
        COMPARE_TEXT(checked("'operation':'logs','container':'db-test'"), "allow containers.names");
        COMPARE_TEXT(checked("'operation':'logs','container':'db-prod'"), "deny containers.names");
        COMPARE_TEXT(checked("'operation':'inspect','container':'nodgate-1'", section("{names: ['*']}")),
                     "deny containers.own");
        COMPARE_TEXT(checked("'container':'db-test','argv':['npm','test']"), "deny containers.default");
        COMPARE_TEXT(checked("'container':'api','argv':['cat','x'],'workdir':'app'"), "deny unparsed");
        COMPARE_TEXT(checked("'container':'api','argv':['cat','x'],'links':[]"), "deny unparsed");
        COMPARE_TEXT(checked("'container':'api','operation':'stop'"), "deny unparsed");
        COMPARE_TEXT(checked("'container':'api','argv':['cat','" + test::cloudKey() + "']"),
                     "deny inspect.secrets");
        COMPARE_TEXT(said(policy::decide(sample(), {.narrowed = true}, command("cat x"))),
                     "ask threat.narrow");
    }

    void linksAreFollowedBothWays() {
        const auto with = [](const char* line, const std::string& links) {
            ContainerCall call = command(line);
            call.links = test::looseJson(links);
            return said(policy::decide(sample(), call));
        };
        COMPARE_TEXT(with("cat a/db", "{'/app/a':'b','/app/b':'/app/secrets'}"),
                     "deny containers.blocked_paths");
        COMPARE_TEXT(with("cat /vault/db", "{'/app/secrets':'../vault'}"), "deny containers.blocked_paths");
        COMPARE_TEXT(with("cat a/../db", "{'/app/a':'/run/secrets/x'}"), "deny containers.blocked_paths");
        COMPARE_TEXT(with("cat a", "{'/app/a':'a'}"), "allow containers.rules[0]");
        COMPARE_TEXT(with("cat a", "{'/app/a':''}"), "deny containers.links");
        COMPARE_TEXT(with("cat /vault/db", "{'/app/secrets':''}"), "deny containers.links");
        QVERIFY(policy::pathsToTrace(sample(), command("cat a/b")).contains("/app/a"));
    }

    void aPatternIsTidiedOrRefused() {
        for (const std::string pattern : {"./keys/", "/app/./keys", "/*//keys"}) {
            const auto rules = section("{names: [api], default: ask, blocked_paths: ['" + pattern + "']}");
            COMPARE_TEXT(said(policy::decide(rules, command("cat keys/a"))), "deny containers.blocked_paths");
        }
        for (const auto& [text, words] : std::map<std::string, std::string>{
                 {"{default: allow}", "only listed commands"},
                 {"{rules: [{match: '*', verdict: allow}]}", "only listed commands"},
                 {"{rules: [{match: ls, exact: true, verdict: deny}]}", "only in a rule that allows"},
                 {"{names: [a/b]}", "not the name of a container"},
                 {"{blocked_paths: [~/.ssh]}", "can match no path"},
                 {"{blocked_paths: ['app\\keys']}", "can match no path"},
                 {"{name: [a]}", "names"}}) {
            VERIFY_CONTAINS(test::errorOf([&text = text] { section(text); }), words);
        }
        VERIFY_CONTAINS(join(policy::warnings(section("{default: ask}")), ""), "the gateway is closed");
    }

    void tooManyPathsAreRefused() {
        std::string word(300, 'a');
        while (word.size() < 15'000) {
            word += "=b" + std::to_string(word.size());
        }
        VERIFY_CONTAINS(policy::decide(sample(), command("cat " + word)).reason, "too many paths");
    }

    // A preset's version is in the receipts of released runs.
    void aPolicyWithoutTheSectionKeepsItsVersion() {
        COMPARE_TEXT(sha256Hex(policy::canonicalText(policy::load("strict", "/"))),
                     "182d5019d47e9aade6fc413949ffbb441e952c68b421740f65de29b2d158e989");
        COMPARE_TEXT(policy::canonicalText(section("{names: []}")),
                     policy::canonicalText(policy::parse("version: 1\n", "/p.yaml")));
        for (const std::string& preset : policy::presetNames()) {
            VERIFY_LACKS(policy::canonicalText(policy::load(preset, "/")), "\ncontainers:");
        }
    }

    void noSpellingReachesABlockedPath() {
        std::mt19937 random(8);
        const policy::Policy rules = sample();
        for (int round = 0; round < 500; ++round) {
            std::string path = test::anyOf(random, {"/app", ".", "/../app", "../app"});
            for (unsigned left = random() % 5; left > 0; --left) {
                path += test::anyOf(random, {"/", "/.", "/x/..", "/../app"});
            }
            const std::string word = test::anyOf(random, {"", "--file=", "-f", "@", "a:", "if="}) + path;
            QVERIFY2(policy::decide(rules, command("cat " + word + "/secrets/k")).verdict == Verdict::Deny,
                     word.c_str());
            QVERIFY2(policy::decide(rules, command("cat " + word + "/public/k")).verdict == Verdict::Allow,
                     word.c_str());
        }
    }

    void everyFormOfAPolicyDecidesAlikeAndCeilingsOnlyTighten() {
        std::mt19937 random(80);
        std::map<Verdict, int> seen;
        for (int round = 0; round < 300; ++round) {
            const policy::Policy own = randomPolicy(random);
            const policy::Policy above = randomPolicy(random);
            policy::Policy both = own;
            policy::addCeiling(both, "top", above);
            policy::narrow(both);
            const std::string text = policy::canonicalText(both);
            const policy::Policy reread = policy::parse(text, "/none/p.yaml");
            const policy::Policy sent = policy::fromJson(policy::toJson(both));
            COMPARE_TEXT(policy::canonicalText(reread), text);
            QCOMPARE(policy::opensContainers(both),
                     policy::opensContainers(own) && policy::opensContainers(above));
            for (int each = 0; each < 20; ++each) {
                const ContainerCall call = randomCall(random);
                const policy::Decision alone = policy::decide(own, call);
                const policy::Decision decision = policy::decide(both, call);
                ++seen[decision.verdict];
                QCOMPARE(decision.verdict, std::max(alone.verdict, policy::decide(above, call).verdict));
                QCOMPARE(policy::decide(reread, call).verdict, decision.verdict);
                COMPARE_TEXT(said(policy::decide(sent, call)), said(decision));
                if (alone.verdict == Verdict::Allow && call.kind == ContainerCall::Kind::Exec) {
                    VERIFY_CONTAINS(alone.rule, "containers.rules[");
                }
            }
        }
        QCOMPARE(seen.size(), std::size_t{3});
    }

    void anExtendingPolicyCannotUndoARestriction() {
        const test::TempDir folder;
        folder.write("base.yaml", policy::canonicalText(sample()));
        const policy::Policy rules = policy::parse(
            "version: 1\nextends: base.yaml\ncontainers: {names: [db-prod], hide: [], blocked_paths: [], "
            "rules: [{match: rm, verdict: allow}]}\n",
            folder.path() / "p.yaml");
        for (const ContainerCall& call :
             {command("rm -r a"), command("cat secrets"), command("cat a", "db-prod")}) {
            QCOMPARE(policy::decide(rules, call).verdict, Verdict::Deny);
        }
    }
};

NODGATE_TEST(GatewayRulesTest, "rules")
#include "rules_test.moc"
