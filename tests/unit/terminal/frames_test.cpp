#include "core/emulator/frame_pacer.h"
#include "core/emulator/frame_source.h"
#include "core/terminal/screen.h"
#include "tests/support/test.h"
#include "tests/unit/terminal/random_output.h"

using namespace nodgate;
using namespace nodgate::terminal;

class FramesTest : public QObject {
    Q_OBJECT

    static std::string errorFor(const Frame& frame) {
        return test::errorOf([&frame] { Screen().apply(encodeFrame(frame)); });
    }

private Q_SLOTS:
    void keepAClientEqualToTheEmulatorUnderRandomOutputAndResizes() {
        std::mt19937 random(3);
        for (int round = 0; round < 60; ++round) {
            Emulator emulator;
            FrameSource source(emulator);
            Screen screen;
            for (int step = 0; step < 60; ++step) {
                for (int piece = 0; piece < 12; ++piece) {
                    emulator.write(test::randomOutput(random));
                }
                if (random() % 5 == 0) {
                    emulator.resize(static_cast<int>(random() % 12), static_cast<int>(random() % 30));
                }
                if (const auto frame = source.next()) {
                    QVERIFY(screen.apply(frame->bytes));
                }
                QCOMPARE(screen.state(), emulator.state());
                for (int row = 0; row < screen.state().rows; ++row) {
                    QCOMPARE(screen.line(screen.topLine() + row), emulator.rows()[row]);
                }
            }
            QCOMPARE(screen.firstLine(), emulator.scrollback().begin());
            for (LineNumber number = screen.firstLine(); number < screen.topLine(); ++number) {
                COMPARE_TEXT(screen.encodedLine(number), emulator.scrollback().at(number));
            }
        }
    }

    void missNoSingleEditOfARow() {
        std::mt19937 random(8);
        Emulator emulator;
        emulator.resize(6, 20);
        FrameSource source(emulator);
        Screen screen;
        for (int step = 0; step < 20'000; ++step) {
            emulator.write(test::randomOutput(random));
            if (const auto frame = source.next()) {
                QVERIFY(screen.apply(frame->bytes));
            }
            for (int row = 0; row < screen.state().rows; ++row) {
                COMPARE_TEXT(screen.encodedLine(screen.topLine() + row), encodeLine(emulator.rows()[row]));
            }
        }
    }

    void areTheSameWhetherOrNotLibvtermPlacesEachCharacter() {
        std::mt19937 random(9);
        for (int round = 0; round < 100; ++round) {
            Emulator direct;
            Emulator placed;
            const auto cols = static_cast<int>(random() % 60);
            direct.resize(5, cols);
            placed.resize(5, cols);
            for (int step = 0; step < 300; ++step) {
                const bool text = random() % 3 == 0;
                const std::string piece = text ? "some 漢字 and é, ─ then" : test::randomOutput(random);
                // After any sequence, such as this idle one, the next character goes through libvterm.
                std::string interrupted;
                for (const char byte : piece) {
                    interrupted += text && (byte & 0xC0) != 0x80 ? "\033)B" : "";
                    interrupted += byte;
                }
                COMPARE_TEXT(direct.write(piece), placed.write(interrupted));
                QCOMPARE(direct.state(), placed.state());
                QVERIFY(direct.rows() == placed.rows());
            }
            COMPARE_TEXT(FrameSource(direct).next()->bytes, FrameSource(placed).next()->bytes);
        }
    }

    void areTheSameWhetherARowIsKeptEncodedOrAsCells() {
        std::mt19937 random(10);
        const auto upTo = [&random](unsigned end) { return static_cast<int>(random() % end); };
        Grid encoded(3, 12);
        Grid cells(3, 12);
        Scrollback encodedPast;
        Scrollback cellsPast;
        for (int step = 0; step < 20'000; ++step) {
            const int row = upTo(3);
            const Position at{row, upTo(2) == 0 ? encoded.row(row).size() : upTo(13)};
            const Style style{.background = Color::of(Color::Indexed, 1 + upTo(2))};
            const int edit = upTo(8);
            const int count = upTo(14);
            for (const auto& [grid, past] : {std::pair{&encoded, &encodedPast}, {&cells, &cellsPast}}) {
                if (edit < 3) {
                    grid->put(at, std::string(1 + count % 4, 'a'), edit == 0 ? style : Style{}, {});
                } else if (edit == 3) {
                    grid->put(at, {.chars = {U'漢'}, .style = style, .width = 2});
                } else if (edit == 4) {
                    grid->markWrapped(row);
                } else if (edit == 5) {
                    grid->erase(row, at.col, count, {});
                } else {
                    grid->scroll(0, 3, count % 3 - 1, {}, past);
                }
            }
            for (int each = 0; each < 3; ++each) {
                cells.shift({each, 0}, 0, {}); // It moves nothing, but needs cells to do so.
            }
            QVERIFY(encoded.lines() == cells.lines());
        }
        QVERIFY(encodedPast.size() > 1000);
        for (LineNumber number = encodedPast.begin(); number < encodedPast.end(); ++number) {
            COMPARE_TEXT(encodedPast.at(number), cellsPast.at(number));
        }
    }

    void carryLongRunsAndRefuseAControlAnywhereInOne() {
        Emulator emulator;
        emulator.resize(2, 700);
        emulator.write(std::string(600, 'a') + "e\u0301~\033[1m \033]8;;https://a.test\ab");
        const std::string encoded = encodeLine(emulator.rows()[0]);
        QCOMPARE(decodeLine(encoded, 604), emulator.rows()[0]);
        VERIFY_CONTAINS(test::errorOf([&] { decodeLine(encoded, 599); }), "wider than the screen");
        for (std::size_t at = 0; at < 40; ++at) {
            for (const char byte : {'\0', '\033', '\x1F', '\x7F', '\x9B'}) {
                const std::string line = std::string(40, 'a').replace(at, 1, 1, byte);
                VERIFY_CONTAINS(errorFor({.full = true, .rows = {{0, line}}}), "no printable character");
            }
        }
    }

