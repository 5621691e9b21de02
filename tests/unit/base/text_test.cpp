#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/masker.h"
#include "core/base/text.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class TextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void revealsWhatCannotBeSeen() {
        std::string text = "é\x1B[2J\xFF\n";
        appendUtf8(text, 0x202E);
        COMPARE_TEXT(revealed(text), "é<U+001B>[2J<0xFF><U+000A><U+202E>");
        COMPARE_TEXT(revealed("a\n\tb\r", Layout::KeepLines), "a\n\tb<U+000D>");
    }

    void elidesBetweenCharacters() { COMPARE_TEXT(elided("aé€", 5), "aé…"); }

    void readsFilesAsPeopleSaveThem() {
        COMPARE_TEXT(cleanText("\xEF\xBB\xBFx\r\ny\rz"), "x\ny\nz");
        COMPARE_TEXT(cleanText(std::string("\xFF\xFEx\0\r\0\n\0\x3D\xD8\x00\xDE", 12)), "x\n😀");
    }

    void formatsTimeInUtc() { COMPARE_TEXT(formatTime(86'400'007), "1970-01-02T00:00:00.007Z"); }

    void comparesPathsByWholeNames() {
        QVERIFY(isWithin("/a/b", "/a/"));
        QVERIFY(isWithin("/a", "/"));
        QVERIFY(!isWithin("/ab", "/a"));
        QVERIFY(!isWithin("/a/../b", "/a"));
    }

    void masksTheSameWhereverTheStreamIsCut() {
        std::mt19937 random(2);
        const std::vector<std::string> secrets{"abababab", "babbbaaabab"};
        for (int round = 0; round < 2000; ++round) {
            std::string text;
            while (text.size() < 60) {
                text += random() % 9 == 0 ? secrets[random() % 2] : std::string(1, "abc"[random() % 3]);
            }
            Masker masker(secrets);
            std::string out;
            for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
                size = 1 + random() % 9;
                const std::string piece = text.substr(at, size);
                out += round % 2 == 0 && masker.passesWhole(piece) ? piece : masker.feed(piece);
            }
            out += masker.finish();
            QCOMPARE(out, masker.mask(text));
            VERIFY_LACKS(out, secrets[0]);
        }
    }

    void masksInALongText() {
        const std::string filler(5000, 's');
        Masker masker({"sk-0123456789"});
        QVERIFY(!masker.isIn(filler + "sk-012345678"));
        QVERIFY(masker.isIn(filler + "sk-0123456789"));
        std::string out = masker.feed("sk-0123456789" + filler + "sk-0123456789" + filler + "sk-01");
        out += masker.feed("23456789" + filler);
        const std::string stars(13, '*');
        QCOMPARE(out + masker.finish(), stars + filler + stars + filler + stars + filler);
    }

    void digestsWholeAndInPieces() {
        const std::string abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        COMPARE_TEXT(sha256Hex("abc"), abc);
        Sha256 digest;
        digest.update("a");
        COMPARE_TEXT(digest.hex(), sha256Hex("a"));
        digest.update({});
        digest.update("bc");
        COMPARE_TEXT(digest.hex(), abc);
    }

    void stillMasksTheRestOfASecretTypedSlowly() {
        Masker masker({"sk-0123456789"});
        std::string out;
        for (const char key : std::string("s sk-0123456789.")) {
            out += masker.feed({&key, 1});
            out += masker.releaseShortTail();
        }
        COMPARE_TEXT(out, "s sk-0123******.");
    }
};

NODGATE_TEST(TextTest, "text")
#include "text_test.moc"
