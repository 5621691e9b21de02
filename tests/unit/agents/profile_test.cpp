#include "core/agents/profile.h"
#include "core/base/text.h"
#include "tests/support/test.h"

using namespace nodgate;

class ProfileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTaskCannotBecomeAnOption() {
        const auto command =
            agents::profileNamed("Claude").commandFor({.task = "--help", .extra = {"--verbose"}});
        COMPARE_TEXT(join(command, " "), "claude --verbose -- --help");
    }

    void permissionsAreSkippedOnlyUnderIsolation() {
        const agents::Profile claude = agents::profileNamed("claude");
        VERIFY_CONTAINS(join(claude.commandFor({.isolated = true}), " "), "skip-permissions");
        VERIFY_LACKS(join(claude.commandFor({.headless = true}), " "), "skip-permissions");
    }

    void aFolderNameStaysTextInTheSeededSettings() {
        const std::string folder = "/workspace/a\"b\\ {tail:ANTHROPIC_API_KEY}";
        const auto files = agents::profileNamed("claude").homeFiles(folder, {});
        QVERIFY(Json::parse(files.at(".claude.json"))["projects"].has(folder));
    }

    void aFileThatNeedsAPlaceholderIsLeftOutWithoutIt() {
        const agents::Profile codex = agents::profileNamed("codex");
        QVERIFY(!codex.homeFiles("/w", {}).contains(".codex/auth.json"));
        VERIFY_CONTAINS(codex.homeFiles("/w", {{"OPENAI_API_KEY", "stand-in"}}).at(".codex/auth.json"),
                        "stand-in");
    }

    void aUsersFileExtendsTheProfileThatItReplaces() {
        const test::TempDir folder;
        folder.write("Claude.YML", "\xEF\xBB\xBFversion: 1\r\nextends: claude\r\nenvironment: {A: "
                                   "b}\r\narguments: {interactive: [--verbose]}\r\n");
        folder.write("fast.yaml", "extends: claude\n");
        const agents::Profile fast = agents::profileNamed("FAST", folder.path());
        COMPARE_TEXT(join(fast.commandFor({.task = "go"}), " "), "claude --verbose -- go");
        QVERIFY(fast.environment.contains("A") && fast.environment.contains("DISABLE_AUTOUPDATER"));
    }

    void aFaultNamesFileLineAndKey() {
        const test::TempDir folder;
        for (const auto& [text, said] : std::map<std::string, std::string>{
                 {"program: x\nargumants: {}", "mine.yaml:2: argumants"},
                 {"version: 2\nnew: 1", "mine.yaml:1: version"},
                 {"title: x", "no program"},
                 {"program: x\nhome: {../out: x}", "below the home"},
                 {"program: x\nuser: {copy: [/etc]}", "mine.yaml:2: user.copy[0]"},
                 {"program: x\nmounts: {/etc/../nodgate/helper: x}", "under /etc"},
                 {"program: x\nhosts: {allow: ['https://a.test']}", "hosts.allow[0]"},
                 {"extends: ./mine.yaml", "cycle"},
                 {"extends: codx", "Did you mean"}}) {
            folder.write("mine.yaml", text);
            VERIFY_CONTAINS(test::errorOf([&] { agents::profileNamed("mine", folder.path()); }), said);
        }
    }

    void aMisspeltNameGetsASuggestion() {
        VERIFY_CONTAINS(test::errorOf([] { agents::profileNamed("cluade"); }), "Did you mean");
    }
};

NODGATE_TEST(ProfileTest, "profile")
#include "profile_test.moc"
