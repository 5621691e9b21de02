#include "core/base/digest.h"
#include "tests/gui/workflow_steps.h"

using namespace nodgate;

class PublishingTest : public QObject {
    Q_OBJECT

    static void openBundle(const test::Driver& ui, const fs::path& file) {
        ui.click("openBundle");
        ui.pickPath(file);
    }

private Q_SLOTS:
    void theExampleIsSignedAtItsCardAndProvenByItsBundle() {
        const test::Home home;
        const test::Driver ui(home);
        test::startWorkflow(ui, test::exampleWorkflow());
        ui.waitForText("cardTarget", "Sign draft.md");
        ui.waitForText("node:signoff", "Waiting");
        VERIFY_CONTAINS(ui.text("node:review"), "1 signed");
        VERIFY_CONTAINS(ui.text("node:review"), "Sandbox → reviewer.yaml");
        VERIFY_CONTAINS(ui.text("node:publish"), "Pending");
        VERIFY_CONTAINS(ui.text("cardSignatures"), "draft.md, by reviewer");
        VERIFY_CONTAINS(ui.text("cardSignatures"), "Your key");
        const std::string digest = sha256Hex(ui.item("payload")->property("text").toString().toStdString());
        VERIFY_CONTAINS(ui.text("cardFacts"), digest);
        QVERIFY(!ui.has("scope:run"));

        ui.click("allow");
        ui.waitForText("workflowState", "Succeeded");
        ui.click("node:signoff");
        ui.waitForText("signatures", "Signed by the user");
        VERIFY_CONTAINS(ui.text("signatures"), digest.substr(0, 12));
        ui.click("node:publish");
        ui.click("outputs/entry:index.html");
        ui.waitForText("artifactText", "<h1>");
        ui.press(Qt::Key_Escape);

        ui.click("command:workflow.export");
        ui.pickPath(home.path() / "proof.zip");
        ui.waitForText("notice", "Exported");
        ui.click("noticeAction");
        ui.waitForText("bundleVerdict", "Sealed and whole");
        VERIFY_CONTAINS(ui.text("fact:review"), "Identity: reviewer");
        ui.waitForText("bundleFacts", "Signed by reviewer");
        VERIFY_CONTAINS(ui.text("bundleFacts"), "Signed by the user");

        const std::string change =
            "unzip proof.zip -d x; cd x; echo More >>artifacts/" + digest + "; zip -rD ../bad.zip .";
        QCOMPARE(test::execute({.arguments = {"sh", "-ec", change}, .directory = home.path()}).status, 0);
        openBundle(ui, home.path() / "bad.zip");
        ui.waitForText("bundleVerdict", "Broken");
        VERIFY_LACKS(ui.text("bundleFacts"), "Signed by reviewer");
    }

    void aMessageAndAQuestionShowAsTheAgentsWords() {
        const test::Home home;
        home.start("exec sleep 600", {"--name", "bob"});
        const std::string ann = home.start("nodgate mcp call send_message to=bob 'text=<i>Noon</i>'\n"
                                           "nodgate mcp call request_approval 'text=Sign draft.md'",
                                           {"--name", "ann"});
        const test::Driver ui(home);
        ui.waitForText("cardTarget", "Send a message to bob");
        VERIFY_CONTAINS(ui.text("payload"), "<i>Noon</i>");
        ui.click("deny");
        ui.pointAt("newRun");
        ui.waitForText("cardTarget", "Answer the agent's question");
        VERIFY_CONTAINS(ui.text("bodyTab"), "The agent's own words");
        VERIFY_CONTAINS(ui.text("payload"), "Sign draft.md");
        QVERIFY(!ui.has("cardSignatures"));
        ui.click("denyWithNote");
        ui.type("Only the first half");
        ui.press(Qt::Key_Return);
        ui.click("allowWithNote");
        home.awaitOutput(ann, "Only the first half");
        COMPARE_TEXT(home.events(ann, "request").back()["verdict"].str(), "allow");

        ui.waitForText("run:ann", "Finished");
        ui.click("run:ann");
        ui.click("activityTab");
        ui.waitForText("activity", "the agent wrote “Sign draft.md”");
        ui.pointAt("step:Denied");
        ui.click("step:Denied/makeRule");
        ui.waitForText("yamlText", "peer: bob");
    }
};

NODGATE_TEST(PublishingTest, "publishing")
#include "publishing_test.moc"
