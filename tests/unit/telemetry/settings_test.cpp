#include "core/base/text.h"
#include "core/telemetry/settings.h"
#include "core/webhooks/registry.h"
#include "tests/support/test.h"

using namespace nodgate;
using telemetry::Settings;

class TelemetrySettingsTest : public QObject {
    Q_OBJECT

    static inline const std::string sample = "version: 1\n"
                                             "otlp:\n"
                                             "  endpoint: https://otel.test/base/ # Ours.\n"
                                             "  headers:\n"
                                             "    Authorization: Bearer ${secret:TOKEN}\n"
                                             "ocsf: {file: events.jsonl}\n";

private Q_SLOTS:
    void aFileFromWindowsReadsLikeACleanOne() {
        const Settings clean = Settings::parse(sample, "/config/t.yaml");
        COMPARE_TEXT(clean.endpoint, "https://otel.test/base");
        COMPARE_TEXT(clean.ocsfFile, "/config/events.jsonl");
        COMPARE_TEXT(clean.headers.at(0).line(Json::object({{"TOKEN", "abc\n"}})),
                     "Authorization: Bearer abc");
        const test::TempDir folder;
        QVERIFY(Settings::load(folder.write("a.yaml", "\xEF\xBB\xBF" + replaced(sample, "\n", "\r\n"))) ==
                Settings::load(folder.write("b.yaml", sample)));
    }

    void eachFaultIsNamedWithoutItsValue() {
        const std::vector<std::array<std::string, 3>> faults{
            {"version: 1", "version: 2", "version"},
            {"https://otel", "http://otel", "in the clear"},
            {"https://otel", "grpc://otel", "otlp.endpoint"},
            {"base/", "?a=b", "no query"},
            {"${secret:TOKEN}", "${env:TOKEN}", "${secret:NAME}"},
            {"${secret:TOKEN}", "${secret:TOKEN", "${secret:NAME}"},
            {"Bearer ${secret:TOKEN}", R"("TOKEN\r\nHost: x")", "one line"},
            {"Authorization", "Content-Length", "no header that can be set"},
        };
        for (const auto& [from, to, named] : faults) {
            const std::string text = replaced(sample, from, to);
            const std::string error = test::errorOf([&text] { Settings::parse(text, "t.yaml"); });
            VERIFY_CONTAINS(error, named);
            VERIFY_LACKS(error, "TOKEN");
        }
        const auto header = Settings::parse(sample, "t.yaml").headers.at(0);
        VERIFY_CONTAINS(test::errorOf([&] {
                            header.line(Json::object({{"TOKEN", "a\r\nb: c"}}));
                        }),
                        "one line");
    }

    void aChangeKeepsCommentsAndTheRest() {
        const test::TempDir folder;
        const fs::path file = folder.write("t.yaml", sample);
        const Json headers = Json::object({{"authorization", ""}, {"X-Team", "a: #b"}});
        const std::string text =
            Settings::changed(file, Json::object({{"headers", headers}, {"ocsf_file", ""}}));
        VERIFY_CONTAINS(text, "# Ours.");
        const Settings changed = Settings::parse(text, file);
        QCOMPARE(changed.headers.size(), 1U);
        COMPARE_TEXT(changed.headers[0].line({}), "X-Team: a: #b");
        QVERIFY(changed.ocsfFile.empty());
    }

    void aWebhookGoesByHttpsOrToLoopback() {
        const test::TempDir folder;
        const webhooks::Registry registry(folder.path() / "webhooks.json");
        const auto errorFor = [&](const char* url) {
            return test::errorOf([&] { registry.add(url, {}, ""); });
        };
        for (const char* url :
             {"https://hooks.test/a?b", "http://LOCALHOST:1/", "http://127.1/", "http://[::1]/"}) {
            COMPARE_TEXT(errorFor(url), "");
        }
        for (const char* url : {"http://hooks.test/", "http://127.0.0.1.test/",
                                "http://localhost@hooks.test/", "file:///a", ""}) {
            QVERIFY2(!errorFor(url).empty(), url);
        }
        VERIFY_CONTAINS(test::errorOf([&] { registry.add("https://hooks.test/", {"run.end"}, ""); }),
                        "run.ended");
        QCOMPARE(registry.all().size(), 4U);

        const fs::path file = folder.write("webhooks.json", "{");
        VERIFY_CONTAINS(errorFor("https://hooks.test/"), "Restore it");
        COMPARE_TEXT(readFile(file, 100), "{");
    }
};

NODGATE_TEST(TelemetrySettingsTest, "settings")
#include "settings_test.moc"
