#include "core/base/text.h"
#include "core/scan/compression.h"
#include "tests/harness/real_agent.h"
#include "tests/integration/broker/provider.h"
#include "tests/support/loose_json.h"

#include <atomic>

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

    /// What subscriptions have beside the models' APIs. False for any other request.
    static bool playService(const localserver::Request& request, localserver::Responder& responder) {
        const std::string path = split(request.target, '?').front();
        std::string reply;
        if (path == "/v1internal:streamGenerateContent") {
            reply = "data: {'response': {'candidates': [{'finishReason': 'STOP', 'content': "
                    "{'role': 'model', 'parts': [{'text': 'Finished 0'}]}}]}}\n\n";
        } else if (path.starts_with("/v1internal")) {
            reply = "{'currentTier': {'id': 'standard-tier'}, 'cloudaicompanionProject': 'p'}";
        } else if (path.ends_with("/accounts/check")) {
            reply = "{'accounts': [{'id': 'account-1', 'workspace_backend_origin': 'https://chatgpt.com', "
                    "'account_routing_override': 'NO_CONSTRAINT'}]}";
        } else if (path.ends_with("/responses") && request.header("originator") == "opencode") {
            reply = "data: {'type': 'response.output_item.added', 'output_index': 0, 'item': {'type': "
                    "'message', 'id': 'm'}}\n\n"
                    "data: {'type': 'response.output_text.delta', 'item_id': 'm', 'delta': 'Finished 0'}\n\n"
                    "data: {'type': 'response.output_item.done', 'output_index': 0, 'item': {'type': "
                    "'message', 'id': 'm'}}\n\n"
                    "data: {'type': 'response.completed', 'response': {'usage': {'input_tokens': 1, "
                    "'output_tokens': 1}}}\n\n";
        } else {
            return false;
        }
        responder.reply(
            200, test::doubleQuoted(reply),
            {{"Content-Type", reply.starts_with("data:") ? "text/event-stream" : "application/json"}});
        return true;
    }

    static test::Outcome run(test::RealAgent& agent, const localserver::Server& server,
                             const std::string& flag, const std::string& setup = "true") {
        std::erase_if(agent.home.environment,
                      [](const auto& each) { return each.first.ends_with("_API_KEY"); });
        std::map<std::string, const localserver::Server*> routes;
        for (const std::string& host : hosts) {
            routes[host] = &server;
        }
        const fs::path policy = agent.home.policy(
            routes, "extends: strict",
            "  rules: [{host: opencode.ai, verdict: deny}, {host: '*.opencode.ai', verdict: deny}]");
        std::vector<std::string> arguments{"run",     "--agent", agent.name, "--policy",          policy,
                                           "--setup", setup,     "--task",   "run: env >seen.txt"};
        if (!flag.empty()) {
            arguments.insert(arguments.end(), {"--", flag});
        }
        return agent.home.nodgate(arguments);
    }

private Q_SLOTS:
    void anExpiredSubscriptionIsRenewedAndUsed_data() { test::RealAgent::addRows(); }
    void anExpiredSubscriptionIsRenewedAndUsed() {
        SKIP_WITHOUT_AGENTS();
        test::RealAgent agent;
        std::atomic<bool> compressed = false;
        test::Provider provider(hosts, [&](localserver::Request request, auto& responder) {
            if (request.header("Content-Encoding") == "zstd") {
                compressed = true;
                request.body = scan::decompress(scan::Codec::Zstd, request.body, 1 << 24).bytes;
            }
            if (!playService(request, responder)) {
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
              "'refresh_token': 'REFRESH', 'account_id': 'account-1'}}",
              "--config=features.enable_request_compression=true"}},
            {"gemini",
             {".gemini/oauth_creds.json",
              "{'access_token': 'OLD', 'refresh_token': 'REFRESH', 'id_token': 'IDENTITY', "
              "'token_type': 'Bearer', 'expiry_date': 1000}",
              "--model=gemini-2.5-pro"}},
            {"opencode",
             {".local/share/opencode/auth.json",
              "{'openai': {'type': 'oauth', 'access': 'OLD', 'refresh': 'REFRESH', "
              "'expires': 1000, 'accountId': 'account-1'}}",
              "--model=openai/gpt-5.5"}}};
        const auto& [name, shape, flag] = logins.at(agent.name);
        const std::string text = replaced(test::doubleQuoted(shape), "REFRESH", provider.refresh());
        const fs::path file = agent.home.write(
            "home/" + name, replaced(replaced(text, "OLD", expiredJwt), "IDENTITY", idToken));

        // The stand-in is made to look old, so that the agent tries a refresh of its own.
        const test::Outcome outcome =
            run(agent, provider.server(), flag,
                "sed -i 's/4102444800000/1000/; s/refresh.:.20../refresh\":\"2020/' ~/" + name);
        VERIFY_CONTAINS(outcome.out + outcome.err, "Finished ");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(provider.refreshes().size(), 1U);
        VERIFY_PRESENCE(provider.refreshes()[0].body, "client_secret=", agent.name == "gemini");
        QCOMPARE(compressed.load(), agent.name == "codex");
        const std::string events = agent.home.output({"events", agent.home.lastRun()});
        VERIFY_CONTAINS(events, "/token, and sent nothing there");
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
        // The variable that moves the agent's folder, the file, its content, the header, and a flag.
        const std::map<std::string, std::array<std::string, 5>> logins{
            {"claude", {"CLAUDE_CONFIG_DIR", ".claude.json", "{'primaryApiKey': 'VALUE'}", "x-api-key"}},
            {"codex", {"CODEX_HOME", "auth.json", "{'OPENAI_API_KEY': 'VALUE'}", "Authorization"}},
            {"gemini",
             {"GEMINI_CLI_HOME", ".gemini/.env", "# Mine\r\nexport GEMINI_API_KEY='VALUE' # new\r\n",
              "x-goog-api-key", "--model=gemini-2.5-pro"}},
            {"opencode",
             {"XDG_DATA_HOME", "opencode/auth.json", "{'anthropic': {'type': 'api', 'key': 'VALUE'}}",
              "x-api-key"}}};
        const auto& [variable, name, shape, header, flag] = logins.at(agent.name);
        agent.home.environment[variable] = agent.home.path() / "elsewhere";
        agent.home.write("elsewhere/" + name,
                         replaced(test::doubleQuoted(shape), "VALUE", test::RealAgent::key));

        const test::Outcome outcome = run(agent, server, flag);
        VERIFY_CONTAINS(outcome.out + outcome.err, "Finished 1");
        VERIFY_CONTAINS(server.requests().back().header(header), test::RealAgent::key);
        COMPARE_TEXT(test::filesHolding(agent.home, {test::RealAgent::key}), "");
    }
};

NODGATE_TEST(AgentLoginsTest, "agents")
#include "agents_test.moc"
