#include "core/base/text.h"
#include "core/emulator/emulator.h"
#include "core/terminal/screen.h"
#include "tests/support/test.h"

using namespace nodgate;
using namespace nodgate::terminal;

class EmulatorTest : public QObject {
    Q_OBJECT

    static std::string shown(std::string_view bytes) {
        Emulator emulator;
        emulator.write(bytes);
        return screenText(emulator.rows());
    }

    static Style styleAfter(const std::string& bytes) {
        Emulator emulator;
        emulator.write(bytes + "x");
        return emulator.rows()[0].cells.at(0).style;
    }

    /// Scrollback and screen, with "|" where a line wraps.
    static std::string everything(const Emulator& emulator) {
        std::vector<Line> lines;
        for (auto number = emulator.scrollback().begin(); number < emulator.scrollback().end(); ++number) {
            lines.push_back(decodeLine(emulator.scrollback().at(number)));
        }
        lines.insert(lines.end(), emulator.rows().begin(), emulator.rows().end());
        std::string out;
        for (const Line& line : lines) {
            out += line.text() + (line.wraps ? '|' : '\n');
        }
        return out.erase(out.find_last_not_of('\n') + 1);
    }

    /// `event` is JSON in single quotes, since moc cannot read raw strings.
    static std::string sent(std::string_view setup, std::string_view event) {
        Emulator emulator;
        emulator.write(setup);
        return emulator.input(Json::parse(replaced(event, "'", "\"")));
    }

private Q_SLOTS:
    void editsText() {
        COMPARE_TEXT(shown("hello\rj\r\n\tx  \033[5;3Hy\r\n"), "jello\n        x\n\n\n  y\n");
        COMPARE_TEXT(shown("abcdef\033[2G\033[2P\033[@\033[4G\033[X"), "a d f\n");
        COMPARE_TEXT(shown("1\r\n2\r\n3\r\n4\033[2;3r\033[3H\nx"), "1\n3\nx\n4\n");
        COMPARE_TEXT(shown("1\r\n2\033[H\033[Lx\033[s\033[3Hy\033[uz"), "xz\n1\ny\n");
        COMPARE_TEXT(shown("\033(0lqk\033(B-\033[3b"), "┌─┐----\n");
    }

    void placesWideAndCombiningCharacters() {
        COMPARE_TEXT(shown("漢😀e\u0301\033[7Gx"), "漢😀e\u0301 x\n");
        COMPARE_TEXT(shown("漢字\033[2Gx"), " x字\n");
        COMPARE_TEXT(shown("e\033[m\u0301x"), "e\u0301x\n");
    }

    void keepsAnEmojiInOneWideCell() {
        for (const std::string emoji : {"👨‍👩‍👧‍👦", "👍🏽", "☝🏽", "❤️", "1️⃣", "🇯🇵", "🫠",
                                        "🏳️‍🌈", "👩🏻‍❤️‍💋‍👨🏿"}) {
            Emulator emulator;
            for (const char byte : emoji + emoji + "x") {
                emulator.write({&byte, 1});
            }
            COMPARE_TEXT(emulator.rows()[0].text(0, 1), emoji);
            COMPARE_TEXT(emulator.rows()[0].text(4), "x");
        }
        COMPARE_TEXT(shown("❤\033[2Gx"), "❤x\n");
        COMPARE_TEXT(shown("\033[80G❤️x"), std::string(79, ' ') + "❤️\nx\n");
    }

    void keepsLinksWithTheirText() {
        Emulator emulator;
        emulator.write("\033]8;id=1;https://a.test/é;1\033\\a\033[mb\033]8;;\ac");
        emulator.write("\033]8;;" + std::string(Link::maxBytes + 1, 'x') + "\ad");
        const Line line = decodeLine(encodeLine(emulator.rows()[0]));
        COMPARE_TEXT(line.cells[1].link.target(), "https://a.test/%C3%A9;1");
        QCOMPARE(line.cells[2].link, Link());
        QCOMPARE(line.cells[3].link, Link());
        for (int col = 0; col < 70; ++col) {
            emulator.write("\033]8;;" + std::to_string(col) + std::string(2000, 'x') + "\a.");
        }
        QVERIFY(encodeLine(emulator.rows()[0]).size() < 9000);
    }

    void keepsLinksUpToTheirLimits() {
        Emulator emulator;
        for (const char letter : {'a', 'b', 'c', 'd'}) {
            emulator.write("\033]8;;" + std::string(Link::maxBytes, letter) + "\a" + letter);
        }
        emulator.write("\033]8;;x\ae");
        const Line line = decodeLine(encodeLine(emulator.rows()[0]));
        COMPARE_TEXT(line.text(), "abcde");
        COMPARE_TEXT(line.cells[3].link.target(), std::string(Link::maxBytes, 'd'));
        QCOMPARE(line.cells[4].link, Link());
    }

