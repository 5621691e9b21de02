#include "app/gui/timeline/rule_proposal.h"
#include "core/base/text.h"
#include "tests/gui/api.h"
#include "tests/gui/driver.h"

using namespace nodgate;

class TimelineTest : public QObject {
    Q_OBJECT

    static int rowsOf(const test::Driver& ui) {
        ui.settle();
        return ui.item("activity")->property("count").toInt();
    }

private Q_SLOTS:
    void filtersByTopicTextAndHost() {
        const test::Home home;
        const test::Api api(home, "allow");
        home.run("curl -sS 'https://api.test/[1-3]'; curl -sS https://other.test/x; touch made.txt",
                 {"--policy", api.policy});
        const test::Driver ui(home);
        ui.click("activityTab");
        ui.waitForText("activity", "Sealed");
        VERIFY_CONTAINS(ui.text("host:api.test"), "3 allowed");
        VERIFY_CONTAINS(ui.text("host:other.test"), "1 denied");
        ui.click("topic:Requests");
        QCOMPARE(rowsOf(ui), 4);
        ui.click("host:api.test");
        QCOMPARE(rowsOf(ui), 3);
        ui.fill("activitySearch", "TEST/2");
        QCOMPARE(rowsOf(ui), 1);
        ui.click("topic:Files");
        ui.waitForText("", "Nothing matches");
        ui.click("host:api.test");
        ui.fill("activitySearch", "made");
        ui.waitForText("activity", "made.txt");
    }

    void jumpsToTheTerminalAndTheReceiptByKeyboard() {
        const test::Home home;
        const std::string run =
            home.start("echo Early; read go; /bin/true marker; read go; printf '\\033[2JLate'");
        home.awaitOutput(run, "Early");
        home.output({"send", run, "go"});
        test::await([&] { return !home.events(run, "command").empty(); }, "the command");
        home.output({"send", run, "go"});
        home.output({"wait", run});
        const test::Driver ui(home);
        ui.waitForText("terminalView", "Late");
        ui.click("activityTab");
        ui.click("topic:Commands");
        ui.waitForText("activity", "true marker");
        ui.click("activitySearch");
        ui.press(Qt::Key_Tab);
        ui.press(Qt::Key_End);
        ui.type("t");
        ui.waitForText("terminalView", "Early");
        ui.click("activityTab");
        ui.item("activity")->forceActiveFocus();
        ui.press(Qt::Key_Return);
        ui.waitForText("receiptFields", "true marker");
    }

    void proposesNarrowRules() {
        const auto rule = [](const char* name, Json detail) {
            return replaced(
                gui::ruleAllowing(
                    Json::object({{"verdict", "deny"}, {"rule", name}, {"detail", std::move(detail)}}))
                    .dump(),
                "\"", "");
        };
        COMPARE_TEXT(rule("network.default",
                          Json::object({{"method", "GET"}, {"url", "https://a.test:8443/x?y=b:1"}})),
                     "{network:{rules:[{host:a.test,ports:[8443],methods:[GET],verdict:allow}]}}");
        COMPARE_TEXT(rule("balanced:commands.rules[0]", Json::object({{"command", "git push origin"}})),
                     "{commands:{rules:[{match:git push,verdict:allow}]}}");
        COMPARE_TEXT(rule("edits.default", Json::object({{"paths", Json::array({"**"})}})), "null");
        COMPARE_TEXT(rule("network.default", Json::object({{"url", "https://*/"}})), "null");
        COMPARE_TEXT(rule("threat.narrow", Json::object({{"url", "https://a.test/"}})), "null");
    }
};

NODGATE_TEST(TimelineTest, "timeline")
#include "timeline_test.moc"
