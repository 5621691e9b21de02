#include "core/base/clock.h"
#include "core/base/text.h"
#include "tests/integration/broker/provider.h"

#include <sys/stat.h>
#include <unistd.h>

#include <random>

using namespace nodgate;

/// The agent is a shell, with a profile of the user's own.
class LoginsTest : public QObject {
    Q_OBJECT

    struct User {
        test::Provider provider{{"api.test", "auth.test"}, echo};
        test::Home home;
        fs::path file = home.path() / "home/.toy/auth.json";
        fs::path policy = home.policy({{"api.test", &provider.server()}, {"auth.test", &provider.server()}},
                                      "", "  default: deny\n  rules: [{host: '*.test', verdict: allow}]");
        fs::path profile = home.write(
            "toy.yaml",
            "version: 1\ntitle: Toy\nprogram: sh\narguments: {task: [-c, '{task}']}\n"
            "login: Run toy login.\n"
            "logins:\n"
            "  - {name: TOY_LOGIN, files: [$TOY_HOME/auth.json, ~/.toy/auth.json], token: oauth.access,\n"
            "     hosts: [api.test], headers: [authorization], stand_in: auth.json, keep: [oauth.plan],\n"
            "     refresh: {url: 'https://auth.test/token', client_id: toy, token: oauth.refresh,\n"
            "               expires: oauth.expires, lock: refresh.lock}}\n");

        std::string text(std::int64_t seconds) const {
            const Json oauth = Json::object({{"access", provider.access()},
                                             {"refresh", provider.refresh()},
                                             {"expires", nowMs() + seconds * 1000},
                                             {"plan", "max"}});
            return Json::object({{"other", "another-service-key"}, {"oauth", oauth}}).dump();
        }
        void logIn(std::int64_t seconds) const { home.write(file, text(seconds), 0640); }
        Json stored() const { return Json::parse(readFile(file, 1 << 20)); }

        /// The script finds its token in $T, and has `call` to use it.
        std::vector<std::string> arguments(const std::string& script,
                                           std::vector<std::string> options = {}) const {
            options.insert(options.begin(),
                           {"run", "--agent", profile, "--policy", policy, "--task",
                            "T=$(grep -o 'nodgate-placeholder-[0-9a-f]*' ~/auth.json | head -1); "
                            "call() { curl -sS -d body --oauth2-bearer $T https://api.test/; }; " +
                                script});
            return options;
        }
        test::Outcome run(const std::string& script) const { return home.nodgate(arguments(script)); }
        std::string start(const std::string& script) const {
            return std::string(trimmed(home.output(arguments(script, {"--detach"}))));
        }

        /// Waits until a start has locked the login's folder, as it does before it tries the agent's own
        /// lock.
        void awaitRefreshAttempt() const {
            const test::Command probe{.arguments = {"flock", "-n", file.parent_path(), "true"}};
            test::await([&] { return test::execute(probe).status == 1; }, "the worker's lock");
        }
    };

    static void echo(const localserver::Request& request, localserver::Responder& responder) {
        responder.reply(200, "served " + request.body + " to " + request.header("Authorization") + "\n");
    }

private Q_SLOTS:
    void theRunGetsAStandInAndTheServerTheToken() {
        User user;
        user.logIn(7200);
        const test::Outcome outcome = user.run("call; cat ~/auth.json; env");
        VERIFY_CONTAINS(outcome.out, "served body to Bearer ****");
        VERIFY_CONTAINS(outcome.out, "\"plan\":\"max\"");
        VERIFY_CONTAINS(outcome.out, "\"expires\":4102444800000");
        VERIFY_LACKS(outcome.out, "another-service-key");
        QVERIFY(user.provider.refreshes().empty());
        COMPARE_TEXT(test::filesHolding(user.home, user.provider.tokens()), "");
        QCOMPARE(user.home.show(user.home.lastRun())["credentials"].items().at(0)["source"].str(),
                 user.file.string());
    }

