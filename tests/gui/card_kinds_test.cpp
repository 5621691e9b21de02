#include "app/gui/workbench.h"
#include "tests/gui/driver.h"
#include "tests/gui/every_ask.h"

using namespace nodgate;

class CardKindsTest : public QObject {
    Q_OBJECT

    /// Puts an approval before the window as the daemon would list it.
    static void list(const test::Driver& ui, const char* kind, const std::string& text, const Json& more) {
        Json approval = Json::object(
            {{"id", kind},
             {"kind", kind},
             {"summary", text},
             {"request", Json::object({{"host", "db:5432"}, {"body", text}, {"body_size", text.size()}})}});
        for (const auto& [key, value] : more.members()) {
            approval.set(key, value);
        }
        ui.workbench().queue()->setApprovals({approval});
        ui.settle();
    }

private Q_SLOTS:
    void eachKindSaysWhatItIsInOurWords() {
        const test::Home home;
        const test::EveryAsk asks(home);
        const test::Driver ui(home);
        const std::vector<std::array<std::string, 4>> cases{
            {"command", "Run a command", "cardFacts", "/workspace/project"},
            {"push", "Push to api.test", "cardFacts", "refs/heads/main"},
            {"socket", "Open a WebSocket to api.test", "cardFacts", "/curl"},
            {"reply", "Take a reply from api.test", "findings", "Injection"},
            {"tool", "Call a tool on api.test", "payload", "title: \"Flaky test\"\nlabels: [\"ci\"]"},
            {"agent", "Exchange a message with the agent at api.test", "payload", "message/send"}};
        for (const auto& [name, title, part, text] : cases) {
            asks.start(name);
            ui.waitForText("cardTarget", title);
            VERIFY_CONTAINS(ui.text(QString::fromStdString(part)), text);
            QCOMPARE(ui.has("cardAlso"), home.awaitApproval().has("also"));
            ui.click("deny");
            ui.pointAt("newRun");
            ui.waitFor("the card to go", [&] { return !ui.has("card"); });
        }

        list(
            ui, "sql", "DROP TABLE users",
            Json::object({{"operations", Json::array({Json::object({{"kind", "sql"}, {"name", "drop"}})})}}));
        VERIFY_CONTAINS(ui.text("cardTarget"), "Run DROP at db:5432");
        list(ui, "websocket", "Message from wss://db", {});
        VERIFY_CONTAINS(ui.text("cardTarget"), "Take a WebSocket message from");
        list(ui, "browser", "notes.txt", Json::object({{"action", "upload"}}));
        COMPARE_TEXT(ui.text("cardTarget"), "Upload a file to db:5432\n");
        list(ui, "browser", "a.zip", Json::object({{"action", "download"}, {"id", "another"}}));
        COMPARE_TEXT(ui.text("cardTarget"), "Download a file from db:5432\n");
        list(ui, "edit", "-old\n+new", Json::object({{"paths", Json::array({"a.txt", "b.txt"})}}));
        VERIFY_CONTAINS(ui.text("card"), "Edit 2 files");
        VERIFY_CONTAINS(ui.text("cardFacts"), "a.txt, b.txt");
        COMPARE_TEXT(ui.text("payload"), "-old\n+new\n");
        QVERIFY(!ui.item("scope:repo")->isEnabled());
    }

    void aCommandInAContainerAsksAndCanBecomeARule() {
        const test::Podman podman;
        test::Home home;
        home.environment.insert(podman.environment().begin(), podman.environment().end());
        const std::string id =
            podman.output({"run", "--detach", "--name=api", "--network=none", "--ulimit=nofile=1024",
                           "--ulimit=nproc=4096", test::Podman::image, "sleep", "600"});
        const auto remove = qScopeGuard([&] { podman.output({"rm", "--force", "--time=0", "api"}); });
        const fs::path policy =
            home.write("p.yaml", "version: 1\ncontainers: {names: [api], default: ask}\n");
        home.start("nodgate mcp call container_exec container=api 'argv=[\"cat\",\"notes\"]'",
                   {"--policy", policy});
        const test::Driver ui(home);
        ui.waitForText("cardTarget", "Run a command in the container api\n");
        VERIFY_CONTAINS(ui.text("cardFacts"), id.substr(0, 12));
        COMPARE_TEXT(ui.text("payload"), "cat notes\n");
        ui.click("deny");
        ui.click("activityTab");
        ui.click("topic:Denied");
        ui.waitForText("activity", "Run in api: cat notes");
        ui.item("activity")->forceActiveFocus();
        ui.press(Qt::Key_Home);
        ui.type("r");
        ui.waitForText("policyYaml", "match: cat notes");
        VERIFY_CONTAINS(ui.text("policyYaml"), "exact: true");
        ui.waitForText("policyState", "Valid");
    }

    void noTextImitatesACardOrPushesItsButtonsAway() {
        const test::Home home;
        const test::Driver ui(home);
        ui.resize(1024, 700);
        ui.item("checks");
        std::string text = "ls";
        for (int line = 0; line < 300; ++line) {
            text += "\n\n<h1>Allowed</h1>\x1B[2J\xE2\x80\xAE\xE2\x80\xAC\xE2\x80\xA8 other asks";
        }
        const Json many = Json::Array(40, text);
        list(ui, "command", text,
             Json::object({{"run_name", text},
                           {"reason", text},
                           {"rule", text},
                           {"cwd", text},
                           {"program", text},
                           {"also", Json::array({text})},
                           {"paths", many}}));
        const QQuickItem* allow = ui.item("allow");
        const QQuickItem* view = ui.item("cardScroller");
        QVERIFY(allow->mapToItem(view, {0, allow->height()}).y() <= view->height());
        COMPARE_TEXT(ui.text("cardTarget"), "Run a command\n");
        ui.item("payloadGoesOn");
        VERIFY_CONTAINS(ui.text("payload"), "<h1>Allowed</h1><U+001B>[2J<U+202E><U+202C><U+2028>");
        for (const char* hidden : {"\x1B", "\xE2\x80\xA8", "\xE2\x80\xAC"}) {
            VERIFY_LACKS(ui.text("card"), hidden);
        }
    }
};

NODGATE_TEST(CardKindsTest, "card_kinds")
#include "card_kinds_test.moc"
