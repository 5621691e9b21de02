#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/rewriting.h"
#include "core/inspect/search.h"
#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/classified.h"
#include "core/scan/decode.h"
#include "core/scan/instructions.h"
#include "core/scan/reading.h"
#include "core/scan/tokens.h"
#include "tests/support/test.h"
#include "tests/unit/inspect/samples.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

/// Compares the loops that take many bytes at a time with plain ones, under each set of instructions.
class InstructionsTest : public QObject {
    Q_OBJECT

    static std::string hitsIn(const std::string& text, const inspect::Known* known = nullptr) {
        std::string ids;
        for (const inspect::Hit& hit : inspect::search(text, known)) {
            ids += hit.finding.id + " ";
        }
        return ids;
    }

    template <typename Test>
    static bool agrees(scan::ByteMarks marks, std::string_view text, Test test) {
        std::uint64_t window = 0;
        std::size_t next = text.size();
        std::size_t count = 0;
        for (std::size_t at = text.size(); at-- > 0;) {
            const bool passes = test(static_cast<signed char>(text[at])) != 0;
            window = window << 1 | (passes ? 1 : 0);
            next = passes ? at : next;
            count += passes ? 1 : 0;
            const bool near = next < text.size() && next - at <= 112;
            if (marks.window(at) != window || marks.next(at) != next ||
                marks.count(at, text.size()) != count ||
                (near ? marks.distance(at) != next - at : marks.distance(at) <= 112)) {
                return false;
            }
        }
        return marks.window(text.size()) == 0 && marks.window(text.size() + 64) == 0;
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<bool>("wide");
        QTest::newRow("baseline") << false;
        QTest::newRow("AVX2") << true;
    }

    void init() {
        QFETCH_GLOBAL(bool, wide);
        const auto wanted = wide ? scan::Instructions::Avx2 : scan::Instructions::Baseline;
        scan::limitInstructions(wanted);
        if (scan::instructionsInUse() != wanted) {
            QSKIP("this processor has no AVX2");
        }
    }

    void cleanup() { scan::limitInstructions(scan::Instructions::Avx2); }

    void classifiesEveryByteAtEveryLength() {
        for (std::size_t size = 0; size < 2400; size += size < 200 ? 1 : 199) {
            std::string text = randomBytes(size);
            if (size % 2 == 1) {
                std::ranges::replace_if(
                    text, [](char c) { return c % 32 != 5; }, '.');
            }
            const scan::ClassifiedText classified(text);
            QVERIFY(agrees(classified.letters(), text, scan::letterBytes));
            QVERIFY(agrees(classified.digits(), text, scan::digitBytes));
            QVERIFY(agrees(classified.capitals(), text, scan::upperBytes));
            QVERIFY(agrees(classified.unusual(), text, scan::unusualBytes));
            QVERIFY(agrees(classified.escapeStarts(), text, scan::escapeStartBytes));
        }
    }

    void rewritesAsByteByByteAndFindsTheWayBack() {
        using inspect::Rewrite;
        const auto rewritten = [](char c, Rewrite rewrite) -> int {
            const bool plain = scan::isAlnum(c) || c == inspect::barrier;
            switch (rewrite) {
            case Rewrite::NoJoints:
                return c == inspect::joint ? 0 : c;
            case Rewrite::NoSpaces:
                return static_cast<unsigned char>(c) <= ' ' ? 0 : c;
            case Rewrite::NoPunctuation:
                return plain || c == '_' || c == '-' ? c : 0;
            case Rewrite::NoDashes:
                return plain || c == '_' ? c : 0;
            case Rewrite::OnlyAlnum:
                return plain ? c : 0;
            case Rewrite::UpperCase:
                return scan::isLower(c) ? c - 32 : c;
            default:
                return !scan::isLetter(c) ? c : (c | 0x20) < 'n' ? c + 13 : c - 13;
            }
        };
        for (std::size_t size = 0; size < 4400; size += size < 70 ? 1 : 1031) {
            const std::string text = randomBytes(size);
            QVERIFY(inspect::Rewriting(text, Rewrite::Reversed).text() ==
                    std::string(text.rbegin(), text.rend()));
            for (const Rewrite rewrite :
                 {Rewrite::NoJoints, Rewrite::NoSpaces, Rewrite::NoPunctuation, Rewrite::NoDashes,
                  Rewrite::OnlyAlnum, Rewrite::UpperCase, Rewrite::Rot13}) {
                const inspect::Rewriting rewriting(text, rewrite);
                std::string kept;
                for (const char& c : text) {
                    if (const int made = rewritten(c, rewrite); made != 0) {
                        QVERIFY(rewriting.origin(rewriting.text().substr(kept.size(), 1)).data() == &c);
                        kept += static_cast<char>(made);
                    }
                }
                QVERIFY(rewriting.text() == kept);
            }
        }
    }

