// The policy editor, for the `screenshots` target.

#include "app/gui/workbench.h"
#include "tests/gui/camera.h"

using namespace nodgate;

class PolicyPictures : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theEditor() {
        const test::Home home;
        const fs::path file =
            home.write("team.yaml", "# For the web team\nversion: 1\nextends: [strict, node, git]\n"
                                    "network:\n  default: ask\n  rules:\n"
                                    "    - host: api.github.com\n      methods: [GET]\n"
                                    "      paths: [\"/repos/**\"]\n      verdict: allow\n"
                                    "commands:\n  rules:\n    # History is shared.\n"
                                    "    - {match: git push --force, verdict: deny}\n");
        const std::string run =
            home.start("exec sleep 600", {"--policy", file, "--task", "Update the parser"});
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.item("activityTab");
        ui.workbench().editPolicy(QString::fromStdString(run),
                                  "network: {rules: [{host: docs.rs, verdict: allow}]}");
        ui.waitForText("trialResult", "Allow");
        test::saveView(ui, "policy");
        ui.click("adder:commands.rules/addRule");
        ui.item("rowFault");
        test::saveView(ui, "policy-fault");
        ui.click("undoPolicy");
        ui.click("trial/choice:command");
        ui.fill("trialInput", "npm test && git -C . push -uf origin main");
        ui.waitForText("trialResult", "Deny");
        ui.click("showRule");
        test::savePicture(ui, fs::path(NODGATE_SOURCE_DIR) / "docs/images/policy-editor.png");
    }
};

NODGATE_TEST(PolicyPictures, "policy_pictures")
#include "policy_pictures.moc"
