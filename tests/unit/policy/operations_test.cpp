#include "core/base/text.h"
#include "core/operations/git.h"
#include "core/operations/graphql.h"
#include "tests/support/process.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

using namespace nodgate;

class OperationsTest : public QObject {
    Q_OBJECT

    static std::string judged(const std::string& network, const HttpRequest& request) {
        const auto rules = policy::parse("network: {" + network + "}\ninspect: {secrets: off}", "p.yaml");
        return std::string(verdictName(policy::decide(rules, request).verdict));
    }
    static HttpRequest request(const std::string& method, const std::string& target, std::string body = {},
                               const std::string& type = "application/json") {
        return {method, Url::parse("https://a.test" + target), {{"Content-Type", type}}, std::move(body)};
    }
    static HttpRequest push(const std::vector<std::string>& refs) {
        std::string body;
        for (const std::string& ref : refs) {
            const std::string line = join({std::string(40, 'a'), std::string(40, '0'), ref}, " ");
            body += QString::asprintf("%04zx", line.size() + 4).toStdString() + line;
        }
        return request("POST", "/r.git/git-receive-pack", body + "0000");
    }
    static HttpRequest graphql(const std::string& document, const Json& name = {}) {
        return request("POST", "/graphql",
                       Json::object({{"query", document}, {"operationName", name}}).dump());
    }
    /// The verdicts of a policy that allows only queries, and of one that denies only mutations.
    static std::string queriesOnly(const HttpRequest& sent) {
        return judged("rules: [{host: a.test, graphql: [query], verdict: allow}]", sent) + " " +
               judged("default: allow, rules: [{host: a.test, graphql: [mutation], verdict: deny}]", sent);
    }

private Q_SLOTS:
    void readsWhatRealGitPushes() {
        const test::TempDir folder;
        test::git(folder.path(), {"init", "--bare", "remote"});
        test::git(folder.path(), {"init", "."});
        test::git(folder.path(), {"commit", "--allow-empty", "-m", "One"});
        test::git(folder.path(), {"push", "./remote", "HEAD:refs/heads/old"});
        test::git(folder.path(), {"push", "--receive-pack=tee sent | git receive-pack", "./remote", ":old",
                                  "HEAD:refs/heads/agent/a", "HEAD:refs/tags/v1"});
        const HttpRequest sent =
            request("POST", "/r/git-receive-pack", readFile(folder.path() / "sent", 1 << 20));
        std::vector<std::string> refs = operations::readGit(sent, sent.body).value().refs.value();
        std::ranges::sort(refs);
        COMPARE_TEXT(join(refs, " "), "refs/heads/agent/a refs/heads/old refs/tags/v1");
    }

    void tellsFetchFromPush() {
        const std::string rules = "rules: [{host: a.test, git: [fetch], verdict: allow},"
                                  "{host: a.test, git: [push], verdict: deny}]";
        for (const auto& [line, expected] : std::vector<std::pair<std::string, std::string>>{
                 {"GET /r/info/refs?service=git-upload-pack", "allow"},
                 {"POST /r/git-upload-pack", "allow"},
                 {"GET /r/info/refs?service=git-receive-pack", "deny"},
                 {"GET /r/info/refs?service=git-upload-pack&service=git-receive-pack", "deny"},
                 {"POST /r/GIT-%72eceive-pack/", "deny"},
                 {"POST /api/delete?/git-upload-pack", "ask"},
                 {"POST /api/delete;/git-upload-pack", "ask"},
                 {"DELETE /r/git-upload-pack", "ask"},
                 {"GET /r", "ask"}}) {
            const auto words = split(line, ' ');
            COMPARE_TEXT(line + judged(rules, request(words[0], words[1])), line + expected);
        }
    }

