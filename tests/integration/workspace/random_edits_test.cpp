#include "core/base/text.h"
#include "tests/integration/workspace/fixture.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

/// Few names, so that files, folders and links keep taking each other's places.
class RandomEditor {
public:
    explicit RandomEditor(unsigned seed) : m_random(seed) {}

    void edit(const fs::path& top, int times) {
        while (times-- > 0) {
            editOnce(top);
        }
    }

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }
    std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
    std::string name() { return pick({"a", "a.b", "a-", "b c", "é", "q\"\n"}); }

    /// A path under real folders.
    fs::path place(fs::path path) {
        for (std::size_t depth = below(3); depth > 0; --depth) {
            path /= name();
            if (!fs::is_directory(fs::symlink_status(path))) {
                fs::remove(path);
                fs::create_directory(path);
            }
        }
        return path / name();
    }

    std::string content() {
        std::string text = below(5) == 0 ? std::string(1, '\0') : "";
        for (std::size_t lines = below(4) * below(20); lines > 0; --lines) {
            text +=
                pick({"one\n", "two\r\n", "\n", "-- a/x\n", "\\ No newline\n", "\xFF", "diff --git a b\n"});
        }
        return text;
    }

    std::string ignoreRules() {
        std::string text;
        for (std::size_t rules = 1 + below(3); rules > 0; --rules) {
            text += pick({"", "", "!", "/", "!/"});
            for (std::size_t parts = below(3); parts > 0; --parts) {
                text += pick({"a/", "*/", "**/", "a?*/"});
            }
            text += pick({"a", "*.b", "a[.-]*", "b\\ c", "[!a]*", "**", "é", "?"});
            text += pick({"\n", "\n", "/\n", "  \n", "\r\n"});
        }
        return text;
    }

    void editOnce(const fs::path& top) {
        const fs::path other = place(top);
        const fs::path path = place(top);
        const bool regular = fs::is_regular_file(fs::symlink_status(path));
        std::error_code impossible;
        const std::size_t kind = below(10);
        if (kind < 2) {
            fs::rename(path, other, impossible);
        } else if (kind == 2) {
            writeFile(path.parent_path() / ".gitignore", ignoreRules(), 0644);
        } else if (kind == 3 && regular) {
            fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
        } else if (kind == 4 && regular) {
            writeFile(path, readFile(path, 1 << 20) + content());
        } else {
            fs::remove_all(path);
            if (kind == 5) {
                // No loops: `git apply` cannot put a folder in place of one, whoever wrote the patch.
                fs::create_symlink("to " + name(), path);
            } else if (kind != 6) {
                writeFile(path, content(), 0644);
            }
        }
    }

    std::mt19937 m_random;
};

class RandomEditsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void patchGivesTheTreeThatGitWouldStage() {
        std::size_t changedFiles = 0;
        for (unsigned seed = 1; seed <= 12; ++seed) {
            RandomEditor editor(seed);
            Project project;
            editor.edit(project.repo(), 60);
            project.commit("git add -Af");
            project.prepare();
            for (int round = 0; round < 4; ++round) {
                editor.edit(project.root(), 15);
                const std::string mismatch = project.mismatch();
                QVERIFY2(mismatch.empty(), ("seed " + std::to_string(seed) + ": " + mismatch).c_str());
            }
            changedFiles += project.diff().head["files"].items().size();
        }
        QVERIFY(changedFiles > 100);
    }
};

NODGATE_TEST(RandomEditsTest, "random_edits")
#include "random_edits_test.moc"
