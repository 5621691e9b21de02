#include "core/base/text.h"
#include "tests/e2e/workers.h"
#include "tests/harness/desktop.h"
#include "tests/harness/sink.h"

#include <csignal>

using namespace nodgate;

class TelemetryTest : public QObject {
    Q_OBJECT

    using Sink = test::Sink;

    std::unique_ptr<Sink> m_collector;
    std::unique_ptr<test::Home> m_home;

    void configure(std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"telemetry", "set", "--endpoint", m_collector->url()});
        m_home->output(options);
    }
    int flush() { return m_home->nodgate({"telemetry", "flush"}).status; }
    void runNamed(const std::string& name) { QCOMPARE(m_home->run("true", {"--name", name}).status, 0); }
    Json spansStatus() {
        return Json::parse(m_home->output({"telemetry", "status", "--json"}))["deliveries"].items().at(0);
    }
    std::size_t couriers() { return test::workersOf(*m_home).count("nodgate-courier"); }

private Q_SLOTS:
    void init() {
        m_collector = std::make_unique<Sink>();
        m_home = std::make_unique<test::Home>();
    }

    void cleanup() { m_home.reset(); }

    void aRunBecomesATreeOfSpansAndItsDecisionsLogs() {
        const Sink api({.tlsHosts = {"api.test"}});
        const std::string secret = m_home->environment["API_KEY"] = "a-value-that-stays-here";
        m_home->environment["TRACEPARENT"] = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-03";
        configure({"--service", "team"});
        const std::string run = m_home->start(
            "curl -s -H \"X-Api-Key: $API_KEY\" https://api.test/a; curl -s -d x https://no.test/; git push; "
            "exit 3",
            {"--name", "fix", "--policy",
             m_home->policy({{"api.test", &api.server()}},
                            "secrets: [{env: API_KEY, hosts: [api.test]}]\n"
                            "commands: {default: allow, rules: [{match: git push, verdict: deny}]}",
                            "  rules: [{host: no.test, verdict: deny}]")});
        m_home->output({"approve", m_home->awaitApproval()["id"].str()});
        m_home->nodgate({"wait", run});
        QCOMPARE(flush(), 0);

        const Json whole = m_collector->span("run fix");
        const Json record = m_home->show(run);
        QCOMPARE(whole["spanId"], record["trace"]["span_id"]);
        COMPARE_TEXT(whole["parentSpanId"].str(), "b7ad6b7169203331");
        COMPARE_TEXT(Sink::attribute(whole, "process.exit.code"), "3");
        QCOMPARE(whole["status"]["code"], Json(2));
        QVERIFY(whole["startTimeUnixNano"].str() >= record["started_ms"].dump() + "000000");

        const Json request = m_collector->span("GET api.test");
        COMPARE_TEXT(api.taken().at(0).header("traceparent"),
                     "00-" + whole["traceId"].str() + "-" + request["spanId"].str() + "-03");
        COMPARE_TEXT(Sink::attribute(request, "http.response.status_code"), "200");
        QVERIFY(!request.has("status"));
        for (const char* name : {"POST no.test", "command git"}) {
            COMPARE_TEXT(Sink::attribute(m_collector->span(name), "nodgate.verdict"), "deny");
        }
        for (const Json& span : m_collector->spans()) {
            QVERIFY(span == whole || span["parentSpanId"] == whole["spanId"]);
            QVERIFY(span["startTimeUnixNano"].str() >= whole["startTimeUnixNano"].str());
            QVERIFY(span["endTimeUnixNano"].str() <= whole["endTimeUnixNano"].str());
        }

        std::string verdicts;
        for (const Json& log : m_collector->logs()) {
            verdicts +=
                log["spanId"] == request["spanId"] ? Sink::attribute(log, "nodgate.verdict") + " " : "";
        }
        COMPARE_TEXT(verdicts, "ask allow ");
        for (const auto& post : m_collector->taken()) {
            VERIFY_LACKS(post.body, secret);
            VERIFY_CONTAINS(post.body, R"({"key":"service.name","value":{"stringValue":"team"}})");
        }
    }

    void nothingRunsUntilItIsSetOrAfterItIsOff() {
        runNamed("before");
        QCOMPARE(couriers(), 0U);
        configure({"--decisions", "off"});
        runNamed("during");
        m_home->environment["TRACEPARENT"] = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00";
        runNamed("unsampled");
        QCOMPARE(flush(), 0);
        QCOMPARE(couriers(), 1U);
        QCOMPARE(m_collector->spans(), Json::Array{m_collector->span("run during")});

        m_home->output({"telemetry", "off"});
        QCOMPARE(couriers(), 0U);
        VERIFY_CONTAINS(m_home->nodgate({"telemetry", "export", "before"}).err, "no collector is set");
        m_home->output({"telemetry", "export", "before", "--endpoint", m_collector->url() + "/v1/traces"});
        QCOMPARE(m_collector->span("run before")["traceId"].str().size(), 32U);
        m_collector->status = 503;
        QCOMPARE(m_home->nodgate({"telemetry", "export", "before", "--endpoint", m_collector->url()}).status,
                 1);
    }

    void aStuckCourierHoldsUpNoRunAndAKilledOneLosesNothing() {
        configure({"--decisions", "off"});
        m_collector->status = 0;
        runNamed("first");
        test::await([&] { return !m_collector->server().requests().empty(); }, "the courier's request");
        // Frozen, it cannot even time out, so a run that waited for it would never end.
        const pid_t courier = m_home->worker("nodgate-courier");
        ::kill(courier, SIGSTOP);
        runNamed("second");
        QVERIFY(spansStatus()["backlog"].integer() > 0);
        ::kill(courier, SIGKILL);
        m_collector->status = 200;
        test::await([&] { return spansStatus()["backlog"].integer() == 0; }, "a new courier");
        QCOMPARE(spansStatus()["sent"], Json(2));
        QVERIFY(m_collector->span("run second").has("spanId"));
    }

    void anOutageAndARestartLoseNothing() {
        configure({"--decisions", "off"});
        runNamed("removed");
        QCOMPARE(flush(), 0);
        // The next run's receipts must not take the places of these, which the courier has passed.
        m_home->output({"rm", "removed"});
        m_collector->status = 503;
        runNamed("late");
        QCOMPARE(flush(), 1);
        VERIFY_CONTAINS(m_home->output({"telemetry", "status"}), "/v1/traces answered 503");
        m_home->output({"daemon", "stop"});

        const std::size_t tries = m_collector->server().requests().size();
        m_home->output({"daemon", "start"});
        test::await([&] { return m_collector->server().requests().size() > tries; }, "a try");
        m_collector->status = 200;
        test::await([&] { return spansStatus()["backlog"].integer() == 0; }, "a retry");
        QVERIFY(m_collector->span("run late").has("spanId"));
        QCOMPARE(m_collector->spans().size(), 2U);
        COMPARE_TEXT(spansStatus()["error"].str(), "");
    }

    void whatTheCollectorCallsMalformedIsDroppedAndCounted() {
        configure();
        m_collector->status = 400;
        runNamed("refused");
        test::await([&] { return spansStatus()["dropped"] == Json(1); }, "the drop");
        m_collector->status = 200;
        runNamed("next");
        QCOMPARE(flush(), 0);
        QCOMPARE(m_collector->spans(), Json::Array{m_collector->span("run next")});
    }

    void headersComeFromTheKeyringAndAFileOverVerifiedTls() {
        const test::Desktop desktop(*m_home);
        const std::string value = "kept-in-the-keyring-0815";
        m_collector = std::make_unique<Sink>(localserver::Options{.tlsHosts = {"127.0.0.1"}});
        m_home->write("project/team.txt", "\xEF\xBB\xBF"
                                          "blue\r\n");
        configure({"--decisions", "off", "--header", "Authorization=Bearer ${secret:OTLP}", "--header",
                   "X-Team=${file:team.txt}"});
        runNamed("one");
        VERIFY_CONTAINS(m_home->nodgate({"telemetry", "flush"}).out, "nodgate secret set OTLP");
        m_home->nodgate({"secret", "set", "OTLP"}, value);
        VERIFY_CONTAINS(m_home->nodgate({"telemetry", "flush"}).out, "certificate");
        QVERIFY(m_collector->server().requests().empty());

        configure({"--trust", m_home->write("ca.pem", m_collector->server().caPem())});
        QCOMPARE(flush(), 0);
        COMPARE_TEXT(m_collector->taken().at(0).header("Authorization"), "Bearer " + value);
        COMPARE_TEXT(m_collector->taken().at(0).header("X-Team"), "blue");
        VERIFY_LACKS(m_home->output({"telemetry", "status", "--json"}), value);

        const Sink other;
        m_home->output({"telemetry", "export", "one", "--endpoint", other.url()});
        COMPARE_TEXT(other.taken().at(0).header("Authorization"), "");
    }

    void eventsAreAppendedAsTheyArePrintedAndTheFileMayBeRotated() {
        const fs::path file = m_home->path() / "events.jsonl";
        m_home->output({"telemetry", "set", "--ocsf-file", file});
        const Sink api({.tlsHosts = {"api.test"}});
        m_home->run("curl -s https://api.test/a",
                    {"--name", "first", "--policy",
                     m_home->policy({{"api.test", &api.server()}}, {}, "  default: allow")});
        QCOMPARE(flush(), 0);
        const std::string lines = m_home->output({"events", "first", "--ocsf"});
        COMPARE_TEXT(readFile(file, 1 << 20), lines);
        QCOMPARE(split(trimmed(lines), '\n').size(), m_home->events("first").size());
        VERIFY_CONTAINS(lines, R"("http_response":{"code":200,)");

        fs::rename(file, m_home->path() / "events.1");
        runNamed("second");
        QCOMPARE(flush(), 0);
        COMPARE_TEXT(readFile(file, 1 << 20), m_home->output({"events", "second", "--ocsf"}));
    }

    void anEmptyValueUnsetsOneSetting() {
        configure({"--service", "mine", "--ocsf-file", m_home->path() / "events.jsonl"});
        const Json fewer = Json::parse(m_home->output(
            {"telemetry", "set", "--ocsf-file", "", "--service", "", "--trust", "", "--json"}));
        COMPARE_TEXT(fewer["ocsf_file"].str(), "");
        COMPARE_TEXT(fewer["service"].str(), "nodgate");
        QVERIFY(!fewer["endpoint"].str().empty());
        const Json none = Json::parse(m_home->output({"telemetry", "set", "--endpoint=", "--json"}));
        QVERIFY(none["deliveries"].items().empty());
        QCOMPARE(m_home->nodgate({"telemetry", "set", "--decisions", ""}).status, 2);
    }

    void aBadFileIsNamedAndKeepsTheBacklog() {
        configure({"--decisions", "off"});
        const fs::path file = m_home->paths().config / "telemetry.yaml";
        const std::string good = readFile(file, 4096);
        QCOMPARE(m_home->nodgate({"telemetry", "set", "--endpoint", "localhost:4318"}).status, 2);
        COMPARE_TEXT(readFile(file, 4096), good);

        m_home->output({"daemon", "stop"});
        writeFile(file, replaced(good, "endpoint", "endpiont"));
        runNamed("meanwhile");
        const test::Outcome status = m_home->nodgate({"telemetry", "status"});
        QCOMPARE(status.status, 2);
        VERIFY_CONTAINS(status.err, "telemetry.yaml:3");
        writeFile(file, ""); // As an editor leaves it for a moment.
        QCOMPARE(flush(), 2);
        writeFile(file, good);
        QCOMPARE(flush(), 0);
        QVERIFY(m_collector->span("run meanwhile").has("spanId"));
    }
};

NODGATE_TEST(TelemetryTest, "telemetry")
#include "telemetry_test.moc"
