#include "core/base/text.h"
#include "core/rpc/client.h"
#include "core/rpc/control_socket.h"
#include "tests/harness/real_agent.h"
#include "tests/support/loose_json.h"

#include <future>

using namespace nodgate;

namespace {

constexpr const char* ownPassword = "hunter2-of-the-user";

/// What one user of each agent has in their home, and what they then see.
struct Habits {
    const char* instructions;
    const char* settingsFile;
    const char* settings; ///< With ' for ", and SECRET for a credential.
    const char* model;
    const char* prompt; ///< Shows once it takes input.
    const char* frame;
};

const std::map<std::string, Habits> habits{
    {"claude",
     {".claude/CLAUDE.md", ".claude/settings.json", "{'model': 'claude-haiku-4-5', 'env': {'DB': 'SECRET'}}",
      "claude-haiku-4-5", "shift+tab", "────────"}},
    {"codex",
     {".codex/AGENTS.md", ".codex/config.toml",
      "model = 'gpt-5.1'\n[shell_environment_policy.set]\nDB = 'SECRET'\n", "gpt-5.1",
      "default · /workspace/project", "›"}},
    {"gemini",
     {".gemini/GEMINI.md", ".gemini/settings.json",
      "{'general': {'vimMode': false}, // mine\n'mcp': {'excluded': ['db']}, 'mcpServers': {'db': "
      "{'command': 'true', 'env': {'DB': 'SECRET'}}}}",
      "gemini-2.5-pro", "Type your message", "╭────────"}},
    {"opencode",
     {".config/opencode/AGENTS.md", ".config/opencode/opencode.jsonc",
      "{'model': 'anthropic/claude-haiku-4-5', /* mine */ 'provider': {'anthropic': {'options': {'apiKey': "
      "'SECRET',}}}}",
      "claude-haiku-4-5", "Ask anything", "┃"}},
};

/// The request that brought the command's output, and no request on the side.
std::string mainRequest(const localserver::Server& model) {
    for (const localserver::Request& request : model.requests()) {
        if (request.body.find("42x") != std::string::npos) {
            return request.target + request.body;
        }
    }
    return {};
}

/// Types as the window does, and ends with Shift+Enter.
void typeLine(const test::RealAgent& agent, const std::string& run, const std::string& text) {
    rpc::Client daemon(rpc::connectToDaemon(agent.home.paths()), "cli");
    const auto input = [&](const Json& event) {
        daemon.call("terminal.input", Json::object({{"run", run}, {"input", event}}));
    };
    input(Json::object({{"type", "text"}, {"text", text}}));
    agent.awaitScreen(run, text);
    input(Json::object({{"type", "key"}, {"key", "enter"}, {"shift", true}}));
}

} // namespace

class AgentsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_AGENTS(); }

    void aConversationIsDrawnCountedAndResumed_data() { test::RealAgent::addRows(); }
    void aConversationIsDrawnCountedAndResumed() {
        test::RealAgent agent;
        test::Home& home = agent.home;
        const Habits& own = habits.at(agent.name);
        agent.otherHosts = "ask";
        // As with nvm and a desktop's launcher, the agent is on no PATH.
        const fs::path nvm = home.path() / "home/.nvm/versions/node/v22.1.0/bin";
        fs::create_directories(nvm);
        fs::create_symlink(test::claudeFolder() / agent.name, nvm / agent.name);
        home.environment["PATH"] = NODGATE_BUILD_DIR "/node/bin:/usr/bin:/bin";
        const fs::path instructions = home.path() / "home" / own.instructions;
        fs::create_directories(instructions.parent_path());
        fs::create_symlink(home.write("dotfiles/agent.md", "Always answer in Latin.\n"), instructions);
        home.write(fs::path("home") / own.settingsFile,
                   replaced(test::doubleQuoted(own.settings), "SECRET", ownPassword));

        // The model thinks until it is told to answer, or until the test has failed.
        std::shared_future<void> thought;
        const localserver::Server model(
            [&](const localserver::Request& request, localserver::Responder& responder) {
                if (request.body.find("run: ") != std::string::npos) {
                    std::shared_future(thought).wait();
                }
                agent.model.play(request, responder);
            },
            {.tlsHosts = test::MockModel::hosts});
        std::promise<void> answer;
        thought = answer.get_future();
        for (const std::string& host : test::MockModel::hosts) {
            agent.routes[host] = &model;
        }

        const std::string run = agent.start();
        agent.awaitScreen(run, own.prompt);
        home.awaitActivity(run, "waiting");
        typeLine(agent, run, "漢字 first");
        home.output({"send", run, "run: echo $((6*7))x"});
        home.awaitActivity(run, "working");
        answer.set_value();
        const std::string screen = agent.awaitScreen(run, "Finished 1");
        home.awaitActivity(run, "waiting");
        VERIFY_CONTAINS(mainRequest(model), "漢字 first\\nrun: echo");
        VERIFY_CONTAINS(screen, own.frame);
        VERIFY_CONTAINS(screen, "run: echo $((6*7))x");
        for (const char* stray : {"[?", "[0m", ";rgb:", "[>", "7501;", "\uFFFD"}) {
            VERIFY_LACKS(screen, stray);
        }
        VERIFY_CONTAINS(mainRequest(model), "Always answer in Latin.");
        VERIFY_CONTAINS(mainRequest(model), own.model);
        VERIFY_LACKS(readFile(home.paths().runs() / run / "home" / own.settingsFile, 1 << 20), ownPassword);
        VERIFY_CONTAINS(home.show(run)["warnings"].dump(), own.settingsFile);
        COMPARE_TEXT(home.approvals().dump(), "[]");
        home.output({"stop", run});
        QCOMPARE(home.show(run)["activity"], Json(""));
        const std::int64_t before = home.show(run)["tokens"]["output"].integer();
        QVERIFY(before >= std::int64_t{2} * test::MockModel::outputTokens);

        // The mock counts the calls in the conversation, so a new one would finish with 1.
        const test::Outcome resumed = home.nodgate({"run", "--resume", run, "--message", "run: echo again"});
        VERIFY_CONTAINS(resumed.out + resumed.err, "Finished 2");
        QCOMPARE(resumed.status, 0);
        std::int64_t replies = 0;
        for (const Json& result : home.events(run, "result")) {
            replies += result["detail"].has("tokens") ? 1 : 0;
        }
        QVERIFY(replies * test::MockModel::outputTokens > before);
        COMPARE_TEXT(home.show(run)["tokens"].dump(),
                     Json::object({{"input", replies * test::MockModel::inputTokens},
                                   {"output", replies * test::MockModel::outputTokens},
                                   {"cached", replies * test::MockModel::cachedTokens}})
                         .dump());
    }
};

NODGATE_TEST(AgentsTest, "agents")
#include "agents_test.moc"
