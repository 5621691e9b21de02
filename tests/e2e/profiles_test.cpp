#include "core/base/text.h"
#include "tests/harness/home.h"

using namespace nodgate;

/// The agent here is a script, and its `node` a copy of the shell.
class ProfilesTest : public QObject {
    Q_OBJECT

    static void addProfile(const test::Home& home, const std::string& name, const std::string& text) {
        fs::create_directories(home.paths().config / "agents");
        writeFile(home.paths().config / "agents" / (name + ".yaml"), "version: 1\n" + text);
    }

    static void addNode(const test::Home& home, const fs::path& prefix, int major) {
        home.write(prefix / "bin/node", readFile("/bin/sh", 8 << 20), 0755);
        home.write(prefix / "include/node/node_version.h",
                   "#define NODE_MAJOR_VERSION " + std::to_string(major));
        home.write(prefix / "etc/npmrc", "private");
        const fs::path npm = home.write(prefix / "lib/node_modules/npm/cli.js",
                                        "#!/usr/bin/env node\necho npm of " + std::to_string(major), 0755);
        fs::create_symlink(npm, home.path() / prefix / "bin/npm");
    }

    /// Installs it as npm would, and returns its script.
    static fs::path addPackage(const test::Home& home, const fs::path& prefix, const std::string& script) {
        fs::path file =
            home.write(prefix / "lib/node_modules/mine/cli.js", "#!/usr/bin/env node\n" + script, 0755);
        fs::create_directories(home.path() / prefix / "bin");
        fs::create_symlink("../lib/node_modules/mine/cli.js", home.path() / prefix / "bin/mine");
        return file;
    }

    static Json listed(const test::Home& home, const std::string& name) {
        const Json all = Json::parse(home.output({"agents", "--json"}));
        for (const Json& agent : all.items()) {
            if (agent["name"].str() == name) {
                return agent;
            }
        }
        return {};
    }

private Q_SLOTS:
    void itRunsWithItsOwnNodeAndTheUsersFiles_data() {
        QTest::addColumn<bool>("container");
        QTest::newRow("sandbox") << false;
        QTest::newRow("container") << true;
    }
    void itRunsWithItsOwnNodeAndTheUsersFiles() {
        QFETCH(bool, container);
        test::Home home(container);
        const fs::path prefix = "home/.nvm/versions/node/v90.0.0";
        addProfile(
            home, "mine",
            "program: mine\nnode: 90\narguments: {task: ['{task}'], resume: "
            "[--again]}\nconversations: talks\n"
            "user: {copy: [.mine]}\ncompanions: [~/.cache/mine/tool]\nmounts: {/etc/mine/rules: managed}\n");
        home.write("home/.cache/mine/tool", "#!/bin/sh\necho companion", 0755);
        home.write("home/.mine/notes", "own notes");
        addNode(home, prefix, 90);
        addPackage(
            home, prefix,
            "echo \"<$*>\"; npm; tool; cat ~/.mine/notes /etc/mine/rules; touch /etc/mine/new || echo fixed\n"
            "cat " +
                (home.path() / prefix / "etc/npmrc").string() +
                "\n"
                "test -d ~/talks && touch ~/talks/one; mkdir -p ~/talks");
        std::vector<std::string> arguments{"run", "--agent", "mine", "--task", "go"};
        if (container) {
            arguments.insert(arguments.end(), {"--runtime", "container", "--image", test::Podman::image});
        }
        const std::string said = home.output(arguments);
        for (const char* part : {"<go>", "npm of 90", "companion", "own notes", "managed", "fixed"}) {
            VERIFY_CONTAINS(said, part);
        }
        VERIFY_LACKS(said, "private");
        if (!container) {
            VERIFY_CONTAINS(home.output({"run", "--resume", home.lastRun()}), "<go>");
            VERIFY_CONTAINS(home.output({"run", "--resume", home.lastRun()}), "<--again go>");
        }
    }

    void itIsFoundBehindEachManager() {
        test::Home home;
        addProfile(home, "mine", "program: mine\nnode: 90\ninstall: Ask for it.\n");
        addProfile(home, "broken", "program: x\nnod: 1\n");
        VERIFY_CONTAINS(listed(home, "broken")["problem"].str(), "broken.yaml:3: nod");
        VERIFY_CONTAINS(home.nodgate({"doctor"}).out, "broken.yaml:3: nod");
        test::Outcome outcome = home.nodgate({"run", "--agent", "mine", "--task", "go"});
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "Ask for it.");

