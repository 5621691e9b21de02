#include "core/emulator/frame_source.h"
#include "core/terminal/ansi_painter.h"
#include "tests/support/test.h"
#include "tests/unit/terminal/random_output.h"

using namespace nodgate;
using namespace nodgate::terminal;

namespace {

/// An agent's terminal, painted onto a second emulator that stands for the user's.
struct Attachment {
    Emulator agent;
    Emulator user;
    FrameSource source{agent};
    AnsiPainter painter;

    Attachment(int rows, int cols) {
        agent.resize(rows, cols);
        user.resize(rows, cols);
        user.write("before\r\n$ run\r\n" + painter.begin(rows, cols));
        show("");
    }

    void show(std::string_view output) {
        agent.write(output);
        if (const auto frame = source.next()) {
            user.write(painter.paint(frame->bytes));
        }
    }

    /// All that the user's terminal holds once the shell has printed its next prompt.
    std::string finish() {
        user.write(painter.end() + "$");
        std::string out;
        for (auto number = user.scrollback().begin(); number < user.scrollback().end(); ++number) {
            const Line line = decodeLine(user.scrollback().at(number));
            out += line.text() + (line.wraps ? "" : "\n");
        }
        return out + screenText(user.rows());
    }
};

std::string numberedLines(int count, const char* ending) {
    std::string out;
    for (int number = 0; number < count; ++number) {
        out += std::to_string(number) + ending;
    }
    return out;
}

} // namespace

class PainterTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void putsShortOutputUnderThePrompt() {
        Attachment attached(24, 80);
        attached.show("\033[1;38;5;99;104mhello\033[m\r\n");
        QCOMPARE(attached.user.rows()[2], attached.agent.rows()[0]);
        COMPARE_TEXT(attached.finish(), "before\n$ run\nhello\n$\n");
        COMPARE_TEXT(Attachment(24, 80).finish(), "before\n$ run\n$\n");
    }

    void sendsLongOutputToTheScrollbackWithLongLinesWhole() {
        Attachment attached(5, 10);
        attached.show("https://example.test/long\r\n");
        attached.show(numberedLines(30, "\r\n"));
        attached.show("last");
        COMPARE_TEXT(attached.finish(),
                     "before\n$ run\nhttps://example.test/long\n" + numberedLines(30, "\n") + "last\n$\n");
    }

    void saysHowManyLinesAFloodSkipped() {
        Attachment attached(5, 60);
        const std::string flood(10'104, '\n');
        attached.agent.write(flood);
        VERIFY_CONTAINS(attached.painter.paint(attached.source.next()->bytes), "[100 lines are only in");
    }

    void mirrorsModesAndRestoresThem() {
        Attachment attached(5, 20);
        attached.show(
            "kept\r\n\033[?1049;1;1002;1004;1006;2004h\033=\033[?25l\033[6 q\033[Hfull\033]0;title\a");
        State expected = attached.agent.state();
        expected.set(State::AlternateScreen, false);
        expected.title.clear();
        QCOMPARE(attached.user.state(), expected);
        attached.show("\033[?1049l");
        COMPARE_TEXT(attached.finish(), "before\n$ run\nkept\n$\n");
        QCOMPARE(attached.user.state().modes, State{}.modes);
        QCOMPARE(attached.user.state().mouse, MouseMode::Off);
        QCOMPARE(attached.user.state().cursorShape, CursorShape::Default);
    }

    void followsAResizeOfTheUsersTerminal() {
        Attachment attached(12, 20);
        attached.show("0123456789abcde\r\n> ");
        attached.user.resize(10, 10);
        attached.painter.resize(10, 10);
        attached.agent.resize(10, 10);
        attached.show("");
        attached.show("ok");
        COMPARE_TEXT(attached.finish(), "before\n$ run\n0123456789\nabcde\n> ok\n$\n");
    }

    void followsAResizeByAnotherClient() {
        Attachment attached(4, 10);
        attached.show("one\r\ntwo\r\n");
        attached.agent.resize(9, 30);
        attached.show("cut-at-the-edge\r\n" + numberedLines(12, "\r\n"));
        COMPARE_TEXT(attached.finish(),
                     "before\n$ run\none\ntwo\ncut-at-the\n" + numberedLines(12, "\n") + "$\n");
    }

    void showsWhatTheAgentSeesAfterRandomOutput() {
        std::mt19937 random(6);
        for (int round = 0; round < 40; ++round) {
            Attachment attached(6, 17);
            attached.show("\033[?1000h"); // Makes the picture fill the terminal.
            for (int step = 0; step < 100; ++step) {
                const std::string piece = test::randomOutput(random);
                // This mark is both wide and combining, so its width depends on what precedes it.
                attached.show((piece == "\u302A" ? "" : piece) + "\033[?1000h");
                QCOMPARE(screenText(attached.user.rows()), screenText(attached.agent.rows()));
                QCOMPARE(attached.user.state().cursorRow, attached.agent.state().cursorRow);
                QCOMPARE(attached.user.state().cursorCol, attached.agent.state().cursorCol);
            }
        }
    }
};

NODGATE_TEST(PainterTest, "painter")
#include "painter_test.moc"
