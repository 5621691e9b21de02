#include "core/base/text.h"
#include "core/policy/check.h"
#include "tests/support/process.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

using namespace nodgate;
using test::doubleQuoted;

class PolicyVerbsTest : public QObject {
    Q_OBJECT

    test::TempDir m_folder;

    test::Command command(std::vector<std::string> words, std::string input = {}) const {
        words.insert(words.begin(), test::program("nodgate").string());
        return {words, std::move(input), {{"NODGATE_HOME", m_folder.path() / "state"}}, m_folder.path()};
    }
    static std::string get(const std::string& url) {
        return Json::object({{"kind", "http"}, {"method", "GET"}, {"url", url}}).dump();
    }
    static std::string verdicts(const std::string& output) {
        std::vector<std::string> all;
        for (const std::string& line : split(trimmed(output), '\n')) {
            all.push_back(Json::parse(line)["verdict"].str());
        }
        return join(all, " ");
    }

private Q_SLOTS:
    void initTestCase() {
        m_folder.write("full.yaml", test::fullPolicy);
        m_folder.write("bad.yaml", "network:\n  defualt: deny\n");
    }

    void policyCheckWarnsOfWhatDoesNotHold() {
        const auto outcome = test::execute(command({"policy", "check", "full.yaml"}));
        QCOMPARE(outcome.status, 0);
        VERIFY_LACKS(outcome.err, "commands");
        VERIFY_CONTAINS(outcome.err, "certs/company-ca.pem");
        COMPARE_TEXT(test::execute(command({"policy", "check", "strict"})).err, "");
    }

    void aBadPolicyStopsEveryVerb() {
        for (const auto& [first, second] :
             {std::pair{"policy", "check"}, {"policy", "show"}, {"check", "--policy"}}) {
            const auto outcome = test::execute(command({first, second, "bad.yaml"}, get("http://a.test")));
            QCOMPARE(outcome.status, 2);
            COMPARE_TEXT(outcome.out, "");
            VERIFY_CONTAINS(outcome.err, "bad.yaml:2: network.defualt: unknown key");
            VERIFY_CONTAINS(outcome.err, "Did you mean \"default\"?");
            QCOMPARE(test::execute(command({first, second, "absent.yaml"})).status, 2);
            QCOMPARE(test::execute(command({first, second, ""})).status, 2);
        }
    }

    void showingWhatWasShownChangesNothing() {
        for (const char* name : {"full.yaml", "strict", "Balanced", "open"}) {
            const auto once = test::execute(command({"policy", "show", name}));
            QCOMPARE(once.status, 0);
            m_folder.write("elsewhere/shown.yaml", once.out);
            COMPARE_TEXT(test::execute(command({"policy", "show", "elsewhere/shown.yaml"})).out, once.out);
        }
    }

    void checkAnswersEveryLineAndCarriesOn() {
        const std::string allowed = get("https://api.github.com/repos/a");
        const std::string input =
            join({"\xEF\xBB\xBF" + allowed, "", "{", get("https://x.example.net/"),
                  allowed + std::string(policy::longestActionLine, ' '), get("https://api.test/"), allowed},
                 "\r\n");
        const auto outcome = test::execute(command({"check", "--policy", "full.yaml"}, input));
        QCOMPARE(outcome.status, 0);
        COMPARE_TEXT(verdicts(outcome.out), "allow deny deny deny deny ask allow");
        COMPARE_TEXT(
            split(outcome.out, '\n').at(0),
            doubleQuoted(
                "{'verdict':'allow','rule':'network.rules[0]','reason':'A rule allows it.','findings':[]}"));
        VERIFY_CONTAINS(split(outcome.out, '\n').at(4), "longer than");
        QVERIFY(!fs::exists(m_folder.path() / "state"));
    }

