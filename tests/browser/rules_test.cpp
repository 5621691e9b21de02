#include "core/base/text.h"
#include "core/grants/claim.h"
#include "core/policy/ceiling.h"
#include "core/policy/check.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class BrowserRulesTest : public QObject {
    Q_OBJECT

    static policy::Policy of(const std::string& section) {
        return policy::parse("browser: " + section, "/policy.yaml");
    }

    static std::string ruling(const policy::Policy& rules, const char* action, const char* url,
                              bool form = false) {
        const policy::Decision decision = policy::checkAction(
            rules,
            Json::object({{"kind", "browser"}, {"action", action}, {"url", url}, {"form", form}}).dump());
        return std::string(verdictName(decision.verdict)) + " " + decision.rule;
    }

private Q_SLOTS:
    void presetsAskWithoutASection() {
        for (const char* name : {"strict", "balanced", "open"}) {
            const policy::Policy preset = policy::load(name, "/");
            VERIFY_LACKS(policy::canonicalText(preset), "browser:");
            COMPARE_TEXT(ruling(preset, "download", "https://a.test/"), "ask browser.download");
        }
    }

    void theStrictestRuleWins() {
        const policy::Policy rules = of("{submit: deny, upload: allow, rules: [\n"
                                        "            {host: \"*.shop.test\", verdict: allow}, {host: "
                                        "pay.shop.test, actions: [Submit], verdict: ask}]}");
        COMPARE_TEXT(ruling(rules, "submit", "https://WWW.shop.test./"), "allow browser.rules[0]");
        COMPARE_TEXT(ruling(rules, "submit", "https://pay.shop.test/"), "ask browser.rules[1]");
        COMPARE_TEXT(ruling(rules, "download", "blob:https://pay.shop.test/1"), "allow browser.rules[0]");
        COMPARE_TEXT(ruling(rules, "download", "data:text/plain,a"), "ask browser.download");
        COMPARE_TEXT(ruling(rules, "upload", "https://a.test/"), "allow browser.upload");
        COMPARE_TEXT(ruling(rules, "upload", "https://a.test/", true), "deny browser.submit");
        COMPARE_TEXT(ruling(rules, "print", "https://a.test/"), "deny unparsed");
        COMPARE_TEXT(ruling(rules, "submit", "nowhere"), "deny unparsed");
        QCOMPARE(
            policy::decide(rules, {.narrowed = true}, BrowserAction{BrowserAction::Kind::Upload}).verdict,
            Verdict::Ask);
    }

    void faultsAreNamed() {
        VERIFY_CONTAINS(test::errorOf([] { of("{sumbit: ask}"); }), "submit");
        VERIFY_CONTAINS(test::errorOf([] { of("{upload: maybe}"); }), "browser.upload");
        VERIFY_CONTAINS(test::errorOf([] { of("{rules: [{verdict: ask}]}"); }), "host");
        VERIFY_CONTAINS(test::errorOf([] { of("{rules: [{host: a, actions: [], verdict: ask}]}"); }),
                        "empty");
    }

    void canonicalFormsAndCeilingsHold() {
        std::mt19937 random(8);
        const auto any = [&random](std::initializer_list<const char*> words) {
            return std::string(words.begin()[random() % words.size()]);
        };
        const auto anyPolicy = [&] {
            const auto verdict = [&] { return any({"allow", "ask", "deny"}); };
            return of("{" + any({"submit", "upload", "download"}) + ": " + verdict() +
                      ", rules: [{host: " + any({"a.test", "'*.test'", "'*'"}) +
                      any({"", ", actions: upload", ", actions: [submit, download]"}) +
                      ", verdict: " + verdict() + "}]}");
        };
        for (int round = 0; round < 200; ++round) {
            policy::Policy own = anyPolicy();
            const policy::Policy above = anyPolicy();
            const BrowserAction action{static_cast<BrowserAction::Kind>(random() % 3),
                                       any({"a.test", "b.test", ""}), random() % 2 == 0};
            const Verdict expected =
                std::max(policy::decide(own, action).verdict, policy::decide(above, action).verdict);
            policy::addCeiling(own, "team", above);
            policy::narrow(own);
            const policy::Policy carried = policy::fromJson(policy::toJson(own));
            COMPARE_TEXT(policy::canonicalText(carried), policy::canonicalText(own));
            QCOMPARE(policy::decide(carried, action).verdict, expected);
        }
    }

    void aGrantIsForOneActionAtOneHost() {
        const auto claim = [](const std::string& action, const char* host) {
            return grants::claimOf(
                Json::object(
                    {{"kind", "browser"}, {"action", action}, {"host", host}, {"rule", "browser." + action}}),
                {});
        };
        const grants::Terms terms = grants::Terms::fromJson(claim("submit", "a.test").lasting.toJson());
        COMPARE_TEXT(terms.words(), "The browser's form submissions at a.test");
        COMPARE_TEXT(ruling(policy::parse(terms.rule(), "/policy.yaml"), "submit", "https://a.test/"),
                     "allow browser.rules[0]");
        QVERIFY(!terms.permits.at(0).covers(claim("upload", "a.test").needs.permits.at(0)));
        QVERIFY(!terms.permits.at(0).covers(claim("submit", "b.test").needs.permits.at(0)));
    }
};

NODGATE_TEST(BrowserRulesTest, "rules")
#include "rules_test.moc"
