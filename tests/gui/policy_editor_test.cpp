#include "app/gui/workbench.h"
#include "tests/gui/api.h"
#include "tests/gui/driver.h"

using namespace nodgate;

class PolicyEditorTest : public QObject {
    Q_OBJECT

    static void showEditor(const test::Driver& ui) {
        ui.resize(1440, 900);
        ui.chord(Qt::Key_Y);
        ui.waitForText("policyState", "Valid");
    }

    static void attempt(const test::Driver& ui, const QString& kind, const std::string& action,
                        const std::string& expected) {
        ui.click("trial/choice:" + kind);
        ui.fill("trialInput", action);
        ui.waitForText("trialResult", expected);
    }

private Q_SLOTS:
    void editsWhatABrowserAndTheGatewayMayDo() {
        const test::Home home;
        const fs::path file = home.write(
            "p.yaml",
            "browser:\n  rules: [{host: shop.test, actions: [submit], verdict: deny}]\n"
            "containers:\n  names: [api]\n  rules:\n    - {match: ls, exact: true, verdict: allow}\n");
        const test::Driver ui(home);
        showEditor(ui);
        ui.click("openPolicy");
        ui.pickPath(file);
        ui.waitForText("policyYaml", "shop.test");
        ui.click("rule:browser.rules[0]/cell:verdict/choice:allow");
        ui.click("cell:browser.upload/choice:deny");
        attempt(ui, "json", "{\"kind\":\"browser\",\"action\":\"submit\",\"url\":\"https://shop.test/\"}",
                "Allow\nbrowser.rules[0]");
        attempt(ui, "json", "{\"kind\":\"browser\",\"action\":\"upload\",\"url\":\"https://shop.test/\"}",
                "Deny\nbrowser.upload");
        VERIFY_LACKS(ui.text("rule:containers.rules[0]"), "Also in the YAML");
        ui.click("cell:containers.default/choice:ask");
        attempt(ui, "json", "{\"kind\":\"container\",\"container\":\"api\",\"argv\":[\"ls\",\"-l\"]}",
                "Ask\ncontainers.default");
        ui.click("rule:containers.rules[0]/cell:exact/choice:false");
        ui.waitForText("trialResult", "Allow\ncontainers.rules[0]");
    }

    void theFormAndTheTextStayInStep() {
        const test::Home home;
        home.write("team/base.yaml", "extends: strict\n");
        const fs::path file =
            home.write("team/p.yaml", "\xEF\xBB\xBF# Ours\r\nextends: base.yaml # shared\r\n"
                                      "network:\r\n  rules:\r\n    - host: old.test # why\r\n"
                                      "      query: {a: b}\r\n      verdict: deny\r\n");
        const test::Driver ui(home);
        showEditor(ui);
        ui.click("openPolicy");
        ui.pickPath(file);
        ui.waitForText("rule:network.rules[0]", "Also in the YAML: query");
        ui.click("preset:python");
        ui.click("rule:network.rules[0]/cell:verdict/choice:ask");
        ui.click("adder:commands.rules/addRule");
        ui.waitForText("rule:commands.rules[0]/rowFault", "The value is empty");
        ui.type("rm -rf");
        ui.click("rule:commands.rules[0]/choice:deny");
        ui.waitForText("policyYaml", "{match: rm -rf, verdict: deny}");

        attempt(ui, "command", "cd a && sudo rm -fr b", "Deny\ncommands.rules[0]");
        attempt(ui, "http", "pypi.org/simple/", "Allow\npython:network.rules[0]");
        attempt(ui, "sql", "DROP TABLE t", "Ask\nsql.default");
        attempt(ui, "edit", "a.c", "Allow\nedits.default");
        attempt(ui, "json", "{", "Deny\nunparsed");
        attempt(ui, "tool", "run {\"command\": \"rm -rf /\"}", "Deny\ninspect.tools");
        VERIFY_CONTAINS(ui.text("trialFindings"), "deletes a home or system folder");

        ui.click("savePolicy");
        ui.waitForText("policyMessage", "Saved");
        COMPARE_TEXT(readFile(file, 1000),
                     "# Ours\r\nextends: [base.yaml, python] # shared\r\nnetwork:\r\n  rules:\r\n"
                     "    - host: old.test # why\r\n      query: {a: b}\r\n      verdict: ask\r\n"
                     "commands:\r\n  rules:\r\n    - {match: rm -rf, verdict: deny}\r\n");
        ui.click("rule:network.rules[0]/removeRule");
        VERIFY_LACKS(ui.text("policyYaml"), "old.test");
        VERIFY_CONTAINS(ui.text("policyYaml"), "# why");
        ui.click("undoPolicy");
        QVERIFY(!ui.has("unsaved"));
        ui.click("policyTab:2");
        ui.waitForText("effectivePolicy", "api.anthropic.com");

        ui.click("policyTab:1");
        ui.fill("yamlText", "version: 1");
        ui.press(Qt::Key_Return);
        ui.type("network: {default: dney}");
        ui.waitForText("faultNote", "Line 2: network.default");
        ui.click("policyTab:0");
        ui.waitForText("head:Network/rowFault", "dney");
        ui.click("head:Network/choice:deny");
        ui.waitForText("policyState", "Valid");
        VERIFY_CONTAINS(ui.text("policyYaml"), "network: {default: deny}");
    }