    void everyRefOfAPushNeedsItsVerdict() {
        const std::string rules = "rules: [{host: a.test, git: [push], refs: ['agent/*'], verdict: allow},"
                                  "{host: a.test, git: [push], refs: ['refs/tags/*'], verdict: allow},"
                                  "{host: a.test, git: [push], refs: [main], verdict: deny}]";
        COMPARE_TEXT(judged(rules, request("GET", "/r/info/refs?service=git-receive-pack")), "allow");
        COMPARE_TEXT(judged(rules, push({})), "allow");
        COMPARE_TEXT(judged(rules, push({"refs/heads/agent/a/b", "refs/tags/v1"})), "allow");
        COMPARE_TEXT(judged(rules, push({"refs/heads/agent/a", "refs/heads/other"})), "ask");
        COMPARE_TEXT(judged(rules, push({"refs/heads/agent/a", "refs/heads/Main"})), "deny");
        COMPARE_TEXT(judged(rules, push({"refs/heads/agent/../main"})), "deny");
        for (const auto& [ref, expected] :
             {std::pair{"refs/heads/agent/a", "allow"}, {"refs/heads/x", "ask"}}) {
            HttpRequest compressed = push({ref});
            compressed.headers.push_back({"Content-Encoding", "gzip"});
            COMPARE_TEXT(judged(rules, compressed), "deny");
            compressed.body = test::gzipped(compressed.body);
            COMPARE_TEXT(judged(rules, compressed), expected);
        }
        const HttpRequest whole = push({"refs/heads/agent/a", "refs/tags/v1"});
        for (std::size_t size = 1; size < whole.body.size(); ++size) {
            const HttpRequest cut = request("POST", "/r/git-receive-pack", whole.body.substr(0, size));
            QVERIFY(!operations::readGit(cut, cut.body).value().refs);
        }
    }

