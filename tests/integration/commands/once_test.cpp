#include "tests/integration/commands/fixture.h"

using namespace nodgate;
using namespace nodgate::test;

/// Nobody is asked twice, and no answer reaches further than its card said.
class OnceTest : public QObject {
    Q_OBJECT

    /// Runs each line as an agent would: through the real hook, and then in a shell of its own. A line
    /// that begins with "!" goes round the hook.
    static std::string startAgent(Home& home, const std::vector<std::string>& lines, const fs::path& policy) {
        std::string script = "#!/bin/sh\n";
        for (const std::string& line : lines) {
            const bool hooked = !line.starts_with('!');
            const Json call = Json::object({{"tool_name", "Bash"},
                                            {"cwd", "'$PWD'"},
                                            {"tool_input", Json::object({{"command", line}})}});
            if (hooked) {
                script.append("echo '")
                    .append(call.dump())
                    .append(
                        "' | ${NODGATE_HELPER:-/nodgate/helper} hook ${NODGATE_GATE:-/nodgate/trust/gate}\n");
            }
            script.append("sh -c '").append(line.substr(hooked ? 0 : 1)).append("'\n");
        }
        home.environment["PATH"] =
            home.write("home/bin/codex", script, 0755).parent_path().string() + ":/usr/bin:/bin";
        writeFile(policy,
                  readFile(policy, 1 << 20) + "\nsecrets: [{env: CODEX_API_KEY, hosts: [api.openai.com]}]\n");
        home.environment["CODEX_API_KEY"] = "sk-test-0123456789abcdef";
        std::vector<std::string> arguments =
            inRuntime({"--agent", "codex", "--task", "go", "--policy", policy});
        arguments.insert(arguments.begin(), {"run", "--detach"});
        return std::string(trimmed(home.output(arguments)));
    }

    static void addPublisher(const Home& home) {
        home.commit(".npmrc", "registry=https://registry.test/\n");
        commitProgram(
            home, "npm",
            "#!/bin/sh\nfor host in registry.test other.test; do curl -sd x https://$host/a; done\n");
    }

    const localserver::Server m_server{serve, {.tlsHosts = {"registry.test", "other.test"}}};

    fs::path publishingPolicy(const Home& home, const std::string& network = {}) const {
        return home.policy({{"registry.test", &m_server}, {"other.test", &m_server}},
                           "commands: {rules: [{match: npm publish, verdict: ask}]}", network);
    }

private Q_SLOTS:
    void initTestCase_data() { addRuntimeRows({"sandbox", "container", "host"}); }

    void anApprovedLineStartsItsCommandsOnce() {
        Home home;
        const bool watched = currentRuntime() != "host";
        const fs::path policy = home.write(
            "policy.yaml", "version: 1\ncommands: {default: ask, rules: [{match: touch, verdict: ask}]}");
        const std::string loop = "for n in 1 2; do (touch file$n); done";
        const std::string run =
            startAgent(home, {"!ls", "touch a && touch b", "!touch a", loop, "!touch file3"}, policy);
        COMPARE_TEXT(summaries(approveAll(home, run)),
                     watched ? "touch a && touch b\ntouch a\n" + loop + "\ntouch file3\n"
                             : "touch a && touch b\n" + loop + "\n");
        VERIFY_LACKS(decisions(home, run), "helper");
        VERIFY_PRESENCE(decisions(home, run), "allow touch file1\nallow touch file2\n", watched);
    }

    void anUnknownValueIsJudgedWhereItIsKnown() {
        Home home;
        const bool watched = currentRuntime() != "host";
        const fs::path policy =
            home.write("policy.yaml", "version: 1\ncommands: {rules: [{match: touch, verdict: ask},"
                                      " {match: touch -c, verdict: ask}]}");
        const std::string loop = "for p in ls touch; do $p .; done";
        const std::string flag = "touch a $(echo _c | tr _ -)";
        const std::string run = startAgent(home, {loop, flag}, policy);
        // The answer to the line that hid an option does not cover the rule for that option.
        COMPARE_TEXT(summaries(approveAll(home, run)),
                     watched ? "touch .\n" + flag + "\ntouch a -c\n" : loop + "\n" + flag + "\n");
        VERIFY_CONTAINS(home.output({"policy", "replay", run, policy}), "0 of ");
    }