    void aHundredStepsCanBeUndone() {
        const test::TempDir folder;
        gui::PolicyDraft draft(folder.path() / "draft");
        draft.setText("step: 0\n");
        for (int step = 1; step <= 101; ++step) {
            QVERIFY(draft.edit({}, [step](yamledit::Document& document) {
                document = yamledit::Document("step: " + std::to_string(step) + "\n");
            }));
        }
        while (draft.canUndo()) {
            draft.undo();
        }
        QCOMPARE(draft.text(), "step: 1\n");
    }

    void unsavedWorkIsNeverLostUnasked() {
        const test::Home home;
        const fs::path file = home.repo() / "mine.yaml";
        {
            const test::Driver ui(home);
            showEditor(ui);
            ui.fill("cell:approvals.timeout/input", "45");
            ui.click("policyMenu");
            ui.click("newPolicy:strict");
            ui.waitForText("policyQuestion", "not saved");
            ui.click("keepDraft");
        }
        const test::Driver ui(home);
        showEditor(ui);
        VERIFY_CONTAINS(ui.text("policyYaml"), "timeout: 45");
        ui.click("savePolicy");
        ui.pickPath(file);
        ui.waitForText("policyTitle", "mine.yaml");
        QVERIFY(!fs::exists(home.paths().config / "policy-draft.json"));

        writeFile(file, "extends: open\n");
        ui.click("preset:strict");
        ui.click("savePolicy");
        ui.waitForText("policyQuestion", "changed on disk");
        COMPARE_TEXT(readFile(file, 1000), "extends: open\n");
        ui.click("confirmDraft");
        VERIFY_CONTAINS(readFile(file, 1000), "extends: strict");

        ui.click("policyMenu");
        ui.click("importPolicy");
        ui.pickPath(file);
        ui.waitForText("policyMessage", "mine.yaml:");
        ui.click("policyMenu");
        ui.click("importPolicy");
        ui.pickPath(fs::path(NODGATE_SOURCE_DIR) / "tests/integration/drafting/openshell.yaml");
        ui.waitForText("policyMessage", "not carried over");
        QVERIFY(ui.has("unsaved") && ui.has("rule:network.rules[0]"));
    }

    void aRunsFileIsFoundWhereItsNameWasGiven() {
        const test::Home home;
        const std::string run = home.start("echo up; read a");
        home.awaitOutput(run, "up");
        home.write("later.yaml", "extends: strict # ours\n");
        test::Command fromParent = home.command({"policy", "set", run, "later.yaml"});
        fromParent.directory = home.path();
        QCOMPARE(test::execute(fromParent).status, 0);
        const test::Driver ui(home);
        ui.resize(1440, 900);
        ui.waitForText("runList", "later.yaml");
        ui.workbench().editPolicy(QString::fromStdString(run),
                                  "network: {rules: [{host: api.test, verdict: allow}]}");
        ui.waitForText("policyYaml", "api.test");
        VERIFY_CONTAINS(ui.text("policyYaml"), "# ours");
    }

    void aDenialBecomesARuleOfTheLiveRun() {
        const test::Home home;
        const localserver::Server server{test::serve, {.tlsHosts = {"api.test"}}};
        const fs::path base = home.policy({{"api.test", &server}}, "",
                                          "  default: deny\n  rules: [{host: bad.test, verdict: deny}]");
        home.write("run.yaml", "extends: " + base.string() + " # ours\n");
        test::Command fromParent = home.command(
            {"run", "--detach", "--repo", "project", "--policy", "run.yaml", "--name", "fetcher", "--", "sh",
             "-c", "while :; do curl -sS 'https://api.test/x?q=1'; echo; read a; done"});
        fromParent.directory = home.path();
        QCOMPARE(test::execute(fromParent).status, 0);
        const std::string run = home.lastRun();
        home.awaitOutput(run, "network.default");
        const test::Driver ui(home);
        ui.resize(1440, 900);
        ui.click("activityTab");
        ui.click("step:Denied/makeRule");
        ui.waitForText("trialResult", "Allow\nnetwork.rules[0]");
        VERIFY_CONTAINS(ui.text("policyYaml"), "# ours");
        VERIFY_CONTAINS(ui.text("trialInput"), "GET https://api.test/x?q=1\n");
        QVERIFY(ui.item("rule:network.rules[0]")->property("marked").toBool() && ui.has("markedLine"));
        const QString id = QString::fromStdString(run);
        ui.workbench().editPolicy(id, "inspect: {exempt: [{hosts: [api.test], findings: [entropy]}]}");
        VERIFY_CONTAINS(ui.text("policyYaml"), "exempt:\n    - {hosts: [api.test], findings: [entropy]}");
        ui.workbench().editPolicy(id, "network: {rules: [{host: bad.test, verdict: allow}]}");
        ui.waitForText("policyMessage", base.filename().string() + ":network.rules[0] still wins");

        ui.click("replayPolicy");
        ui.waitForText("replayed", "Would allow\nGET https://api.test/x");
        ui.click("applyPolicy");
        ui.waitForText("policyMessage", "fetcher now runs under this policy");
        ui.waitForText("runList", "run.yaml (edited)");
        home.output({"send", run, ""});
        home.awaitOutput(run, "served");

        ui.click("chooseRun");
        ui.click("policyRun:fetcher");
        ui.click("runPolicyMenu");
        ui.click("suggestPolicy");
        ui.click("confirmDraft");
        ui.waitForText("policyTitle", "Suggested for fetcher");
        ui.click("policyTab:1");
        VERIFY_CONTAINS(ui.text("policyYaml"), "paths: [\"/x\"]");
    }
};

NODGATE_TEST(PolicyEditorTest, "policy_editor")
#include "policy_editor_test.moc"
