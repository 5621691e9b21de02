#include "core/base/text.h"
#include "core/drafting/openshell.h"
#include "tests/harness/home.h"
#include "tests/integration/drafting/verdicts.h"

#include <QRegularExpression>

#include <random>

using namespace nodgate;

class ImportTest : public QObject {
    Q_OBJECT

    static constexpr const char* fixture = DRAFTING_FIXTURES "/openshell.yaml";

    policy::Policy m_policy;
    std::string m_notes;

    static drafting::Draft imported(const std::string& text) {
        return drafting::importOpenShell(text, "in.yaml", [](const fs::path&, bool) {});
    }

    static std::string withEndpoint(const std::string& keys) {
        return "version: 1\nnetwork_policies:\n  p:\n    binaries: [{path: /bin/x}]\n    endpoints:\n"
               "      - {host: h.test, " +
               keys + "}\n";
    }

private Q_SLOTS:
    void initTestCase() {
        const test::Outcome outcome =
            test::Home().nodgate({"policy", "import", "--from", "openshell", fixture});
        QCOMPARE(outcome.status, 0);
        m_policy = policy::parse(outcome.out, "imported");
        m_notes = outcome.err;
    }

    void whatOpenShellAllowsIsAllowed() {
        for (const char* line :
             {"DELETE https://plain.test/x", "GET http://ports.test:8080/", "GET https://a.b.deep.test/",
              "GET https://10.1.2.3/", "GET https://exempt.filtered.test/", "GET https://both.test/",
              "GET https://rules.test/docs/", "HEAD https://rules.test/docs/a/b",
              "POST https://rules.test/teams/a/notes", "PUT https://rules.test/v2/item",
              "GET https://rules.test/find?tag=v1.2&tag=stable", "PATCH https://limited.test/repos/a/reviews",
              "DELETE https://scoped.test/api/x", "POST https://one.wide.test/",
              "GET https://one.label.test/", "POST https://mixed.test/rest",
              "GET https://talk.test/socket"}) {
            QVERIFY2(test::allows(m_policy, test::requestFor(line)), line);
        }
    }

    void nothingIsWidened() {
        for (const std::string& line : split(
                 "GET http://plain.test/,GET https://sub.plain.test/,GET https://api.anthropic.com/,"
                 "GET http://ports.test:1/,GET http://ports.test:6443/,GET https://deep.test/,"
                 "GET https://a.b.label.test/,GET https://x.part.test/,GET https://pinned.test/,"
                 "GET https://any.test:8443/,GET https://192.168.1.1/,GET https://127.0.0.1/,"
                 "GET https://localhost/,GET https://a.filtered.test/,GET https://nobody.test/,"
                 "GET https://rules.test/docs,POST https://rules.test/teams/a/b/notes,"
                 "PUT https://rules.test/v3/item,PUT https://rules.test/xyz/item,GET https://rules.test/find,"
                 "GET https://rules.test/find?tag=v1.2.3,DELETE https://limited.test/,"
                 "POST https://limited.test/repos/a/reviews,POST https://limited.test/repos/a/b/reviews,"
                 "HEAD https://limited.test/key1,GET https://scoped.test/other,GET "
                 "https://unwritable.test/a;b,"
                 "DELETE https://one.wide.test/,GET https://listen.test/,POST https://mcp.test/,"
                 "GET http://db.test:5432/",
                 ',')) {
            QVERIFY2(!test::allows(m_policy, test::requestFor(line)), line.c_str());
        }
    }

    void binariesBecomePrograms() {
        const auto allowsProgram = [this](const char* line, const char* program) {
            HttpRequest request = test::requestFor(line);
            request.program = program;
            return test::allows(m_policy, request);
        };
        QVERIFY(allowsProgram("GET https://plain.test/", "/opt/a/bin/tool"));
        QVERIFY(!allowsProgram("GET https://plain.test/", "/opt/a/b/bin/tool"));
        QVERIFY(!allowsProgram("GET https://plain.test/", "/tmp/bare"));
        QVERIFY(!allowsProgram("POST https://both.test/", "/usr/bin/curl"));
    }

    void operationsAreCarriedOver() {
        const auto allowsDocument = [this](const std::string& host, const char* document) {
            return test::allows(
                m_policy, test::requestFor("POST https://" + host + "/graphql", test::graphqlBody(document)));
        };
        QVERIFY(allowsDocument("mixed.test", "{ me }"));
        QVERIFY(!allowsDocument("mixed.test", "mutation { addNote }"));
        QVERIFY(allowsDocument("graph.test", "mutation { addNote }"));
        QVERIFY(!allowsDocument("graph.test", "mutation { addNote addAdmin }"));
        QVERIFY(!allowsDocument("graph.test", "{ me }"));
        QVERIFY(test::allows(m_policy, DatabaseConnection{{"db.test", 5432}}));
        QVERIFY(test::allows(m_policy, SqlText{"SELECT 1"}));
        QVERIFY(!test::allows(m_policy, SqlText{"DROP TABLE t"}));
        QVERIFY(test::allows(m_policy, test::toolCall("mcp.test", "read_note")));
        QVERIFY(!test::allows(m_policy, test::toolCall("mcp.test", "send_note")));
    }