    void tellsQueryFromMutation() {
        for (const auto& [document, expected] : std::vector<std::pair<std::string, std::string>>{
                 {"{ a }", "allow allow"},
                 {"query mutation($v: [Int!] = [1]) @d(a: {b: 1.5e-3}) { mutation: a(s: \") } mutation {\") "
                  "}",
                  "allow allow"},
                 {"# mutation { a }\n{ a(s: \"\"\" \\\"\"\" ) } mutation { b( \"\"\") }", "allow allow"},
                 {"# query\rmutation { a }", "ask deny"},
                 {",\xEF\xBB\xBF fragment F on M { a } mutation{...F}", "ask deny"},
                 {"query A { a } mutation B { b }", "ask deny"},
                 {"subscription { a }", "ask allow"},
                 {"{ a", "ask deny"},
                 {"{ ...Missing }", "ask deny"},
                 {"{ a } # \v mutation { b }", "ask deny"},
                 {join(std::vector<std::string>(100'000, "{a"), ""), "ask deny"}}) {
            const std::string label = elided(document, 60) + " => ";
            COMPARE_TEXT(label + queriesOnly(graphql(document)), label + expected);
        }
        COMPARE_TEXT(queriesOnly(graphql("query A { a } mutation B { b }", "A")), "allow allow");
        COMPARE_TEXT(queriesOnly(graphql("query A { a } mutation B { b }", "B")), "ask deny");
    }

    void readsEveryEnvelope() {
        const auto posted = [](const std::string& body, const std::string& target = "/graphql") {
            return queriesOnly(request("POST", target, replaced(body, "'", "\"")));
        };
        COMPARE_TEXT(posted("[{'query':'{a}'},{'query':'{b}'}]"), "allow allow");
        COMPARE_TEXT(posted("{'query':'{a}'}", "/repos/a/issues"), "ask allow");
        COMPARE_TEXT(posted("{'query':'words','id':1}", "/search"), "ask allow");
        for (const char* body :
             {"[{'query':'{a}'},{'query':'mutation{b}'}]", "{'query':'{a}','Query':'mutation{b}'}",
              "{'query':'{a}','query':'\\u006dutation{b}'}", "{'id':'7'}", "{'query':'{a}','documentId':'7'}",
              "{'extensions':{'persistedQuery':{'sha256Hash':'7'}}}", "--b\r\n"}) {
            COMPARE_TEXT(body + posted(body), body + std::string("ask deny"));
        }
        COMPARE_TEXT(
            posted("{'query':'query A{a} mutation B{b}','operationName':'A'}", "/graphql?operationName=B"),
            "ask deny");
        COMPARE_TEXT(queriesOnly(request("GET", "/graphql?query=query+%7Ba%7D")), "allow allow");
        COMPARE_TEXT(queriesOnly(request("GET", "/graphql?query=%7Ba%7D&%71uery=mutation%7Ba%7D")),
                     "ask deny");
        COMPARE_TEXT(queriesOnly(request("POST", "/graphql", "{a}", "application/graphql")), "allow allow");
        COMPARE_TEXT(queriesOnly(request("POST", "/x", "mutation{a}", "application/graphql")), "ask deny");
        COMPARE_TEXT(
            queriesOnly(request("POST", "/x", "query=mutation{a}", "application/x-www-form-urlencoded")),
            "ask deny");
    }

    void matchesOperationsAndFieldsByTheirRealNames() {
        const std::string rules = "rules: [{host: a.test, graphql: [mutation], operations: ['Add*'], fields: "
                                  "[star, 'add*'], verdict: allow},"
                                  "{host: a.test, graphql: [mutation], fields: ['delete*'], verdict: deny}]";
        COMPARE_TEXT(judged(rules, graphql("mutation AddOne { star { deleted } delete: addNote }")), "allow");
        COMPARE_TEXT(judged(rules, graphql("mutation Other { star }")), "ask");
        COMPARE_TEXT(judged(rules, graphql("mutation AddOne { star rename }")), "ask");
        COMPARE_TEXT(judged(rules, graphql("mutation AddOne { star: deleteRepo }")), "deny");
        COMPARE_TEXT(
            judged(rules, graphql("mutation AddOne { ... on M { ...A } } fragment A on M { star ...B }"
                                  "fragment B on M { ...A ... @d { deleteRepo } }")),
            "deny");
    }

    void graphqlRulesHoldOnAWebSocket() {
        const auto rules = policy::parse(
            "network: {default: allow, rules: [{host: a.test, graphql: [mutation], verdict: deny}]}",
            "p.yaml");
        const auto sent = [&rules](const std::string& message) {
            const WebSocketMessages action{Url::parse("https://a.test/graphql"),
                                           {test::looseJson(message).dump()}};
            return policy::decide(rules, action).verdict;
        };
        QCOMPARE(sent("{'id':'1','type':'subscribe','payload':{'query':'subscription{a}'}}"), Verdict::Allow);
        QCOMPARE(sent("{'id':'1','type':'complete'}"), Verdict::Allow);
        QCOMPARE(sent("{'id':'1','type':'subscribe','payload':{'query':'mutation{a}'}}"), Verdict::Deny);
    }

    void noPrefixHidesAMutation() {
        std::mt19937 random(11);
        const std::vector<std::string> pieces{"{a}", "query Q", "{",      "}",  "(",
                                              ")",   "\"",      "\"\"\"", "\\", "#",
                                              "...", " ",       "@d",     "a",  "fragment F on T"};
        int parsed = 0;
        for (int round = 0; round < 3000; ++round) {
            const std::string document = test::randomText(random, pieces, 5) + "\nmutation M { m }";
            std::vector<operations::GraphqlOperation> all;
            if (test::errorOf([&] { all = operations::parseGraphql(document); }).empty()) {
                ++parsed;
                COMPARE_TEXT(document + all.back().type, document + "mutation");
            }
        }
        QVERIFY(parsed > 300);
    }
};

NODGATE_TEST(OperationsTest, "operations")
#include "operations_test.moc"
