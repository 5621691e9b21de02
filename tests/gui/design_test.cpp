#include "app/gui/command_palette.h"
#include "app/gui/runs/command_words.h"
#include "app/gui/wording.h"
#include "tests/gui/real_window.h"

#include <QRegularExpression>

#include <random>

using namespace nodgate;

class DesignTest : public QObject {
    Q_OBJECT

    /// What `pattern` finds in the files, once comments and whatever `excused` matches are gone.
    static std::string found(const char* folder, const char* extension, const QString& excused,
                             const QString& pattern) {
        const QRegularExpression literal("\"(?:[^\"\\\\\n]|\\\\.)*\"");
        QStringList hits;
        int files = 0;
        for (const auto& file : fs::recursive_directory_iterator(fs::path(NODGATE_SOURCE_DIR) / folder)) {
            const fs::path name = file.path().filename();
            if (name.extension() != extension || name == "Theme.qml" || name == "wording.cpp") {
                continue;
            }
            ++files;
            QString text = QString::fromStdString(readFile(file, 1 << 20));
            text.remove(QRegularExpression("(^|\\s)//.*|'\"'"));
            text.remove(QRegularExpression(excused + "\\(\\s*(" + literal.pattern() + "[\\s,]*)+"));
            for (const auto& match : literal.globalMatch(text)) {
                if (match.captured().contains(QRegularExpression(pattern))) {
                    hits << QString::fromStdString(name) + ": " + match.captured();
                }
            }
        }
        return files == 0 ? "no files" : hits.join('\n').toStdString();
    }

private Q_SLOTS:
    void everySentenceCanBeTranslated() {
        COMPARE_TEXT(found("qml", ".qml", "qsTr", "^\"[A-Z][a-z]+[ :…\"]|[a-z]{2} [a-z]{2}"), "");
        COMPARE_TEXT(found("app/gui", ".cpp", "\\b(tr|translate|qWarning|qInfo)", "^\"[A-Z][a-z]+ [a-z]+\\b"),
                     "");
    }

    void coloursComeFromTheTheme() {
        COMPARE_TEXT(found("qml", ".qml", "qsTr", "^\"(#[0-9a-fA-F]{3,8}|white|black|red|gr[ae]y)\""), "");
    }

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

    void opensAtEachScale() {
        const test::Home home;
        home.run("true");
        for (const std::string scale : {"1.5", "2"}) {
            test::RealWindow window(home, {{"QT_SCALE_FACTOR", scale}});
            VERIFY_CONTAINS(window.awaitUsable(), "at scale " + scale + " on xcb");
            COMPARE_TEXT(window.complaints(), "");
        }
    }

    void opensOnWaylandAt4K() {
        const test::Home home;
        home.run("true");
        const test::TempDir sockets;
        const std::map<std::string, std::string> environment{
            {"XDG_RUNTIME_DIR", sockets.path()}, {"WAYLAND_DISPLAY", "test"}, {"QT_QPA_PLATFORM", "wayland"}};
        // It shows on Xvfb: the headless backend has no seat, and without one Qt 6.4 crashes at any text
        // field.
        QProcess weston;
        test::start(weston, {.arguments = {"weston", "--backend=x11-backend.so", "--socket=test",
                                           "--no-config", "--shell=kiosk-shell.so", "--use-pixman",
                                           "--width=1920", "--height=1080", "--scale=2"},
                             .environment = environment});
        const auto stop = qScopeGuard([&] {
            weston.terminate();
            weston.waitForFinished();
        });
        test::await([&] { return fs::exists(sockets.path() / "test"); }, "weston");
        test::RealWindow window(home, environment);
        VERIFY_CONTAINS(window.awaitUsable(), "1 runs, 1920x1080 at scale 2 on wayland");
        COMPARE_TEXT(window.complaints(), "");
    }
};

NODGATE_TEST(DesignTest, "design")
#include "design_test.moc"
