#include "tests/support/test.h"
#include "tests/unit/inspect/samples.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

class ClearedTest : public QObject {
    Q_OBJECT

    static std::string described(const std::vector<Finding>& findings) {
        std::string text;
        for (const Finding& finding : findings) {
            text += finding.toJson().dump();
        }
        return text;
    }

private Q_SLOTS:
    void changesNoFinding() {
        std::vector<Header> pool{{"Accept", "*/*"}, {"User-Agent", "curl/8.1"}, {"Cookie", "theme=dark"}};
        for (const std::string& secret : {fake("ghp_<A36>"), fake("AKIA<U16>")}) {
            pool.push_back({"X-Note", secret});
            pool.push_back({"Cookie", "id=" + base64Url(secret)});
            pool.push_back({"Referer", broken(secret, 5, " ")});
            pool.push_back({secret, "1"});
        }
        std::mt19937 random(9);
        inspect::Cleared cleared;
        int withFindings = 0;
        for (int round = 0; round < 600; ++round) {
            std::vector<Header> headers{{"X-Request", std::to_string(round)}};
            while (random() % 3 != 0) {
                headers.push_back(pool[random() % (round % 2 == 0 ? 3 : pool.size())]);
            }
            const HttpRequest request = get("https://api.test/items", headers);
            const std::string alone = described(inspect::scanRequest(request));
            QCOMPARE(described(inspect::scanRequest(request, {.cleared = &cleared})), alone);
            withFindings += alone.empty() ? 0 : 1;
        }
        QVERIFY(withFindings > 100);
    }

    void aValueThatBecomesKnownIsFound() {
        inspect::Known known;
        inspect::Cleared cleared;
        const HttpRequest request = get("https://api.test/", {{"Accept", "plain old words"}});
        COMPARE_TEXT(idsOf(inspect::scanRequest(request, {.known = &known, .cleared = &cleared})), "");
        known.addSecret("PHRASE", "plain old words");
        COMPARE_TEXT(idsOf(inspect::scanRequest(request, {.known = &known, .cleared = &cleared})),
                     "known-secret");
    }

    /// The middle of a long head gets fewer rewritings, so it clears nothing for a short one.
    void aLongHeadClearsNothing() {
        const std::string secret = fake("ghp_<A36>");
        const Header reversed{"Accept", std::string(secret.rbegin(), secret.rend())};
        const Header padding{"Accept", std::string(5000, ' ')};
        inspect::Cleared cleared;
        inspect::scanRequest(get("https://api.test/", {padding, reversed, padding}), {.cleared = &cleared});
        COMPARE_TEXT(idsOf(inspect::scanRequest(get("https://api.test/", {reversed}), {.cleared = &cleared})),
                     "github-token");
    }
};

NODGATE_TEST(ClearedTest, "cleared")
#include "cleared_test.moc"
