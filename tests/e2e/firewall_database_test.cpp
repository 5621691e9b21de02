#include "core/base/text.h"
#include "core/localserver/wire.h"
#include "core/proxy/database/postgres_wire.h"
#include "tests/harness/home.h"

#include <QUrl>

using namespace nodgate;

/// The real PostgreSQL server, with TLS and SCRAM, behind the gate of a live run.
class FirewallDatabaseTest : public QObject {
    Q_OBJECT

    using Message = proxy::postgres::Message;

    std::optional<test::TempDir> m_cluster;
    std::optional<test::Home> m_home;
    std::string m_programs;
    std::string m_port;

    void administer(const std::string& script) const {
        const test::OrdinaryUser user;
        test::outputOf({.arguments = {"sh", "-ec", "PATH=" + m_programs + ":$PATH; " + script},
                        .directory = m_cluster->path()});
    }

    fs::path policy(const std::string& selecting = "allow", const std::string& connecting = "allow") const {
        const std::string route = "'127.0.0.1:" + m_port + "'";
        return m_home->write(
            "policy.yaml",
            "version: 1\nthreat: off\nnetwork:\n  default: deny\n  trust: [" +
                (m_cluster->path() / "data/server.crt").string() + "]\n  resolve: {'db.test:5432': " + route +
                ", 'second.test:5432': " + route + "}\n  rules:\n" +
                "    - {host: db.test, protocol: postgres, verdict: " + connecting + "}\n" +
                "    - {host: second.test, protocol: postgres, verdict: allow}\n" +
                "sql:\n  default: allow\n  rules: [{statements: [drop], verdict: deny}, "
                "{statements: [select], verdict: " +
                selecting +
                "}, {statements: [delete], verdict: ask}, {statements: [system], verdict: allow}]\n");
    }

    std::string psql(const std::string& script, const std::string& runtime = "sandbox") const {
        const std::string start =
            "export PGUSER=owner PGPASSWORD=word PGDATABASE=postgres; q='psql -XAt -P pager=off'; ";
        return replaced(
            m_home->run(start + script, {"--policy", policy(), "--runtime", runtime, "--unattended"}).out,
            "\r", "");
    }

    static std::string ended(const std::string& text) { return proxy::postgres::terminated(text); }
    static std::string query(const std::string& sql) { return Message{'Q', ended(sql)}.encoded(); }
    static std::string sync() { return Message{'S'}.encoded(); }

    static std::string parse(const std::string& name, const std::string& sql) {
        return Message{'P', ended(name) + ended(sql) + std::string(2, '\0')}.encoded();
    }

    /// Bind and Execute.
    static std::string execute(const std::string& name, const std::string& value = {}) {
        const std::string values =
            value.empty() ? std::string(2, '\0')
                          : std::string("\0\1", 2) + proxy::postgres::int32(value.size()) + value;
        return Message{'B', ended("") + ended(name) + std::string(2, '\0') + values + std::string(2, '\0')}
                   .encoded() +
               Message{'E', std::string(5, '\0')}.encoded();
    }

    /// The types of the replies up to ReadyForQuery, with the rule after each refusal.
    static std::string replies(localserver::Wire& wire, const std::string& sent = {}) {
        wire.write(sent);
        std::string types;
        std::string& input = wire.input();
        while (!types.ends_with('Z')) {
            const std::size_t size =
                5 + (input.size() < 5 ? 0 : proxy::postgres::bodySize(input.substr(0, 5)));
            if (input.size() >= size) {
                const std::string message = input.substr(0, size);
                const std::size_t rule = message.find("by nodgate (");
                types += message.front();
                types += rule == std::string::npos
                             ? ""
                             : message.substr(rule + 11, message.find(')', rule) - rule - 10);
                input.erase(0, size);
            } else if (!wire.fill()) {
                break;
            }
        }
        return types;
    }

