#include "core/drafting/folders.h"
#include "core/drafting/replay.h"
#include "core/drafting/suggest.h"
#include "core/operations/describe.h"
#include "core/operations/sql.h"
#include "tests/integration/drafting/verdicts.h"
#include "tests/support/test.h"

using namespace nodgate;

class ReceiptsTest : public QObject {
    Q_OBJECT

    drafting::History m_history;

    static policy::Policy written(const std::string& text) { return policy::parse(text, "test.yaml"); }

    static HttpRequest push(const std::string& branch) {
        const std::string command =
            std::string(40, '0') + " " + std::string(40, 'a') + " refs/heads/" + branch;
        const QString length = QString::number(command.size() + 4, 16).rightJustified(4, '0');
        return test::requestFor("POST https://h.test/r/git-receive-pack",
                                length.toStdString() + command + "0000");
    }

    static HttpRequest graphql(const char* document) {
        return test::requestFor("POST https://h.test/api", test::graphqlBody(document));
    }

    void record(const char* kind, Json detail, const char* verdict = "allow", const char* by = "policy") {
        const std::size_t number = m_history.decisions().size() + 1;
        m_history.add(Json::object({{"seq", number},
                                    {"kind", kind},
                                    {"verdict", verdict},
                                    {"by", by},
                                    {"detail", detail.set("request", number)}}));
    }

    static Json detailOf(const HttpRequest& request) {
        const bool named = operations::resemblesGitOrGraphql(request);
        return Json::object(
            {{"method", request.method},
             {"url", request.url.toString()},
             {"body_size", request.body.size()},
             {"operations", named ? operations::describeRequest(request, request.body) : Json()}});
    }

    void recordOperations() {
        record("http", detailOf(push("work")));
        record("http", detailOf(graphql("mutation Add { addNote(text: \"private\") }")));
        record("mcp", Json::object({{"host", "files"},
                                    {"operations", operations::describeToolCalls(
                                                       "files", test::toolCall("", "read").messages[0])}}));
        record("sql", Json::object({{"operations", operations::describeSql("DELETE FROM private")}}));
    }

    drafting::Replayed replayed(std::size_t at, const std::string& next,
                                const std::string& old = "version: 1") {
        return drafting::replay(m_history.decisions().at(at), written(old), written(next));
    }

private Q_SLOTS:
    void init() { m_history = {}; }

    void commandsAndEditsAreReplayedAndSuggested() {
        const auto command = [](const char* text, const char* via) {
            return Json::object({{"command", text}, {"via", via}});
        };
        record("command", command("cd a && npm test -- x", "hook"), "allow", "grant");
        record("command", command("sh -c 'git push'", "exec"));
        record("command", command("git push …", "hook"));
        record("edit", Json::object({{"paths", Json::strings({"src/a.c"})}}), "allow", "grant");
        record("command", command("rm a", "hook"), "deny", "unattended");
        const std::string next =
            "commands: {rules: [{match: npm test, verdict: deny}, {match: git, verdict: deny}]}\n"
            "edits: {rules: [{paths: [src], verdict: deny}]}";
        COMPARE_TEXT(replayed(0, next).rule, "commands.rules[0]");
        QCOMPARE(replayed(1, next).verdict, Verdict::Allow);
        VERIFY_CONTAINS(replayed(2, next).gap, "not recorded in full");
        COMPARE_TEXT(replayed(3, next).rule, "edits.rules[0]");
        const auto draft =
            drafting::suggest(m_history, written("commands: {default: ask}\nedits: {default: ask}"));
        VERIFY_CONTAINS(policy::canonicalText(draft.policy),
                        "    - {match: \"npm test\", verdict: allow}\nedits:\n  default: ask\n  rules:\n"
                        "    - {paths: [\"src/a.c\"], verdict: allow}\n");
        QCOMPARE(draft.policy.commands.rules.size(), 1U);
    }

    void operationsHoldNamesAndNoValues() {
        recordOperations();
        for (const drafting::Recorded& recorded : m_history.decisions()) {
            QCOMPARE(recorded.operations.size(), 1U);
            VERIFY_LACKS(recorded.operations[0].dump(), "private");
        }
        const Json tooLong = detailOf(push(std::string(operations::longestDescribedName, 'x')))["operations"];
        QCOMPARE(tooLong, Json::array({Json::object({{"kind", "git"}, {"opaque", true}})}));
    }