    void areTheSameAgainAfterASnapshotIsRestored() {
        std::mt19937 random(5);
        Emulator emulator;
        const auto play = [&emulator](std::mt19937 from) {
            for (int piece = 0; piece < 80; ++piece) {
                emulator.write(test::randomOutput(from));
                if (from() % 40 == 0) {
                    emulator.resize(static_cast<int>(from() % 12), static_cast<int>(from() % 30));
                }
            }
            emulator.write("\033[3");
            return FrameSource(emulator).next()->bytes;
        };
        for (int round = 0; round < 100; ++round) {
            const Emulator::Snapshot snapshot = emulator.snapshot();
            const std::mt19937 seed(random());
            const std::string first = play(seed);
            play(std::mt19937(random()));
            emulator.restore(snapshot);
            QVERIFY(play(seed) == first);
        }
    }

    void carryOnlyWhatChanged() {
        Emulator emulator;
        FrameSource source(emulator);
        emulator.write("one\r\ntwo");
        QVERIFY(source.next()->full);
        QVERIFY(!source.next());
        emulator.write("!");
        const std::string change = source.next()->bytes;
        VERIFY_CONTAINS(change, "two!");
        VERIFY_LACKS(change, "one");
        QVERIFY(!Screen().apply(change));
    }

    void keepLineNumbersWhileTheScrollbackOverflows() {
        Emulator emulator;
        FrameSource source(emulator);
        Screen screen;
        screen.apply(source.next()->bytes);
        for (int number = 0; number < 10'500; ++number) {
            emulator.write(std::to_string(number) + "\r\n");
        }
        QVERIFY(screen.apply(source.next()->bytes));
        QCOMPARE(screen.topLine() - screen.firstLine(), 10'000);
        COMPARE_TEXT(screen.line(777).text(), "777");
        COMPARE_TEXT(screen.line(0).text(), "");

        emulator.write("missed\r\n");
        source.next();
        emulator.write("next\r\n");
        QVERIFY(!screen.apply(source.next()->bytes));
    }

    void boundTheScrollbackInBytesToo() {
        Scrollback scrollback;
        for (int line = 0; line < 300; ++line) {
            scrollback.push(std::string(Scrollback::maxBytes / 256, 'x'));
        }
        QCOMPARE(scrollback.size(), 256);
    }

    void areRefusedWhereTheyCouldSteerATerminal() {
        COMPARE_TEXT(errorFor({.full = true, .rows = {{23, "fine"}}}), "");
        for (const char* line : {"\033[2J", "\u009B", "\xE2\x80\xAE", "\xFF", "\x02", "\x03x", "a\n"}) {
            VERIFY_CONTAINS(errorFor({.full = true, .rows = {{0, line}}}), "no printable character");
        }
        VERIFY_CONTAINS(errorFor({.rows = {{0, "\005\001\033x"}}}), "link");
        VERIFY_CONTAINS(errorFor({.state = {.title = "\a"}}), "title");
        VERIFY_CONTAINS(errorFor({.state = {.cols = 2}, .rows = {{0, "abc"}}}), "wider");
        VERIFY_CONTAINS(errorFor({.rows = {{24, ""}}}), "too large");
        VERIFY_CONTAINS(errorFor({.state = {.cursorCol = 80}}), "too large");
        VERIFY_CONTAINS(test::errorOf([] { Screen().apply("\x03"); }), "another version");
    }

    void leaveTheScreenWholeWhenDamaged() {
        Emulator emulator;
        emulator.resize(3, 9);
        emulator.write("\033]0;t\a\033[31;48;2;1;2;3m漢e\u0301 and more than fits on the screen");
        const std::string good = FrameSource(emulator).next()->bytes;
        std::mt19937 random(4);
        int refused = 0;
        for (int round = 0; round < 3000; ++round) {
            Screen screen;
            screen.apply(good);
            std::string bad = good.substr(0, round % 9 == 0 ? 1 + random() % good.size() : good.size());
            bad[random() % bad.size()] = static_cast<char>(random());
            if (!test::errorOf([&] { screen.apply(bad); }).empty()) {
                ++refused;
                QCOMPARE(screen.text(), screenText(emulator.rows()));
            }
            VERIFY_LACKS(screen.text(), "\033");
        }
        QVERIFY(refused > 1000);
    }

    void arePacedAndWaitForSynchronizedOutput() {
        using namespace std::chrono_literals;
        const FramePacer::Time start(1h);
        FramePacer pacer;
        QVERIFY(!pacer.due(false));
        for (int frame = 0; frame < 3; ++frame) {
            pacer.changed(start);
            QVERIFY(pacer.due(false) == start);
            pacer.sent(start);
        }
        QVERIFY(!pacer.due(true));
        pacer.changed(start + 1ms);
        pacer.changed(start + 9ms);
        QVERIFY(pacer.due(false) == start + 16ms);
        QVERIFY(pacer.due(true) == start + 201ms);
        pacer.sent(start + 16ms);
        pacer.changed(start + 17ms);
        QVERIFY(pacer.due(false) == start + 32ms);

        // A key's echo does not wait because a spinner has just turned.
        pacer.sent(start + 100ms);
        pacer.changed(start + 101ms);
        QVERIFY(pacer.due(false) == start + 101ms);
    }
};

NODGATE_TEST(FramesTest, "frames")
#include "frames_test.moc"
