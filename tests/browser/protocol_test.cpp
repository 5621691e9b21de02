#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/cdp/commands.h"
#include "core/cdp/form.h"
#include "runtimes/browser/address.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class BrowserProtocolTest : public QObject {
    Q_OBJECT

    static std::string screened(const std::string& text) {
        return test::errorOf([&text] {
            cdp::Envelope command = cdp::Envelope::parse(text);
            cdp::screen(command);
        });
    }

private Q_SLOTS:
    void whatIsPassedOnReadsAsWhatWasJudged() {
        const std::string sound = "{\"id\":12,\"params\":{\"a\":[\"}\\\"\",{\"b\":-1.5e+3}],\"c\":null},"
                                  "\"method\":\"Page.enable\",\"sessionId\":\"AB\"}";
        const std::string marks("{}[]\",:\\/* x1\0", 14);
        std::mt19937 random(8);
        int passed = 0;
        for (int round = 0; round < 20'000; ++round) {
            std::string text = sound;
            for (unsigned edits = random() % 3; edits > 0; --edits) {
                text.replace(random() % text.size(), random() % 2, random() % 2,
                             marks[random() % marks.size()]);
            }
            cdp::Envelope envelope;
            if (!test::errorOf([&] { envelope = cdp::Envelope::parse(text); }).empty()) {
                QVERIFY(text != sound);
                continue;
            }
            QVERIFY(envelope.text().find('\0') == std::string::npos);
            if (const Json again = cdp::readJson(envelope.text()); again.isObject()) {
                ++passed;
                COMPARE_TEXT(again["method"].str() + again["sessionId"].str(),
                             envelope.method + envelope.session);
                QCOMPARE(again["params"], cdp::readJson(envelope.params));
            }
        }
        QVERIFY(passed > 5000);
    }

    void commandsAreScreened() {
        COMPARE_TEXT(
            screened("{\"id\":1,\"method\":\"Page.navigate\",\"params\":{\"url\":\"HTTPS://a.test\"}}"), "");
        for (const char* params : {"{\"url\":\"file:///\"}", "{\"url\":\" view-source:file:///\"}", "{}",
                                   "{\"url\":\"http://a.test\",\"url\":\"file:///\"}"}) {
            VERIFY_CONTAINS(
                screened(std::string(R"({"method":"Target.createTarget","params":)") + params + "}"),
                "only http");
        }
        VERIFY_CONTAINS(screened(R"({"method":"Target.sendMessageToTarget"})"), "does not pass");
        VERIFY_CONTAINS(screened(R"({"method":"Unheard.of"})"), "does not pass");
        VERIFY_CONTAINS(screened(R"({"method":"Page.n\u0061vigate"})"), "plain name");
        VERIFY_CONTAINS(screened("{\"method\":\"Page.enable\",\"params\":{/* } */}}"), "malformed");
        COMPARE_TEXT(cdp::readJson(R"("\ud83d\ude00 \ud83d \\ud83d")").str(), "😀 \uFFFD \\ud83d");
    }

    void formsShowNoPassword() {
        cdp::FormNotes notes;
        notes.add(
            Json::parse("{\"passwords\":[[\"word\",\"hunter "
                        "\\\"2\"]],\"files\":[[\"a.bin\",5],[\"b.bin\",99]],\"submitted\":[\"ada l\"]}"),
            1);
        const auto shown = [&notes](const char* type, const std::string& bytes, bool whole = true) {
            return join(cdp::Form::of({type, bytes, whole}, notes).lines, "|");
        };
        COMPARE_TEXT(
            shown("application/x-www-form-urlencoded", "word=x&Passwd=y&again=hunter+%222&a=1%0Ab:+2"),
            "word: ********|Passwd: ********|again: ********|a: 1<U+000A>b: 2");
        COMPARE_TEXT(shown("application/json", "{\"u\":{\"all\":[\"hunter \\\"2\"]},\"n\":1}"),
                     R"(u.all: ["********"]|n: 1)");
        COMPARE_TEXT(shown("text/plain", "word=x\r\nto=me\r\n"), "word: ********|to: me");
        COMPARE_TEXT(
            shown(
                "multipart/form-data; boundary=B",
                "--B\r\nContent-Disposition: form-data; name=\"word\"\r\n\r\nx\r\n"
                "--B\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.bin\"\r\n\r\n\r\n--B--\r\n",
                false),
            "File a.bin, 5 bytes|word: ********");
        COMPARE_TEXT(shown("", "12345"), "File a.bin, 5 bytes");
        COMPARE_TEXT(shown("application/json", "{\"data\":\"" + toBase64(std::string(99, 'b')) + "\"}"),
                     "File b.bin, 99 bytes");
        COMPARE_TEXT(shown("application/json", R"({"event":"pageview"})"), "event: pageview");
        QVERIFY(notes.carriesSubmission("user=ada+l", 2));
        QVERIFY(!notes.carriesSubmission("event=click", 2));
        QVERIFY(!notes.carriesSubmission("user=ada+l", 60'000));
    }

    void aLargeFormIsCutAndALargePasteRefused() {
        const auto linesOf = [](const std::string& fields) {
            return cdp::Form::of({"application/x-www-form-urlencoded", fields}, {}).lines;
        };
        const std::string fields = join(std::vector<std::string>(1000, "a=1"), "&");
        COMPARE_TEXT(linesOf(fields).at(999) + " | " + linesOf(fields).back(), "a: 1 | a: 1");
        COMPARE_TEXT(linesOf(fields + "&b=2").at(1000), "and 1 more");
        const std::string value(16 << 10, 'v');
        COMPARE_TEXT(linesOf("a=" + value).at(0), "a: " + value);
        COMPARE_TEXT(linesOf("a=" + value + "v").at(0), "a: " + value + "…");

        const auto paste = [](std::size_t size) {
            return cdp::commandFor(Json::object({{"type", "text"}, {"text", std::string(size, 'x')}}), 1);
        };
        QCOMPARE(paste(1 << 20).params["text"].str().size(), 1U << 20);
        VERIFY_CONTAINS(test::errorOf([&] { paste((1 << 20) + 1); }), "limit of 1 MiB");
    }

    void inputIsInThePagesPixels() {
        const Json click =
            cdp::commandFor(Json::parse(R"({"type":"mouse","action":"press","button":"left","x":10,"y":4})"),
                            2)
                .params;
        QCOMPARE(click["x"].number() + click["y"].number(), 28.0);
        const Json all =
            cdp::commandFor(
                Json::parse(R"({"type":"key","action":"press","key":"a","text":"a","modifiers":2})"), 1)
                .params;
        COMPARE_TEXT(all["type"].str() + all["text"].str() + all["windowsVirtualKeyCode"].dump(),
                     "rawKeyDown65");
        VERIFY_CONTAINS(test::errorOf([] { cdp::commandFor(Json::parse(R"({"type":"wheel"})"), 1); }), "`x`");
    }

    void anAddressesFaultRepeatsNothingOfIt() {
        const auto address = runtime::BrowserAddress::parse("WSS://me:p@ss@Host.test?key=1#x");
        COMPARE_TEXT(address.url.toString() + " " + address.login, "https://host.test/?key=1 me:p@ss");
        for (const char* text :
             {"SECRET", "ws://", "https://a/SECRET", "ws://a:SECRET", "ws://a/SECRET\r\nX: 1"}) {
            const std::string fault = test::errorOf([text] { runtime::BrowserAddress::parse(text); });
            VERIFY_CONTAINS(fault, "ws:// or wss://");
            VERIFY_LACKS(fault, "SECRET");
        }
    }
};

NODGATE_TEST(BrowserProtocolTest, "protocol")
#include "protocol_test.moc"
