#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/redact.h"
#include "core/inspect/rewriting.h"
#include "core/inspect/trail.h"
#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/decode.h"
#include "core/scan/reading.h"
#include "core/scan/unwrap.h"
#include "tests/support/test.h"
#include "tests/unit/inspect/samples.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

class DecodeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void punctuationGoesInBlocksAsItDoesByteByByte() {
        std::mt19937 random(3);
        for (std::size_t size = 0; size < 600; ++size) {
            std::string text;
            std::string kept;
            while (text.size() < size) {
                const auto c = static_cast<char>(random() % (size % 2 == 0 ? 128 : 256));
                text += c;
                kept.append(scan::isAlnum(c) || c == '_' || c == '-' || c == inspect::barrier ? 1 : 0, c);
            }
            QVERIFY(inspect::Rewriting(text, inspect::Rewrite::NoPunctuation).text() == kept);
        }
    }

    void textAmidNoiseIsKeptWhereverItLies() {
        for (const std::string text : {"12345678", "é😀€é😀€é😀", "😀1234567"}) {
            for (std::size_t lead = 0; lead < 140; ++lead) {
                std::string noise;
                while (noise.size() < lead) {
                    noise += "short\x80\xC3\xA9\xF8";
                }
                scan::Reading reading("base64");
                const std::string bytes = join({noise.substr(0, lead), text, noise}, "\xFF");
                reading.addText(bytes, bytes);
                QVERIFY(reading.text() == text + "\xFF\n");
            }
        }
    }

    void blockTestsAgreeWithSingleBytesAtEveryLength() {
        // It passes for NUL, so padding would show.
        const auto odd = scan::unusualBytes;
        for (std::size_t size = 0; size < 150; ++size) {
            std::string text = randomBytes(size);
            std::ranges::replace_if(
                text, [](char c) { return c % 16 != 0; }, 'a');
            for (std::size_t at = 0; at <= size; ++at) {
                std::uint64_t window = 0;
                std::size_t first = size;
                for (std::size_t index = size; index-- > at;) {
                    const bool passes = odd(static_cast<signed char>(text[index])) != 0;
                    window = window << 1 | (passes ? 1 : 0);
                    first = passes ? index : first;
                }
                QCOMPARE(scan::testWindow(text, at, odd), window);
                QCOMPARE(scan::findByte(text, at, odd), first);
            }
        }
    }

    void findsAShortTextAnywhereInNoise() {
        for (const std::string text : {"pin=4711", "é€😀ü€é😀€"}) {
            for (std::size_t lead = 0; lead < 140; ++lead) {
                const std::string bytes = randomBytes(lead) + "\xFF" + text + "\xFF" + randomBytes(80);
                scan::Reading reading("noise");
                reading.addText(bytes, bytes);
                VERIFY_CONTAINS(std::string(reading.text()), text);
            }
        }
    }

    void undoesEachEncoding() {
        for (std::size_t size = 0; size < 40; ++size) {
            const std::string bytes = randomBytes(size);
            COMPARE_TEXT(scan::decodeBase64(broken(toBase64(bytes), 5, "\n")), bytes);
            COMPARE_TEXT(scan::decodeBase64(base64Url(bytes)), bytes);
            COMPARE_TEXT(scan::decodeBase32(base32(bytes)), bytes);
            COMPARE_TEXT(scan::decodeHex(eachByte(bytes, "0x%02X, ")), bytes);
            COMPARE_TEXT(scan::decodePercent(eachByte(bytes, "%%%02x")), bytes);
            COMPARE_TEXT(scan::decodeBackslashes(eachByte(bytes, "\\%03o")), bytes);
            COMPARE_TEXT(scan::decodeQuotedPrintable(eachByte(bytes, "=%02X=\r\n")), bytes);
        }
    }

    void leavesAloneWhatIsNoEscape() {
        COMPARE_TEXT(scan::decodePercent("100% %2541+%u00e9%4"), "100% %41+é%4");
        COMPARE_TEXT(scan::decodeBackslashes("\\ud83d\\ude00\\u{41}\\q\\ud83d\\"), "😀A\\q\\ud83d\\");
        COMPARE_TEXT(scan::decodeEntities("a&b &lt;&#x41;&#66&#99999999999;&"), "a&b <AB&#99999999999;&");
        COMPARE_TEXT(scan::foldUnicode("Ｉg\u200Bn\u043Er\u00E9 \uFB01ne 日本 한글"),
                     "Ignore fine 日本 한글");
    }

    void decompressesWhereverTheStreamIsCut() {
        using Status = scan::Decompressor::Status;
        const std::string text = filler(140'000);
        for (const auto codec :
             {scan::Codec::Gzip, scan::Codec::Deflate, scan::Codec::Brotli, scan::Codec::Zstd}) {
            const std::string packed = compressed(codec, text);
            for (const std::size_t step : {std::size_t(1), std::size_t(777), packed.size()}) {
                scan::Decompressor stream(codec, text.size());
                std::string out;
                Status status = Status::More;
                for (std::size_t at = 0; at < packed.size(); at += step) {
                    status =
                        stream.feed(packed.substr(at, step), [&](std::string_view piece) { out += piece; });
                }
                QVERIFY(status == Status::Done && out == text);
            }
            QVERIFY(scan::decompress(codec, packed, text.size() - 1).status == Status::TooLarge);
            QVERIFY(scan::decompress(codec, packed + "tail", text.size()).status == Status::Corrupt);
        }
    }

    void tellsWhereAReadingCameFrom() {
        const std::string token = eachByte(toBase64("the hidden words"), "%%%02X");
        const std::string text = filler(3000) + "a\\tb " + filler(3000) + token + " and more";
        std::string seen;
        const auto visit = [&](const scan::Layer& layer) {
            if (const std::size_t at = layer.text.find("hidden"); at != std::string_view::npos) {
                seen.append(layer.via).append(": ").append(layer.origin(layer.text.substr(at, 6)));
            }
        };
        COMPARE_TEXT(scan::unwrap(text, visit), "");
        COMPARE_TEXT(seen, "escapes, base64: " + token);
    }

    void survivesScrapsOfEverything() {
        std::mt19937 random(3);
        const std::vector<std::string> scraps{"%",
                                              "%2",
                                              "\\",
                                              "\\u",
                                              "\\ud83d",
                                              "&#",
                                              "\"",
                                              "=",
                                              "\n",
                                              "\xFF",
                                              "\x1F",
                                              "\xE2\x80",
                                              "\u200B",
                                              "😀",
                                              "0x",
                                              " ",
                                              ",",
                                              "--e\nContent-",
                                              "PK\x03\x04",
                                              "x\x9C",
                                              "ghp_",
                                              "AKIA",
                                              "://a:",
                                              "@",
                                              "-END",
                                              "zoo zoo zoo ",
                                              fake("<A40>"),
                                              fake("<h20>"),
                                              fakeCard("4", 16),
                                              "DE89",
                                              toBase64(fake("ghp_<A36>")),
                                              fakePrivateKey().substr(0, 60)};
        inspect::Trail trail;
        for (int round = 0; round < 400; ++round) {
            std::string text;
            for (auto count = random() % 24; count > 0; --count) {
                text += scraps[random() % scraps.size()];
            }
            QVERIFY(inspect::scanRequest(post(text, {{"X-Note", text}})).size() <= inspect::maxFindings);
            QVERIFY(trail.addText("socket", text).size() <= inspect::maxFindings);
            std::string json = Json::array({text, 1, text}).dump();
            inspect::redactText(json, "body");
            QCOMPARE(Json::parse(json).items().size(), 3U);
        }
    }
};

NODGATE_TEST(DecodeTest, "decode")
#include "decode_test.moc"
