#include "app/gui/review/patch_text.h"
#include "core/base/text.h"
#include "core/highlight/words.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class HighlightTest : public QObject {
    Q_OBJECT

    static std::string tokensOf(const char* path, std::string_view text) {
        std::string found;
        highlight::State state = 0;
        for (const std::string& line : split(text, '\n')) {
            std::vector<highlight::Span> spans;
            state = highlight::readLine(*highlight::languageOf(path), line, state, &spans);
            for (const highlight::Span& span : spans) {
                found += join({std::string(1, "KTNCF"[static_cast<int>(span.token)]), "<",
                               line.substr(span.begin, span.end - span.begin), ">"},
                              "");
            }
        }
        return found;
    }

    static std::string changed(std::string_view line, std::string_view other) {
        std::vector<std::string> words;
        for (const highlight::Range& range : highlight::changedWords(line, other)) {
            words.emplace_back(line.substr(range.begin, range.end - range.begin));
        }
        return join(words, "|");
    }

private Q_SLOTS:
    void coloursCode() {
        COMPARE_TEXT(tokensOf("src/a.CPP", "return f(\"a\\\"//\", 42); /* if\nif */ if"),
                     "K<return>F<f>T<\"a\\\"//\">N<42>C</* if>C<if */>K<if>");
        COMPARE_TEXT(tokensOf("a.py", "x = f'a' + '''b\nif''' # c"), "T<'a'>T<'''b>T<if'''>C<# c>");
        COMPARE_TEXT(tokensOf("run.sh", "echo $# don't; fi"), "K<fi>");
        COMPARE_TEXT(tokensOf("q.sql", "Select 1 -- x"), "K<Select>N<1>C<-- x>");
        QVERIFY(highlight::languageOf("docker/Dockerfile") != nullptr);
        QVERIFY(highlight::languageOf("a.c/notes.txt") == nullptr);
    }

    void marksTheWordsThatChanged() {
        COMPARE_TEXT(changed("total = price * count + tax;", "total = cost * count;"), "price| + tax");
        COMPARE_TEXT(changed("say one two here and there", "say three four here and there"), "one two");
        COMPARE_TEXT(changed("nothing alike", "wholly different"), "");
    }

    void aCommentThatOneSideOpensLeavesTheOtherAlone() {
        const gui::PatchText patch("diff --git a/a.c b/a.c\n@@ -1,2 +1 @@\n-/* x\n if\n-if\n");
        QCOMPARE(patch.shownLine(3)["ranges"].toList(), (QVariantList{0, 2, 1, 0}));
        QCOMPARE(patch.shownLine(4)["ranges"].toList(), (QVariantList{0, 2, 4, 0}));
    }

    void colouringNeverChangesTheText() {
        const std::vector<std::string> pieces{"if", " ",  "\"",           "'",    "\\", "/*", "*/", "#",
                                              "é",  "😀", "\xE2\x80\xAE", "\xFF", "(",  "7",  "`",  "<b>"};
        std::mt19937 random(11);
        for (int round = 0; round < 500; ++round) {
            std::string before;
            std::string after;
            for (auto left = random() % 40; left > 0; --left) {
                const std::string& piece = pieces[random() % pieces.size()];
                before += piece;
                after += random() % 5 == 0 ? pieces[random() % pieces.size()] : piece;
            }
            const gui::PatchText patch(join({"diff --git a/f b/f.", round % 2 == 0 ? "js" : "py",
                                             "\n@@ -1 +1 @@\n-", before, "\n+", after, "\n"},
                                            ""));
            COMPARE_TEXT(patch.shownLine(2)["text"].toString().toStdString(), revealed(before));
            COMPARE_TEXT(patch.shownLine(3)["text"].toString().toStdString(), revealed(after));
        }
    }
};

NODGATE_TEST(HighlightTest, "highlight")
#include "highlight_test.moc"