    void anApprovedPublishCoversOnlyTheRegistryThatItsCardNamed() {
        Home home;
        addPublisher(home);
        const std::string run = startAgent(home, {"./npm publish", "!curl -sd x https://registry.test/later"},
                                           publishingPolicy(home));
        const std::vector<Json> cards = approveAll(home, run);
        COMPARE_TEXT(summaries(cards),
                     "./npm publish\nPOST https://other.test/a\nPOST https://registry.test/later\n");
        VERIFY_CONTAINS(cards[0]["also"].dump(), "https://registry.test,");
        COMPARE_TEXT(cards[2]["program"].str(), "/usr/bin/curl");
        const Json covered = home.events(run, "http").at(0)["detail"];
        VERIFY_CONTAINS(covered["covered"].str(), ": ./npm publish");
        COMPARE_TEXT(covered["program"].str(), "/usr/bin/curl");
    }

    void aCardNamesTheRemoteOfTheBranchAndFolderThatPush() {
        Home home;
        const fs::path policy = home.write(
            "policy.yaml",
            "version: 1\nnetwork: {default: deny}\ncommands: {rules: [{match: git push, verdict: ask}]}");
        const std::string run =
            startAgent(home,
                       {"!git init -qb topic sub; cd sub; git remote add origin https://registry.test/a; "
                        "git remote add fork https://other.test/b; git config branch.topic.remote fork",
                        "(cd /tmp); ls && (cd sub && git push)"},
                       policy);
        const std::vector<Json> cards = approveAll(home, run);
        QCOMPARE(cards.size(), 1U);
        VERIFY_CONTAINS(cards[0]["also"].dump(), "https://other.test/b,");
    }

    void pnpmPublishesThroughNpmOnOneCard() {
        Home home;
        commitProgram(home, "pnpm", "#!/bin/sh\n./npm publish a.tgz\n");
        commitProgram(home, "npm", "#!/bin/sh\n");
        const fs::path policy =
            home.write("policy.yaml", "version: 1\ncommands: {rules: [{match: npm publish, verdict: ask},"
                                      " {match: pnpm publish, verdict: ask}]}");
        COMPARE_TEXT(summaries(approveAll(home, startAgent(home, {"./pnpm publish"}, policy))),
                     "./pnpm publish\n");
    }

    void noCoverOverrulesADeny() {
        Home home;
        addPublisher(home);
        const std::string run =
            startAgent(home, {"./npm publish"}, publishingPolicy(home, "  default: deny"));
        QCOMPARE(approveAll(home, run).size(), 1U);
        COMPARE_TEXT(decisions(home, run, "http"),
                     "deny POST https://registry.test/a\ndeny POST https://other.test/a\n");
    }

    void aGrantOpensNoDestinationThatNoCardNamed() {
        Home home;
        addPublisher(home);
        const std::string run = startAgent(
            home, {"./npm publish", "./npm publish --registry=https://other.test"}, publishingPolicy(home));
        home.output({"approve", home.awaitApproval()["id"].str(), "--for", "run"});
        COMPARE_TEXT(summaries(approveAll(home, run)),
                     "POST https://other.test/a\nPOST https://registry.test/a\nPOST https://other.test/a\n");
    }

    void aNetworkRuleNamesItsProgram() {
        const Home home;
        commitProgram(home, "fetch.sh",
                      "#!/bin/bash\nexec 3<>/dev/tcp/127.0.0.1/${HTTPS_PROXY##*:}\n"
                      "printf 'GET https://other.test/%s HTTP/1.0\\r\\n\\r\\n' $1 >&3; read line <&3\n");
        const fs::path policy =
            home.policy({{"registry.test", &m_server}, {"other.test", &m_server}}, {},
                        "  default: deny\n  rules:\n"
                        "    - {host: registry.test, programs: [/usr/bin/curl], verdict: allow}\n"
                        "    - {host: other.test, programs: [fetch.sh], verdict: allow}");
        const bool scripts = currentRuntime() != "host"; // The script knows no proxy password.
        home.run("curl -s https://registry.test/1 https://other.test/2; cp /usr/bin/curl /tmp/copy$$\n"
                 "bash -c 'exec -a curl $0 -s https://registry.test/3' /tmp/copy$$; rm /tmp/copy$$\n" +
                     std::string(scripts ? "./fetch.sh 4; cp fetch.sh else.sh; ./else.sh 5" : ""),
                 inRuntime({"--policy", policy}));
        COMPARE_TEXT(decisions(home, home.lastRun(), "http"),
                     "allow GET https://registry.test/1\ndeny GET https://other.test/2\ndeny GET "
                     "https://registry.test/3\n" +
                         std::string(scripts
                                         ? "allow GET https://other.test/4\ndeny GET https://other.test/5\n"
                                         : ""));
    }
};

NODGATE_TEST(OnceTest, "once")
#include "once_test.moc"