    /// Starts a host run, and logs in through its gate by way of CONNECT.
    localserver::Wire connect(std::string& run) const {
        run = m_home->start("echo \"$HTTP_PROXY end\"; sleep 300",
                            {"--runtime", "host", "--policy", policy(), "--unattended"});
        m_home->awaitOutput(run, " end");
        const QUrl gate(QString::fromStdString(split(m_home->output({"transcript", run}), ' ').front()));
        localserver::Wire wire(localserver::connectToLoopback(gate.port()));
        wire.write("CONNECT db.test:5432 HTTP/1.1\r\nProxy-Authorization: Basic " +
                   gate.userInfo().toUtf8().toBase64().toStdString() + "\r\n\r\n");
        http::Parser head(http::Parser::Kind::ResponseWithoutBody);
        wire.readHead(head);
        replies(wire,
                proxy::postgres::Startup{3 << 16, {{"user", "trusted"}, {"database", "postgres"}}}.encoded());
        return wire;
    }

private Q_SLOTS:
    void initTestCase() {
        m_programs = fs::directory_iterator("/usr/lib/postgresql")->path() / "bin";
        m_port = std::to_string(localserver::portOf(localserver::listenOnLoopback().get()));
        {
            const test::OrdinaryUser user;
            m_cluster.emplace();
        }
        administer("echo word >password; initdb -N -U owner --pwfile password -A scram-sha-256 -E UTF8 "
                   "--no-locale data; "
                   "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=db.test "
                   "-addext subjectAltName=DNS:db.test -keyout data/server.key -out data/server.crt; "
                   "sed -i '1i host all trusted 127.0.0.1/32 trust' data/pg_hba.conf; "
                   "echo 'CREATE ROLE trusted LOGIN SUPERUSER; CREATE TABLE users (name text)' | postgres "
                   "--single -D data postgres; "
                   "pg_ctl -w -D data -l log -o \"-h 127.0.0.1 -k '' -F -l -p " +
                   m_port + "\" start");
    }

    void cleanupTestCase() { administer("pg_ctl -D data -m immediate stop"); }
    void init() { m_home.emplace(false); }
    void cleanup() { m_home.reset(); }

    void selectPassesAndDropIsRefusedOnOneConnection() {
        const std::string out =
            psql("$q -c 'CREATE TEMP TABLE mine AS SELECT 6 * 7 AS n' -c 'SELECT n FROM mine' "
                 "-c 'DROP TABLE users' -c 'SELECT n + 1 FROM mine' "
                 "-c 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()'");
        VERIFY_CONTAINS(out, "42\nERROR:  refused by nodgate (sql.rules[0]): ");
        VERIFY_CONTAINS(out, "\n43\nt\n");
        const std::vector<Json> receipts = m_home->events(m_home->lastRun(), "sql");
        QCOMPARE(receipts.size(), 5U);
        COMPARE_TEXT(receipts[2]["summary"].str(), "DROP TABLE users");
        for (const Json& receipt : receipts) {
            const Json action = Json::object({{"kind", "sql"}, {"statement", receipt["summary"]}});
            const Json verdict =
                Json::parse(m_home->nodgate({"check", "--policy", policy()}, action.dump()).out);
            QCOMPARE(verdict["verdict"], receipt["verdict"]);
            QCOMPARE(verdict["rule"], receipt["rule"]);
        }
    }

    void scansWhatIsCopiedAndKeepsTheServerReadingAsTheParserDoes() {
        const std::string out = psql(
            "seq -f 'user %g' 50000 | $q -c 'COPY users FROM STDIN'; $q -c 'COPY users TO STDOUT' | wc -l; "
            "echo AKIA''QW4RT7YUPL3KJH6G | $q -c 'COPY users FROM STDIN' -c 'SELECT count(*) + 1 FROM "
            "users'; "
            "$q -c 'SET standard_conforming_strings = off' -c \"SELECT 'a\\\\''; DROP TABLE users; --'\"; "
            "PGCLIENTENCODING=SJIS $q -c \"SELECT 'é'\"; $q -c \"SELECT 'é\\\\'\"");
        VERIFY_CONTAINS(out, "COPY 50000\n50000\nERROR:  refused by nodgate (inspect.secrets)");
        VERIFY_CONTAINS(out, "50001\nSET\nERROR:  refused by nodgate (sql.protocol)");
        QCOMPARE(QByteArray::fromStdString(out).count("(sql.protocol)"), 2);
        VERIFY_CONTAINS(out, "\né\\\n");
    }

