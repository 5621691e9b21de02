#include "core/base/text.h"
#include "core/inspect/checks.h"
#include "tests/support/test.h"
#include "tests/unit/inspect/samples.h"

using namespace nodgate;
using namespace nodgate::test;

class FormatsTest : public QObject {
    Q_OBJECT

    static std::string found(const std::string& text, const inspect::Known* known = nullptr) {
        return idsOf(inspect::scanText(text, "text", {known}));
    }

    /// Sixteen zero bytes, which are the first example that BIP-39's authors give.
    static std::string zeroPhrase(const std::string& gap, const std::string& last = "about") {
        std::vector<std::string> words(11, "abandon");
        words.push_back(last);
        return join(words, gap);
    }

private Q_SLOTS:
    void findsEveryFormat() {
        for (const auto& [id, form] : secretForms()) {
            const std::string text = "use " + fake(form) + " for it";
            QVERIFY2(found(text).find(id) != std::string::npos, text.c_str());
        }
    }

    void hasASampleForEveryPattern() {
        for (const scan::Pattern& pattern : inspect::secretMatcher().patterns()) {
            const bool sampled = std::ranges::any_of(
                secretForms(), [&](const auto& form) { return form.first == pattern.id; });
            QVERIFY2(sampled, pattern.id.data());
        }
        QVERIFY(secretForms().size() >= 65);
    }

    void findsAKeyButNotItsFirstLineAlone() {
        COMPARE_TEXT(found(fakePrivateKey()), "private-key");
        COMPARE_TEXT(found("if (line == '" + split(fakePrivateKey(), '\n')[0] +
                           "') { return parseTraditionalKey(); }"),
                     "");
    }

    void checksCards() {
        for (const auto& [prefix, length] :
             {std::pair("4", 16), {"55", 16}, {"2221", 16}, {"37", 15}, {"6011", 16}}) {
            std::string card = fakeCard(prefix, length);
            COMPARE_TEXT(found("pay " + card + "."), "card-number");
            card.back() = card.back() == '0' ? '1' : '0';
            COMPARE_TEXT(found("pay " + card + "."), "");
        }
        const std::string card = fakeCard("4", 16);
        COMPARE_TEXT(found(broken(card, 4, " ") + " 12/29"), "card-number");
        COMPARE_TEXT(found(broken(card, 4, "-")), "card-number");
        COMPARE_TEXT(found(broken(card, 1, " ")), "card-number");
        COMPARE_TEXT(found("x = 0." + card), "");
        COMPARE_TEXT(found("id " + card + "123"), "");
        COMPARE_TEXT(found("at " + fakeCard("17", 16)), "");
    }

    void checksIbans() {
        for (const std::string iban :
             {"DE89370400440532013000", "GB82WEST12345698765432", "NO9386011117947"}) {
            COMPARE_TEXT(found("to " + iban + " today"), "iban");
            COMPARE_TEXT(found("to " + broken(iban, 4, " ") + " TODAY"), "iban");
            COMPARE_TEXT(found("to " + toLower(iban)), "iban");
            COMPARE_TEXT(found("to " + iban.substr(0, iban.size() - 1) + "5"), "");
        }
    }

    void checksSeedPhrases() {
        for (std::size_t lead = 0; lead < 80; ++lead) {
            COMPARE_TEXT(found(std::string(lead, '#') + "my seed phrase " + zeroPhrase(" ")), "seed-phrase");
        }
        COMPARE_TEXT(found(toUpper(zeroPhrase("\n    7. "))), "seed-phrase");
        COMPARE_TEXT(found("[\"" + zeroPhrase("\", \"") + "\"]"), "seed-phrase");
        COMPARE_TEXT(found(join(std::vector<std::string>(23, "zoo"), "+") + "+vote"), "seed-phrase");
        COMPARE_TEXT(found(zeroPhrase(" ", "above")), "");
        COMPARE_TEXT(found(replaced(replaced(fake("<d400>"), "1", "true "), "2", "false ")), "");
    }

    /// The scan passes over windows by the lengths of their words, so the extremes stand at every place in
    /// one.
    void findsTheShortestAndLongestSeedPhrasesAnywhere() {
        for (const std::string& phrase :
             {std::string("own fan hen sun eye way mad fox age kid pen shy"),
              std::string("february evidence favorite convince struggle discover innocent frequent business "
                          "dinosaur describe exchange")}) {
            for (const char* gap : {" ", "\n                   12. "}) {
                for (std::size_t lead = 0; lead < 130; ++lead) {
                    const std::string before = std::string(lead, '#') + (lead % 2 == 0 ? "" : "xy ");
                    COMPARE_TEXT(found(before + replaced(phrase, " ", gap) + (lead % 3 == 0 ? "" : " xy xy")),
                                 "seed-phrase");
                }
            }
        }
    }

    void findsKnownValuesAndCanaries() {
        const std::string secret = fake("<A40>");
        inspect::Known known;
        known.addSecret("DB", "correct horse battery staple");
        known.addSecret("API", secret);
        known.addSecret("SHORT", "yes");
        known.addSecret("URL", "mysql://app@database.internal.example.com/production?x=" + fake("<A8>"));
        known.addCanary("aws", "tr0ub4d&");
        COMPARE_TEXT(found("a CORRECT.horse.battery.staple b", &known), "known-secret");
        COMPARE_TEXT(found("half " + secret.substr(11, 20), &known), "known-secret");
        COMPARE_TEXT(
            found("yes, correct horse at mysql://app@database.internal.example.com/production", &known), "");
        COMPARE_TEXT(found("v=" + base64Url("tr0ub4d&"), &known), "canary");
        const auto lookUp = get("https://" + base64Url(secret) + ".collect.test/");
        COMPARE_TEXT(idsOf(inspect::scanRequest(lookUp, {&known, false})), "known-secret");
    }

    void standInWordsDoNotExcuseAWholeToken() {
        COMPARE_TEXT(found(fake("ghp_<A36>EXAMPLE")), "github-token");
        COMPARE_TEXT(found(fake("sk-ant-xxxxxxxx-<A90>")), "anthropic-key");
    }

    void findingsNeverHoldTheValue() {
        const std::string token = fake("ghp_<A36>");
        const auto findings =
            inspect::scanRequest(get("https://a.test/" + token + "?" + token + "=1", {{token, token}}));
        QVERIFY(findings.size() >= 3);
        for (const Finding& finding : findings) {
            VERIFY_LACKS(finding.toJson().dump(), token.substr(4, 8));
            QVERIFY(Finding::fromJson(finding.toJson()) == finding);
        }
    }

    void aFloodOfSecretsDoesNotHideACanary() {
        inspect::Known known;
        known.addCanary("bait", "tr0ub4d&3-horse");
        std::string text;
        for (const auto& [id, form] : secretForms()) {
            text += fake(form) + "\n";
        }
        const auto findings = inspect::scanText(text + toHex("tr0ub4d&3-horse"), "text", {&known});
        QCOMPARE(findings.size(), inspect::maxFindings);
        VERIFY_CONTAINS(idsOf(findings), "canary");
    }
};

NODGATE_TEST(FormatsTest, "formats")
#include "formats_test.moc"
