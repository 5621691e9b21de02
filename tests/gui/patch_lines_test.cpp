#include "app/gui/review/patch_lines.h"
#include "core/base/text.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class PatchLinesTest : public QObject {
    Q_OBJECT

    static std::string rowsOf(std::string_view patch) {
        std::string rows;
        for (const gui::PatchLine& line : gui::splitPatch(patch)) {
            rows += "FNH +-"[line.kind] + std::to_string(line.oldNumber) + "," +
                    std::to_string(line.newNumber) + " " + std::string(patch.substr(line.offset, line.size)) +
                    "\n";
        }
        return rows;
    }

private Q_SLOTS:
    void numbersBothSides() {
        COMPARE_TEXT(rowsOf("diff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n"
                            "@@ -7,2 +9,2 @@ a-1 + b\n same\n-old\n+new\n\\ No newline at end of file\n"),
                     "F0,0 diff --git a/f b/f\nH0,0 @@ -7,2 +9,2 @@ a-1 + b\n 7,9 same\n-8,0 old\n+0,10 new\n"
                     "N0,0 \\ No newline at end of file\n");
    }

    void contentCannotPassForAHeader() {
        COMPARE_TEXT(rowsOf("@@ -1 +1,2 @@\n--- a/x\n+++ b/x\n+diff --git a/x b/x\n"),
                     "H0,0 @@ -1 +1,2 @@\n-1,0 -- a/x\n+0,1 ++ b/x\n+0,2 diff --git a/x b/x\n");
    }

    void showsModesAndLeavesOutBinaryData() {
        COMPARE_TEXT(rowsOf("diff --git a/b b/b\nnew file mode 100755\nGIT binary patch\nliteral 1\nIc$@\n\n"
                            "diff --git a/c b/c\ndeleted file mode 100644\n"
                            "diff --git a/c b/c\nnew file mode 120000\n"),
                     "F0,0 diff --git a/b b/b\nN0,0 new file mode 100755\nN0,0 GIT binary patch\n"
                     "F0,0 diff --git a/c b/c\nN0,0 deleted file mode 100644\nN0,0 new file mode 120000\n");
    }

    void aHeadingGivesItsPaths() {
        COMPARE_TEXT(gui::titleOfHeading("diff --git a/src/a.c b/src/a.c"), "src/a.c");
        COMPARE_TEXT(gui::titleOfHeading("diff --git a/x b/y b/x b/y"), "x b/y");
        COMPARE_TEXT(gui::titleOfHeading(R"(diff --git a/old one "b/\346\227\245\t\"\\")"),
                     "old one → 日\t\"\\");
        for (const char* unclear : {"diff --git a/x b/y b/z", "diff --git x y", "diff --git "}) {
            COMPARE_TEXT(gui::titleOfHeading(unclear), unclear);
        }
        std::mt19937 random(6);
        for (int round = 0; round < 2000; ++round) {
            std::string name;
            std::string quoted;
            for (auto left = 1 + random() % 8; left > 0; --left) {
                name += std::string_view(" b/\"\\\n7\xE6")[random() % 8];
                const bool plain = std::string_view(" b/7").find(name.back()) != std::string_view::npos;
                quoted +=
                    plain
                        ? std::string(1, name.back())
                        : QString::asprintf("\\%03o", static_cast<unsigned char>(name.back())).toStdString();
            }
            COMPARE_TEXT(gui::titleOfHeading(join({"diff --git \"a/", quoted, "\" \"b/", quoted, "\""}, "")),
                         name);
        }
    }

    void aLongLineLosesNothing() {
        std::mt19937 random(6);
        for (int round = 0; round < 200; ++round) {
            std::string line;
            for (auto left = random() % 1500; left > 0; --left) {
                appendUtf8(line, std::u32string_view(U"aé€😀")[random() % 4]);
            }
            const std::string patch = "@@ -0,0 +1 @@\n+" + line;
            std::string joined;
            for (const gui::PatchLine& row : gui::splitPatch(patch)) {
                if (row.kind == gui::PatchLine::Added) {
                    QVERIFY(row.size <= gui::PatchLine::longest);
                    QCOMPARE(row.newNumber, joined.empty() ? 1 : 0);
                    joined += revealed(patch.substr(row.offset, row.size));
                }
            }
            QCOMPARE(joined, line);
        }
    }
};

NODGATE_TEST(PatchLinesTest, "patch_lines")
#include "patch_lines_test.moc"