    void aHostRunNeedsItsPasswordAndEachTargetItsRule() {
        const std::string out =
            psql("$q -c 'SELECT 6 * 7'; PGOPTIONS= $q -l; $q 'replication=database' -c IDENTIFY_SYSTEM; "
                 "for host in second.test third.test; do PGOPTIONS=\"$PGOPTIONS -c nodgate.target=$host\" $q "
                 "-l; done; "
                 "$q -c 'SELECT pg_sleep(50)' & "
                 "until $q -c 'SELECT wait_event FROM pg_stat_activity' | grep -q PgSleep; do :; done; "
                 "kill -INT $!; wait",
                 "host");
        for (const char* part :
             {"42\n", "(proxy.password)", "connection parameter replication",
              "TLS with second.test:5432 failed", "(network.default)", "canceling statement"}) {
            VERIFY_CONTAINS(out, part);
        }
    }

    void followsTheExtendedProtocol() {
        std::string run;
        localserver::Wire wire = connect(run);
        const std::string select = parse("", "SELECT 1") + execute("");
        wire.write(select + parse("", "DROP TABLE users") + execute("") + select + sync() + select + sync());
        COMPARE_TEXT(replies(wire), "12DCE(sql.rules[0])Z");
        COMPARE_TEXT(replies(wire), "12DCZ");

        COMPARE_TEXT(replies(wire, parse("echo", "SELECT $1::text") + execute("echo", "hello") + sync()),
                     "12DCZ");
        COMPARE_TEXT(replies(wire, execute("echo", std::string("AKIA") + "QW4RT7YUPL3KJH6G") + sync()),
                     "E(inspect.secrets)Z");
        COMPARE_TEXT(replies(wire, Message{'F', std::string(10, '\0')}.encoded()), "E(sql.protocol)Z");

        const std::string copy = parse("", "COPY users FROM STDIN") + execute("") + sync();
        COMPARE_TEXT(replies(wire, copy + Message{'d', "row\n"}.encoded() + Message{'c'}.encoded() + sync()),
                     "12GCZ");

        // The server reports a changed setting only at the next Sync.
        const std::string unsettle = parse("", "SET standard_conforming_strings = off") + execute("");
        COMPARE_TEXT(replies(wire, unsettle + parse("", "SELECT 'a\\'") + sync()), "12CE(sql.protocol)Z");

        m_home->output({"policy", "set", run, policy("deny")});
        COMPARE_TEXT(replies(wire, parse("echo", "SHOW port") + sync()), "EZ");
        COMPARE_TEXT(replies(wire, execute("echo", "hello") + sync()), "E(sql.rules[1])Z");
        COMPARE_TEXT(replies(wire, query("SHOW port")), "TDCZ");
        m_home->output({"policy", "set", run, policy("allow", "deny")});
        COMPARE_TEXT(replies(wire), "E(network.rules[0])");
    }

    void anAnswerLetsOneStatementRun() {
        const std::string run =
            m_home->start("psql -XAt -U trusted postgres -c \"DELETE FROM users WHERE name = 'none'\"",
                          {"--policy", policy()});
        const Json approval = m_home->awaitApproval();
        VERIFY_CONTAINS(approval["summary"].str(), "DELETE FROM users");
        m_home->output({"approve", approval["id"].str()});
        m_home->awaitOutput(run, "DELETE 0");
    }
};

NODGATE_TEST(FirewallDatabaseTest, "firewall_database")
#include "firewall_database_test.moc"
