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

    void writesInvalidBytesAsReplacementCharacters() {
        COMPARE_TEXT(Json("a\xFF\x1B\"").dump(), "\"a\xEF\xBF\xBD\\u001b\\\"\"");
    }
};

NODGATE_TEST(JsonTest, "json")
#include "json_test.moc"
