#include "core/base/text.h"
#include "core/hooks/wire.h"
#include "tests/integration/hooks/fixtures.h"
#include "tests/support/loose_json.h"

#include <QFileInfo>

#include <unistd.h>

using namespace nodgate;

class HookProgramTest : public QObject {
    Q_OBJECT

    /// A line of the script. In `with`, single quotes stand for double ones.
    static std::string call(const std::string& tool, const std::string& with) {
        return "call '" + test::doubleQuoted("{'name': '" + tool + "', 'with': " + with + "}") + "'\n";
    }

    static std::string start(const test::Home& home, const fs::path& policy, const std::string& script,
                             const std::string& runtime = "sandbox",
                             const std::string& profile = test::scriptProfile) {
        std::vector<std::string> words{
            "run",  "--detach", "--runtime", runtime,   "--policy",
            policy, "--task",   script,      "--agent", home.write("script.yaml", profile)};
        if (runtime == "container") {
            words.insert(words.end(), {"--image", test::Podman::image});
        }
        return std::string(trimmed(home.output(words)));
    }

    static std::string outputOf(const test::Home& home, const std::string& run) {
        home.output({"wait", run});
        return replaced(home.output({"transcript", run}), "\r", "");
    }

private Q_SLOTS:
    void aUsersProfileHasHooksWithoutCode_data() {
        QTest::addColumn<int>("unused");
        for (const char* runtime : {"sandbox", "host", "container"}) {
            QTest::newRow(runtime) << 0;
        }
    }
    void aUsersProfileHasHooksWithoutCode() {
        const std::string runtime = QTest::currentDataTag();
        const test::Home home(runtime == "container");
        const fs::path policy =
            home.write("policy.yaml", "version: 1\n"
                                      "commands: {default: allow, rules: [{match: git push, verdict: ask}]}\n"
                                      "edits: {rules: [{paths: ['ci/**'], verdict: deny}]}");
        const std::string run = start(home, policy,
                                      call("look", "{}") + call("sh", "{'line': 'ls'}") +
                                          call("put", "{'file': 'a/../ci/x', 'text': ''}") +
                                          call("sh", "{'line': 'git push'}") + "call '{'",
                                      runtime);
        home.output({"approve", home.awaitApproval()["id"].str()});
        const std::vector<std::string> lines = split(outputOf(home, run), '\n');
        QVERIFY(lines.size() >= 5);
        COMPARE_TEXT(lines[0] + ", " + lines[1] + ", " + lines[3],
                     "fine status 0, fine status 0, granted status 0");
        QVERIFY2(lines[2].starts_with("nodgate denied this (edits.rules[0])") &&
                     lines[2].ends_with("status 2"),
                 lines[2].c_str());
        QVERIFY2(lines[4].starts_with("nodgate denied this (hook.malformed)") &&
                     lines[4].ends_with("status 2"),
                 lines[4].c_str());
        const std::string receipts = test::hookReceipts(home, run);
        QVERIFY2(receipts.starts_with("command allow ls\nedit deny Edit ci/x\n"), receipts.c_str());
    }

    void asRootOwnsItsFilesButCannotChangeThem_data() {
        QTest::addColumn<int>("unused");
        QTest::newRow("sandbox") << 0;
        QTest::newRow("container") << 0;
    }
    void asRootOwnsItsFilesButCannotChangeThem() {
        const std::string runtime = QTest::currentDataTag();
        const test::Home home(runtime == "container");
        const std::string profile = replaced(test::scriptProfile, "  host: *setup\n",
                                             "    as_root: true\n    files: {/etc/s/f: kept}\n");
        const std::string run = start(
            home, "strict",
            "stat -c %u / /etc /etc/s /etc/s/f; grep CapEff /proc/self/status; "
            "(echo x >/etc/s/f; mv /etc/s /etc/t; touch \"$GATE\" || cat /etc/s/f) 2>/dev/null; touch made",
            runtime, profile);
        COMPARE_TEXT(outputOf(home, run), "0\n0\n0\n0\nCapEff:\t0000000000000000\nkept");
        QCOMPARE(QFileInfo((home.show(run)["workspace"].str() + "/made").c_str()).ownerId(), ::getuid());
    }

