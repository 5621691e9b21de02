#include "core/base/text.h"
#include "core/rpc/client.h"
#include "core/rpc/control_socket.h"
#include "tests/harness/sink.h"
#include "tests/teams/flows.h"

using namespace nodgate;

/// otel-tui is the OpenTelemetry Collector with an exporter that draws on a terminal. A nodgate of its
/// own gives it one, and the test reads the screen.
class CollectorTest : public QObject {
    Q_OBJECT

    static constexpr const char* collector = NODGATE_BUILD_DIR "/collector/bin/otel-tui";

    static std::string freePort() { return std::to_string(localserver::Server(test::serve).port()); }

    /// Waits for all of `texts`, since a screen may be read while half of it is drawn. The collector
    /// does not redraw for data that arrives during a draw, but does for a key: `redraw` presses one.
    static std::string awaitScreen(const test::Home& viewer, const std::vector<std::string>& texts,
                                   const std::function<void()>& redraw = {}) {
        std::string screen;
        test::await(
            [&] {
                if (redraw) {
                    redraw();
                }
                screen = viewer.output({"screen", "collector"});
                return std::ranges::all_of(
                    texts, [&](const std::string& text) { return screen.find(text) != std::string::npos; });
            },
            join(texts, ", ") + " on the collector's screen");
        return screen;
    }

    /// How far the timeline indents a span.
    static int depthOf(const std::string& screen, const std::string& name) {
        for (const std::string& line : split(screen, '\n')) {
            if (const std::size_t at = line.find(name);
                at != std::string::npos && line.find("name: " + name) == std::string::npos) {
                return static_cast<int>(QString::fromStdString(line.substr(0, at)).size());
            }
        }
        throw refused("no " + name + " in\n" + screen);
    }

private Q_SLOTS:
    void aRealCollectorShowsAWorkflowAsOneTree() {
        if (!fs::exists(collector)) {
            QSKIP("There is no collector. Install micromamba, then run `installers/quickstart.sh test`.");
        }
        test::Home viewer;
        const std::string port = freePort();
        viewer.environment["AUTH_TOKEN"] = "the-collectors-token";
        viewer.output({"run", "--detach", "--runtime", "host", "--name", "collector", "--", collector,
                       "--host", "127.0.0.1", "--http", port, "--grpc", "0", "--disable-internal-metrics"});
        rpc::Client terminal(rpc::connectOrStartDaemon(viewer.paths()), "cli");
        terminal.call("terminal.resize", Json::object({{"run", "collector"}, {"rows", 70}, {"cols", 240}}));

        const test::Flows user;
        const test::Home& home = user.home;
        const test::Sink api({.tlsHosts = {"api.test"}});
        const test::Sink receiver;
        const std::string endpoint = "http://127.0.0.1:" + port;
        const std::string policy =
            home.policy({{"api.test", &api.server()}}, {}, "  rules: [{host: api.test, verdict: allow}]");
        home.output({"telemetry", "set", "--endpoint", endpoint, "--header", "Authorization=Bearer wrong"});
        home.output({"webhook", "add", receiver.url(), "--events",
                     "approval.waiting,approval.answered,workflow.ended"});
        user.detach(
            "nodes:\n"
            "  write:\n"
            "    command: curl -s https://api.test/; nodgate mcp call send_message to=review text=SEALED\n"
            "    policy: " +
            policy +
            "\n"
            "  review: {command: nodgate mcp call read_messages, needs: write}\n"
            "  consent: {gate: 'Publish?', needs: review}\n");
        test::await([&] { return !receiver.taken().empty(); }, "word of the gate");
        home.output({"approve", Json::parse(receiver.taken()[0].body)["data"]["approval"].str()});
        home.output({"workflow", "wait", "flow"});
        test::await(
            [&] {
                return home.nodgate({"telemetry", "flush"}).out.find("answered 401") != std::string::npos;
            },
            "the collector's refusal");
        home.output({"telemetry", "set", "--header", "Authorization=Bearer the-collectors-token"});
        home.output({"telemetry", "flush"});

        const auto press = [&](const char* keys) {
            terminal.call("terminal.write", Json::object({{"run", "collector"}}), keys);
        };
        const auto pressF12 = [&] { press("\x1b[24~"); };
        awaitScreen(viewer, {"workflow flow"}, pressF12);
        viewer.output({"send", "collector", ""});
        const std::string timeline =
            awaitScreen(viewer, {"Trace Timeline", user.show()["trace_id"].str(), "node write",
                                 "node consent", "GET api.test", "send message", "receive message"});
        const auto depth = [&](const char* name) {
            return depthOf(timeline, name) - depthOf(timeline, "node write");
        };
        QCOMPARE(depth("node consent"), 0);
        QCOMPARE(depth("GET api.test"), 2);
        QCOMPARE(depth("send message"), 2);
        QCOMPARE(depth("receive message"), 3);

        press("\x1b");
        awaitScreen(viewer, {"Filter by service or span name"});
        press("\t\t");
        awaitScreen(viewer, {"allow GET https://api.test/"}, pressF12);

        const test::Sink again;
        home.output({"telemetry", "export", "flow", "--endpoint", again.url()});
        QCOMPARE(again.span("node write")["parentSpanId"], again.span("workflow flow")["spanId"]);
        VERIFY_CONTAINS(api.taken().at(0).header("traceparent"), again.span("GET api.test")["spanId"].str());
        const std::string events = home.output({"events", "flow", "--ocsf"});
        VERIFY_CONTAINS(events, R"("event_code":"node.end")");
        VERIFY_CONTAINS(events, R"("event_code":"message")");

        test::await([&] { return receiver.taken().size() == 3; }, "word of the end");
        COMPARE_TEXT(Json::parse(receiver.taken()[1].body)["data"]["node"].str(), "consent");
        COMPARE_TEXT(Json::parse(receiver.taken()[2].body)["data"]["state"].str(), "succeeded");
    }
};

NODGATE_TEST(CollectorTest, "collector")
#include "collector_test.moc"
