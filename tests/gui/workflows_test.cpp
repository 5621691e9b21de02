#include "core/base/digest.h"
#include "tests/gui/workflow_steps.h"

#include <csignal>

using namespace nodgate;

class WorkflowsTest : public QObject {
    Q_OBJECT

    static Json shown(const test::Home& home, const std::string& name) {
        return Json::parse(home.output({"workflow", "show", name, "--json"}));
    }

    /// Whether the middle of the way between two nodes is drawn in another colour than the space beside it.
    static bool joined(const test::Driver& ui, const QString& from, const QString& to) {
        const QQuickItem* upper = ui.item(from);
        const QQuickItem* lower = ui.item(to);
        const QImage picture = ui.picture();
        const QPoint middle = ((upper->mapToScene({upper->width() / 2, upper->height()}) +
                                lower->mapToScene({lower->width() / 2, 0})) /
                               2)
                                  .toPoint();
        return picture.pixel(middle) != picture.pixel(middle + QPoint(11, 0));
    }

private Q_SLOTS:
    void aBadFileSaysWhereAndAGoodOneIsPreviewed() {
        const test::Home home;
        const fs::path file = home.write("loop.yaml", "nodes:\n  a: {command: 'true', needs: [b]}\n"
                                                      "  b: {command: 'true', needs: [a]}\n");
        const test::Driver ui(home);
        ui.item("homePage");
        QVERIFY(ui.window().findChild<QQuickItem*>("workflowsPage") == nullptr);
        ui.chord(Qt::Key_O);
        ui.waitForText("workflowsPage", "No workflows yet");
        ui.type(file);
        ui.click("startWorkflow");
        ui.waitForText("workflowRefusal", "cycle");
        VERIFY_CONTAINS(ui.text("workflowRefusal"), "loop.yaml:");

        home.write("loop.yaml", "name: '<b>Two</b>'\nnodes:\n  a: {command: 'true'}\n"
                                "  b: {command: 'true', needs: [a], policy: strict}\n");
        ui.press(Qt::Key_Return);
        ui.waitForText("workflowState", "Checked");
        VERIFY_CONTAINS(ui.text("workflowName"), "<b>Two</b>");
        VERIFY_CONTAINS(ui.text("node:b"), "Command → Sandbox → Strict");
        COMPARE_TEXT(home.output({"workflow", "ls", "--json"}), "[]\n");
        ui.click("startWorkflow");
        ui.waitForText("workflowState", "Succeeded");
        QVERIFY(joined(ui, "node:a", "node:b"));
    }

    void aFailedNodeShowsItsErrorRunsAndArtifacts() {
        const test::Home home;
        const fs::path file = home.write("flaky.yaml", R"(nodes:
  make: {command: 'printf "<h1>x\342\200\256y" >$NODGATE_OUTPUTS/page', outputs: [page]}
  break: {command: 'echo No luck; exit 3', inputs: [make/page], retries: 1}
  after: {command: 'true', needs: [break]}
)");
        const std::string page = "<h1>x\xE2\x80\xAEy"; // NOLINT(misc-misleading-bidirectional)
        const test::Driver ui(home);
        test::startWorkflow(ui, file);
        ui.waitForText("workflowState", "Failed");
        VERIFY_CONTAINS(ui.text("node:make"), "Succeeded");
        VERIFY_CONTAINS(ui.text("node:make"), "Unverified");
        VERIFY_CONTAINS(ui.text("node:break"), "Try 2");
        VERIFY_CONTAINS(ui.text("node:after"), "Skipped");

        const QQuickItem* made = ui.item("node:make");
        QTest::mouseDClick(&ui.window(), Qt::LeftButton, {}, made->mapToScene({30, 30}).toPoint());
        ui.waitForText("runName", "flaky/make");
        ui.click("showWorkflows");
        ui.click("node:break");
        ui.waitForText("nodeError", "3");
        ui.click("inputs/entry:page");
        ui.waitForText("artifactText", "<h1>x<U+202E>y");
        VERIFY_CONTAINS(ui.text("artifactSheet"), sha256Hex(page));
        ui.click("saveArtifact");
        ui.pickPath(home.path() / "saved");
        ui.waitForText("notice", "Saved");
        COMPARE_TEXT(readFile(home.path() / "saved", 100), page);

        ui.click("attempts/entry:Attempt 2");
        ui.waitForText("terminalView", "No luck");
        ui.click("command:run.workflow");
        ui.waitForText("nodeName", "break");
        ui.press(Qt::Key_Up);
        ui.waitForText("nodeName", "make");
        ui.click("workflowReceiptsTab");
        ui.waitForText("receipts", "Sealed");

        ui.click("command:workflow.remove");
        ui.click("confirmRemove");
        ui.waitForText("workflowsPage", "No workflows yet");
        COMPARE_TEXT(home.output({"workflow", "ls", "--json"}), "[]\n");
    }

