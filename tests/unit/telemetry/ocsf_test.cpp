#include "core/base/text.h"
#include "core/telemetry/ocsf.h"
#include "tests/support/test.h"

using namespace nodgate;

class OcsfTest : public QObject {
    Q_OBJECT

    static Json eventOf(const std::string& kind, const std::string& verdict, const std::string& detail) {
        const auto receipt = [&verdict](const std::string& ofKind, const std::string& members) {
            return Json::object({{"run", "0123456789ab"},
                                 {"seq", 7},
                                 {"time", "2026-01-02T03:04:05.678Z"},
                                 {"kind", ofKind},
                                 {"verdict", verdict},
                                 {"summary", "Words"},
                                 {"by", "user:kim via cli"},
                                 {"policy", "ab"},
                                 {"detail", Json::parse(members)}});
        };
        return telemetry::ocsfEventOf({.receipt = receipt(kind, detail),
                                       .start = std::make_shared<Json>(receipt("start", R"({"name":"fix"})")),
                                       .span = tracing::Span::under("")});
    }

    /// Those of `paths` that have no value.
    static std::string missing(const Json& event, const std::string& paths) {
        std::string names;
        for (const std::string& path : split(paths, ' ')) {
            const Json* value = &event;
            for (const std::string& key : split(path, '.')) {
                value = &(*value)[key];
            }
            names += value->isInt() || !value->str().empty() ? "" : path + " ";
        }
        return names;
    }

private Q_SLOTS:
    // What version 1.8.0 of the schema requires of each class, and of the objects in it.
    void eachKindHasTheAttributesThatItsClassRequires_data() {
        QTest::addColumn<QString>("detail");
        QTest::addColumn<int>("type");
        QTest::addColumn<QString>("required");
        const char* http = "http_request.url.url_string trace.uid";
        const char* api = "api.operation src_endpoint.uid trace.uid";
        const char* store = "database.name database.type_id src_endpoint.uid";
        QTest::newRow("http") << R"({"method":"PATCH","url":"https://api.test/a"})" << 400209 << http;
        QTest::newRow("http odd") << R"({"method":"PROPFIND","url":"http://[::1]:8/"})" << 400299 << http;
        QTest::newRow("http masked") << R"({"method":"GET","url":"https://[a b]/"})" << 600399 << api;
        QTest::newRow("http database")
            << R"({"method":"CONNECT","url":"postgres://db:5432/a"})" << 600503 << store;
        QTest::newRow("sql") << R"({"url":"postgres://db:5432/a"})" << 600504
                             << store + QString(" query_info.uid query_info.query_string");
        QTest::newRow("command") << R"({"command":"git push"})" << 100701 << "process.uid";
        QTest::newRow("edit") << R"({"paths":["src/a.c"]})" << 100103 << "file.name file.type_id";
        QTest::newRow("finding") << "{}" << 200401 << "finding_info.uid";
        QTest::newRow("start") << "{}" << 600203 << "app.name";
        QTest::newRow("exit") << R"({"exit_code":1})" << 600204 << "app.name";
        QTest::newRow("mcp") << R"({"via":"hook"})" << 600399 << api;
        QTest::newRow("unheard-of") << "{}" << 600399 << api;
    }

    void eachKindHasTheAttributesThatItsClassRequires() {
        QFETCH(const QString, detail);
        QFETCH(const int, type);
        QFETCH(const QString, required);
        const Json event =
            eventOf(split(QTest::currentDataTag(), ' ').front(), "allow", detail.toStdString());
        QCOMPARE(event["type_uid"], Json(type));
        QCOMPARE(event["class_uid"], Json(type / 100));
        QCOMPARE(event["activity_id"], Json(type % 100));
        QCOMPARE(event["category_uid"], Json(type / 100'000));
        QCOMPARE(event["time"], Json(1767323045678));
        COMPARE_TEXT(missing(event, "severity_id metadata.version metadata.product.name actor.app_name "
                                    "device.type_id device.hostname " +
                                        required.toStdString()),
                     "");
    }

    void verdictsAndFindingsUseTheSchemasNumbers() {
        const auto numbers = [](const char* verdict, const char* detail) {
            const Json event = eventOf("command", verdict, detail);
            return Json::array({event["action_id"], event["disposition_id"], event["severity_id"]}).dump();
        };
        COMPARE_TEXT(numbers("allow", "{}"), "[1,1,1]");
        COMPARE_TEXT(numbers("allow", R"({"approval":"a1"})"), "[1,8,1]");
        COMPARE_TEXT(numbers("allow", R"({"would":"deny"})"), "[3,15,1]");
        COMPARE_TEXT(numbers("ask", "{}"), "[99,14,1]");
        COMPARE_TEXT(numbers("deny", "{}"), "[2,2,2]");
        COMPARE_TEXT(numbers("deny", R"({"findings":[{"severity":"critical"},{"severity":"low"}]})"),
                     "[2,2,5]");
        COMPARE_TEXT(eventOf("stop", "", "{}")["actor"]["user"]["name"].str(), "kim");
    }
};

NODGATE_TEST(OcsfTest, "ocsf")
#include "ocsf_test.moc"