    void everyFailureBlocks() {
        const test::Home home;
        const fs::path policy = home.write(
            "policy.yaml",
            "version: 1\n"
            "commands: {default: allow, rules: [{match: git push, verdict: ask}]}\napprovals: {timeout: 1}");
        const std::string changed = "change() { sed \"$1\" \"$GATE\" >changed; GATE=changed call \"$2\"; }\n";
        const std::string run =
            start(home, policy,
                  changed + call("sh", "{'line': 'git push'}") + "GATE=missing call {}\n" +
                      "change 's/\"token\":\"/&x/' '{\"name\": \"look\"}'\n" + "head -c " +
                      std::to_string(hooks::maxInputBytes + 1) +
                      " /dev/zero | \"$HELPER\" hook \"$GATE\"; echo status $?\n" +
                      "sed -E 's/(\"seconds\":)[0-9]+/\\11/' \"$GATE\" >changed; mkfifo silent\n" +
                      "\"$HELPER\" hook changed <>silent; echo status $?\n" +
                      "change 's/\"port\":[0-9]*/\"port\":0/' '{\"name\": \"look\"}'");
        const std::string output = outputOf(home, run);
        for (const char* cause : {"Nobody answered", "missing", "proxy.password", "limit of 16 MiB",
                                  "no answer came in time", "cannot reach the run's gate"}) {
            VERIFY_CONTAINS(output, cause);
        }
        QCOMPARE(QString::fromStdString(output).count("status 2"), 6);
    }

    void anApprovalCoversThatOneMcpCallOnce() {
        const test::Home home;
        const localserver::Server ops(test::serveOps, {.tlsHosts = {"mcp.test", "other.test"}});
        const fs::path policy = home.policy({{"mcp.test", &ops}, {"other.test", &ops}},
                                            "tools: {rules: [{tool: deploy, verdict: ask}]}",
                                            "  default: ask\n  rules: [{host: mcp.test, verdict: allow}]");
        const auto post = [](const std::string& host, const std::string& target) {
            return "curl -s https://" + host + "/mcp --json '" +
                   test::doubleQuoted(
                       "{'jsonrpc': '2.0', 'id': 1, 'method': 'tools/call', 'params': {'name': 'deploy', "
                       "'arguments': {'wait': true, 'target': '" +
                       target + "'}}}") +
                   "'\n";
        };
        const std::string ask = call("ops/deploy", "{'target': 'a', 'wait': true}");
        const std::string run = start(home, policy,
                                      ask + post("mcp.test", "b") + post("mcp.test", "a") +
                                          post("mcp.test", "a") + ask + post("other.test", "a"));
        for (const char* place : {"at ops", "mcp.test", "mcp.test", "at ops", "other.test"}) {
            const Json card = home.awaitApproval();
            VERIFY_CONTAINS(card["summary"].str(), place);
            home.output({std::string_view(place) == "at ops" ? "approve" : "deny", card["id"].str()});
        }
        VERIFY_CONTAINS(outputOf(home, run), "deployed to a");
        QCOMPARE(ops.requests().size(), 1U);
    }

    void hooksThatCannotWorkAreNamed() {
        test::Home home;
        home.environment["GATE"] = "the user's";
        const std::string run = start(home, "strict", "echo \"$GATE\"", "host");
        VERIFY_CONTAINS(outputOf(home, run), "the user's");
        VERIFY_CONTAINS(home.show(run)["warnings"].dump(), "they need the variable GATE");
    }
};

NODGATE_TEST(HookProgramTest, "program")
#include "program_test.moc"
