#include "core/base/text.h"
#include "core/policy/decide.h"
#include "core/shell/shell.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

/// Holds the reader against real bash. The only program that the lines name is a stand-in for git,
/// which writes its subcommand to a file.
class BashTest : public QObject {
    Q_OBJECT

    std::mt19937 m_random{5};
    const policy::Policy m_rules =
        policy::parse("commands: {rules: [{match: git push, verdict: deny}]}", "/p");

    const std::string& any(const std::vector<std::string>& choices) {
        return choices[m_random() % choices.size()];
    }

    /// In a form, @ stands for a line, and % for the same as one quoted word.
    std::string generated(int depth) {
        static const std::vector<std::string> names{"git",        "g'i't",   "\\git",
                                                    "$'\\x67it'", "gi\\\nt", "git -C ."};
        static const std::vector<std::string> verbs{"push",   "status",   "\"push\"",
                                                    "pu''sh", "{push,a}", "log push"};
        static const std::vector<std::string> forms{"@; @",
                                                    "@ && @",
                                                    "@ | cat",
                                                    "@\n@",
                                                    "( @ )",
                                                    "{ @; }",
                                                    "if true; then @; fi",
                                                    "for i in 1; do @; done",
                                                    "case a in a) @;; esac",
                                                    "f§() { @; }; f§",
                                                    "echo $( @ )",
                                                    "echo \"$( @ )\"",
                                                    "x=$( @ )",
                                                    "cat <( @ )",
                                                    ": ${u:-$( @ )}",
                                                    "[[ -z $( @ ) ]]",
                                                    "eval %",
                                                    "bash -c %",
                                                    "env A=1 bash -ec %",
                                                    "echo %",
                                                    "timeout 9 bash -c %",
                                                    "bash <<< %",
                                                    "echo % | bash",
                                                    "( trap % EXIT )",
                                                    ": # it's\n@",
                                                    ": %"};
        if (depth == 0) {
            const std::string& name = any(names);
            return name + " " + any(verbs);
        }
        std::string line;
        for (const char c : any(forms)) {
            line += c == '@'   ? generated(depth - 1)
                    : c == '%' ? join({"'", replaced(generated(depth - 1), "'", "'\\''"), "'"}, "")
                               : std::string{c};
        }
        return replaced(line, "§", std::to_string(depth)); // So that no function calls itself.
    }

    /// For each line, whether bash pushed.
    static std::vector<bool> pushes(const std::vector<std::string>& lines) {
        const test::TempDir folder;
        folder.write("bin/git",
                     "#!/bin/sh\n[ \"$1\" = -C ] && shift 2\n[ \"$1\" = push ] && : > \"$MARK\"\nexit 0\n",
                     0755);
        for (const char* name : {"bash", "cat", "env", "timeout"}) {
            fs::create_symlink(fs::path("/usr/bin") / name, folder.path() / "bin" / name);
        }
        for (std::size_t i = 0; i < lines.size(); ++i) {
            folder.write("lines/" + std::to_string(i), lines[i]);
        }
        fs::create_directory(folder.path() / "work");
        test::execute(
            {.arguments = {"/bin/bash", "-c",
                           "PATH=$PWD/bin; top=$PWD; cd work; for l in $top/lines/*; do "
                           "(export MARK=$l.pushed; eval \"$(<$l)\") </dev/null 2>&1 | cat >/dev/null; done"},
             .directory = folder.path(),
             .timeoutMs = 240'000});
        std::vector<bool> pushed(lines.size());
        for (std::size_t i = 0; i < lines.size(); ++i) {
            pushed[i] = fs::exists(folder.path() / "lines" / (std::to_string(i) + ".pushed"));
        }
        return pushed;
    }

    std::string damaged(std::string line) {
        static const std::vector<std::string> pieces{
            "'", "\"", "\\", "\\\n",  "\n",    "#",     " ",   "$",  "`",   "(",  ")",
            "{", "}",  ";",  "<<E\n", "\nE\n", "${u:-", "$((", "))", "[[ ", "\r", ""};
        for (unsigned edits = 1 + m_random() % 3; edits > 0; --edits) {
            const std::size_t at = m_random() % (line.size() + 1);
            const std::size_t length = m_random() % 2;
            line.replace(at, length, any(pieces));
        }
        return line;
    }

    static int rounds(int usual) {
        return usual * std::max(1, qEnvironmentVariableIntValue("NODGATE_ROUNDS"));
    }

private Q_SLOTS:
    void aWellFormedLineIsDeniedExactlyWhereBashPushes() {
        std::vector<std::string> lines(rounds(200));
        std::ranges::generate(lines, [this] { return generated(1 + int(m_random() % 3)); });
        const std::vector<bool> pushed = pushes(lines);
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const Verdict verdict = policy::decide(m_rules, CommandLine{lines[i]}).verdict;
            // After a failed test bash skips what a rule must still see, and what echo prints can be in
            // doubt.
            const bool skips =
                lines[i].find("[[") != std::string::npos || lines[i].find("| bash") != std::string::npos;
            QVERIFY2(pushed[i] ? verdict != Verdict::Allow && (skips || verdict == Verdict::Deny)
                               : skips || verdict == Verdict::Allow,
                     lines[i].c_str());
        }
        QVERIFY(std::ranges::count(pushed, true) > 50 && std::ranges::count(pushed, false) > 30);
    }

    void noDamagedLineThatIsAllowedPushes() {
        std::vector<std::string> allowed;
        while (int(allowed.size()) < rounds(300)) {
            const std::string whole = generated(1 + int(m_random() % 2));
            std::string line = damaged(whole);
            if (line.find("push") != std::string::npos &&
                policy::decide(m_rules, CommandLine{line}).verdict == Verdict::Allow) {
                allowed.push_back(std::move(line));
            }
        }
        const std::vector<bool> pushed = pushes(allowed);
        std::string missed;
        for (std::size_t i = 0; i < allowed.size(); ++i) {
            missed += pushed[i] ? "\n" + Json(allowed[i]).dump() : "";
        }
        QVERIFY2(missed.empty(), missed.c_str());
    }

    void whatPassesALimitAsks() {
        for (const std::string piece : {"$(", "(", "${a:-", "$((", "{a,b}", "env ", "eval ", "\"$(", "if "}) {
            std::string line;
            for (int i = 0; i < 5000; ++i) {
                line += piece;
            }
            const policy::Decision decision = policy::decide(m_rules, CommandLine{line + " ls"});
            QVERIFY2(decision.verdict == Verdict::Ask && decision.rule == "unparsed", piece.c_str());
        }
        QVERIFY(shell::read(std::string(shell::maxBytes + 1, 'a')).overLimit);
    }
};

NODGATE_TEST(BashTest, "bash")

#include "bash_test.moc"