        const fs::path script = addPackage(home, "home/.local/share/pnpm/global", "");
        home.write("home/.local/share/pnpm/mine",
                   "#!/bin/sh\nexec node  \"$basedir/global/lib/node_modules/mine/cli.js\" \"$@\"\n", 0755);
        addNode(home, "old", 12);
        home.write("shims/mine", "#!/bin/sh\nexec asdf exec mine", 0755);
        home.environment["PATH"] =
            join({home.path() / "shims", home.path() / "old/bin", "/usr/bin:/bin"}, ":");
        outcome = home.nodgate({"run", "--agent", "mine", "--task", "go"});
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "needs Node.js 90 or newer, and " +
                                         (home.path() / "old/bin/node").string() + " is version 12");
        QVERIFY(home.lastRun().empty());

        addNode(home, "home/.volta/tools/image/node/90.0.0", 90);
        COMPARE_TEXT(listed(home, "mine")["program"].str(), script.string());
        for (const char* prefix :
             {"home/.bun", "home/.local/share/mise/installs/node/9.1",
              "home/.local/share/mise/installs/node/10.0", "home/.asdf/installs/nodejs/22.1.0",
              "home/.volta/tools/image/packages/@a/mine",
              "home/.local/share/fnm/node-versions/v22.1.0/installation", "home/.local"}) {
            addPackage(home, prefix, "");
            COMPARE_TEXT(listed(home, "mine")["program"].str(), (home.path() / prefix / "bin/mine").string());
        }
    }

    void itsHostsGoUnderAPresetAndStayThere() {
        test::Home home;
        const localserver::Server server(test::serve,
                                         {.tlsHosts = {"model.test", "other.test", "stats.test"}});
        const std::map<std::string, const localserver::Server*> routes{
            {"model.test", &server}, {"other.test", &server}, {"stats.test", &server}};
        home.write("mine.yaml", "program: sh\narguments: {task: [-c, '{task}']}\nhosts: {allow: [model.test, "
                                "other.test], refuse: [stats.test]}\n");
        const std::string task = "for h in model other stats; do curl -so /dev/null -w \"$h=%{http_code} \" "
                                 "https://$h.test/; done; echo end; read x";
        const fs::path policy = home.policy(routes, "extends: strict",
                                            "  default: ask\n  rules: [{host: other.test, verdict: deny}]");
        const std::string run(trimmed(
            home.output({"run", "-d", "--agent", "../mine.yaml", "--policy", policy, "--task", task})));
        home.awaitOutput(run, "model=200 other=403 stats=403 end");
        const std::string version = home.show(run)["policy_version"].str();
        home.output({"policy", "set", run, policy});
        COMPARE_TEXT(home.show(run)["policy_version"].str(), version);
        home.output({"stop", run});
        home.output({"run", "-d", "--resume", run});
        COMPARE_TEXT(home.show(run)["policy_version"].str(), version);

        const fs::path own = home.policy(routes, "", "  default: deny");
        const test::Outcome set = home.nodgate({"policy", "set", run, own});
        VERIFY_CONTAINS(set.err, "{host: model.test, verdict: allow}");
        const std::string second(
            trimmed(home.output({"run", "-d", "--agent", "../mine.yaml", "--policy", own, "--task", task})));
        home.awaitOutput(second, "model=403");
        VERIFY_CONTAINS(home.show(second)["warnings"].dump(), "extends no preset");
    }

    void aPolicyInForceIsNotJudgedByWhatNowHasItsName_data() {
        QTest::addColumn<bool>("onPreset");
        QTest::addColumn<bool>("setLater");
        QTest::newRow("on a preset") << true << false;
        QTest::newRow("on none") << false << false;
        QTest::newRow("on a preset, set later") << true << true;
        QTest::newRow("on none, set later") << false << true;
    }
    void aPolicyInForceIsNotJudgedByWhatNowHasItsName() {
        QFETCH(bool, onPreset);
        QFETCH(bool, setLater);
        const test::Home home;
        const auto text = [](bool preset) {
            return preset ? "extends: strict\n" : "network: {default: deny}\n";
        };
        home.write("mine.yaml",
                   "program: sh\narguments: {task: [-c, '{task}']}\nhosts: {allow: [model.test]}\n");
        home.write("project/rules.yaml", text(onPreset));
        const fs::path opposite = home.write("opposite.yaml", text(!onPreset));
        const std::string run(
            trimmed(home.output({"run", "-d", "--policy", setLater ? opposite.string() : "rules.yaml",
                                 "--task", "true", "--", "sh", "-c", "echo up; read x"})));
        home.awaitOutput(run, "up");
        if (setLater) {
            home.output({"policy", "set", run, "rules.yaml"});
        }
        home.output({"stop", run});

        home.write("rules.yaml", text(!onPreset));
        home.write("project/rules.yaml", text(!onPreset));
        test::Command elsewhere = home.command({"run", "--resume", run, "--agent", "./mine.yaml"});
        elsewhere.directory = home.path();
        QCOMPARE(test::execute(elsewhere).status, 0);
        const Json record = home.show(run);
        QCOMPARE(record["warnings"].dump().find("extends no preset") == std::string::npos, onPreset);
        COMPARE_TEXT(record["policy_origin"]["folder"].str(), home.repo().string());
    }
};

NODGATE_TEST(ProfilesTest, "profiles")
#include "profiles_test.moc"
