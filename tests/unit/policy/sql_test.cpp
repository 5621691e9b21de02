#include "core/base/text.h"
#include "core/operations/sql.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

#include <set>

using namespace nodgate;

class SqlTest : public QObject {
    Q_OBJECT

    static std::string keywords(const std::string& text) {
        std::set<std::string> all;
        for (const operations::SqlOperation& operation : operations::readSql(text)) {
            all.insert(operation.keyword);
        }
        return join({all.begin(), all.end()}, " ");
    }
    static std::string judged(const std::string& section, const std::string& text) {
        return test::outcome(
            policy::decide(policy::parse("sql: {" + section + "}", "p.yaml"), SqlText{text}));
    }
    static std::string repeated(const std::string& text, std::size_t count) {
        return join(std::vector<std::string>(count, text), "");
    }

private Q_SLOTS:
    void namesAllThatAStatementDoes() {
        for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
                 {"SELECT 'DROP TABLE t; pg_read_file', \"DropStmt\" -- ; DROP TABLE t", "select"},
                 {"select $x$\"}\\\";drop$x$ /* /* */ drop */ from t union table u", "select"},
                 {"select lo_price, action, kind from t for update", "select"},
                 {"VALUES (1)", "select"},
                 {"SELECT 1;dRoP/**/TABLE t", "drop select"},
                 {"INSERT INTO t VALUES (1)", "insert"},
                 {"INSERT INTO t SELECT * FROM u", "insert select"},
                 {"INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 2", "insert update"},
                 {"WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d", "delete select"},
                 {"(WITH d AS (UPDATE t SET a = 1 RETURNING a) SELECT 1) UNION SELECT 2", "select update"},
                 {"MERGE INTO t USING u ON true WHEN MATCHED THEN DELETE", "delete merge"},
                 {"SELECT * INTO u FROM t", "create select"},
                 {"SELECT 1 INTO u UNION SELECT 2", "create select"},
                 {"EXPLAIN ANALYZE DELETE FROM t", "delete explain"},
                 {"PREPARE p AS UPDATE t SET a = 1; EXECUTE p", "execute prepare update"},
                 {"DECLARE c CURSOR FOR SELECT * FROM t; FETCH c; CLOSE c", "close declare fetch select"},
                 {"COPY t TO STDOUT", "copy"},
                 {"COPY (SELECT 1) TO PROGRAM 'id'", "copy system"},
                 {"COPY t FROM '/etc/hosts'", "copy system"},
                 {"SELECT pg_catalog.PG_READ_FILE('x')", "select system"},
                 {"SELECT U&\"lo\\005fexport\"(1, 'x')", "select system"},
                 {"SELECT ('x'::text).pg_read_file", "select system"},
                 {"SELECT * FROM dblink_exec('a', 'b')", "select system"},
                 {"SELECT 1 WHERE pg_terminate_backend(1)", "select system"},
                 {"SELECT set_config('a', 'b', false)", "select system"},
                 {"SELECT query_to_xml('x', true, true, '')", "select system"},
                 {"SELECT setval('s', 1)", "select update"},
                 {"UPDATE pg_settings SET setting = 'off'", "system update"},
                 {"SET search_path = a; SET client_encoding = 'UTF8'; SHOW ALL", "set show"},
                 {"SET standard_conforming_strings = off; SELECT 'on'", "select set system"},
                 {"SET NAMES 'SJIS'", "set system"},
                 {"SET ROLE admin", "set system"},
                 {"ALTER SYSTEM SET a = 1", "alter system"},
                 {"ALTER TABLE t ADD a int", "alter"},
                 {"ALTER TABLE t DROP COLUMN a", "alter drop"},
                 {"DROP DATABASE d; DROP ROLE r; DROP OWNED BY r", "drop"},
                 {"TRUNCATE t", "truncate"},
                 {"CREATE INDEX ON t (a); CREATE TABLE u (a int REFERENCES t ON DELETE CASCADE)", "create"},
                 {"CREATE FUNCTION f() RETURNS void AS 'DROP TABLE t' LANGUAGE sql", "create do"},
                 {"DO $$ BEGIN END $$; CALL p()", "call do"},
                 {"GRANT ALL ON t TO r", "grant"},
                 {"REVOKE r FROM s", "revoke"},
                 {"BEGIN; SAVEPOINT s; ROLLBACK TO s; END", "begin commit rollback savepoint"},
                 {"VACUUM t; ANALYZE t", "analyze vacuum"},
                 {" ; -- nothing", ""}}) {
            const std::string label = text + " => ";
            COMPARE_TEXT(label + keywords(text), label + expected);
        }
    }

    void theStrictestStatementWins() {
        const std::string rules = "rules: [{statements: [select, transaction], verdict: allow},"
                                  "{statements: [drop, rollback], verdict: deny}]";
        COMPARE_TEXT(judged(rules, "BEGIN; SELECT 1; COMMIT"), "allow sql.rules[0]");
        COMPARE_TEXT(judged(rules, "SELECT 1; DELETE FROM t"), "ask sql.default");
        COMPARE_TEXT(judged(rules, "DELETE FROM t; DROP TABLE t; SELECT 1"), "deny sql.rules[1]");
        COMPARE_TEXT(judged(rules, "ROLLBACK"), "deny sql.rules[1]");
        COMPARE_TEXT(judged("", "SELECT 1"), "ask sql.default");
        COMPARE_TEXT(judged("default: deny", ";"), "allow sql.empty");
    }

    void unreadCodeDoesNotSlipPastARule() {
        const std::string block = "DO $$ BEGIN DROP TABLE t; END $$";
        const std::string rules = "default: allow, rules: [{statements: [drop], verdict: deny}";
        COMPARE_TEXT(judged(rules + "]", block), "ask sql.default");
        COMPARE_TEXT(judged(rules + ", {statements: [do], verdict: allow}]", block), "allow sql.rules[1]");
        COMPARE_TEXT(judged("default: allow", block), "allow sql.default");
    }

    void whatCannotBeReadIsDenied() {
        for (const std::string& text :
             {std::string("SELEC 1"), std::string("SELECT '"), std::string("SELECT 1\0; DROP TABLE t", 23),
              std::string("SELECT '\x95\\'"), "SELECT 1" + std::string(operations::longestSql, ' '),
              "SELECT 1" + repeated("+1", 100'000), "SELECT 1,2" + repeated(" UNION SELECT 1,2", 20'000),
              "SELECT " + repeated("f(", 50'000)}) {
            COMPARE_TEXT(judged("default: allow", text), "deny unparsed");
        }
        VERIFY_LACKS(test::errorOf([] { operations::readSql("SELECT 'hunter2"); }), "hunter2");
    }

    void longStatementsAreReadUpToTheLimit() {
        COMPARE_TEXT(keywords("SELECT 1" + repeated("+1", operations::deepestSql - 10)), "select");
        COMPARE_TEXT(keywords("INSERT INTO t VALUES (0)" + repeated(", (-1::int, NULL)", 10'000)), "insert");
        COMPARE_TEXT(keywords(repeated("SELECT 1 + 1;", 5000)), "select");
    }

    void noSurroundingsHideADrop() {
        std::mt19937 random(7);
        const std::vector<std::string> pieces{"SELECT 1", "SELECT '\"{\\'", "SELECT \"a\"\"}\"",
                                              "/*;*/",    "--;\n",          "SELECT $$\":{$$",
                                              "BEGIN",    "SET a = 'on'",   ""};
        const auto statements = [&] {
            std::string text;
            for (auto count = random() % 4; count > 0; --count) {
                text += pieces[random() % pieces.size()] + ";";
            }
            return text;
        };
        for (int round = 0; round < 300; ++round) {
            const std::string before = statements();
            const std::string after = statements();
            VERIFY_CONTAINS(keywords(join({before, "DROP TABLE t;", after}, "")), "drop");
            VERIFY_LACKS(keywords(before + after), "drop");
        }
    }
};

NODGATE_TEST(SqlTest, "sql")
#include "sql_test.moc"