    void onlyTheRecordedOperationsAreSuggested() {
        recordOperations();
        record("http", detailOf(push("*")));
        const policy::Policy rules = drafting::suggest(m_history, {}).policy;
        QVERIFY(test::allows(rules, push("work")));
        QVERIFY(!test::allows(rules, push("main")));
        QVERIFY(test::allows(rules, graphql("mutation { addNote }")));
        QVERIFY(!test::allows(rules, graphql("mutation { dropNote }")));
        QVERIFY(test::allows(rules, test::toolCall("files", "read")));
        QVERIFY(!test::allows(rules, test::toolCall("files", "write")));
        QVERIFY(!test::allows(rules, test::toolCall("other", "read")));
        QVERIFY(test::allows(rules, SqlText{"DELETE FROM t"}));
        QVERIFY(!test::allows(rules, SqlText{"DROP TABLE t"}));
    }

    void aFullFolderIsGeneralisedUnlessItHoldsADenial() {
        const auto allowsOther = [this](const std::string& path) {
            return test::allows(drafting::suggest(m_history, {}).policy,
                                test::requestFor("GET https://h.test" + path));
        };
        for (std::size_t count = 0; count <= drafting::mostExactEntries; ++count) {
            QVERIFY(!allowsOther("/pkg/other"));
            record("http", detailOf(test::requestFor("GET https://h.test/pkg/" + std::to_string(count))));
        }
        QVERIFY(allowsOther("/pkg/other"));
        QVERIFY(!allowsOther("/pkg/other/deeper") && !allowsOther("/other"));
        record("http", detailOf(test::requestFor("GET https://h.test/pkg/bad")), "deny");
        QVERIFY(!allowsOther("/pkg/bad") && allowsOther("/pkg/7"));
    }

    void findingsAreReplayedAndNeverSuggestedFromAudit() {
        Json detail = detailOf(test::requestFor("POST https://h.test/leak", "x")).set("would", "deny");
        detail.set("findings", Json::array({Finding{"secret", "github-token", "body", "a token"}.toJson()}));
        record("http", detail, "allow", "audit");
        QVERIFY(drafting::suggest(m_history, {}).policy.network.rules.empty());
        QCOMPARE(m_history.decisions()[0].verdict, Verdict::Deny);
        COMPARE_TEXT(replayed(0, "extends: open").rule, "inspect.secrets");
        QCOMPARE(replayed(0, "{extends: open, inspect: {secrets: warn}}").verdict, Verdict::Allow);
    }

    void operationsAreReplayed() {
        recordOperations();
        const std::string next =
            "extends: open\nnetwork:\n  rules:\n"
            "    - {host: h.test, git: [push], refs: [work], verdict: ask}\n"
            "    - {host: h.test, graphql: [mutation], operations: [Add], verdict: ask}\n"
            "tools: {rules: [{tool: read, verdict: ask}]}\n"
            "sql: {default: allow, rules: [{statements: [delete], verdict: ask}]}\n";
        for (std::size_t at = 0; at < m_history.decisions().size(); ++at) {
            QCOMPARE(replayed(at, next).verdict, Verdict::Ask);
            COMPARE_TEXT(replayed(at, next).gap, "");
            QCOMPARE(replayed(at, "{extends: open, sql: {default: allow}}").verdict, Verdict::Allow);
        }
        VERIFY_CONTAINS(replayed(2, "tools: {rules: [{arguments: {a: b}, verdict: deny}]}").gap, "arguments");
        VERIFY_CONTAINS(replayed(0, "extends: open", "inspect: {secrets: 'off'}").gap, "inspects for more");
    }

    void everyKindOfStatementIsReplayed() {
        for (const std::string& name : operations::sqlNames()) {
            m_history = {};
            const Json operation = Json::object({{"kind", "sql"}, {"name", name}});
            record("sql", Json::object({{"operations", Json::array({operation})}}));
            const std::string next =
                "sql: {default: allow, rules: [{statements: [" + name + "], verdict: deny}]}";
            COMPARE_TEXT(name + replayed(0, next).rule, name + "sql.rules[0]");
        }
    }
};

NODGATE_TEST(ReceiptsTest, "receipts")
#include "receipts_test.moc"
