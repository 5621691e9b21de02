#include "core/base/text.h"
#include "core/dotfiles/dotfiles.h"
#include "core/dotfiles/formats.h"
#include "tests/support/loose_json.h"
#include "tests/support/test.h"

using namespace nodgate;
using test::doubleQuoted;

class DotfilesTest : public QObject {
    Q_OBJECT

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

    void aCredentialIsKnownByItsPlace() {
        const test::TempDir home;
        home.write(
            ".gemini/settings.json",
            doubleQuoted(
                "{'mcpServers': {'a': {'url': "
                "'https://a.test/model-context-protocol-v2/s/LEAK1a2b3c4d5e6f7g8h9i0j/mcp', "
                "'key': 'LEAK', 'auth': 'LEAK', 'apiKeys': ['LEAK'], 'args': ['run', '-e', 'DB=LEAK', '-e', "
                "'DEBUG=1', '-e', 'OWN=${OWN}', '--header', 'X-Own: LEAK', '--pass', 'LEAK', "
                "'PGPASSWORD=LEAK', "
                "'--port=8080', 'image:tag']}}}"));
        const std::string copy = gatherFrom(home, "gemini").files.at(".gemini/settings.json");
        VERIFY_LACKS(copy, "LEAK");
        for (const char* kept : {"https://a.test/model-context-protocol-v2/s/", "DEBUG=1", "OWN=${OWN}",
                                 "--port=8080", "image:tag"}) {
            VERIFY_CONTAINS(copy, kept);
        }
    }

    void noSettingNamesAFileThatStaysBehind() {
        const test::TempDir home;
        home.write(".config/opencode/prompts/a.txt", "Plan first.");
        home.write(".config/opencode/b.txt", "Stays.");
        home.write(".config/opencode/opencode.json",
                   doubleQuoted("{'a': {'prompt': '{file:./prompts/a.txt}'}, 'b': {'prompt': 'Read "
                                "{file:b.txt}', 'n': null, 'e': ''}, "
                                "'c': ['{file:/opt/c}', '{file:~/.config/opencode/prompts/a.txt}']}"));
        const dotfiles::Gathered gathered = gatherFrom(home, "opencode");
        COMPARE_TEXT(
            gathered.files.at(".config/opencode/opencode.json"),
            doubleQuoted("{'a':{'prompt':'{file:./prompts/a.txt}'},'b':{'n':null,'e':''},'c':['{file:~/"
                         ".config/opencode/prompts/a.txt}']}\n"));
        VERIFY_CONTAINS(join(gathered.warnings, "\n"), "stays behind: b.prompt, c.");

        home.write(".codex/agents/r.toml", "model = 'o3'");
        home.write(".codex/config.toml",
                   "model_instructions_file = '/home/me/mine.md'\nagents.r.config_file = 'agents/r.toml'");
        const std::string codex = gatherFrom(home, "codex").files.at(".codex/config.toml");
        VERIFY_LACKS(codex, "mine.md");
        VERIFY_CONTAINS(codex, "agents/r.toml");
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
