#include "core/base/clock.h"
#include "core/base/text.h"
#include "tests/harness/real_agent.h"
#include "tests/integration/broker/provider.h"

using namespace nodgate;

/// The four real agents, with the logins that they keep. Every host that a login opens leads to a mock.
class AgentLoginsTest : public QObject {
    Q_OBJECT

    static inline const std::vector<std::string> hosts{"api.anthropic.com",
                                                       "platform.claude.com",
                                                       "api.openai.com",
                                                       "auth.openai.com",
                                                       "chatgpt.com",
                                                       "generativelanguage.googleapis.com",
                                                       "cloudcode-pa.googleapis.com",
                                                       "oauth2.googleapis.com"};

    /// Code Assist wraps the Gemini API.
    static void playCodeAssist(const localserver::Request& request, localserver::Responder& responder) {
        const auto json = [](const char* text) { return replaced(text, "'", "\""); };
        if (request.target.find(":streamGenerateContent") != std::string::npos) {
            responder.reply(200,
                            json("data: {'response': {'candidates': [{'finishReason': 'STOP', 'content': "
                                 "{'role': 'model', 'parts': [{'text': 'Finished 0'}]}}]}}\n\n"),
                            {{"Content-Type", "text/event-stream"}});
        } else {
            responder.reply(200,
                            json("{'currentTier': {'id': 'standard-tier'}, 'cloudaicompanionProject': 'p'}"),
                            {{"Content-Type", "application/json"}});
        }
    }

    static test::Outcome run(test::RealAgent& agent, const localserver::Server& server,
                             const std::string& model) {
        std::erase_if(agent.home.environment,
                      [](const auto& each) { return each.first.ends_with("_API_KEY"); });
        std::map<std::string, const localserver::Server*> routes;
        for (const std::string& host : hosts) {
            routes[host] = &server;
        }
        const fs::path policy = agent.home.policy(
            routes, "extends: strict",
            "  rules: [{host: opencode.ai, verdict: deny}, {host: '*.opencode.ai', verdict: deny}]");
        std::vector<std::string> arguments{"run",  "--agent", agent.name,          "--policy",
                                           policy, "--task",  "run: env >seen.txt"};
        if (!model.empty()) {
            arguments.insert(arguments.end(), {"--", "--model=" + model});
        }
        return agent.home.nodgate(arguments);
    }

private Q_SLOTS:
    void anExpiredSubscriptionIsRenewedAndUsed_data() { test::RealAgent::addRows(); }
    void anExpiredSubscriptionIsRenewedAndUsed() {
        SKIP_WITHOUT_AGENTS();
        test::RealAgent agent;
        test::Provider provider(hosts, [&agent](const localserver::Request& request, auto& responder) {
            if (request.target.starts_with("/v1internal")) {
                playCodeAssist(request, responder);
            } else if (request.target.ends_with("/accounts/check")) {
                responder.reply(
                    200, replaced("{'accounts': [{'id': 'account-1', 'plan_type': 'pro'}]}", "'", "\""));
            } else {
                agent.model.play(request, responder);
            }
        });
        const std::string expiredJwt = test::Provider::jwt(Json::object({{"exp", 1000}}));
        const std::string idToken = test::Provider::jwt(Json::object(
            {{"https://api.openai.com/auth",
              Json::object({{"chatgpt_plan_type", "pro"}, {"chatgpt_account_id", "account-1"}})}}));
        const std::map<std::string, std::array<std::string, 3>> logins{
            {"claude",
             {".claude/.credentials.json",
              "{'claudeAiOauth': {'accessToken': 'OLD', 'refreshToken': 'REFRESH', "
              "'expiresAt': 1000, 'scopes': ['user:inference'], 'subscriptionType': 'max'}}"}},
            {"codex",
             {".codex/auth.json",
              "{'OPENAI_API_KEY': null, 'tokens': {'id_token': 'IDENTITY', 'access_token': 'OLD', "
              "'refresh_token': 'REFRESH', 'account_id': 'account-1'}}"}},
            {"gemini",
             {".gemini/oauth_creds.json",
              "{'access_token': 'OLD', 'refresh_token': 'REFRESH', 'id_token': 'IDENTITY', "
              "'token_type': 'Bearer', 'expiry_date': 1000}",
              "gemini-2.5-pro"}},
            {"opencode",
             {".local/share/opencode/auth.json",
              "{'openai': {'type': 'oauth', 'access': 'OLD', 'refresh': 'REFRESH', "
              "'expires': 1000, 'accountId': 'account-1'}}",
              "openai/gpt-5.5"}}};
        const auto& [name, shape, model] = logins.at(agent.name);
        const std::string text = replaced(replaced(shape, "'", "\""), "REFRESH", provider.refresh());
        const fs::path file = agent.home.write(
            "home/" + name, replaced(replaced(text, "OLD", expiredJwt), "IDENTITY", idToken));

        const test::Outcome outcome = run(agent, provider.server(), model);
        VERIFY_CONTAINS(outcome.out + outcome.err, "Finished ");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(provider.refreshes().size(), 1U);
        VERIFY_PRESENCE(provider.refreshes()[0].body, "client_secret=", agent.name == "gemini");
        VERIFY_CONTAINS(readFile(file, 1 << 20), provider.refresh());
        std::vector<std::string> secrets = provider.tokens();
        secrets.insert(secrets.end(), {expiredJwt, idToken});
        COMPARE_TEXT(test::filesHolding(agent.home, secrets), "");
    }

    void aKeyInTheAgentsOwnFileIsUsed_data() { test::RealAgent::addRows(); }
    void aKeyInTheAgentsOwnFileIsUsed() {
        SKIP_WITHOUT_AGENTS();
        test::RealAgent agent;
        const localserver::Server server(
            [&agent](const auto& request, auto& responder) { agent.model.play(request, responder); },
            {.tlsHosts = hosts});
        // The variable that moves the agent's folder, the file, its content, the header, and the model.
        const std::map<std::string, std::array<std::string, 5>> logins{
            {"claude", {"CLAUDE_CONFIG_DIR", ".claude.json", "{'primaryApiKey': 'VALUE'}", "x-api-key"}},
            {"codex", {"CODEX_HOME", "auth.json", "{'OPENAI_API_KEY': 'VALUE'}", "Authorization"}},
            {"gemini",
             {"GEMINI_CLI_HOME", ".gemini/.env", "# Mine\r\nexport GEMINI_API_KEY='VALUE' # new\r\n",
              "x-goog-api-key", "gemini-2.5-pro"}},
            {"opencode",
             {"XDG_DATA_HOME", "opencode/auth.json", "{'anthropic': {'type': 'api', 'key': 'VALUE'}}",
              "x-api-key"}}};
        const auto& [variable, name, shape, header, model] = logins.at(agent.name);
        agent.home.environment[variable] = agent.home.path() / "elsewhere";
        agent.home.write("elsewhere/" + name,
                         replaced(replaced(shape, "'", "\""), "VALUE", test::RealAgent::key));

        const test::Outcome outcome = run(agent, server, model);
        VERIFY_CONTAINS(outcome.out + outcome.err, "Finished 1");
        VERIFY_CONTAINS(server.requests().back().header(header), test::RealAgent::key);
        COMPARE_TEXT(test::filesHolding(agent.home, {test::RealAgent::key}), "");
    }
};

NODGATE_TEST(AgentLoginsTest, "agents")
#include "agents_test.moc"
