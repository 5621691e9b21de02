#include "core/base/text.h"
#include "core/usage/meter.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class UsageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyShapeIsReadHoweverItIsCut() {
        const std::map<std::string, std::string> replies{
            {"data: "
             "{'message':{'usage':{'input_tokens':5,'cache_read_input_tokens':90,'cache_creation_input_"
             "tokens':5,"
             "'output_tokens':1}}}\n\ndata: {'text':'\\'usage\\':{\\'output_tokens\\':999}'}\n\ndata: "
             "{'usage':{'output_tokens':30}}",
             "100 30 90"},
            {"{'usage':null} {'usage': "
             "{'input_tokens':100,'input_tokens_details':{'cached_tokens':90},'output_tokens':30}}",
             "100 30 90"},
            {"{\n  'usage' : {\n 'prompt_tokens': 100, 'completion_tokens': 30\n}}", "100 30 0"},
            {"{'usageMetadata':{'promptTokenCount':100}} "
             "{'usageMetadata':{'promptTokenCount':100,'candidatesTokenCount':20,"
             "'thoughtsTokenCount':10,'cachedContentTokenCount':90}}",
             "100 30 90"},
            {"{'usage':{'input_tokens':-4,'output_tokens':'x'}} {'usage':{oops}} 'usage' "
             "'usages':{'input_tokens':1}",
             "0 0 0"},
            {"{'usage':{" + std::string(9000, ' ') + "{'usage':{'output_tokens':2}}", "0 2 0"}};
        std::mt19937 random(5);
        for (const auto& [reply, expected] : replies) {
            const std::string text = replaced(reply, "'", "\"");
            for (std::size_t longest = 1; longest < 20'000; longest *= 7) {
                usage::Meter meter;
                for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
                    size = 1 + random() % longest;
                    meter.feed(std::string_view(text).substr(at, size));
                }
                const auto [input, output, cached] = meter.tokens();
                COMPARE_TEXT(
                    join({std::to_string(input), std::to_string(output), std::to_string(cached)}, " "),
                    expected);
            }
        }
    }
};

NODGATE_TEST(UsageTest, "usage")
#include "usage_test.moc"
