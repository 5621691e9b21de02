#include "app/gui/command_palette.h"
#include "app/gui/runs/command_words.h"
#include "app/gui/wording.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

/// How the window reads what is typed, and rewords what the daemon says.
class WordsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void remediesNameControls() {
        QCOMPARE(gui::inWindowWords("Name one with --image."), "Name one under “Image”.");
        QCOMPARE(gui::inWindowWords("It failed.\n`nodgate transcript ab12` shows its output."),
                 "It failed.\nThe Terminal tab shows its output.");
        QCOMPARE(gui::inWindowWords("Run `git push --force`."), "Run `git push --force`.");
    }

    void aTypedCommandSplitsAtAShellsQuotes() {
        QCOMPARE(gui::splitWords(R"(sh  -c 'echo "a b"' x\ y "\$z\n" '')").value(),
                 (QStringList{"sh", "-c", "echo \"a b\"", "x y", "$z\\n", ""}));
        QVERIFY(!gui::splitWords("echo it's"));
        std::mt19937 random(7);
        for (int round = 0; round < 2000; ++round) {
            QStringList words(static_cast<qsizetype>(random() % 4));
            for (QString& word : words) {
                while (random() % 4 != 0) {
                    word += "a '\"\\$\n"[random() % 7];
                }
            }
            QCOMPARE(gui::splitWords(gui::joinWords(words)).value(), words);
        }
    }

    void thePalettePrefersTheStartsOfWords() {
        QVERIFY(gui::fuzzyScore("nr", "New run") > gui::fuzzyScore("nr", "Unrelated"));
        QVERIFY(gui::fuzzyScore("term", "Show the terminal") > gui::fuzzyScore("term", "Theme: dark mode"));
        QCOMPARE(gui::fuzzyScore("ÉT", "été"), gui::fuzzyScore("ét", "Été"));
        QVERIFY(gui::fuzzyScore("rn", "New or") < 0);
        QVERIFY(gui::fuzzyScore("aa", "a") < 0);
    }
};

NODGATE_TEST(WordsTest, "words")
#include "words_test.moc"
