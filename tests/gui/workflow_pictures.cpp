// Workflows and the team's pages, for the `screenshots` target.

#include "tests/gui/camera.h"
#include "tests/gui/workflow_steps.h"

using namespace nodgate;

class WorkflowPictures : public QObject {
    Q_OBJECT

    static constexpr const char* release = R"(name: Release 2.4
defaults: {policy: strict}
nodes:
  build: {task: Build the packages., command: 'echo 2.4 >$NODGATE_OUTPUTS/app.tar', outputs: [app.tar]}
  changelog: {command: 'true', policy: balanced}
  unit-tests: {command: 'true', inputs: [build/app.tar]}
  browser-tests: {task: Try the checkout in a browser., command: exit 1, inputs: [build/app.tar], retries: 1}
  audit: {command: exec sleep 600, needs: [unit-tests]}
  signoff: {gate: "Ship it?", needs: [audit, browser-tests, changelog]}
)";

private Q_SLOTS:
    void workflows() {
        const test::Home home;
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("showWorkflows");
        test::saveView(ui, "workflows-empty");
        test::startWorkflow(ui, test::exampleWorkflow());
        ui.waitForText("node:signoff", "Waiting");
        test::saveView(ui, "workflow-graph");
        ui.click("node:review");
        test::savePicture(ui, fs::path(NODGATE_SOURCE_DIR) / "docs/images/workflow.png");
        test::saveView(ui, "workflow-node");
        ui.click("inputs/entry:draft.md");
        ui.item("artifactSheet");
        test::savePicture(ui, test::pictureFolder() / "workflow-artifact.png");
        ui.press(Qt::Key_Escape);
        ui.click("allow");
        ui.waitForText("workflowState", "Succeeded");
        ui.click("workflowReceiptsTab");
        test::saveView(ui, "workflow-receipts");
        ui.click("verifyRun");
        ui.waitForText("bundleVerdict", "Sealed");
        test::saveView(ui, "workflow-evidence");
    }

    void shapes() {
        const test::Home home;
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        test::startWorkflow(ui, home.write("release.yaml", release));
        ui.waitForText("node:browser-tests", "Failed");
        test::saveView(ui, "workflow-branches");
        ui.click("nodesTab");
        ui.click("nodeRow:browser-tests");
        test::saveView(ui, "workflow-list");
        test::startWorkflow(ui, home.write("fan.yaml", test::fanOf(98)));
        ui.click("allow");
        ui.waitForText("node:shard-20", "Succeeded");
        ui.click("zoomFit");
        test::saveView(ui, "workflow-hundred");
        test::nameWorkflow(ui, home.write("bad.yaml", "nodes:\n  a: {command: 'true', needs: [bulid]}\n"));
        ui.click("startWorkflow");
        ui.item("workflowRefusal");
        test::saveView(ui, "workflows");
    }

    void teams() {
        const test::Home home;
        const localserver::Server receiver(test::serve);
        const std::string origin = "http://127.0.0.1:" + std::to_string(receiver.port());
        home.output({"identity", "create", "reviewer", "--ceiling", "strict"});
        home.output({"identity", "verify", "reviewer"});
        home.output({"identity", "delegate", "reviewer", "proofreader"});
        const fs::path skill =
            home.write("style/SKILL.md",
                       "---\nname: house-style\ndescription: How we write release notes.\n---\nBe brief.\n");
        home.output({"skill", "sign", skill});
        home.output({"skill", "add", skill});
        home.output({"webhook", "add", origin + "/nodgate"});
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("open:identities");
        test::saveView(ui, "team-identities");
        ui.click("tab:skills");
        test::saveView(ui, "team-skills");
        ui.click("tab:integrations");
        ui.fill("apiPort", "0");
        ui.click("switchApi");
        ui.waitForText("apiState", "On");
        ui.click("showToken");
        test::saveView(ui, "team-integrations");
        ui.fill("endpoint/input", origin);
        ui.click("applyTelemetry");
        ui.click("subject/input");
        test::saveView(ui, "team-telemetry");
        ui.click("newRun");
        ui.click("identityChoice/chip:reviewer");
        ui.click("audit");
        test::saveView(ui, "team-form");

        home.start(
            "nodgate mcp call request_approval 'text=May I drop the second chapter? It repeats the first.'",
            {"--name", "Edit the guide", "--identity", "reviewer", "--skill", "house-style"});
        home.start("nodgate mcp call send_message 'to=Edit the guide' 'text=Two links are dead.'",
                   {"--name", "Check links"});
        ui.click("run:Edit the guide");
        ui.click("activityTab");
        ui.waitFor("two cards", [&] { return ui.all("card").size() == 2; });
        test::saveView(ui, "team-cards");
    }
};

NODGATE_TEST(WorkflowPictures, "workflow_pictures")
#include "workflow_pictures.moc"
