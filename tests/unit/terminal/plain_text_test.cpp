#include "core/base/text.h"
#include "core/terminal/line.h"
#include "core/terminal/plain_text.h"
#include "tests/support/test.h"
#include "tests/unit/terminal/random_output.h"

using namespace nodgate;
using namespace nodgate::terminal;

class PlainTextTest : public QObject {
    Q_OBJECT

    static std::string plain(std::string_view bytes) {
        PlainText filter;
        const std::string out = filter.feed(bytes);
        return out + filter.finish();
    }

private Q_SLOTS:
    void passesOrdinaryTextAtOnce() {
        PlainText filter;
        COMPARE_TEXT(filter.feed("a  b\té 漢 👩‍💻 \n\nName? "),
                     "a  b\té 漢 👩‍💻 \n\nName? ");
        COMPARE_TEXT(filter.feed("x\r\ny\r\r\n\xE6\xBC"), "x\ny\n");
        COMPARE_TEXT(filter.feed("\xA2\xE6"), "漢");
        COMPARE_TEXT(filter.finish(), "\uFFFD");
    }

    void dropsWhatSteersATerminal() {
        COMPARE_TEXT(plain("\033[1;31ma\033[m\033]52;c;eA==\ab\033P1$r\033\\c\033_x\033\\\033(Bd\033[>4;2m"),
                     "abcd");
        COMPARE_TEXT(plain("a\a\b\x7F\u009B\xE2\x80\xAE!\x9B"), "a!\uFFFD");
        COMPARE_TEXT(plain("\033]8;;http://x\033\\link\033]8;;\033\\"), "link");
    }

    void keepsWordsAndRowsApart() {
        COMPARE_TEXT(plain("a\033[Cb\033[2Cc\033[9Gd\033[5C\r\n"), "a b  c  d\n");
        COMPARE_TEXT(plain("\033[2;1Ha\033[2;4Hb\033[3;2Hc\r\033[1Bd"), "a  b\n c\nd");
        COMPARE_TEXT(plain("10%\r20%\r\033[K100%\r\n"), "10%\n20%\n100%\n");
    }

    void staysBounded() {
        QCOMPARE(plain("\033[99999999999Cx").size(), 257U);
        COMPARE_TEXT(plain("\033]0;" + std::string(EscapeParser::maxStringBytes - 2, 'x') + "seen"), "seen");
        COMPARE_TEXT(plain("\033[" + std::string(100'000, ';') + "Cx"), "x");
    }

    void givesTheSameSafeTextWhereverTheStreamIsCut() {
        std::mt19937 random(5);
        for (int round = 0; round < 300; ++round) {
            std::string bytes;
            while (bytes.size() < 300) {
                bytes += random() % 4 == 0 ? std::string(1, static_cast<char>(random()))
                                           : test::randomOutput(random);
            }
            PlainText filter;
            std::string out;
            for (std::size_t at = 0, size = 0; at < bytes.size(); at += size) {
                size = 1 + random() % 5;
                out += filter.feed(bytes.substr(at, size));
            }
            out += filter.finish();
            QCOMPARE(out, plain(bytes));
            for (std::string_view rest = out; !rest.empty(); rest.remove_prefix(decodeUtf8(rest).length)) {
                const CodePoint point = decodeUtf8(rest);
                QVERIFY(point.valid &&
                        (isPrintable(point.value) || point.value == '\n' || point.value == '\t'));
            }
        }
    }
};

NODGATE_TEST(PlainTextTest, "plain_text")
#include "plain_text_test.moc"
