#include "core/base/text.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class JsonTest : public QObject {
    Q_OBJECT

    static Json randomValue(std::mt19937& random, int depth) {
        Json value = Json::array();
        std::string text;
        switch (random() % (depth > 3 ? 4 : 6)) {
        case 0:
            return {};
        case 1:
            return random() % 2 == 0;
        case 2:
            return static_cast<std::int64_t>(random()) - (std::int64_t{1} << 31);
        case 3:
            for (auto count = random() % 8; count > 0; --count) {
                appendUtf8(text, random() % (random() % 2 == 0 ? 0x80 : 0x110000));
            }
            return text;
        case 4:
            for (auto count = random() % 4; count > 0; --count) {
                value.push(randomValue(random, depth + 1));
            }
            return value;
        default:
            for (auto count = random() % 4; count > 0; --count) {
                value.set(std::to_string(random() % 9), randomValue(random, depth + 1));
            }
            return value;
        }
    }

private Q_SLOTS:
    void anyValueSurvivesARoundTrip() {
        std::mt19937 random(1);
        for (int i = 0; i < 3000; ++i) {
            const Json value = randomValue(random, 0);
            QCOMPARE(Json::parse(value.dump()), value);
        }
    }

    void refusesWhatParsersDisagreeOn() {
        VERIFY_CONTAINS(test::errorOf([] { Json::parse(R"({"a":{"b":1,"c":2,"b":3}})"); }), "appears twice");
        VERIFY_CONTAINS(test::errorOf([] { Json::parse(std::string("{}\0{}", 5)); }), "malformed");
        VERIFY_CONTAINS(test::errorOf([] { Json::parse("{} x"); }), "malformed");
        VERIFY_CONTAINS(test::errorOf([] { Json::parse(std::string(100000, '[')); }), "deeper");
    }

    void refusesAllButStrictJson() {
        for (const char* text : {"",
                                 " ",
                                 "01",
                                 "1.",
                                 "-",
                                 "1e",
                                 "1e999",
                                 "+1",
                                 "NaN",
                                 "tru",
                                 "[1,]",
                                 "{\"a\":1,}",
                                 "{\"a\"}",
                                 "[1",
                                 "/**/1",
                                 "'a'",
                                 "\"a",
                                 "\"\n\"",
                                 "\"\xFF\"",
                                 "\"\xC0\x80\"",
                                 "\"\xED\xA0\x80\"",
                                 R"("\x41")",
                                 R"("\ud800")",
                                 R"("\udc00")",
                                 R"("\ud800\u0041")",
                                 R"(["\udc00 and a long tail after it"])"}) {
            VERIFY_CONTAINS(test::errorOf([text] { Json::parse(text); }), "malformed JSON at byte");
        }
        VERIFY_CONTAINS(test::errorOf([] { Json::parse(R"({"a":1,"\u0061":2})"); }), "appears twice");
        QVERIFY(Json::parse(std::string(Json::maxDepth, '[') + std::string(Json::maxDepth, ']')).isArray());
    }

    void readsNumbersAndLongStringsExactly() {
        const std::string numbers =
            "[0.1,1e-320,1.7976931348623157e+308,123456.78901234567,-9223372036854775808]";
        COMPARE_TEXT(Json::parse("\xEF\xBB\xBF" + numbers).dump(), numbers);
        QCOMPARE(Json::parse("1e-999").number(1), 0.0);
        QVERIFY(!Json::parse("9223372036854775808").isInt());
        std::string text;
        for (int count = 0; count < 3000; ++count) {
            text += std::string(count % 19, 'a') + "\n\"é";
        }
        const Json value = Json::object({{text, text}, {"", Json::array({text, Json::object()})}});
        QCOMPARE(Json::parse(value.dump()), value);
    }

    // Seals hold digests of these spellings.
    void spellsEachAsciiCharacterOneWay() {
        std::string text;
        std::string expected;
        for (int index = 0; index < 3 * 128; ++index) {
            const std::string byte(1, static_cast<char>(index % 128));
            const auto at = std::string_view("\"\\\n\r\t").find(byte);
            text += byte;
            if (at != std::string::npos) {
                expected += {'\\', std::string_view("\"\\nrt")[at]};
            } else {
                expected += byte[0] < ' ' ? "\\u00" + toHex(byte) : byte;
            }
        }
        COMPARE_TEXT(Json(text + "é" + text).dump(), '"' + expected + "é" + expected + '"');
    }

    void writesInvalidBytesAsReplacementCharacters() {
        COMPARE_TEXT(Json("a\xFF\x1B\"").dump(), "\"a\xEF\xBF\xBD\\u001b\\\"\"");
    }
};

NODGATE_TEST(JsonTest, "json")
#include "json_test.moc"
