#include "core/policy/decide.h"
#include "core/policy/glob.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

#include <QUrl>

using namespace nodgate;

class PathsTest : public QObject {
    Q_OBJECT

    static bool fires(Verdict verdict, const std::string& pattern, const std::string& target) {
        policy::Policy rules;
        rules.inspect.secrets = policy::InspectMode::Off;
        rules.network.rules.push_back({.id = "it", .host = "*", .paths = {pattern}, .verdict = verdict});
        return policy::decide(rules, HttpRequest{"GET", Url::parse("http://a.test" + target)}).rule == "it";
    }

    /// The definition, by trying every split.
    static bool slowMatch(std::string_view pattern, std::string_view path) {
        if (pattern.empty()) {
            return path.empty();
        }
        if ((pattern == "/**" || pattern.starts_with("/**/")) && slowMatch(pattern.substr(3), path)) {
            return true;
        }
        if (pattern[0] != '*') {
            return path.starts_with(pattern[0]) && slowMatch(pattern.substr(1), path.substr(1));
        }
        const std::size_t stars = std::min(pattern.find_first_not_of('*'), pattern.size());
        return slowMatch(pattern.substr(stars), path) ||
               (!path.empty() && (stars > 1 || path[0] != '/') && slowMatch(pattern, path.substr(1)));
    }

private Q_SLOTS:
    void globsKnowSegments() {
        QVERIFY(policy::globMatches("/repos/**", "/repos"));
        QVERIFY(policy::globMatches("/repos/**", "/repos/a/b"));
        QVERIFY(!policy::globMatches("/repos/**", "/repository"));
        QVERIFY(policy::globMatches("/a/*.js", "/a/b.js"));
        QVERIFY(!policy::globMatches("/a/*.js", "/a/b/c.js"));
        QVERIFY(policy::globMatches("/**/.env", "/.env"));
        QVERIFY(!policy::globMatches("/**/.env", "/a.env"));
    }

    void globsAgreeWithTheirDefinition() {
        std::mt19937 random(5);
        for (int round = 0; round < 20'000; ++round) {
            const std::string pattern = "/" + test::randomText(random, {"a", "b", "/", "*", "/**"}, 5);
            const std::string path = "/" + test::randomText(random, {"a", "b", "/"}, 6);
            QVERIFY2(policy::globMatches(pattern, path) == slowMatch(pattern, path),
                     qPrintable(QString("%1 %2").arg(pattern.c_str(), path.c_str())));
        }
    }

    // A matcher that backtracks would never finish this.
    void globsDoNotBacktrack() {
        QVERIFY(!policy::globMatches("/**a**a**a**a**a**a**a**a**a**a**b", "/" + std::string(20'000, 'a')));
    }

    void anAllowRuleHoldsForEveryReading() {
        for (const char* path : {"/allowed", "/allowed/", "/allowed/a/../b", "/allowed//a;v=1",
                                 "/allowed/@scope%2fname", "/allowed/a%20b/100%", "/allowed/x?to=/../../y"}) {
            QVERIFY2(fires(Verdict::Allow, "/allowed/**", path), path);
        }
        for (const char* path :
             {"/allowed/../other", "/allowed/..", "/allowed/%2e%2E/other", "/allowed/..%2fother",
              "/allowed/%252e%252e/other", "/allowed/..\\other", "/allowed/..%5Cother", "/allowed/..;x/other",
              "/allowed//../other", "/allowed/a%2fb/%2e%2e/%2e%2e/other", "/allowed/.%09./other",
              "/allowed/..%20/other", "/allowed/..%00/a", "/allowed/%c0%ae%c0%ae/other",
              "/allowed/%u002e%u002e/other", "/other/../allowed/a", "/allowed%2fa", "/Allowed/a"}) {
            QVERIFY2(!fires(Verdict::Allow, "/allowed/**", path), path);
        }
        QVERIFY(fires(Verdict::Allow, "/**", "/@scope%2fname"));
        QVERIFY(!fires(Verdict::Allow, "/*", "/@scope%2fname"));
    }

    void aRestrictingRuleFiresOnAnyReading() {
        for (const Verdict verdict : {Verdict::Ask, Verdict::Deny}) {
            for (const char* path : {"/admin", "/admin/", "/ADMIN", "//admin", "/./admin", "/x/../admin",
                                     "/%61dmin", "/%2561dmin", "/x/..%2fadmin", "/x\\..\\admin", "/admin;x",
                                     "/admin%00.png", "/admin%20", "//host/admin", "/admin?x"}) {
                QVERIFY2(fires(verdict, "/admin", path), path);
            }
            for (const char* path : {"/administer", "/x/admin", "/x?/admin", "/@scope%2fname"}) {
                QVERIFY2(!fires(verdict, "/admin", path), path);
            }
        }
    }

    void aPatternMayHoldEscapes() {
        QVERIFY(fires(Verdict::Allow, "/projects/a%2Fb/**", "/projects/a%2fb/issues"));
        QVERIFY(!fires(Verdict::Allow, "/projects/a%2Fb/**", "/projects/a/b/issues"));
        QVERIFY(fires(Verdict::Deny, "/projects/a%2Fb/**", "/projects/a/b/issues"));
        QVERIFY(fires(Verdict::Allow, "/my café/*", "/my%20caf%C3%A9/menu"));
    }

    void aPathWithTooManyReadingsMayBeAnyPath() {
        std::string path = "/allowed/%";
        for (int layer = 0; layer < 200; ++layer) {
            path += "25";
        }
        QVERIFY(!fires(Verdict::Allow, "/allowed/**", path));
        QVERIFY(fires(Verdict::Allow, "/**", path));
        QVERIFY(fires(Verdict::Deny, "/admin", path));
    }

    void noAllowedPathLeavesItsFolderForAnotherParser() {
        std::mt19937 random(6);
        int escapes = 0;
        for (int round = 0; round < 2000; ++round) {
            const std::string path =
                "/in/" + test::randomText(random, {"a", "/", "/", "..", "../", ".", "%2e", "%2f"}, 6);
            const fs::path file = QUrl::fromPercentEncoding(path.c_str()).toStdString();
            if (!isWithin(file, "/in")) {
                QVERIFY2(!fires(Verdict::Allow, "/in/**", path), path.c_str());
                QVERIFY2(fires(Verdict::Deny, file.lexically_normal().string(), path), path.c_str());
                ++escapes;
            }
        }
        QVERIFY(escapes > 100);
    }
};

NODGATE_TEST(PathsTest, "paths")
#include "paths_test.moc"
