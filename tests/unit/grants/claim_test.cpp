#include "core/operations/describe.h"
#include "core/policy/decide.h"
#include "tests/unit/grants/asks.h"

#include <random>

using namespace nodgate;
using test::httpAsk;

class ClaimTest : public QObject {
    Q_OBJECT

    static grants::Claim claim(const Json& ask, const std::string& policy = "version: 1") {
        return grants::claimOf(ask, policy::parse(policy, "policy.yaml"));
    }

    static bool covers(const std::vector<grants::Terms>& given, const grants::Claim& later) {
        grants::Book book("/nonexistent/grants.json", [] {});
        for (const grants::Terms& terms : given) {
            book.add({.terms = terms, .run = "r"});
        }
        return !book.covering(later.needs, {"r"}, 0).empty();
    }

    static bool lastingCovers(const Json& first, const Json& later) {
        return covers({claim(first).lasting}, claim(later));
    }

    static Json with(Json ask, std::initializer_list<Json::Member> operation) {
        return ask.set("operations", Json(ask["operations"]).push(Json::Object(operation)));
    }

    static Json push(const std::string& repository, const std::string& ref) {
        return with(httpAsk("POST", repository + "/git-receive-pack"),
                    {{"kind", "git"}, {"name", "push"}, {"refs", Json::array({ref})}});
    }

    static Json call(const std::string& server, const std::string& tool) {
        return with(
            Json::object({{"kind", "mcp"}, {"host", server}, {"rule", "tools.default"}, {"digest", tool}}),
            {{"kind", "tool"}, {"server", server}, {"name", tool}});
    }

    static Json command(const std::vector<std::string>& matches, const char* digest = "d") {
        return Json::object({{"kind", "command"},
                             {"rule", "commands.default"},
                             {"summary", "the whole text"},
                             {"digest", digest},
                             {"matches", Json::strings(matches)}});
    }

private Q_SLOTS:
    void readingAHostForGoodAllowsNoUpload() {
        COMPARE_TEXT(
            claim(httpAsk("GET")).lasting.rule(),
            "network: {rules: [{host: api.test, ports: [443], methods: [GET, HEAD], verdict: allow}]}\n"
            "# only where network.default asks");
        COMPARE_TEXT(claim(httpAsk("GET")).lasting.words(), "GET and HEAD requests to api.test:443");
        QVERIFY(lastingCovers(httpAsk("GET"), httpAsk("HEAD", "/other")));
        QVERIFY(!lastingCovers(httpAsk("GET"), httpAsk("POST")));
        QVERIFY(!lastingCovers(httpAsk("GET"), httpAsk("GET").set("body_size", 5)));
        QVERIFY(!lastingCovers(httpAsk("GET"), httpAsk("GET").set("host", "api.test:8443")));
        QVERIFY(!lastingCovers(
            httpAsk("GET"),
            httpAsk("GET").set("headers", Json::array({Json::array({"upgrade", "websocket"})}))));
        QVERIFY(covers({claim(httpAsk("GET")).forRun}, claim(httpAsk("POST"))));
    }

    void aPushIsGrantedByRepositoryAndRef() {
        const Json first = push("/acme/app.git", "refs/heads/fix");
        COMPARE_TEXT(claim(first).lasting.words(), "git push of refs/heads/fix to api.test:443/acme/app.git");
        QVERIFY(lastingCovers(first, first));
        QVERIFY(lastingCovers(first, with(httpAsk("GET", "/acme/app.git/info/refs?service=git-receive-pack"),
                                          {{"kind", "git"}, {"name", "push"}})));
        QVERIFY(!lastingCovers(first, push("/acme/app.git", "refs/heads/main")));
        QVERIFY(!lastingCovers(first, push("/acme/app.git/../other.git", "refs/heads/fix")));
        QVERIFY(!lastingCovers(httpAsk("POST"), first));
    }

