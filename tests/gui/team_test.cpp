#include "core/base/text.h"
#include "tests/gui/driver.h"

using namespace nodgate;

class TeamTest : public QObject {
    Q_OBJECT

    static std::string handout(const test::Driver& ui) {
        ui.item("handout");
        return split(ui.text("handout"), '\n').front();
    }

    static Json identity(const test::Home& home, const std::string& name) {
        return Json::parse(home.output({"identity", "show", name, "--json"}));
    }

private Q_SLOTS:
    void anIdentityIsMadeRaisedUsedAndRevoked() {
        const test::Home home;
        const test::Driver ui(home);
        ui.click("open:identities");
        ui.fill("newIdentity/name/input", "editor");
        ui.fill("newIdentity/ceiling/input", "missing.yaml");
        ui.click("create");
        ui.waitForText("newIdentity/reply", "missing.yaml");
        ui.fill("newIdentity/ceiling/input", "strict");
        ui.press(Qt::Key_Return);
        ui.waitForText("entry:editor", "Unverified");
        ui.click("entry:editor/showCeiling");
        ui.waitForText("ceilingText", "default: deny");
        ui.click("entry:editor/verify");
        ui.waitForText("entry:editor", "Verified");
        COMPARE_TEXT(identity(home, "editor")["tier"].str(), "verified");

        const test::Home certifier;
        home.write("paper.json",
                   certifier.output({"identity", "certify", identity(home, "editor")["key"].str()}));
        ui.fill("acceptCertificate/name/input", "editor");
        ui.fill("certificate/input", home.path() / "paper.json");
        ui.fill("certifier/input", std::string(trimmed(certifier.output({"key"}))));
        ui.click("accept");
        ui.waitForText("entry:editor", "Certified");

        certifier.output({"identity", "create", "guest"});
        ui.fill("issueCertificate/key/input", identity(certifier, "guest")["key"].str());
        ui.click("certify");
        certifier.output({"identity", "accept", "guest", certifier.write("paper.json", handout(ui)), "--key",
                          std::string(trimmed(home.output({"key"})))});

        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "true");
        ui.click("identityChoice/chip:editor");
        ui.click("saveTemplate");
        ui.type("Edit");
        ui.press(Qt::Key_Return);
        home.output({"run", "--template", "Edit"});
        COMPARE_TEXT(home.show(home.lastRun())["identity"]["name"].str(), "editor");
        ui.click("startRun");
        ui.waitForText("facts", "editor · Certified · score");

        ui.choose("identities");
        ui.click("entry:editor/doom");
        ui.click("entry:editor/confirm");
        ui.waitForText("entry:editor", "Revoked");
        QVERIFY(identity(home, "editor")["revoked"].boolean());
    }

    void aSkillIsSignedAddedMountedAndRemoved() {
        const test::Home home;
        home.write("greet/SKILL.md",
                   "---\nname: greet\ndescription: Says <b>hello</b>.\n---\nGreet warmly.\n");
        const test::Driver ui(home);
        ui.click("open:skills");
        ui.fill("folder/input", home.path() / "greet");
        ui.click("addSkill");
        ui.waitForText("newSkill/reply", "sign");
        QVERIFY(!ui.has("entry:greet"));
        ui.click("signSkill");
        ui.waitForText("newSkill/reply", "Signed greet");
        ui.click("addSkill");
        ui.waitForText("entry:greet", "Says <b>hello</b>.");

        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "sh -c \"cat $NODGATE_SKILLS/greet/SKILL.md\"");
        ui.click("skillChoice/chip:greet");
        ui.click("startRun");
        ui.waitForText("terminalView", "Greet warmly.");
        VERIFY_CONTAINS(ui.text("facts"), "greet");

        ui.click("showHome");
        ui.click("open:skills");
        ui.click("entry:greet/doom");
        ui.click("entry:greet/confirm");
        ui.waitForText("skills", "None yet");
        COMPARE_TEXT(home.output({"skill", "ls", "--json"}), "[]\n");
    }

    void thePolicyFormHasMessagesAndIdentity() {
        const test::Home home;
        const test::Driver ui(home);
        ui.click("command:policy");
        ui.click("openPolicy");
        ui.pickPath(home.write("p.yaml", "identity: {score: 40}\n"));
        ui.click("adder:messages.rules/addRule");
        ui.fill("rule:messages.rules[0]/cell:peer/input", "review");
        ui.click("rule:messages.rules[0]/choice:deny");
        ui.click("cell:identity.tier/choice:verified");
        ui.waitForText("policyYaml", "identity: {score: 40, tier: verified}");
        ui.click("trial/choice:json");
        ui.fill("trialInput", R"({"kind":"message","direction":"send","peer":"review","text":"Hi"})");
        ui.waitForText("trialResult", "Deny\nmessages.rules[0]");
    }

    void theApiWebhooksAndTelemetryAreSetUp() {
        const test::Home home;
        const localserver::Server receiver(test::serve);
        const std::string origin = "http://127.0.0.1:" + std::to_string(receiver.port());
        const test::Driver ui(home);
        ui.click("open:integrations");
        ui.fill("apiPort", "0");
        ui.click("switchApi");
        ui.waitForText("apiState", "On");
        const Json status = Json::parse(home.output({"api", "status", "--json"}));
        VERIFY_CONTAINS(ui.text("apiUrl"), status["url"].str());
        ui.click("showToken");
        COMPARE_TEXT(handout(ui), std::string(trimmed(readFile(status["token_file"].str(), 1000))));
        ui.click("switchApi");
        ui.waitForText("apiState", "Off");
        QVERIFY(!ui.has("handout"));

        ui.fill("url/input", origin + "/hook");
        ui.click("addWebhook");
        QVERIFY(handout(ui).size() > 20);
        ui.click("testWebhook");
        ui.waitForText("webhooks/reply", "took the test event");
        COMPARE_TEXT(receiver.requests().at(0).target, "/hook");

        ui.fill("endpoint/input", "gopher://127.0.0.1");
        ui.click("applyTelemetry");
        ui.item("telemetry/reply");
        ui.fill("endpoint/input", origin);
        ui.click("applyTelemetry");
        ui.item("entry:Spans");
        home.run("true");
        ui.waitForText("entry:Spans", "Delivering");
        ui.fill("subject/input", home.lastRun());
        ui.fill("telemetryExport/file/input", home.path() / "events.jsonl");
        ui.click("send");
        ui.waitForText("telemetryExport/reply", "Events written");
        VERIFY_CONTAINS(readFile(home.path() / "events.jsonl", 1 << 20), "class_uid");
    }
};

NODGATE_TEST(TeamTest, "team")
#include "team_test.moc"