    void cutsATitleAndDropsALongControlString() {
        const auto titleAfter = [](std::size_t size) {
            Emulator emulator;
            emulator.write("\033]2;" + std::string(size, 't') + "\a");
            return emulator.state().title;
        };
        for (const std::size_t size : {maxTitleBytes, maxTitleBytes + 1, EscapeParser::maxOscBytes - 2}) {
            COMPARE_TEXT(titleAfter(size), std::string(maxTitleBytes, 't'));
        }
        COMPARE_TEXT(titleAfter(EscapeParser::maxOscBytes - 1), "");
    }

    void boundsAControlSequence() {
        const auto boldAs = [](std::size_t place) { return "\033[" + std::string(place - 1, ';') + "1m"; };
        QCOMPARE(styleAfter(boldAs(Csi::maxParameters)).attributes, Style::Bold);
        QCOMPARE(styleAfter(boldAs(Csi::maxParameters + 1)), Style{});

        struct Parser : EscapeParser {
            using EscapeParser::parse;
            void onText(std::string_view) override {}
            void onControl(char) override {}
            void onEscape(char, char) override {}
            void onCsi(const Csi& csi) override { last = csi; }
            void onOsc(std::string_view) override {}
            Csi last;
        } parser;
        parser.parse("\033[65534;65535;65536;99999999999999999999m");
        const Csi& csi = parser.last;
        QCOMPARE(Json::array({csi.at(0), csi.at(1), csi.at(2), csi.at(3)}),
                 Json::array({65534, 65535, 65535, 65535}));
    }

    void readsTheProgramsOwnStatus() {
        Emulator emulator;
        COMPARE_TEXT(emulator.write("\033]7501;?\a"), "\033]7501;?\033\\");
        emulator.write("\033]7501;state=working:app=x\a\033]7501;state=done:id=task\a");
        COMPARE_TEXT(emulator.status(), "working");
        emulator.write("\033]7501;state=clear\a");
        COMPARE_TEXT(emulator.status(), "");
    }

    void readsRenditions() {
        const Style style = styleAfter("\033[1;2;3;4:3;38;2;1;2;3;48;5;200m");
        QCOMPARE(style.attributes, Style::Bold | Style::Dim | Style::Italic | Style::CurlyUnderline);
        QCOMPARE(style.foreground, Color::of(Color::Rgb, 0x010203));
        QCOMPARE(style.background, Color::of(Color::Indexed, 200));
        QCOMPARE(styleAfter("\033[38:2::1:2:3m").foreground, style.foreground);
        QCOMPARE(styleAfter("\033[91m").foreground, Color::of(Color::Indexed, 9));
        QCOMPARE(styleAfter("\033[1;2;31m\033[22;39;58;2;1;3;4;38;2m"), Style{});
        QCOMPARE(styleAfter("\033[" + std::string(40, ';') + "1m").attributes, Style::Bold);
    }

    void ignoresKeyboardProtocolsAndTheClipboard() {
        const std::string requests =
            "\033[>1u\033[<u\033[?u\033[=1;1u\033[>4;2m\033]52;c;eA==\a\033]52;c;?\a";
        QCOMPARE(styleAfter(requests), Style{});
        COMPARE_TEXT(shown("\0337ab" + requests + "c"), "abc\n");
        COMPARE_TEXT(Emulator().write(requests + "\033]2;x\a\033[21t"), "");
    }

    void answersQueries() {
        Emulator emulator;
        COMPARE_TEXT(emulator.write("\033[c\033[5n\033[3;7H\033[6n"), "\033[?1;2c\033[0n\033[3;7R");
        COMPARE_TEXT(emulator.write("\033]10;?\a\033]11;?\033\\"),
                     "\033]10;rgb:d8d8/dede/e9e9\033\\\033]11;rgb:1414/1717/1c1c\033\\");
        COMPARE_TEXT(emulator.write("\033[?2026$p\033[?2026h\033[?2026$p\033[?69$p"),
                     "\033[?2026;2$y\033[?2026;1$y\033[?69;0$y");
    }