    void aLargeArtifactIsShownInPartAndSavedWhole() {
        const test::Home home;
        const fs::path file = home.write("large.yaml", R"(nodes:
  make:
    command: cd $NODGATE_OUTPUTS; yes $(seq 30) | head -c 4194304 >at; (cat at; printf x) >past
    outputs: [at, past]
)");
        const test::Driver ui(home);
        test::startWorkflow(ui, file);
        ui.waitForText("workflowState", "Succeeded");
        ui.click("node:make");
        ui.click("outputs/entry:at");
        ui.waitForText("artifactText", "1 2 3");
        VERIFY_LACKS(ui.text("artifactSheet"), "Only the first");
        ui.press(Qt::Key_Escape);
        ui.click("outputs/entry:past");
        ui.waitForText("artifactSheet", "Only the first 4.0 MiB");
        ui.click("saveArtifact");
        ui.pickPath(home.path() / "saved");
        ui.waitForText("notice", "Saved");
        QCOMPARE(fs::file_size(home.path() / "saved"), (4U << 20) + 1);
    }

    void itIsStoppedAndResumedAlsoAfterTheDaemonDies() {
        const test::Home home;
        const fs::path file = home.write("slow.yaml", "nodes:\n  first: {command: 'true'}\n"
                                                      "  nap: {command: exec sleep 600, needs: [first]}\n");
        const test::Driver ui(home);
        test::startWorkflow(ui, file);
        ui.waitForText("node:nap", "Running");
        ui.click("stopWorkflow");
        ui.waitForText("workflowState", "Stopped");
        ui.click("resumeWorkflow");
        ui.waitForText("node:nap", "Try 2");
        VERIFY_CONTAINS(ui.text("showWorkflows"), "1 running");

        ui.click("showHome");
        ::kill(home.daemon(), SIGKILL);
        ui.click("startDaemon");
        ui.waitForText("notice", "slow was interrupted");
        ui.click("noticeAction");
        ui.waitForText("node:nap", "Try 3");
        VERIFY_CONTAINS(ui.text("workflowState"), "Running");
        QCOMPARE(shown(home, "slow")["nodes"].items().at(0)["runs"].items().size(), 1U);
    }

    void aHundredNodesAreFoundWalkedAndFitted() {
        const test::Home home;
        home.output({"workflow", "run", home.write("fan.yaml", test::fanOf(98)), "--detach"});
        const test::Driver ui(home);
        ui.resize(1024, 700);
        ui.click("card/asker");
        ui.waitForText("nodeName", "go");
        const auto inView = [&ui](const QString& name) {
            const QQuickItem* node = ui.item("node:" + name);
            const QQuickItem* graph = ui.item("graph");
            return graph->boundingRect().contains(node->mapRectToItem(graph, node->boundingRect()));
        };
        QVERIFY(!inView("shard-98"));
        ui.waitFor("the gate to come into view", [&] { return inView("go"); });
        ui.wheel("graphScroller", -3);
        ui.waitFor("the wheel to move it", [&] { return !inView("go"); });
        ui.fill("nodeSearch", "-98");
        ui.waitFor("the node to come into view", [&] { return inView("shard-98"); });
        ui.click("node:shard-98");
        ui.press(Qt::Key_Left);
        ui.waitForText("nodeName", "shard-97");
        ui.press(Qt::Key_Down);
        ui.waitForText("nodeName", "join");
        ui.press(Qt::Key_Escape);
        ui.click("zoomFit");
        QVERIFY(inView("go") && inView("shard-1") && inView("shard-6") && inView("join"));
        const qreal fitted = ui.item("node:go")->width();
        ui.press(Qt::Key_Plus);
        QVERIFY(ui.item("node:go")->width() > fitted);

        ui.click("nodesTab");
        ui.click("deny");
        ui.waitForText("nodeRow:shard-1", "Skipped");
        VERIFY_CONTAINS(ui.text("tally"), "0 of 100 succeeded, 1 failed, 99 skipped");
    }
};

NODGATE_TEST(WorkflowsTest, "workflows")
#include "workflows_test.moc"
