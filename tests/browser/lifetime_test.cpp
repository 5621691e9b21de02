#include "tests/browser/visitor.h"

#include <csignal>

using namespace nodgate;

class BrowserLifetimeTest : public QObject {
    Q_OBJECT

    /// Opens a page of the site through the endpoint's HTTP, and waits for its title.
    static std::string visit(const std::string& path, const std::string& title) {
        return "curl -s -X PUT $NODGATE_CDP_URL/json/new?https://site.test" + path +
               " >/dev/null; until curl -s $NODGATE_CDP_URL/json/list | grep -q '\"title\":\"" + title +
               "'; do sleep 0.1; done; ";
    }

    static bool anyLives(const std::map<pid_t, char>& processes) {
        return std::ranges::any_of(processes, [](const auto& entry) {
            return test::chromiumState(entry.first).value_or('Z') != 'Z';
        });
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_BROWSER(); }

    void aKeptProfileRemembersAndServesOneRun() {
        const test::Visitor user("", true);
        const auto kept = user.options({"--browser-profile", "shop"});
        const auto cookieAt = [&user](const std::string& path) {
            const std::vector<localserver::Request> all = user.site.requests();
            const auto found = std::ranges::find(all, path, &localserver::Request::target);
            return found != all.end() ? found->header("Cookie") : "no request";
        };
        const std::string run = user.home.start(
            visit("/remember", "Remembered") +
                "find / -path /usr -prune -o -name Cookies -print 2>/dev/null; echo looked; read x",
            kept);
        user.home.awaitOutput(run, "looked");
        VERIFY_LACKS(user.home.output({"transcript", run}), "Cookies");
        const test::Outcome second = user.home.run("true", kept);
        QCOMPARE(second.status, 125);
        VERIFY_CONTAINS(second.err, "one run at a time");
        QCOMPARE(user.home.nodgate({"browser", "forget", "shop"}).status, 1);
        COMPARE_TEXT(user.home.output({"browser", "profiles", "--json"}),
                     "[{\"name\":\"shop\",\"run\":\"" + run + "\"}]\n");
        user.home.output({"stop", run});

        QCOMPARE(user.home.run(visit("/kept", "Thanks"), kept).status, 0);
        COMPARE_TEXT(cookieAt("/kept"), "visitor=known");
        QCOMPARE(user.home.run(visit("/fresh", "Thanks"), user.options()).status, 0);
        COMPARE_TEXT(cookieAt("/fresh"), "");
        user.home.output({"browser", "forget", "shop"});
        COMPARE_TEXT(user.home.output({"browser", "profiles", "--json"}), "[]\n");
        QCOMPARE(user.home.nodgate({"browser", "forget", "shop"}).status, 1);
        QCOMPARE(user.home.nodgate({"browser", "forget", ".."}).status, 2);
    }

    void pauseAndStopReachTheBrowser() {
        const test::Visitor user;
        const std::string run = user.home.start("read x", user.options());
        const auto stopped = [&user] {
            const auto all = user.browserProcesses();
            return std::ranges::count_if(all, [](const auto& entry) { return entry.second == 'T'; });
        };
        user.home.output({"pause", run});
        test::await(
            [&] {
                return std::ranges::all_of(user.browserProcesses(), [](const auto& entry) {
                    return entry.second == 'T' || entry.second == 'Z';
                });
            },
            "every process to stand");
        QVERIFY(stopped() > 1);
        QVERIFY(user.connect().call("run.usage").head["runs"][run]["processes"].integer() > stopped());
        VERIFY_CONTAINS(user.home.nodgate({"browser", "screenshot", run}).err, "is paused");
        user.home.output({"resume", run});
        QCOMPARE(stopped(), 0);
        const auto processes = user.browserProcesses();
        user.home.output({"stop", run});
        QVERIFY(!anyLives(processes));
    }

    void aKilledDaemonLeavesNoBrowserAndNoLock() {
        const test::Visitor user;
        const auto kept = user.options({"--browser-profile", "shop"});
        user.home.output({"pause", user.home.start("read x", kept)});
        const auto processes = user.browserProcesses();
        QVERIFY(anyLives(processes));
        ::kill(user.home.daemon(), SIGKILL);
        test::await([&] { return !anyLives(processes); }, "the browser to end");

        const std::string run = user.home.start("read x", kept);
        for (const auto& [process, state] : user.browserProcesses()) {
            ::kill(process, SIGKILL);
        }
        user.home.nodgate({"wait", run});
        VERIFY_CONTAINS(user.home.show(run)["warnings"].dump(), "Stopped because Chromium ended");
    }

    void aWorkflowsNodeHasABrowser() {
        const test::Visitor user;
        const fs::path flow = user.home.write(
            "flow.yaml", "version: 1\n"
                         "nodes:\n"
                         "  look:\n"
                         "    runtime: browser\n"
                         "    repo: none\n"
                         "    command: curl -s $NODGATE_CDP_URL/json/version >$NODGATE_OUTPUTS/version.json\n"
                         "    outputs: [version.json]\n");
        user.home.output({"workflow", "run", flow});
        VERIFY_CONTAINS(user.home.output({"workflow", "artifact", "flow", "look/version.json"}), "Chrome/");
    }

    void whatCannotStartSaysWhy() {
        test::Visitor user;
        for (const auto& [option, value, cause] : {std::tuple{"--browser-profile", "../up", "cannot name"},
                                                   {"--publish", "0:9222", "is the browser's"},
                                                   {"--remote", "ssh://host", "ws:// or wss://"}}) {
            const test::Outcome outcome = user.home.run("true", user.options({option, value}));
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.err, cause);
        }
        user.home.write("tools/chromium", "#!/bin/sh\necho 'libnss3.so is missing' >&2; exit 127\n", 0755);
        user.home.environment["PATH"] = (user.home.path() / "tools:").string() + environmentValue("PATH");
        const test::Outcome outcome = user.home.run("echo started", user.options());
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "Chromium ended with status 127: libnss3.so is missing");
        COMPARE_TEXT(outcome.out, "");
    }

    void aMissingPlaywrightWarns() {
        const test::Visitor user("", true); // Its copy of the programs has none beside it.
        const Json doctor = Json::parse(user.home.nodgate({"doctor", "--json"}).out);
        const Json& check = *std::ranges::find(doctor["checks"].items(), Json("playwright"),
                                               [](const Json& each) { return each["name"]; });
        if (check["ok"].boolean()) {
            QSKIP("Playwright MCP is installed for every user of this machine.");
        }
        const test::Outcome outcome = user.home.run("true", user.options());
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.err, "npm install -g @playwright/mcp");
    }
};

NODGATE_TEST(BrowserLifetimeTest, "lifetime")
#include "lifetime_test.moc"