    void parallelRunsShareOneRefreshWhenTheyStart() {
        User user;
        const fs::path real = user.home.write("dotfiles/auth.json", user.text(-60), 0640);
        fs::create_directories(user.file.parent_path());
        fs::create_symlink(real, user.file);
        // The third run has a daemon of its own.
        test::Home other;
        other.environment["TOY_HOME"] = user.file.parent_path();
        std::array<QProcess, 3> runs;
        for (QProcess& run : runs) {
            test::start(run, (&run == &runs.back() ? other : user.home).command(user.arguments("call")));
        }
        for (QProcess& run : runs) {
            const test::Outcome outcome = test::finish(run);
            VERIFY_CONTAINS(outcome.out + outcome.err, "served body");
        }
        QCOMPARE(user.provider.refreshes().size(), 1U);
        COMPARE_TEXT(Json::parse(user.provider.refreshes()[0].body)["client_id"].str(), "toy");
        QCOMPARE(user.stored()["oauth"]["refresh"].str(), user.provider.refresh());
        QVERIFY(user.stored()["oauth"]["expires"].integer() > nowMs());
        COMPARE_TEXT(user.stored()["other"].str(), "another-service-key");
        QVERIFY(fs::is_symlink(user.file));
        QCOMPARE(static_cast<int>(fs::status(real).permissions()), 0640);
        QVERIFY(!fs::exists(user.file.parent_path() / "refresh.lock"));
    }

    void liveRunsShareOneRefreshWhenTheTokenIsRefused() {
        User user;
        user.logIn(7200);
        const std::string script = "call; read go; call & call & call; wait; echo over; read tokens; "
                                   "echo $tokens | tee leak.txt";
        const std::vector<std::string> runs{user.start(script), user.start(script)};
        for (const std::string& run : runs) {
            user.home.awaitOutput(run, "served");
        }
        user.provider.revoke();
        for (const std::string& run : runs) {
            user.home.output({"send", run, "go"});
        }
        for (const std::string& run : runs) {
            user.home.awaitOutput(run, "over");
            user.home.output({"send", run, join(user.provider.tokens(), " ")});
            user.home.output({"wait", run});
            const std::string transcript = user.home.output({"transcript", run});
            QCOMPARE(split(replaced(transcript, "served body", "\1"), '\1').size(), 5U);
            const fs::path bundle = user.home.path() / (run + ".zip");
            user.home.output({"export", run, "-o", bundle});
            const std::string evidence = test::execute({.arguments = {"unzip", "-p", bundle}}).out;
            VERIFY_CONTAINS(evidence, "+****");
            VERIFY_CONTAINS(evidence, "The login TOY_LOGIN has changed");
            for (const std::string& token : user.provider.tokens()) {
                VERIFY_LACKS(transcript + evidence, token);
            }
        }
        QCOMPARE(user.provider.refreshes().size(), 1U);
    }

    void aLiveRunIsRenewedBeforeItsTokenExpires() {
        User user;
        user.logIn(-60);
        user.provider.setLifetime(10);
        const std::string run = user.start("read go; call");
        test::await(
            [&] { return user.provider.tokens().size() == 6 && !user.home.events(run, "secret").empty(); },
            "a second refresh");
        user.home.output({"send", run, "go"});
        user.home.awaitOutput(run, "served");
        QCOMPARE(user.provider.server().requests().size(), 3U);
    }

    void aRefreshByTheUsersOwnAgentIsTakenUp() {
        User user;
        user.logIn(7200);
        const std::string run = user.start("read go; call");
        user.provider.rotate();
        user.logIn(7200);
        user.home.output({"send", run, "go"});
        user.home.awaitOutput(run, "served");

        // This time it is in the middle of its refresh when a run starts.
        user.home.output({"wait", run});
        user.logIn(-60);
        fs::create_directory(user.file.parent_path() / "refresh.lock");
        user.provider.rotate();
        QProcess second;
        test::start(second, user.home.command(user.arguments("call")));
        user.awaitRefreshAttempt();
        writeFileAtomically(user.file, user.text(7200));
        fs::remove(user.file.parent_path() / "refresh.lock");
        VERIFY_CONTAINS(test::finish(second).out, "served");
        QVERIFY(user.provider.refreshes().empty());
    }

    void aRefusalThatNoRefreshMendsReachesTheAgentUntilTheUserLogsIn() {
        User user;
        user.logIn(7200);
        user.provider.rotate();
        const std::string run = user.start("until call | grep served; do echo refused; sleep 1; done");
        user.home.awaitOutput(run, "refused");
        VERIFY_CONTAINS(user.home.events(run, "secret").at(0)["summary"].str(), "invalid_grant");
        VERIFY_CONTAINS(user.run("call").out, "refused");
        user.logIn(7200);
        user.home.awaitOutput(run, "served");
        QCOMPARE(user.provider.refreshes().size(), 1U);
    }