    void aRuleIsKnownByItsTextAndNotItsNumber() {
        const std::string reads = "{host: api.test, verdict: ask}";
        const std::string admin = "{host: api.test, paths: [/admin], verdict: ask}";
        const auto under = [](const std::string& rules, const char* id) {
            return claim(httpAsk("GET", "/", id), "network: {rules: [" + rules + "]}");
        };
        const grants::Terms given = under(reads, "network.rules[0]").lasting;
        QVERIFY(covers({given}, under(admin + "," + reads, "network.rules[1]")));
        QVERIFY(!covers({given}, under(admin + "," + reads, "network.rules[0]")));
        QVERIFY(!covers({given}, claim(httpAsk("GET"))));
    }

    void findingsMustBeNamed() {
        const auto finding = [](const char* kind, const char* id) {
            return httpAsk("POST").set("findings", Json::array({Json::object({{"kind", kind}, {"id", id}})}));
        };
        QVERIFY(!lastingCovers(httpAsk("POST"), finding("secret", "jwt")));
        QVERIFY(lastingCovers(finding("secret", "jwt"), finding("secret", "jwt")));
        QVERIFY(!lastingCovers(finding("secret", "jwt"), finding("secret", "aws-key")));
        VERIFY_CONTAINS(claim(finding("secret", "jwt")).lasting.words(), "jwt");
        QVERIFY(claim(finding("canary", "TOKEN")).lasting.permits.empty());
    }

    void whatIsNotUnderstoodOrNarrowedEndsWithTheRun() {
        for (const char* rule : {"unparsed", "threat.narrow"}) {
            const grants::Claim asked = claim(httpAsk("POST", "/", rule));
            QVERIFY(asked.lasting.permits.empty() && !asked.limit.empty());
            QVERIFY(covers({asked.forRun}, asked));
            QVERIFY(!covers({claim(httpAsk("POST")).lasting}, asked));
        }
    }

    void aToolIsGrantedByServerAndName() {
        QVERIFY(lastingCovers(call("files", "read"), call("files", "read")));
        QVERIFY(!lastingCovers(call("files", "read"), call("files", "delete")));
        QVERIFY(!lastingCovers(call("files", "read"), call("mail", "read")));
        QVERIFY(!lastingCovers(call("files", "read"), with(call("files", "read"), {{"opaque", true}})));
        QVERIFY(claim(call("files", "*")).lasting.permits.empty());
    }

    void aHostGrantLeavesTheToolRuleBehindItAsking() {
        const auto rules = policy::parse("tools: {default: ask}", "policy.yaml");
        const Json body =
            Json::object({{"method", "tools/call"}, {"params", Json::object({{"name", "rm"}})}});
        const policy::Decision decision =
            policy::decide(rules, HttpRequest{"POST", Url::parse("https://api.test/"), {}, body.dump()});
        COMPARE_TEXT(decision.rule, "network.default");
        const Json hidden = httpAsk("POST").set("also_asking", Json::strings(decision.alsoAsking));
        QVERIFY(!covers({claim(httpAsk("POST")).forRun}, claim(hidden)));
    }

    void sqlIsGrantedByKindAndDatabase() {
        const auto sql = [](const char* text, const char* url = "postgres://db:5432/app") {
            return Json::object({{"kind", "sql"},
                                 {"rule", "sql.default"},
                                 {"url", url},
                                 {"operations", operations::describeSql(text)}});
        };
        QVERIFY(lastingCovers(sql("INSERT INTO a VALUES (1)"), sql("INSERT INTO b VALUES (2)")));
        QVERIFY(!lastingCovers(sql("SELECT 1"), sql("SELECT 1; DROP TABLE a")));
        QVERIFY(!lastingCovers(sql("SELECT 1"), sql("SELECT 1", "postgres://db:5432/live")));
    }

