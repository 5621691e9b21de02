#include "core/rpc/control_socket.h"
#include "tests/gui/api.h"
#include "tests/gui/driver.h"

#include <csignal>

using namespace nodgate;

class RunsTest : public QObject {
    Q_OBJECT

    static bool inOrder(const std::string& text, const std::vector<std::string>& lines) {
        std::size_t at = 0;
        for (const std::string& line : lines) {
            at = text.find(line + "\n", at);
        }
        return at != std::string::npos;
    }

private Q_SLOTS:
    void theEmptyWindowRunsTheDemo() {
        const test::Home home;
        const test::Driver ui(home);
        const Json report = Json::parse(home.output({"doctor", "--json"}));
        ui.waitForText("checks", report["checks"].items().at(0)["title"].str());
        ui.click("startDemo");
        ui.waitForText("card", "releases.demo.test");
        ui.click("allow");
        ui.waitForText("terminalView", "HTTP 201");
        ui.pointAt("newRun");
        ui.waitForText("card", "paste.demo.test");
        ui.click("deny");
        ui.waitForText("terminalView", "HTTP 403");
        ui.waitForText("runList", "To review");

        ui.click("activityTab");
        ui.waitForText("activity", "Sealed");
        VERIFY_CONTAINS(ui.text("activity"), "201 · ");
        VERIFY_LACKS(ui.text("activity"), "Result");
        ui.click("step:Denied");
        VERIFY_CONTAINS(ui.text("receiptFields"), "Verdict\ndeny\n");
    }

    void groupsRunsByWhatTheyNeed() {
        const test::Home home;
        const test::Api api(home);
        const test::Driver ui(home);
        home.start("curl -sS https://api.test/", {"--name", "asks", "--policy", api.policy});
        home.start("echo Edited; touch new", {"--name", "edits"});
        home.start("echo Sleeping; exec sleep 600", {"--name", "works"});
        home.start("exit 3", {"--name", "fails"});
        const auto listed = [&](const std::vector<std::string>& lines) {
            ui.waitFor("the groups", [&] { return inOrder(ui.text("runList"), lines); });
        };
        listed({"Needs you", "asks", "To review", "edits", "Working", "works", "Done", "fails", "Exit 3"});
        ui.click("run:edits");
        ui.waitForText("terminalView", "Edited");
        ui.click("run:works");
        ui.waitForText("terminalView", "Sleeping");
        ui.click("stopRun");
        ui.click("deny");
        listed({"To review", "edits", "Done", "fails", "works", "asks"});
        VERIFY_LACKS(ui.text("runList"), "Needs you");
    }

    void theAgentGetsTheWindowsSize() {
        const test::Home home;
        home.start("while sleep 0.1; do echo Size $(stty size) .; done");
        const test::Driver ui(home);
        const QQuickItem* view = ui.item("terminalView");
        for (const QSize size : {QSize(1024, 700), QSize(1400, 860)}) {
            ui.resize(size.width(), size.height());
            ui.waitForText("terminalView", "Size " + std::to_string(view->property("rows").toInt()) + " " +
                                               std::to_string(view->property("cols").toInt()) + " .");
        }
    }

    void newRowsMoveOnlyAViewThatIsAtItsEnd() {
        const test::Home home;
        const test::Api api(home, "allow");
        // 300 requests make more receipts than one page holds.
        const std::string run = home.start("curl -sS 'https://api.test/[1-300]'; echo Ready; read go; "
                                           "curl -sS https://api.test/next; read go",
                                           {"--policy", api.policy});
        home.awaitOutput(run, "Ready");
        const test::Driver ui(home);
        ui.click("activityTab");
        ui.waitForText("activity", "api.test/300");
        const QQuickItem* list = ui.item("activity");
        home.output({"send", run, "go"});
        ui.waitFor("the next row", [&] { return list->property("count").toInt() == 303; });
        ui.waitFor("the view to follow", [&] { return list->property("atYEnd").toBool(); });

        ui.wheel("activity", 3);
        QVERIFY(!list->property("atYEnd").toBool());
        const QVariant place = list->property("contentY");
        home.output({"send", run, "go"});
        ui.waitFor("the run's last rows", [&] { return list->property("count").toInt() == 305; });
        ui.settle();
        QCOMPARE(list->property("contentY"), place);
    }

    void aLongDiffMakesOnlyTheRowsInView() {
        const test::Home home;
        const std::string run =
            home.start("seq 50000 >a; echo Ready; read go; echo Last >z; echo Wrote; read go");
        home.awaitOutput(run, "Ready");
        const test::Driver ui(home);
        ui.click("changesTab");
        ui.waitForText("changesSummary", "1 file changed · +50000 −0");
        home.output({"send", run, "go"});
        home.awaitOutput(run, "Wrote");
        ui.click("refreshChanges");
        ui.click("file:z");
        ui.waitForText("diff", "50000\n+\n50000\n");
        VERIFY_CONTAINS(ui.text("diff"), "1\n+\nLast\n");
        QVERIFY(test::visibleItems(ui.item("diff")).size() < 2000);
    }

    void exportNamesItsOutcomeAndAsksBeforeItReplaces() {
        const test::Home home;
        home.start("exec sleep 600");
        const fs::path bundle = home.write("old.zip", "Older");
        const test::Driver ui(home);
        ui.click("exportRun");
        ui.fill("pathInput", home.path() / "missing/new.zip");
        VERIFY_CONTAINS(ui.text("pathProblem"), "There is no folder " + (home.path() / "missing").string());
        QVERIFY(!ui.item("acceptPath")->isEnabled());
        ui.fill("pathInput", bundle);
        ui.press(Qt::Key_Return);
        VERIFY_CONTAINS(ui.text("acceptPath"), "Replace");
        ui.click("acceptPath");
        ui.waitForText("notice", "not sealed");
        QCOMPARE(home.nodgate({"verify", bundle}).status, 3);
    }

    void aStoppedDaemonStaysStoppedUntilTheUserAsks() {
        const test::Home home;
        const test::Api api(home);
        home.start("curl -sS https://api.test/", {"--policy", api.policy});
        const test::Driver ui(home);
        ui.item("card");
        home.output({"daemon", "stop"});
        ui.waitForText("connectionBanner", "not running");
        QVERIFY(!ui.has("card"));
        QTest::qWait(2500); // Two of the window's tries.
        QVERIFY(!rpc::connectToDaemon(home.paths()));

        ui.click("startDaemon");
        ui.waitFor("the banner to go", [&] { return !ui.has("connectionBanner"); });
        home.output({"daemon", "stop"});
        ui.item("connectionBanner");
        home.start("echo Again", {"--name", "later"});
        ui.click("run:later");
        ui.waitForText("terminalView", "Again");
    }

    void aRunThatACrashEndedSaysWhy() {
        const test::Home home;
        const std::string run = home.start("exec sleep 600");
        const test::Driver ui(home);
        ui.waitForText("runState", "Running");
        QCOMPARE(::kill(home.daemon(), SIGKILL), 0);
        ui.click("startDaemon");
        ui.waitForText("runState", "Interrupted");
        VERIFY_CONTAINS(home.show(run)["error"].str(), "--resume");
        VERIFY_CONTAINS(ui.text("runError"), "and the agent with it. Resume goes on");
        ui.click("receiptsTab");
        ui.waitForText("receipts", "Sealed");
    }
};

NODGATE_TEST(RunsTest, "runs")
#include "runs_test.moc"
