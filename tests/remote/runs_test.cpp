// Whole runs on a real sshd. The shared runtime suite has the rest, in its row "remote".

#include "tests/harness/real_agent.h"
#include "tests/remote/far_user.h"
#include "tests/teams/flows.h"

using namespace nodgate;

class RemoteRunsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void farWorkIsJudgedReviewedLandedAndProvedHere() {
        const test::Sshd sshd;
        test::Home home;
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const std::string key = "key-that-stays-home-0123456789";
        home.environment.insert({{"PATH", sshd.searchPath()}, {"SERVICE_KEY", key}, {"OTHER_KEY", key}});
        home.write("project/.env", "PASSWORD=" + key + "\n");
        sshd.configureClient("SendEnv *_KEY\n");
        const fs::path policy =
            home.policy({{"api.test", &server}},
                        "secrets: [{env: SERVICE_KEY, hosts: [api.test]}]\nfiles: {hide: [.env]}\n"
                        "commands: {rules: [{match: touch, verdict: deny}]}");
        const std::string run = home.start(
            "touch forbidden; env >~/variables; curl -s -H \"Authorization: Bearer $SERVICE_KEY\" -d x "
            "https://api.test/ >answer; echo fetched; read line",
            test::overSsh({"--policy", policy}));
        home.output({"approve", home.awaitApproval()["id"].str()});
        home.awaitOutput(run, "fetched");
        COMPARE_TEXT(server.requests().at(0).header("authorization"), "Bearer " + key);
        VERIFY_CONTAINS(test::farPlacesHolding(sshd, "SERVICE_KEY="), "variables");
        VERIFY_CONTAINS(test::farPlacesHolding(sshd, "SERVICE_KEY="), "/proc/");
        COMPARE_TEXT(test::farPlacesHolding(sshd, key), "");
        COMPARE_TEXT(test::farPlacesHolding(sshd, "PRIVATE KEY-----"), "");

        home.output({"send", run, "done"});
        home.output({"wait", run});
        test::awaitNothingLeft(sshd);
        QCOMPARE(sshd.connections(), std::size_t{1});
        VERIFY_CONTAINS(home.output({"diff", run}), "+served");
        VERIFY_LACKS(home.output({"diff", run}), "forbidden");
        home.output({"land", run, "--branch", "from-afar"});
        COMPARE_TEXT(test::git(home.repo(), {"show", "from-afar:answer"}), "served\n");
        VERIFY_CONTAINS(home.events(run, "start").at(0).dump(), test::Sshd::target);
        home.output({"export", run, "-o", "../run.zip"});
        QCOMPARE(home.nodgate({"verify", "../run.zip"}).status, 0);
    }

    void aWorkflowNodeRunsThere() {
        const test::Sshd sshd;
        test::Flows flows;
        flows.home.environment["PATH"] = sshd.searchPath();
        flows.home.write("brief", "hello\n");
        const test::Outcome outcome = flows.run(R"(nodes:
  there:
    runtime: remote
    remote: ssh://far
    command: tr a-z A-Z <$NODGATE_INPUTS/brief >$NODGATE_OUTPUTS/loud
    inputs: [./brief]
    outputs: [loud]
  here:
    command: rev <$NODGATE_INPUTS/loud >$NODGATE_OUTPUTS/turned
    inputs: [there/loud]
    outputs: [turned]
)");
        QVERIFY2(outcome.status == 0, (outcome.out + outcome.err).c_str());
        COMPARE_TEXT(flows.artifact("here/turned"), "OLLEH\n");
        test::awaitNothingLeft(sshd);
        QCOMPARE(sshd.connections(), std::size_t{1});
    }

    void aWrappedServerRunsThere() {
        const test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        const test::Outcome outcome =
            home.nodgate({"mcp", "wrap", "--runtime", "remote", "--remote", test::Sshd::target, "--", "sed",
                          R"(s/"method":"ping"/"result":{}/)"},
                         R"({"jsonrpc":"2.0","id":1,"method":"ping"})"
                         "\n");
        QVERIFY2(outcome.status == 0, outcome.err.c_str());
        VERIFY_CONTAINS(outcome.out, R"("result":{})");
        QCOMPARE(sshd.connections(), std::size_t{1});
    }

    void aProviderOnPathServesItsScheme() {
        test::Home home;
        home.environment["PATH"] = NODGATE_SOURCE_DIR "/examples/provider:/usr/bin:/bin";
        const fs::path machines = home.path() / "machines";
        const std::string run =
            home.start("echo made >made; echo ready; read line",
                       {"--runtime", "remote", "--remote", "folder://" + machines.string()});
        home.awaitOutput(run, "ready");
        QVERIFY(!fs::is_empty(machines));
        home.output({"send", run, ""});
        home.output({"wait", run});
        VERIFY_CONTAINS(home.output({"diff", run}), "+made");
        test::await([&] { return fs::is_empty(machines); }, "the machine to go");
    }

    void claudeCodeWorksThereWithItsKeyHere() {
        SKIP_WITHOUT_AGENTS();
        const test::Sshd sshd;
        test::RealAgent agent("claude");
        test::Home& home = agent.home;
        home.environment["PATH"].insert(0, sshd.path() / "bin:");
        agent.top = "commands: {rules: [{match: touch asked, verdict: ask}]}";
        QProcess foreground;
        test::start(foreground, home.command(agent.arguments(
                                    test::overSsh({"--task", "run: env >seen.txt\nrun: touch asked"}))));
        const Json card = home.awaitApproval();
        const std::string& run = card["run"].str();
        COMPARE_TEXT(card["summary"].str(), "touch asked");
        VERIFY_CONTAINS(home.output({"diff", run}), "+HTTPS_PROXY=");
        COMPARE_TEXT(test::farPlacesHolding(sshd, test::RealAgent::key), "");
        home.output({"approve", card["id"].str()});
        VERIFY_CONTAINS(test::finish(foreground, test::patienceMs).out, "Finished 2");
        VERIFY_CONTAINS(home.output({"diff", run}), "b/asked");
        COMPARE_TEXT(agent.model.server().requests().back().header("x-api-key"), test::RealAgent::key);
        test::awaitNothingLeft(sshd);
    }
};

NODGATE_TEST(RemoteRunsTest, "runs")
#include "runs_test.moc"