    void whatIsLeftOutIsNamed() {
        for (const char* named :
             {"landlock", "process", "network_middlewares.censor", "part.test", "allowed_ips", "nobody.test",
              "rules[3]", "unwritable.test", "listen.test", "mcp.test", "/no/such/folder", "/var/log",
              "match the program that sends a request"}) {
            VERIFY_CONTAINS(m_notes, named);
        }
    }

    void anImportedPolicyStartsARun() {
        const test::Home home;
        const test::TempDir shared;
        const fs::path file = shared.write("note", "shared words");
        const std::string text = replaced(readFile(fixture, 1 << 20), "/no/such/folder",
                                          shared.path().string() + ", " + home.path().string() + ", /absent");
        const std::string output =
            home.output({"policy", "import", "--from", "openshell", home.write("in.yaml", text)});
        QCOMPARE(policy::parse(output, "out").files.read, std::vector{shared.path().string()});
        VERIFY_CONTAINS(home.run("cat " + file.string(), {"--policy", home.write("out.yaml", output)}).out,
                        "shared words");
    }

    void aMalformedFileIsRefusedWithItsPlace() {
        for (const auto& [keys, key] : std::map<std::string, std::string>{
                 {"port: 0", "port"},
                 {"port: 1, acess: full", "acess"},
                 {"port: 1, protocol: rest", "protocol"},
                 {"port: 1, protocol: rest, access: all", "access"},
                 {"port: 1, protocol: rest, access: full, rules: []", "rules"}}) {
            VERIFY_CONTAINS(test::errorOf([&text = keys] { imported(withEndpoint(text)); }),
                            "in.yaml:6: network_policies.p.endpoints[0]." + key);
        }
        const test::Home home;
        const test::Outcome outcome =
            home.nodgate({"policy", "import", "--from", "openshell", home.write("in.yaml", "version: 2\n")});
        QCOMPARE(outcome.status, 2);
        COMPARE_TEXT(outcome.out, "");
        QCOMPARE(home.nodgate({"policy", "import", "--from", "other", fixture}).status, 2);
    }

    /// Whichever way OpenShell reads a `*`, an allow rule matches no more and a deny rule no less.
    void randomGlobsNeverWiden() {
        struct Piece {
            const char* glob;
            const char* least;
            const char* most;
        };
        const std::vector<Piece> pieces{{"a", "a", "a"},           {"/b", "/b", "/b"},
                                        {"a*", "a[^/]*", "a.*"},   {"/*/b", "/[^/]*/b", "/.*/b"},
                                        {"?", "[^/]", "."},        {"[ab]", "[ab]", "[ab]"},
                                        {"[!a]", "[^a/]", "[^a]"}, {"/**/a", "(/.*)?/a", "(/.*)?/a"}};
        std::mt19937 random(7);
        int allowed = 0;
        for (int round = 0; round < 150; ++round) {
            std::string glob = "/a";
            QString least = "^/a";
            QString most = least;
            for (auto count = 1 + random() % 3; count > 0; --count) {
                const Piece& piece = pieces[random() % pieces.size()];
                glob += piece.glob;
                least += piece.least;
                most += piece.most;
            }
            const std::string rule = "{method: PUT, path: '" + glob + "'}";
            const std::string rest = "port: 443, protocol: rest, ";
            const auto allowing =
                imported(withEndpoint(join({rest, "rules: [{allow: ", rule, "}]"}, ""))).policy;
            const auto denying =
                imported(withEndpoint(join({rest, "access: full, deny_rules: [", rule, "]"}, ""))).policy;
            for (int attempt = 0; attempt < 20; ++attempt) {
                std::string path = "/a";
                for (auto count = random() % 4; count > 0; --count) {
                    path += std::array{"a", "b", "/a", "/b"}.at(random() % 4);
                }
                const auto matches = [&path](const QString& pattern) {
                    return QRegularExpression(pattern + "$").match(path.c_str()).hasMatch();
                };
                const HttpRequest request = test::requestFor("PUT https://h.test" + path);
                allowed += test::allows(allowing, request) ? 1 : 0;
                QVERIFY2(!test::allows(allowing, request) || matches(least), (glob + path).c_str());
                QVERIFY2(!test::allows(denying, request) || !matches(most), (glob + path).c_str());
            }
        }
        QVERIFY(allowed > 20);
    }
};

NODGATE_TEST(ImportTest, "import")
#include "import_test.moc"
