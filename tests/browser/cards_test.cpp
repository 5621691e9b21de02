#include "tests/browser/visitor.h"

using namespace nodgate;

class BrowserCardsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_BROWSER(); }

    void aFormWaitsForItsCard() {
        const test::Visitor user;
        const std::string run = user.start("forms");

        const Json card = user.answer(run, "deny", {"--note", "Not as ada"});
        COMPARE_TEXT(card["kind"].str() + " " + card["action"].str(), "browser submit");
        COMPARE_TEXT(card["rule"].str(), "browser.submit");
        COMPARE_TEXT(card["request"]["url"].str(), "https://site.test/login");
        COMPARE_TEXT(card["request"]["body"].str(), "user: ada\nword: ********");
        user.home.awaitApproval();
        QVERIFY(user.received("/login").empty());
        user.answer(run, "approve");
        COMPARE_TEXT(user.answer(run, "approve")["request"]["body"].str(), "q: red shoes");
        COMPARE_TEXT(user.answer(run, "deny")["request"]["body"].str(), "q: in a new tab");
        COMPARE_TEXT(user.answer(run, "approve", {"--for", "run"})["request"]["body"].str(),
                     "note: call back\ncode: ********");

        const std::string printed = user.finish(run);
        VERIFY_CONTAINS(printed, "nodgate refused this (browser.submit)");
        VERIFY_CONTAINS(printed, "Not as ada");
        COMPARE_TEXT(join(user.received("/login"), " "),
                     "user=ada&word=open+sesame user=ada&word=open+sesame");
        COMPARE_TEXT(user.home.events(run, "browser").back()["by"].str(), "grant");
        // Chromium itself has asked for nothing.
        for (const Json& receipt : user.home.events(run, "http")) {
            VERIFY_CONTAINS(receipt["summary"].str(), " https://site.test/");
        }
        QVERIFY(user.home.events(run, "rejected").empty());
    }

    void filesPassOnlyWithTheirCards() {
        const test::Visitor user("browser: {submit: allow}");
        const std::string run = user.start("files");

        Json card = user.answer(run, "deny");
        COMPARE_TEXT(card["action"].str() + ": " + card["request"]["body"].str(),
                     "upload: File README.md, 10 bytes");
        COMPARE_TEXT(user.answer(run, "approve")["request"]["body"].str(), "File notes.txt, 11 bytes");
        card = user.answer(run, "deny");
        COMPARE_TEXT(card["action"].str(), "download");
        COMPARE_TEXT(card["summary"].str(), "Download report.csv from https://site.test/report");
        user.answer(run, "approve");
        COMPARE_TEXT(user.answer(run, "approve")["request"]["host"].str(), "site.test");

        VERIFY_CONTAINS(user.finish(run), "canceled\na,b\nmade here\n");
        QCOMPARE(user.received("/upload").size(), 1U);
        VERIFY_CONTAINS(user.received("/upload").front(), "by its path");
        QVERIFY(fs::is_empty(user.home.paths().runs() / run / "browser/uploads"));
        QVERIFY(fs::is_empty(user.home.paths().runs() / run / "browser/downloads"));
        VERIFY_CONTAINS(user.home.output({"policy", "suggest", run}),
                        "    - {host: \"site.test\", actions: [\"upload\"], verdict: allow}\n"
                        "    - {host: \"site.test\", actions: [\"download\"], verdict: allow}\n");
        const fs::path noForms =
            user.home.write("no-forms.yaml", "extends: policy.yaml\nbrowser: {submit: deny}");
        VERIFY_CONTAINS(user.home.nodgate({"policy", "replay", run, noForms}).out, "Upload notes.txt");
    }

    void aNewPolicyDecidesWhatWaitsInAnyContext() {
        const test::Visitor user;
        const std::string run = user.start("contexts");
        user.home.awaitApproval();
        const fs::path next = user.home.write(
            "next.yaml",
            "extends: policy.yaml\nnetwork: {default: deny}\n"
            "browser: {download: allow, rules: [{host: site.test, actions: submit, verdict: deny}]}");
        user.home.output({"policy", "set", run, next});
        const std::string printed = user.finish(run);
        VERIFY_CONTAINS(printed, "browser.rules[0]");
        VERIFY_CONTAINS(printed, "a,b\n\n403\n");
        QVERIFY(user.received("/login").empty());
    }
};

NODGATE_TEST(BrowserCardsTest, "cards")
#include "cards_test.moc"
