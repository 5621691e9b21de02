#include "core/base/text.h"
#include "core/skills/needs.h"
#include "core/skills/search.h"
#include "tests/support/test.h"

using namespace nodgate;

namespace {

std::string unmet(const std::string& needs, const std::string& rules) {
    std::string all;
    for (const skills::Shortfall& each :
         skills::shortfalls(skills::readNeeds(needs, "needs.yaml"),
                            policy::parse("version: 1\n" + rules, "/policy.yaml"), "/home/u")) {
        all += each.words() + ". " + each.fix + "\n";
    }
    return all;
}

} // namespace

class SkillNeedsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theRuleThatTheErrorNamesIsEnough() {
        for (const auto& [section, needs] : {
                 std::pair<std::string, const char*>{"network", "hosts: [API.test]"},
                 {"network", "hosts: ['*.cdn.test']"},
                 {"network",
                  "hosts: [{host: api.test, ports: [8443], methods: [get, POST], paths: ['/v1/**']}]"},
                 {"commands", "commands: [git push]"},
                 {"tools", "tools: [tracker/create_issue]"},
                 {"tools", "tools: ['read_*']"},
             }) {
            const std::string words = unmet(needs, section + ": {default: deny}");
            VERIFY_CONTAINS(words,
                            join({section, ".default does not allow. Add to ", section, ".rules: {"}, ""));
            const std::string rule(trimmed(words.substr(words.find('{'))));
            COMPARE_TEXT(unmet(needs, join({section, ": {default: deny, rules: [", rule, "]}"}, "")), "");
        }
    }

    void aNarrowerRuleIsNotEnough() {
        const std::string rules =
            "network: {default: deny, rules: [{host: api.test, methods: [GET], paths: ['/v1/*'], "
            "verdict: allow}, {host: bad.test, verdict: deny}]}";
        COMPARE_TEXT(unmet("hosts: [{host: api.test, paths: [/v1/items]}]", rules), "");
        VERIFY_CONTAINS(unmet("hosts: [{host: api.test, paths: ['/v1/**']}]", rules),
                        "GET api.test:443/v1/**");
        VERIFY_CONTAINS(unmet("hosts: [{host: api.test, methods: [GET, PUT], paths: [/v1/a]}]", rules),
                        "PUT");
        VERIFY_CONTAINS(unmet("hosts: [bad.test]", rules), "Change or remove the rule network.rules[1]");
        VERIFY_CONTAINS(unmet("hosts: [localhost]", "network: {default: allow}"), "network.private");
    }

    void secretsAndFilesMustBeListed() {
        const std::string rules =
            "secrets: [{env: KEY, hosts: [api.test]}]\nfiles: {read: [~/docs], write: [/srv/out]}";
        COMPARE_TEXT(
            unmet("secrets: [KEY]\nfiles: {read: [/home/u/docs/a, /srv/out], write: [/srv/out/b]}", rules),
            "");
        VERIFY_CONTAINS(unmet("secrets: [OTHER]", rules), "Add to secrets: {env: OTHER");
        VERIFY_CONTAINS(unmet("files: {write: [~/docs]}", rules), "Add to files.write");
        VERIFY_CONTAINS(unmet("files: {read: [~/docs/../.ssh]}", rules), "to read ~/.ssh");
        VERIFY_CONTAINS(unmet("files: {read: [~/docs2]}", rules), "to read ~/docs2");
    }

    void aBadFileNamesItsPlace() {
        for (const auto& [text, cause] : {std::pair{"host: [a.test]", "Did you mean"},
                                          {"\nhosts: ['https://a.test']", "needs.yaml:2: hosts[0]"},
                                          {"files: {read: [docs]}", "relative path"},
                                          {"version: 2\nnew: 1", "not supported"}}) {
            VERIFY_CONTAINS(test::errorOf([&text = text] { skills::readNeeds(text, "needs.yaml"); }), cause);
        }
    }

    void searchPutsTheBestMatchFirst() {
        const auto skill = [](const char* name, const char* description) {
            return Json::object({{"name", name}, {"description", description}});
        };
        const Json::Array all{skill("reports", "Writes reports, also as a PDF."),
                              skill("pdf", "Fills forms in files."),
                              skill("browser", "Tests the pages of a site.")};
        QCOMPARE(Json(skills::search(all, "Merge the PDFs")), Json::array({all[1], all[0]}));
        QCOMPARE(Json(skills::search(all, "testing")), Json::array({all[2]}));
        QCOMPARE(Json(skills::search(all, "spreadsheet")), Json::array());
        QCOMPARE(Json(skills::search(all, "")), Json(all));
    }
};

NODGATE_TEST(SkillNeedsTest, "needs")
#include "needs_test.moc"
