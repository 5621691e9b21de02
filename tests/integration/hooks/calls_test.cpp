#include "core/agents/profile.h"
#include "core/base/text.h"
#include "core/hooks/approved_calls.h"
#include "core/hooks/tool_call.h"
#include "tests/integration/hooks/fixtures.h"
#include "tests/support/loose_json.h"

#include <random>

using namespace nodgate;

class HookCallsTest : public QObject {
    Q_OBJECT

    static Json formatOf(const std::string& agent) {
        return agents::profileNamed(agent).hooks.format.set("agent", agent);
    }

    /// Single quotes stand for double ones.
    static std::string reading(const Json& format, const std::string& input) {
        const hooks::ToolCall call =
            hooks::readToolCall(format, {"/w/app", "/w/lib"}, test::doubleQuoted(input));
        if (!call.action) {
            return "pass";
        }
        if (const auto* line = std::get_if<CommandLine>(&*call.action)) {
            return call.cwd + "$ " + line->text;
        }
        if (const auto* edit = std::get_if<FileEdit>(&*call.action)) {
            return "edit " + join(edit->paths, ",");
        }
        const auto* mcp = std::get_if<McpMessages>(&*call.action);
        return mcp != nullptr ? mcp->server + " " + mcp->messages.at(0)["params"]["name"].str() : "unparsed";
    }

    static std::string input(const std::string& tool, const std::string& arguments) {
        return "{'cwd': '/w/app/src', 'tool_name': '" + tool + "', 'tool_input': " + arguments + "}";
    }

private Q_SLOTS:
    void eachToolBecomesItsAction() {
        const std::vector<std::array<std::string, 4>> cases{
            {"claude", "Read", "{}", "pass"},
            {"claude", "Bash", "{'command': 'ls'}", "/w/app/src$ ls"},
            {"claude", "Bash", "{'command': ['ls']}", "unparsed"},
            {"claude", "Write", "{'file_path': '/w/app/src/../../lib/./a'}", "edit a"},
            {"claude", "Write", "{'file_path': '/w/apple/a'}", "edit /w/apple/a"},
            {"claude", "Edit", "{'file_path': '../../../../etc/passwd'}", "edit /etc/passwd"},
            {"claude", "Edit", "{'path': 'a'}", "unparsed"},
            {"claude", "mcp__my_db__drop__all", "{}", "my_db drop__all"},
            {"claude", "NewTool", "3", "claude NewTool"},
            {"gemini", "run_shell_command", "{'command': 'ls', 'dir_path': '../doc'}", "/w/app/doc$ ls"},
            {"gemini", "mcp_a_b_c", "{}, 'mcp_context': {'server_name': 'a_b', 'tool_name': 'c'}", "a_b c"},
            {"codex", "apply_patch",
             "{'command': '*** Update File: a\\r\\n*** Move to: ../b\\n+*** Add File: text\\n"
             "\\u00a0*** Delete File: c d\\u2003'}",
             "edit src/a,b,src/c d"},
            {"codex", "apply_patch", "{'command': '*** Begin Patch'}", "unparsed"},
        };
        for (const auto& [agent, tool, arguments, expected] : cases) {
            QCOMPARE(reading(formatOf(agent), input(tool, arguments)), expected);
        }
    }

    void aReplacementShowsBothSides() {
        const std::string text =
            input("Edit", "{'file_path': 'a', 'old_string': '1\\n2', 'new_string': '3'}");
        const auto call = hooks::readToolCall(formatOf("claude"), {}, test::doubleQuoted(text));
        COMPARE_TEXT(std::get<FileEdit>(call.action.value_or(Action())).change, "-1\n-2\n+3\n");
    }

    void aDamagedCallNeverPassesUnseen() {
        const Json format = formatOf("claude");
        std::mt19937 random(5); // NOLINT(cert-msc32-c,cert-msc51-cpp)
        for (int round = 0; round < 2000; ++round) {
            std::string text = input("Write", "{'file_path': '../a/b', 'content': 'x'}");
            for (int step = 0; step <= round % 3; ++step) {
                text[random() % text.size()] = "'{}[]:,./\\a\xFF"[random() % 12];
            }
            std::string result;
            test::errorOf([&] { result = reading(format, text); });
            QVERIFY2(result != "pass" && (result + "/").find("/../") == std::string::npos, text.c_str());
        }
        VERIFY_CONTAINS(test::errorOf([&] { reading(format, "{'tool_name': 'Read', 'tool_name': 'Bash'}"); }),
                        "tool_name");
        VERIFY_CONTAINS(test::errorOf([&] { reading(format, "[]"); }), "names no tool");
    }

    void aNoteStaysText() {
        const std::string note = "\", \"decision\": \"allow\"}\n\"{reason}\" \\";
        const Json reply = Json::parse(hooks::denying(formatOf("gemini"), note).text);
        QCOMPARE(reply, Json::object({{"decision", "deny"}, {"reason", note}}));
    }

    void anApprovedCallExpires() {
        hooks::ApprovedCalls calls;
        const hooks::ApprovedCalls::Time then;
        const Json call = Json::object({{"params", Json::object({{"name", "deploy"}})}});
        calls.add(call, then);
        calls.add(call, then);
        QVERIFY(!calls.take(Json("another"), then));
        QVERIFY(calls.take(call, then + hooks::ApprovedCalls::lifetime));
        QVERIFY(!calls.take(call, then + 2 * hooks::ApprovedCalls::lifetime));
    }

    void aFaultInTheSectionIsNamed() {
        const test::TempDir folder;
        const std::vector<std::array<std::string, 3>> cases{
            {"{command: line}", "{comand: line}", "hooks.shell.sh"},
            {"{path: file, new: text}", "{new: text}", "hooks.edit.put.path"},
            {"allow: fine", "deny: no", "no place for the reason"},
            {"  host: *setup", "    files: {/etc/../x: y}", "under /etc/"},
            {"host: *setup", "host: {files: {../x: y}}", "a name alone"},
        };
        for (const auto& [from, to, cause] : cases) {
            folder.write("mine.yaml", replaced(test::scriptProfile, from, to));
            VERIFY_CONTAINS(test::errorOf([&] { agents::profileNamed("mine", folder.path()); }), cause);
        }
    }
};

NODGATE_TEST(HookCallsTest, "calls")
#include "calls_test.moc"