    void stoppingAllReachesAStartThatWaitsForItsLogin() {
        User user;
        user.logIn(-60);
        const fs::path folder = user.file.parent_path();
        fs::create_directory(folder / "refresh.lock");
        QProcess waiting;
        test::start(waiting, user.home.command(user.arguments("call")));
        user.awaitRefreshAttempt();
        user.home.output({"stop", "--all"});
        fs::remove(folder / "refresh.lock");
        QCOMPARE(test::finish(waiting).status, 125);
        QVERIFY(user.home.lastRun().empty());
        QCOMPARE(user.stored()["oauth"]["refresh"].str(), user.provider.refresh());
    }

    void aResumedRunGetsItsStandInAgain() {
        User user;
        user.logIn(7200);
        VERIFY_CONTAINS(user.run("call; ln -sf /tmp/gone ~/auth.json").out, "served");
        user.logIn(-60);
        user.home.output({"run", "--resume", user.home.lastRun()});
        QCOMPARE(user.provider.server().requests().back().header("Authorization"),
                 "Bearer " + user.provider.access());
        QCOMPARE(user.provider.server().requests().size(), 3U);
    }

    void theAgentNeverReachesTheTokenEndpoint() {
        User user;
        user.logIn(7200);
        const test::Outcome outcome = user.run(
            "curl -sS -d refresh_token=$T https://auth.test/token | grep -c access_token.:.$T; "
            "for path in token Token/ %74oken 'token;x'; do curl -sS -d code=1 https://auth.test/$path; done "
            "| grep -c secrets.login");
        COMPARE_TEXT(outcome.out, "1\n4\n");
        QCOMPARE(user.provider.server().connections(), 0U);
    }

    void aLoginThatCannotBeUsedIsNamedBeforeAnythingStarts() {
        User user;
        const auto refusal = [&user](const std::vector<std::string>& options = {}) {
            const test::Outcome outcome = user.home.nodgate(user.arguments("true", options));
            return outcome.status == 125 && user.home.lastRun().empty() ? outcome.err
                                                                        : "started: " + outcome.out;
        };
        VERIFY_CONTAINS(refusal(), "Toy is not logged in");
        user.home.write(user.file, user.text(7200).substr(0, 100));
        VERIFY_CONTAINS(refusal(), user.file.string() + " is not a valid JSON object");
        VERIFY_LACKS(refusal(), "access-");
        user.logIn(7200);
        VERIFY_CONTAINS(refusal({"--read", user.file.parent_path()}), "would show the agent the login");

        user.logIn(-60);
        const std::string before = readFile(user.file, 1 << 20);
        const localserver::Server impostor(test::serve, {.tlsHosts = {"auth.test"}});
        const std::string policy = readFile(user.policy, 1 << 20);
        user.home.write(user.policy, replaced(policy, std::to_string(user.provider.server().port()),
                                              std::to_string(impostor.port())));
        VERIFY_CONTAINS(refusal(), "certificate");
        QVERIFY(impostor.requests().empty());
        user.home.write(user.policy, policy);
        user.provider.rotate();
        const std::string expired = refusal();
        VERIFY_CONTAINS(expired, "has expired, and cannot be renewed");
        VERIFY_CONTAINS(expired, "Run toy login.");
        QCOMPARE(readFile(user.file, 1 << 20), before);
    }

    void noDamageToTheFileShowsAToken() {
        User user;
        const std::string whole = user.text(7200);
        user.home.write(user.file, "\xEF\xBB\xBF" + replaced(whole, ",", ",\r\n"));
        VERIFY_CONTAINS(user.run("call").out, "served");
        std::mt19937 random(5);
        for (int round = 0; round < 8; ++round) {
            std::string text = whole;
            text.replace(random() % text.size(), random() % 3, 1, "\"{}:,\\\n\xFF"[round]);
            user.home.write(user.file, text);
            const test::Outcome outcome = user.run("cat ~/auth.json");
            QVERIFY2(outcome.status == 0 || outcome.status == 125, text.c_str());
            VERIFY_LACKS(outcome.out + outcome.err, user.provider.access().substr(0, 16));
            VERIFY_LACKS(outcome.out + outcome.err, user.provider.refresh().substr(0, 16));
        }
    }

