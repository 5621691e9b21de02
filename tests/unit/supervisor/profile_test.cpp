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

    void aMisspeltNameGetsASuggestion() {
        VERIFY_CONTAINS(test::errorOf([] { agents::profileNamed("cluade"); }), "Did you mean");
    }
};

NODGATE_TEST(ProfileTest, "profile")
#include "profile_test.moc"
