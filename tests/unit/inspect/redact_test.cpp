#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/redact.h"
#include "tests/support/test.h"
#include "tests/unit/inspect/samples.h"

using namespace nodgate;
using namespace nodgate::test;

class RedactTest : public QObject {
    Q_OBJECT

    /// `text` as the model reads it after it went through a JSON body.
    static std::string shown(const std::string& text) {
        HttpRequest request = post(Json::object({{"content", text}}).dump());
        const inspect::Redaction result = inspect::redact(request);
        return Json::parse(request.body)["content"].str() + idsOf(result.remaining);
    }

private Q_SLOTS:
    void replacesTheSecretAndNothingElse() {
        const std::string token = fake("ghp_<A36>");
        for (const std::string& form :
             {token, toBase64("key: " + token + "!"), toHex(token), eachByte(token, "%%%02x"),
              shifted(token, 0xFEE0), broken(token, 1, " "), broken(token, 9, "\n"),
              toBase64(compressed(scan::Codec::Gzip, token))}) {
            COMPARE_TEXT(shown("say \"this\":\n" + form + ", é\n"),
                         "say \"this\":\n[redacted:github-token], é\n");
        }
        COMPARE_TEXT(shown(fake("postgres://app:<A14>@db/app")),
                     "postgres://app:[redacted:url-password]@db/app");
    }

    void takesAWholeKeyWithNumberedLines() {
        COMPARE_TEXT(shown("1\t" + replaced(fakePrivateKey(), "\n", "\n     2\t") + "\ndone"),
                     "1\t[redacted:private-key]\ndone");
    }

    void keepsJsonValid() {
        const std::string token = fake("ghp_<A36>");
        std::string text = "{\"n\":" + fakeCard("4", 16) + ",\"parts\":[\"" + broken(token, 20, "\",\"") +
                           "\"],\"ok\":true}";
        QVERIFY(inspect::redactText(text, "body").remaining.empty());
        COMPARE_TEXT(text, "{\"n\":\"[redacted:card-number]\",\"parts\":[\"[redacted:github-token]\","
                           "\"[redacted:github-token]\"],\"ok\":true}");
    }

    void redactsEveryFormatForGood() {
        const char* const neighbours[] = {" ", "\n", "\"", "\\ ", " 😀 ", "\t", "'"};
        std::size_t turn = 0;
        for (const auto& [id, form] : secretForms()) {
            const std::string secret = fake(form);
            const std::string text = join({"a", secret, "b"}, neighbours[turn++ % std::size(neighbours)]);
            const std::string once = shown(text);
            QVERIFY2(once.find("[redacted:") != std::string::npos && once.ends_with('b'), once.c_str());
            COMPARE_TEXT(shown(text), once);
            COMPARE_TEXT(shown(once), once);
        }
    }

    void leavesACompressedBodyPlain() {
        inspect::Known known;
        known.addSecret("DB", "pass\"word\\42");
        const std::string body = compressed(scan::Codec::Zstd, Json::array({"is pass\"word\\42"}).dump());
        HttpRequest request = post(body, {{"Content-Encoding", "zstd"}, {"Content-Length", "1"}});
        HttpRequest untouched = request;
        COMPARE_TEXT(idsOf(inspect::redact(request, &known).redacted), "known-secret");
        COMPARE_TEXT(request.body, "[\"is [redacted:known-secret]\"]");
        QCOMPARE(request.headers.size(), 1U);
        COMPARE_TEXT(request.headers[0].value, std::to_string(request.body.size()));
        QVERIFY(!inspect::redact(untouched).changed());
        QVERIFY(untouched.body == body && untouched.headers.size() == 2);
    }

    void reportsWhatItCannotRedact() {
        HttpRequest login =
            get(fake("https://model.test/v1/<A60>"), {{"x-api-key", fake("sk-ant-api03-<W95>")}});
        COMPARE_TEXT(idsOf(inspect::redact(login).remaining), "");
        HttpRequest inUrl = get(fake("https://model.test/v1?note=ghp_<A36>"));
        COMPARE_TEXT(idsOf(inspect::redact(inUrl).remaining), "github-token");
        HttpRequest unreadable = post("{}", {{"Content-Encoding", "gzip"}});
        COMPARE_TEXT(idsOf(inspect::redact(unreadable).remaining), "unscannable");
        HttpRequest packed =
            post(multipart({{"", compressed(scan::Codec::Gzip, filler(200) + fake("ghp_<A36>"))}}));
        COMPARE_TEXT(idsOf(inspect::redact(packed).remaining), "github-token");
    }
};

NODGATE_TEST(RedactTest, "redact")
#include "redact_test.moc"