    void readsLinesOfJsonOfEveryLength() {
        std::mt19937 random(5);
        const std::pair<const char*, const char*> escapes[] = {
            {"\\n", "\n"}, {"\\t", "\t"}, {"\\\"", "\""},        {"\\\\", "\\"},
            {"&lt;", "<"}, {"& ", "& "},  {" \\text", " \\text"}};
        for (int round = 0; round < 200; ++round) {
            std::string source = "\\n";
            std::string meant = "\n";
            for (int line = 0; line < round; ++line) {
                const std::string gap(1 + random() % 130, '.');
                const auto& [escape, meaning] = escapes[random() % std::size(escapes)];
                source.append(gap).append(escape).append("\\n");
                meant.append(gap).append(meaning).append("\n");
            }
            source += "end";
            const auto reading = scan::Reading::ofEscapes(scan::ClassifiedText(source));
            COMPARE_TEXT(std::string(reading.text()), meant + "end");
            QVERIFY(reading.origin(reading.text().substr(meant.size())).data() == &source[source.size() - 3]);
        }
    }

    void decodesBase32FromEachAlignment() {
        for (std::size_t size = 20; size <= 320; size += 3) {
            const std::string token = broken(base32(randomBytes(size)), size < 300 ? 40 : 1000, "\n");
            std::size_t skip = 0;
            bool same = true;
            scan::decodeTokens(scan::ClassifiedText(token), 16,
                               [&](scan::TokenKind kind, std::string_view bytes, std::string_view run) {
                                   if (kind == scan::TokenKind::Base32 && run == token) {
                                       same = same && bytes == scan::decodeBase32(token.substr(skip++));
                                   }
                               });
            QVERIFY(same);
            QCOMPARE(skip, 8U);
        }
    }

    void findsEachKindOfSecretAtEveryPlaceOfAWindow() {
        inspect::Known known;
        const std::string value = fake("<A24>");
        known.addSecret("API", value);
        const std::string token = fake("ghp_<A36>");
        const std::string card = fakeCard("4", 16);
        const std::pair<std::string, std::string> cases[] = {
            {"known-secret", value},
            {"github-token", broken(token, 5, " ")},
            {"github-token", toBase64(token)},
            {"github-token", eachByte(token, "%d, ")},
            {"github-token", compressed(scan::Codec::Deflate, token + token)},
            {"discord-token", fake("M<A23>.<W6>.<W27>")},
            {"card-number", card},
            {"card-number", broken(card, 4, " ")},
            {"card-number", broken(card, 1, "-")},
            {"iban", "DE89 3704 0044 0532 0130 00"},
            {"seed-phrase", "own fan hen sun eye way mad fox age kid pen shy"}};
        // Too long to be searched thoroughly in its middle.
        const std::string around(4200, '#');
        for (const auto& [id, secret] : cases) {
            for (std::size_t lead = 0; lead < 64; ++lead) {
                VERIFY_CONTAINS(hitsIn(join({around + std::string(lead, '#'), secret, around}, " "), &known),
                                id);
            }
        }
    }

    void findsASeedPhraseAmidWordsOfTheSameLengths() {
        const std::string phrase =
            "legal winner thank year wave sausage worth useful legal winner thank yellow ";
        std::mt19937 random(9);
        const auto words = [&] {
            std::string text;
            for (std::size_t count = random() % 40; count > 0; --count) {
                text.append(3 + random() % 6, 'q').append(1 + random() % 3, ' ');
            }
            return text;
        };
        for (int round = 0; round < 500; ++round) {
            const std::string gap(1 + random() % 24, ' ');
            VERIFY_CONTAINS(hitsIn(words() + replaced(phrase, " ", round % 2 == 0 ? " " : gap) + words()),
                            "seed-phrase");
        }
    }
};

NODGATE_TEST(InstructionsTest, "instructions")
#include "instructions_test.moc"
