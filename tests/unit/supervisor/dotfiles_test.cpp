#include "core/base/text.h"
#include "core/dotfiles/dotfiles.h"
#include "core/dotfiles/formats.h"
#include "tests/support/test.h"

using namespace nodgate;

class DotfilesTest : public QObject {
    Q_OBJECT

    static std::string doubleQuoted(std::string_view text) { return replaced(text, "'", "\""); }

    static dotfiles::Gathered gatherFrom(const test::TempDir& home, const char* agent) {
        return dotfiles::gather(agents::profileNamed(agent).user, {{"HOME", home.path()}},
                                {"value-of-a-known-one"});
    }

private Q_SLOTS:
    void noCredentialComesAlong() {
        const test::TempDir home;
        home.write(".claude.json",
                   doubleQuoted("{'primaryApiKey': 'LEAK', 'oauthAccount': {'id': 'LEAK'}, 'mcpServers': {"
                                "'a': {'url': 'https://me:LEAK@a.test/mcp?api_key=LEAKLEAK&page=2', "
                                "'headers': {'X-Own': 'LEAK', 'Authorization': 'Bearer ${TOKEN}'}},"
                                "'b': {'command': 'npx', 'args': ['server', '--token', 'LEAK', "
                                "'--api-key=LEAKLEAK', 'Authorization: Bearer LEAKLEAK'],"
                                "'env': {'DB': 'LEAK', 'DB_PASSWORD': '1234', 'DEBUG': '1'}, 'oauth': "
                                "{'clientSecret': 'LEAK'}}}}"));
        home.write(".claude/settings.json", doubleQuoted("{'apiKeyHelper': 'echo LEAK', 'model': 'opus', "
                                                         "'permissions': {'allow': ['Bash(gh auth:*)']}}"));
        home.write(".claude/.credentials.json", "LEAK");
        home.write(".claude/skills/deploy/.env", "A=LEAK");
        home.write(".claude/skills/deploy/SKILL.md", "Deploy with value-of-a-known-one.");
        fs::create_symlink("../../.credentials.json", home.path() / ".claude/skills/deploy/notes.md");
        const dotfiles::Gathered gathered = gatherFrom(home, "claude");
        std::string all = join(gathered.warnings, "\n");
        for (const auto& [path, content] : gathered.files) {
            all += content;
        }
        for (const char* gone : {"LEAK", "1234", "value-of-a-known-one"}) {
            VERIFY_LACKS(all, gone);
        }
        for (const char* kept : {"Bearer ${TOKEN}", "https://a.test/mcp", "page=2", "\"DEBUG\":\"1\"", "opus",
                                 "Bash(gh auth:*)", "Deploy with", "mcpServers.a.headers.X-Own"}) {
            VERIFY_CONTAINS(all, kept);
        }
    }

    void tomlIsMergedWithWhatMustBeSet() {
        const test::TempDir home;
        home.write(
            ".codex/config.toml",
            "\xEF\xBB\xBFmodel = 'o3' # mine\r\nmodel_auto_compact_token_limit = 9\r\n[features]\r\nplugins "
            "= true\r\nundo = true\r\n"
            "[model_providers.\"a.b\"]\r\nenv_key = 'OWN_KEY'\r\nexperimental_bearer_token = 'LEAK'\r\n");
        const std::string own = gatherFrom(home, "codex").files.at(".codex/config.toml");
        COMPARE_TEXT(
            dotfiles::parseSettings("a.toml", dotfiles::merged("a.toml", own, "features.plugins = false"))
                .dump(),
            doubleQuoted(
                "{'features':{'plugins':false,'undo':true},'model':'o3','model_auto_compact_token_limit':9,"
                "'model_providers':{'a.b':{'env_key':'OWN_KEY'}}}"));
    }

    void commentsAndTrailingCommasAreRead() {
        COMPARE_TEXT(dotfiles::parseSettings(
                         "a.jsonc", doubleQuoted("// a\n{'u': 'x://y/*,}\\'', /* b */ 'l': [1, /**/],}// c"))
                         .dump(),
                     doubleQuoted("{'u':'x://y/*,}\\'','l':[1]}"));
    }

    void whatCannotBeReadIsNamedAndTheRestComes() {
        const test::TempDir home;
        home.write("elsewhere/.gemini/settings.json", "{\"apiKey\": LEAK");
        home.write("elsewhere/.gemini/commands/a.toml", "prompt = 'go'");
        fs::create_symlink("..", home.path() / "elsewhere/.gemini/commands/up");
        fs::create_symlink("gone", home.path() / "elsewhere/.gemini/GEMINI.md");
        const dotfiles::Gathered gathered =
            dotfiles::gather(agents::profileNamed("gemini").user,
                             {{"HOME", home.path()}, {"GEMINI_CLI_HOME", home.path() / "elsewhere"}}, {});
        QVERIFY(gathered.files.contains(".gemini/commands/a.toml"));
        QCOMPARE(gathered.files.size(), 1U);
        COMPARE_TEXT(
            join(gathered.warnings, "\n"),
            "Your ~/.gemini/settings.json was left out of the run: it is not JSON, or has a key twice.");
    }
};

NODGATE_TEST(DotfilesTest, "dotfiles")
#include "dotfiles_test.moc"
