#include "tests/gui/api.h"
#include "tests/gui/driver.h"

using namespace nodgate;

class QueueTest : public QObject {
    Q_OBJECT

    static constexpr const char* post = "curl -sS -d hello https://api.test/x; echo Answered; ";

    /// Each port is a host of its own, and so a card.
    static std::string cardsScript(int count) {
        return "for n in $(seq " + std::to_string(count) + "); do curl -sS https://api.test:$n/ & done; wait";
    }

    static std::size_t answers(const test::Home& home, const std::string& run, const char* verdict) {
        return std::ranges::count(home.events(run, "http"), verdict,
                                  [](const Json& receipt) { return receipt["verdict"].str(); });
    }

    static void enterQueue(const test::Driver& ui) {
        ui.chord(Qt::Key_A);
        ui.item("queueKeys");
    }

private Q_SLOTS:
    void aGrantIsShownMadeListedAndRevoked() {
        const test::Home home;
        const test::Api api(home);
        const std::string run =
            home.start(std::string(post) + post + "read go; " + post, {"--policy", api.policy});
        const test::Driver ui(home);
        ui.click("scope:time");
        ui.click("minutes:60");
        const std::string rule = home.awaitApproval()["scopes"].items().at(2)["rule"].str();
        VERIFY_CONTAINS(ui.text("grantOffer"), rule);
        VERIFY_CONTAINS(ui.text("grantOffer"), home.repo().string());
        ui.click("allow");

        ui.click("grantsTab");
        ui.waitForText("grant", "uses: 2");
        VERIFY_CONTAINS(ui.text("grant"), rule);
        const Json grant = Json::parse(home.output({"grants", "--json"})).items().at(0);
        QCOMPARE(grant["expires_ms"].integer() - grant["created_ms"].integer(), 3'600'000);
        ui.click("revoke");
        ui.waitForText("approvals", "No grant is in force");

        ui.click("historyTab");
        ui.waitForText("answer", "Allowed for a time");
        home.output({"send", run, ""});
        home.output({"deny", home.awaitApproval()["id"].str(), "--note", "Enough"});
        ui.waitForText("answer", "Note: Enough");
        QCOMPARE(ui.all("answer").size(), 2);
        ui.click("showHome");
        ui.click("answer");
        ui.item("runName");
    }

    void aBatchAnswersWhatWasSelectedAndNothingLater() {
        const test::Home home;
        const test::Api api(home);
        const std::string many = home.start(cardsScript(19) + "; " + post, {"--policy", api.policy});
        const test::Driver ui(home);
        ui.waitForText("waitingCount", "19 waiting");
        const std::string one = home.start(post, {"--policy", api.policy});
        ui.waitForText("waitingCount", "20 waiting");
        QCOMPARE(ui.all("allow").size(), 2);

        ui.click("tick");
        ui.click("tickRuns");
        VERIFY_CONTAINS(ui.text("batch"), "19 selected");
        ui.click("denyTicked");
        ui.waitFor("the run's next request", [&] { return answers(home, many, "ask") == 20; });
        ui.pointAt("newRun");
        ui.waitFor("two cards", [&] { return ui.all("card").size() == 2; });
        QCOMPARE(answers(home, many, "deny"), 19U);

        ui.click("tick");
        ui.waitFor("Allow", [&] { return ui.item("allowTicked")->isEnabled(); });
        ui.clickAt(ui.item("tickAll"));
        QVERIFY(!ui.item("allowTicked")->isEnabled());
        const std::string late = home.start(post, {"--policy", api.policy});
        ui.waitForText("waitingCount", "3 waiting");
        ui.click("allowTicked");
        ui.waitForText("waitingCount", "1 waiting");
        QCOMPARE(answers(home, one, "allow") + answers(home, many, "allow"), 2U);
        COMPARE_TEXT(home.awaitApproval()["run"].str(), late);
    }

    void theKeyboardReachesEveryAnswerAndComesBack() {
        const test::Home home;
        const test::Api api(home);
        const std::string run = home.start(
            "(" + cardsScript(20) + ") >/dev/null 2>&1 & while read line; do echo \"Got [$line]\"; done",
            {"--policy", api.policy});
        const test::Driver ui(home);
        ui.waitForText("waitingCount", "20 waiting");
        ui.click("terminalView");
        enterQueue(ui);
        ui.type("add a note");
        ui.press(Qt::Key_Return);

        for (int step = 0; step < 19; ++step) {
            ui.press(Qt::Key_Down);
        }
        const Json last = home.approvals().items().at(19);
        ui.press(Qt::Key_A, Qt::AltModifier); // It only unfolds a card whose payload was not seen.
        ui.settle();
        QQuickItem* allow = ui.all("allow").last();
        ui.waitFor("Allow", [&] { return allow->isEnabled(); });
        QVERIFY(allow->mapToItem(ui.item("cardScroller"), {0, allow->height()}).y() <=
                ui.item("cardScroller")->height());
        QCOMPARE(home.approvals().items().size(), 20U);
        ui.waitFor("Alt+A to arm", [&] {
            ui.press(Qt::Key_A, Qt::AltModifier);
            return ui.text("cardScroller").find("Answering") != std::string::npos ||
                   home.approvals().items().size() < 20;
        });
        ui.pointAt("newRun");
        ui.waitForText("waitingCount", "19 waiting");
        QCOMPARE(answers(home, run, "allow"), 1U);
        VERIFY_LACKS(home.approvals().dump(), last["id"].str());

        ui.press(Qt::Key_N, Qt::AltModifier);
        ui.type("Not this");
        ui.press(Qt::Key_Return);
        ui.waitForText("waitingCount", "18 waiting");
        VERIFY_CONTAINS(home.output({"approvals", "--history", "--json"}), "Not this");
        ui.press(Qt::Key_D, Qt::AltModifier);
        ui.waitForText("waitingCount", "17 waiting");

        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.press(Qt::Key_B, Qt::AltModifier);
        ui.press(Qt::Key_Space);
        ui.waitForText("approvals", "Nothing waits");
        QCOMPARE(answers(home, run, "deny"), 19U);
        ui.type("back");
        ui.press(Qt::Key_Return);
        ui.waitForText("terminalView", "Got [back]");
    }

    void aGrantIsRevokedByKeyboard() {
        const test::Home home;
        const test::Api api(home);
        home.start(post, {"--policy", api.policy});
        home.output({"approve", home.awaitApproval()["id"].str(), "--for", "repo"});
        const test::Driver ui(home);
        ui.item("runName");
        ui.choose("show the grants");
        ui.item("grant");
        ui.press(Qt::Key_Down);
        ui.press(Qt::Key_Space);
        ui.waitForText("approvals", "No grant is in force");
    }

    void theKillSwitchWorksFromATerminal() {
        const test::Home home;
        const test::Api api(home);
        const std::string idle = home.start("read line");
        const std::string asking = home.start(std::string(post) + "read line", {"--policy", api.policy});
        const test::Driver ui(home);
        ui.item("card");
        ui.click("terminalView");
        ui.chord(Qt::Key_F12);
        ui.waitFor("both to end",
                   [&] { return home.state(idle) == "exited" && home.state(asking) == "exited"; });
        VERIFY_CONTAINS(home.events(asking, "http").back()["by"].str(), "via window");
        QCOMPARE(answers(home, asking, "deny"), 1U);
        ui.item("stopAll");
    }
};

NODGATE_TEST(QueueTest, "queue")
#include "queue_test.moc"