    void aRenewedLoginIsKeptWhereItsFileCannotBeReplaced() {
        User user;
        // No draft fits beside a name this long.
        const fs::path real = user.home.write(std::string(252, 'a'), user.text(-60) + std::string(300, ' '));
        fs::create_directories(user.file.parent_path());
        fs::create_symlink(real, user.file);
        VERIFY_CONTAINS(user.run("call").out, "served");
        QCOMPARE(user.stored()["oauth"]["refresh"].str(), user.provider.refresh());

        fs::remove(user.file);
        user.logIn(-60);
        const fs::path link = user.home.path() / "link.json";
        fs::create_hard_link(user.file, link);
        VERIFY_CONTAINS(user.run("call").out, "served");
        VERIFY_CONTAINS(readFile(link, 1 << 20), user.provider.refresh());

        // As under sudo, where the tests run as root.
        fs::remove(link);
        user.logIn(-60);
        const uid_t owner = ::geteuid() == 0 ? 1234 : ::geteuid();
        QCOMPARE(::chown(user.file.c_str(), owner, -1), 0);
        VERIFY_CONTAINS(user.run("call").out, "served");
        struct stat status {};
        QCOMPARE(::stat(user.file.c_str(), &status), 0);
        QCOMPARE(status.st_uid, owner);

        fs::remove(user.file);
        QCOMPARE(::mkfifo(user.file.c_str(), 0600), 0);
        VERIFY_CONTAINS(user.run("call").err, "is not a regular file");
    }

    void noTokenOfALoginReachesTheAgentInItsTask() {
        User user;
        user.logIn(-60);
        const std::string said = user.run("echo " + join(user.provider.tokens(), " ") + " | tr a-z A-Z").out;
        VERIFY_CONTAINS(said, "NODGATE-PLACEHOLDER");
        VERIFY_LACKS(said, "REFRESH-");
        VERIFY_LACKS(said, "ACCESS-");
    }

    void aMountThatShowsAnUnusedLoginIsNamed() {
        const test::Home home;
        const fs::path file = home.write("home/.codex/auth.json", "{}");
        VERIFY_CONTAINS(home.run("true", {"--read", file.parent_path()}).err,
                        "lets the agent read " + file.string());
    }

    void aKeyOpensItsProvider() {
        test::Home home;
        const localserver::Server server(test::serve, {.tlsHosts = {"openrouter.ai", "api.anthropic.com"}});
        home.write("home/.local/bin/opencode", "#!/bin/sh\neval \"$NODGATE_TASK\"", 0755);
        home.environment["PATH"] = "/usr/bin:/bin";
        home.environment["OPENROUTER_API_KEY"] = home.environment["ANTHROPIC_API_KEY"] = "made-up-key";
        const auto run = [&](const std::string& top, const std::string& rules, const std::string& task) {
            const fs::path policy = home.policy({{"openrouter.ai", &server}, {"api.anthropic.com", &server}},
                                                top, "  default: deny\n  rules: [" + rules + "]");
            return home.nodgate({"run", "--agent", "opencode", "--policy", policy, "--task",
                                 "curl -s --oauth2-bearer " + task});
        };
        const std::string router = "$OPENROUTER_API_KEY https://openrouter.ai/api/v1/";
        const std::string anthropic = "$ANTHROPIC_API_KEY https://api.anthropic.com/v1/chat/completions";
        const std::string lent = "secrets: [{env: ANTHROPIC_API_KEY, hosts: [api.anthropic.com]}]";
        VERIFY_CONTAINS(run("extends: strict", "", router + "chat/completions").out, "served");
        VERIFY_CONTAINS(run("extends: strict", "", router + "keys").out, "network.default");
        VERIFY_CONTAINS(run("extends: strict", "", anthropic).out, "served");
        VERIFY_CONTAINS(run(lent, "", anthropic).err, "does not allow the model's host");
        home.environment["ANTHROPIC_BASE_URL"] = "https://gateway.test";
        const test::Outcome narrow =
            run(lent, "{host: api.anthropic.com, paths: [/v1/messages], verdict: allow}", anthropic);
        VERIFY_CONTAINS(narrow.out, "network.default");
        VERIFY_CONTAINS(narrow.err, "Your ANTHROPIC_BASE_URL does not reach the run");
        QCOMPARE(server.requests().size(), 2U);
        for (const localserver::Request& request : server.requests()) {
            COMPARE_TEXT(request.header("Authorization"), "Bearer made-up-key");
        }
    }

    void aHostRunKeepsTheUsersOwnLogin() {
        User user;
        user.logIn(-60);
        user.home.output(user.arguments("grep -q refresh- ~/.toy/auth.json", {"--runtime", "host"}));
        QVERIFY(user.provider.refreshes().empty());
        VERIFY_CONTAINS(user.home.show(user.home.lastRun())["controls"].dump(), "keeps your own login");
    }
};

NODGATE_TEST(LoginsTest, "logins")
#include "logins_test.moc"
