#include "tests/harness/sink.h"

using namespace nodgate;

class TracingTest : public QObject {
    Q_OBJECT

    static inline const std::string trace = "0af7651916cd43dd8448eb211c80319c";
    static inline const std::string caller = "00-" + trace + "-b7ad6b7169203331-01";
    static inline const std::string foreign = "00-11111111111111111111111111111111-2222222222222222-01";

    std::unique_ptr<test::Home> m_home;
    std::unique_ptr<test::Sink> m_api;

    static std::string get(const std::string& options = {}) {
        return "curl -s " + options + " https://api.test/; ";
    }

    test::Outcome run(const std::string& script, std::vector<std::string> options = {}) {
        options.insert(options.end(),
                       {"--policy", m_home->policy({{"api.test", &m_api->server()}},
                                                   "inspect: {secrets: deny}", "  default: allow")});
        return m_home->run(script, options);
    }

    std::string header(std::size_t request, const char* name = "traceparent") {
        return m_api->taken().at(request).header(name);
    }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<test::Home>();
        m_api = std::make_unique<test::Sink>(localserver::Options{.tlsHosts = {"api.test"}});
    }

    void cleanup() { m_home.reset(); }

    void theCallersTraceReachesTheRunItsReceiptsAndItsRequests() {
        m_home->environment["TRACEPARENT"] = caller;
        const std::string out = run("echo \"[$TRACEPARENT]\"; " + get() + get()).out;
        const std::string id = m_home->lastRun();
        const Json span = m_home->show(id)["trace"];
        COMPARE_TEXT(span["trace_id"].str(), trace);
        COMPARE_TEXT(span["parent_id"].str(), "b7ad6b7169203331");
        VERIFY_CONTAINS(out, "[00-" + trace + "-" + span["span_id"].str() + "-01]");
        QCOMPARE(m_home->events(id, "start").at(0)["detail"]["trace"], span);
        for (const std::size_t index : {0, 1}) {
            const Json request = m_home->events(id, "http").at(index)["detail"]["trace"];
            QCOMPARE(request["parent_id"], span["span_id"]);
            COMPARE_TEXT(header(index), "00-" + trace + "-" + request["span_id"].str() + "-01");
        }
        QVERIFY(header(0) != header(1));

        m_home->environment.erase("TRACEPARENT");
        m_home->output({"run", "--resume", id});
        QCOMPARE(m_home->show(id)["trace"]["parent_id"], span["span_id"]);
        VERIFY_CONTAINS(header(2), trace);
    }

    void anAgentsOwnHeaderStaysWhereItIsOfTheTraceOrSigned() {
        m_home->environment["TRACEPARENT"] = caller;
        const std::string own = "00-" + trace + "-00f067aa0ba902b7-01";
        const std::string token = "ghp_" + std::string("R7dKq2LmZx9TbVw4NcYe8HsJu3PaGf6i1oXy");
        run(get("-H 'TraceParent: " + own + "' -H 'tracestate: a=1'") +
            get("-H 'traceparent: " + foreign + "' -H 'tracestate: a=1'") +
            get("-H 'traceparent: " + foreign + "' --aws-sigv4 aws:amz:eu:s3 --user name:word") +
            get("-H 'traceparent: " + own + "' -H 'traceparent: " + foreign + "'") +
            get("-H 'traceparent: 01-" + trace + "-00f067aa0ba902b7-01-" + token + "'"));
        const std::vector<Json> receipts = m_home->events(m_home->lastRun(), "http");
        COMPARE_TEXT(header(0) + header(0, "tracestate"), own + "a=1");
        COMPARE_TEXT(receipts.at(0)["detail"]["trace"]["parent_id"].str(), "00f067aa0ba902b7");
        VERIFY_CONTAINS(header(1), receipts.at(1)["detail"]["trace"]["span_id"].str());
        COMPARE_TEXT(header(1, "tracestate"), "");
        VERIFY_CONTAINS(header(2, "Authorization"), "traceparent");
        COMPARE_TEXT(header(2), foreign);
        VERIFY_CONTAINS(header(3), receipts.at(3)["detail"]["trace"]["span_id"].str());
        // The header is inspected like any other.
        COMPARE_TEXT(receipts.at(4)["verdict"].str(), "deny");
        QCOMPARE(m_api->taken().size(), 4U);
    }

    void anUntracedRunIsLeftAlone() {
        m_home->environment["TRACEPARENT"] = "00-" + trace + "-0000000000000000-01";
        const test::Outcome outcome =
            run("echo \"[$TRACEPARENT]\"; " + get() + get("-H 'traceparent: mine'"));
        VERIFY_CONTAINS(outcome.err, "TRACEPARENT is ignored");
        VERIFY_CONTAINS(outcome.out, "[]");
        QVERIFY(!m_home->show(m_home->lastRun()).has("trace"));
        QCOMPARE(m_api->taken().at(0).headers.size(), 3U); // Host, User-Agent and Accept.
        COMPARE_TEXT(header(1), "mine");

        run(get(), {"--trace"});
        const Json span = m_home->show(m_home->lastRun())["trace"];
        COMPARE_TEXT(span["parent_id"].str(), "");
        QVERIFY(header(2).starts_with("00-" + span["trace_id"].str() + "-"));
    }
};

NODGATE_TEST(TracingTest, "tracing")
#include "tracing_test.moc"
