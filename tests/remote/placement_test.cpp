#include "core/templates/templates.h"
#include "core/workflow/definition.h"
#include "tests/harness/home.h"
#include "tests/support/loose_json.h"

using namespace nodgate;

/// Each way of starting a run carries its place. The runtimes have tests of their own, so the `ssh` here
/// only notes where it is sent, and fails.
class PlacementTest : public QObject {
    Q_OBJECT

    static void notingSsh(test::Home& home) {
        const std::string notes = home.write("ssh.log", "");
        home.write("bin/ssh", "#!/bin/sh\necho \"$*\" >>" + notes + "\necho no route >&2\nexit 255\n", 0755);
        home.environment["PATH"] = (home.path() / "bin").string() + ":/usr/bin:/bin";
    }

    /// Since the last call.
    static std::string sshWords(const test::Home& home) {
        std::string notes = readFile(home.path() / "ssh.log", 1 << 20);
        fs::resize_file(home.path() / "ssh.log", 0);
        return notes;
    }

    static std::string startedBy(const test::Home& home, const std::string& arguments,
                                 std::vector<std::string> flags) {
        flags.insert(flags.begin(), {"mcp", "serve"});
        const Json call =
            test::looseJson("{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'start_run',"
                            "'arguments':{'command':'true'," +
                            arguments + "}}}");
        QProcess server;
        test::start(server, home.command(flags));
        server.write((call.dump() + "\n").c_str());
        test::await([&] { return server.canReadLine(); }, "the reply");
        const std::string reply = server.readLine().toStdString();
        test::finish(server);
        return reply;
    }

    static Json nodeSettings(const std::string& text) {
        Json all = Json::object();
        for (const auto& node : workflow::Definition::parse("version: 1\n" + text, "/none/flow.yaml").nodes) {
            all.set(node.name, node.settings["remote"].str() + "|" + node.settings["browser_profile"].str());
        }
        return all;
    }

private Q_SLOTS:
    void aCallerOfMcpServeReachesOnlyTheAllowedTargets() {
        test::Home home;
        notingSsh(home);
        const std::vector<std::string> flags{"--allow-remote", "ssh://one.invalid", "--allow-remote",
                                             "ssh://two.invalid"};
        VERIFY_CONTAINS(home.nodgate({"mcp", "serve", "--allow-runtime", "remote"}).err,
                        "--allow-remote TARGET");
        VERIFY_CONTAINS(startedBy(home, "'runtime':'remote'", {}), "--allow-runtime");
        VERIFY_CONTAINS(startedBy(home, "'runtime':'remote','remote':'ssh://three.invalid'", flags),
                        "--allow-remote");
        VERIFY_CONTAINS(startedBy(home, "'runtime':'browser','remote':'ws://three.invalid'",
                                  {"--allow-runtime", "browser"}),
                        "--allow-remote");
        VERIFY_CONTAINS(startedBy(home, "'runtime':'sandbox','remote':'ssh://two.invalid'", flags),
                        "does not apply");
        COMPARE_TEXT(sshWords(home), "");
        startedBy(home, "'runtime':'remote'", flags);
        VERIFY_CONTAINS(sshWords(home), "one.invalid");
        startedBy(home, "'runtime':'remote','remote':'ssh://two.invalid'", flags);
        VERIFY_CONTAINS(sshWords(home), "two.invalid");
    }

    void aTemplateKeepsItsPlaceForItsOwnRuntime() {
        test::Home home;
        notingSsh(home);
        const Templates templates(home.paths());
        templates.save(
            "far", test::looseJson("{'runtime':'remote','remote':'ssh://one.invalid','command':['true']}"));
        QCOMPARE(home.nodgate({"run", "--template", "far"}).status, 125);
        VERIFY_CONTAINS(sshWords(home), "one.invalid");
        QCOMPARE(home.nodgate({"run", "--template", "far", "--runtime", "sandbox"}).status, 0);
        COMPARE_TEXT(home.show(home.lastRun())["remote"].str() + sshWords(home), "");
        const Json keyed = test::looseJson("{'runtime':'browser','remote':'wss://b.invalid?key=1'}");
        VERIFY_CONTAINS(test::errorOf([&] { templates.save("web", keyed); }), "$NAME");
    }

    void aVariableOrTheRepositorysSettingsNameTheTarget() {
        test::Home home;
        notingSsh(home);
        VERIFY_CONTAINS(home.run("true", {"--runtime", "remote", "--remote", "$FAR"}).err,
                        "FAR, which is not set");
        home.environment["FAR"] = "ssh://one.invalid";
        QCOMPARE(home.run("true", {"--runtime", "remote", "--remote", "$FAR"}).status, 125);
        VERIFY_CONTAINS(sshWords(home), "one.invalid");
        VERIFY_CONTAINS(home.output({"show", home.lastRun()}), "ssh://one.invalid");
        home.write("state/repositories.yaml", "version: 1\nrepositories:\n  " + home.repo().string() +
                                                  ": {remote: 'ssh://two.invalid'}\n");
        QCOMPARE(home.run("true", {"--runtime", "remote"}).status, 125);
        VERIFY_CONTAINS(sshWords(home), "two.invalid");
        QCOMPARE(home.run("true").status, 0);
        QCOMPARE(home.run("true", {"--remote", "$FAR"}).status, 2);
        QCOMPARE(home.run("true", {"--browser-profile", "work"}).status, 2);
        COMPARE_TEXT(sshWords(home), "");
    }

    void aNodeInheritsOnlyThePlaceOfItsOwnRuntime() {
        QCOMPARE(
            nodeSettings("defaults: {runtime: remote, remote: 'ssh://a', browser_profile: work}\nnodes:\n"
                         "  far: {command: ls}\n  other: {command: ls, remote: 'ssh://b'}\n"
                         "  near: {command: ls, runtime: sandbox}\n  web: {command: ls, runtime: browser}\n"),
            test::looseJson("{'far':'ssh://a|','other':'ssh://b|','near':'|','web':'|work'}"));
        VERIFY_CONTAINS(test::errorOf([] {
                            nodeSettings(
                                "nodes:\n  web: {command: ls, runtime: browser, remote: 'wss://b?key=1'}\n");
                        }),
                        "$NAME");
        test::Home home;
        notingSsh(home);
        const fs::path file = home.write(
            "flow.yaml",
            "version: 1\nnodes:\n  far: {command: ls, runtime: remote, remote: 'ssh://one.invalid'}\n");
        QCOMPARE(home.nodgate({"workflow", "run", file}).status, 1);
        VERIFY_CONTAINS(sshWords(home), "one.invalid");
    }
};

NODGATE_TEST(PlacementTest, "placement")
#include "placement_test.moc"