    void tracksModesAndTitle() {
        Emulator emulator;
        emulator.write("\0337\033[?25l\0338\033[?1;1002;2004h\033[5 q\033]0;a\x01\u009Bé\a");
        QCOMPARE(emulator.state().modes, State::ApplicationCursor | State::BracketedPaste);
        QCOMPARE(emulator.state().mouse, MouseMode::Drag);
        QCOMPARE(emulator.state().cursorShape, CursorShape::Bar);
        COMPARE_TEXT(emulator.state().title, "aé");
        emulator.write("\033c");
        QCOMPARE(emulator.state(), State{});
    }

    void keepsTheMainScreenBehindTheAlternateOne() {
        Emulator emulator;
        emulator.write("main\033[?1049h\033[Hother\0337" + std::string(50, '\n') + "\rend");
        VERIFY_LACKS(everything(emulator), "main");
        emulator.resize(5, 3);
        emulator.write("\033[?1049l!");
        COMPARE_TEXT(everything(emulator), "mai|n!");
    }

    void rewrapsScreenAndScrollback() {
        Emulator emulator;
        emulator.resize(3, 6);
        emulator.write("abcde漢gh\r\none\r\n\r\n0123456789");
        COMPARE_TEXT(everything(emulator), "abcde|漢gh\none\n\n012345|6789");
        emulator.resize(3, 20);
        COMPARE_TEXT(everything(emulator), "abcde漢gh\none\n\n0123456789");
        emulator.resize(2, 5);
        emulator.write("x");
        COMPARE_TEXT(everything(emulator), "abcde|漢gh\none\n\n01234|56789|x");
    }

    void survivesWhatBreaksLibvterm() {
        COMPARE_TEXT(shown("\033[5bx"), "x\n");
        COMPARE_TEXT(shown("\u0301\033[5b\u009B\033[5bx"), "x\n");
        COMPARE_TEXT(shown("\033[99999999999999999999Ax"), "x\n");
        std::string marks = "e";
        for (int i = 0; i < 300; ++i) {
            marks += "\u0301\033[m";
        }
        QCOMPARE(shown(marks).size(), std::size_t{1 + 9 * 2 + 1});

        Emulator emulator;
        emulator.write("\033[20;24r\033[24;80H\0337");
        emulator.resize(0, -1);
        emulator.write("\0338x\033[9S\033[9Tlong");
        QCOMPARE(emulator.state().rows, minRows);
        QCOMPARE(emulator.state().cols, minCols);
        VERIFY_CONTAINS(everything(emulator), "lo|ng");
        emulator.resize(INT64_MAX, INT64_MAX);
        QCOMPARE(emulator.state().rows, maxRows);
        QCOMPARE(emulator.state().cols, maxCols);
    }

    void encodesKeys() {
        COMPARE_TEXT(sent("", "{'type':'key','key':'up'}"), "\033[A");
        COMPARE_TEXT(sent("\033[?1h", "{'type':'key','key':'up'}"), "\033OA");
        COMPARE_TEXT(sent("", "{'type':'key','key':'left','ctrl':true}"), "\033[1;5D");
        COMPARE_TEXT(sent("", "{'type':'key','key':'f5'}"), "\033[15~");
        COMPARE_TEXT(sent("", "{'type':'key','key':'j','ctrl':true}"), "\n");
        COMPARE_TEXT(sent("", "{'type':'key','key':'é','alt':true}"), "\033é");
        COMPARE_TEXT(sent("", "{'type':'key','key':'enter','shift':true}"), "\033\r");
        COMPARE_TEXT(sent("", "{'type':'key','key':'backspace','shift':true}"), "\x7F");
        for (const char* event : {"7", "{}", "{'type':'key'}", "{'type':'key','key':'f99'}"}) {
            COMPARE_TEXT(sent("", event), "");
        }
    }

    void pastedTextCannotEndTheBracket() {
        const char* paste = "{'type':'paste','text':'a\\u001b[201~\\u009b\\u0003\\r\\nb\\n\\t'}";
        COMPARE_TEXT(sent("\033[?2004h", paste), "\033[200~a[201~\rb\r\t\033[201~");
        COMPARE_TEXT(sent("", paste), "a[201~\rb\r\t");
    }

    void reportsMouseAndFocusOnlyWhenAsked() {
        const char* click = "{'type':'mouse','action':'press','button':'left','row':2,'col':999}";
        const char* focus = "{'type':'focus','focused':true}";
        COMPARE_TEXT(sent("", click) + sent("", focus), "");
        COMPARE_TEXT(sent("\033[?1000;1006h", click), "\033[<0;80;3M");
        COMPARE_TEXT(sent("\033[?1004h", focus), "\033[I");
    }
};

NODGATE_TEST(EmulatorTest, "emulator")
#include "emulator_test.moc"