    void checkReadsUtf16() {
        std::string little = "\xFF\xFE";
        std::string big = "\xFE\xFF";
        for (const char c : get("https://pypi.org/") + "\r\n" + get("https://a.test/") + "\r\n") {
            little += {c, '\0'};
            big += {'\0', c};
        }
        COMPARE_TEXT(verdicts(test::execute(command({"check"}, little)).out), "allow ask");
        COMPARE_TEXT(verdicts(test::execute(command({"check"}, big)).out), "allow ask");
    }

    void checkTakesCarriageReturnsForLineEndsUntilALineFeed() {
        const std::string line = get("https://a.test/");
        COMPARE_TEXT(verdicts(test::execute(command({"check"}, line + "\r" + line + "\r")).out), "ask ask");
        COMPARE_TEXT(verdicts(test::execute(command({"check"}, line + "\nx\ry\n")).out), "ask deny");
    }

    void checkAnswersBeforeItsInputEnds() {
        QProcess process;
        test::start(process, command({"check"}, get("https://a.test/") + "\n"));
        QTRY_VERIFY_WITH_TIMEOUT(process.canReadLine(), 60'000);
        COMPARE_TEXT(verdicts(process.readLine().toStdString()), "ask");
        process.write((get("http://127.0.0.1/") + "\n").c_str());
        process.closeWriteChannel();
        VERIFY_CONTAINS(test::finish(process).out, "network.private");
    }

    void whatCheckCannotReadIsDeniedWithTheCause() {
        const policy::Policy open = policy::load("open", {});
        const std::string start = doubleQuoted("{'kind':'http','method':'GET','url':'https://a.test/'");
        for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
                 {"[]", "not a JSON object"},
                 {start, "malformed JSON"},
                 {"{}", "\"kind\" is missing"},
                 {doubleQuoted("{'kind':'spell','command':'ls'}"), "does not decide the kind \"spell\""},
                 {doubleQuoted("{'kind':'command','argv':[1]}"), "is not a list of strings"},
                 {doubleQuoted("{'kind':'sql'}"), "\"statement\" is missing"},
                 {doubleQuoted("{'kind':'mcp','messages':{}}"), "not a list"},
                 {doubleQuoted("{'kind':'a2a','messages':[],'card':'x'}"), "not an object"},
                 {get("gopher://127.0.0.1:70/"), "does not begin with http"},
                 {start + doubleQuoted(",'body_base64':'!'}"), "not base64"},
                 {start + doubleQuoted(",'body':'a','body_base64':'YQ=='}"), "both"},
                 {start + doubleQuoted(",'headers':{'A':'b\\r\\nC: d'}}"), "line end"},
                 {start + doubleQuoted(",'headers':{'Content-Length':['1','2']}}"), "more than one way"},
                 {start + doubleQuoted(",'headers':{'Content-Length':'1','Transfer-Encoding':'chunked'}}"),
                  "more than one way"},
                 {doubleQuoted("{'kind':'http','url':'https://a.test/'}"), "\"method\" is missing"},
                 {doubleQuoted("{'kind':'http','method':'GET /','url':'https://a.test/'}"),
                  "not an HTTP method"},
                 {get("https://bücher.test/"), "punycode"},
                 {start + doubleQuoted(",'url':'https://b.test/'}"), "twice"},
                 {start + doubleQuoted(",'body':7}"), "\"body\" is not a string"},
                 {start + doubleQuoted(",'headers':[]}"), "not an object"},
                 {start + doubleQuoted(",'headers':{'host':'b.test'}}"), "different hosts"}}) {
            const policy::Decision decision = policy::checkAction(open, line);
            QCOMPARE(decision.verdict, Verdict::Deny);
            VERIFY_CONTAINS(decision.reason, cause);
        }
        QCOMPARE(policy::checkAction(open, start + doubleQuoted(",'headers':{'Host':'A.test'},'body':'x'}"))
                     .verdict,
                 Verdict::Allow);
    }
};

NODGATE_TEST(PolicyVerbsTest, "verbs")
#include "verbs_test.moc"
