#include "tests/browser/visitor.h"
#include "tests/harness/real_agent.h"

using namespace nodgate;

class BrowserClientsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_BROWSER(); }

    void playwrightMcpShops() {
        const test::Visitor user;
        const std::string run = user.start("playwright_mcp");
        for (const char* action : {"download", "upload", "submit"}) {
            COMPARE_TEXT(user.answer(run, "approve")["action"].str(), action);
        }
        VERIFY_CONTAINS(user.finish(run), "button \"Log in\"");
        VERIFY_CONTAINS(user.received("/upload").at(0), "# Project");
        COMPARE_TEXT(user.received("/login").at(0), "user=ada&word=");
        COMPARE_TEXT(user.home.events(run, "screenshot").at(0)["by"].str(), "agent");
        COMPARE_TEXT(user.home.output({"diff", run}), "");
    }

    void puppeteerSharesTheBrowserAndReachesTheAgentsServer() {
        const test::Visitor user;
        const std::string printed = user.finish(user.start("puppeteer"));
        for (const char* line :
             {"deep 101", "page out", "only http, https", "does not pass Extensions.loadUnpacked",
              "cannot give the browser /tmp/absent", "malformed JSON",
              R"({"id":7,"result":{"result":{"type":"string","value":"Mine"}}})",
              "Target is closing\nChrome\n"}) {
            VERIFY_CONTAINS(printed, line);
        }
        const std::vector<Json> rejected = user.home.events(user.home.lastRun(), "rejected");
        QCOMPARE(rejected.size(), 4U);
        VERIFY_CONTAINS(rejected.back()["summary"].str(), "x.txt was canceled: 16 are under way");
    }

    void eachAgentGetsPlaywrightBesideNodgatesTools_data() { test::RealAgent::addRows(); }

    void eachAgentGetsPlaywrightBesideNodgatesTools() {
        SKIP_WITHOUT_AGENTS();
        const localserver::Server site(test::serveShop, {.tlsHosts = {"site.test"}});
        test::RealAgent agent;
        agent.routes["site.test"] = &site;
        agent.rules = "{host: site.test, verdict: allow}";
        const auto call = [&agent](const std::string& server, const std::string& tool, const Json& input) {
            const std::string name = join({"mcp", server, tool}, "__");
            const std::map<std::string, test::ToolCall> calls{
                {"claude", {name, input}},
                {"codex", {"exec", "text(await tools." + name + "(" + input.dump() + "))"}},
                {"gemini", {join({"mcp", server, tool}, "_"), input}},
                {"opencode", {join({server, tool}, "_"), input}}};
            return calls.at(agent.name);
        };
        agent.model.script(
            {call("playwright", "browser_navigate", Json::object({{"url", "https://site.test/"}})),
             call("nodgate", "submit_audit", Json::object({{"text", "Looked"}}))});
        test::Command command =
            agent.home.command(agent.arguments({"--runtime", "browser", "--mcp", "--task", "go"}));
        command.timeoutMs = 200'000;
        const test::Outcome outcome = test::execute(command);
        VERIFY_CONTAINS(outcome.out + outcome.err, "Finished 2");
        QVERIFY(agent.model.hasRead("Page Title: Shop"));
        QCOMPARE(agent.home.events(agent.home.lastRun(), "claim").size(), 1U);
    }
};

NODGATE_TEST(BrowserClientsTest, "clients")
#include "clients_test.moc"