    void aChainNeedsAGrantForEachCommand() {
        const grants::Terms pushes = claim(command({"git push"})).lasting;
        const grants::Claim chain = claim(command({"git push", "npm publish"}));
        QVERIFY(!covers({pushes}, chain));
        QVERIFY(covers({pushes, claim(command({"npm publish"})).lasting}, chain));
    }

    void aCommandWithNoMatchIsGrantedByDigestForTheRunAlone() {
        const grants::Claim heredoc = claim(command({}));
        QVERIFY(heredoc.lasting.permits.empty());
        VERIFY_LACKS(heredoc.forRun.toJson().dump(), "the whole text");
        QVERIFY(covers({heredoc.forRun}, heredoc));
        QVERIFY(!covers({heredoc.forRun}, claim(command({}, "another"))));
        VERIFY_LACKS(grants::claimOf(command({"login hunter2"}), {}, true).forRun.toJson().dump(), "hunter2");
    }

    void anEditIsGrantedByPath() {
        const auto edit = [](const std::vector<std::string>& paths) {
            return Json::object(
                {{"kind", "edit"}, {"rule", "edits.default"}, {"paths", Json::strings(paths)}});
        };
        QVERIFY(lastingCovers(edit({"a.txt", "b.txt"}), edit({"b.txt"})));
        QVERIFY(!lastingCovers(edit({"a.txt"}), edit({"a.txt", "b.txt"})));
        QVERIFY(claim(edit({"**"})).lasting.permits.empty());
    }

    /// Each rule is loaded as a policy, which must allow whatever the grant covers.
    void aGrantNeverCoversMoreThanItsRuleAllows() {
        std::mt19937 random(7);
        const auto pick = [&random](const std::vector<std::string>& from) {
            return from[random() % from.size()];
        };
        const auto anyRequest = [&] {
            const std::string command = std::string(40, '0') + " " + std::string(40, '1') + " refs/heads/" +
                                        pick({"main", "next"}) + std::string(1, '\0');
            const std::string target =
                pick({"/", "/graphql", "/x.git/git-receive-pack", "/y.git/git-receive-pack",
                      "/x.git/git-upload-pack", "/x.git/info/refs?service=git-upload-pack"});
            HttpRequest request{
                pick({"GET", "POST", "POST", "DELETE"}),
                Url::parse("https://" + pick({"api.test", "api.test", "api.test:8443"}) + target)};
            if (request.method == "POST" && target == "/graphql") {
                request.body =
                    Json::object({{"query", pick({"{a}", "{a b}", "mutation{a}", "mutation{b}"})}}).dump();
                request.headers = {{"Content-Type", "application/json"}};
            } else if (request.method == "POST" && target.ends_with("-pack")) {
                request.body = "0066" + command + "0000";
                request.headers = {{"Content-Type", "application/x-" + target.substr(7) + "-request"}};
            }
            const Json ask = httpAsk(request.method)
                                 .set("url", request.url.toString())
                                 .set("host", request.url.endpoint.toString())
                                 .set("body_size", request.body.size())
                                 .set("operations", operations::describeRequest(request, request.body));
            return std::pair(request, grants::claimOf(ask, {}));
        };
        int covered = 0;
        for (int round = 0; round < 60; ++round) {
            const grants::Claim first = anyRequest().second;
            const grants::Terms& terms = first.lasting.permits.empty() ? first.forRun : first.lasting;
            QVERIFY2(covers({terms}, first), terms.rule().c_str());
            const auto rules = policy::parse(terms.rule() + "\ninspect: {secrets: off}", "grant.yaml");
            for (int step = 0; step < 30; ++step) {
                if (const auto [request, later] = anyRequest(); covers({terms}, later)) {
                    ++covered;
                    QVERIFY2(policy::decide(rules, request).verdict == Verdict::Allow,
                             (terms.rule() + "\n" + request.method + " " + request.url.toString()).c_str());
                }
            }
        }
        QVERIFY(covered > 100);
    }
};

NODGATE_TEST(ClaimTest, "claim")
#include "claim_test.moc"
