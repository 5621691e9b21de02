#include "core/base/text.h"
#include "core/http/events.h"
#include "tests/integration/proxy/agent.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

class InwardTest : public QObject {
    Q_OBJECT

    /// Replies with the request's target as the script says.
    static void serve(const localserver::Request& request, localserver::Responder& responder) {
        const std::string padding(600 << 10, '\n');
        if (request.target == "/page") {
            responder.reply(200, "<p>" + attack + "</p>", {{"Content-Type", "text/html"}});
        } else if (request.target == "/long") {
            responder.reply(200, padding + attack + padding, {{"Content-Type", "text/plain"}});
        } else if (request.target == "/packed") {
            responder.reply(200, packedAttack, {{"Content-Encoding", "gzip"}});
        } else if (request.target == "/mislabelled") {
            responder.reply(200, attack + padding, {{"Content-Type", "image/png"}});
        } else if (request.target == "/unknown") {
            responder.reply(200, "text", {{"Content-Encoding", "secret-sauce"}});
        } else if (request.target == "/bomb") {
            responder.reply(200, bomb, {{"Content-Encoding", "gzip"}, {"Content-Type", "text/plain"}});
        } else if (request.target == "/clean") {
            responder.reply(200, padding, {{"Content-Type", "text/plain"}});
        } else if (request.target == "/binary") {
            responder.beginStream(200, {{"Content-Type", "application/octet-stream"}});
            responder.chunk(std::string(4096, '\0') + "mark");
            responder.pause(std::chrono::minutes(1));
        } else {
            responder.beginStream(200, {{"Content-Type", "text/event-stream"}});
            responder.chunk("data: first\n\ndata: " + attack.substr(0, 12));
            responder.chunk(attack.substr(12) + "\n\ndata: last\n\n");
        }
    }

    static proxy::Settings with(const localserver::Server& server, const std::string& mode) {
        return settingsFor(server, "  default: allow\ninspect: {injection: " + mode + "}\n");
    }

    static Reply get(const GateHost& gate, const std::string& target) {
        return Agent(gate).secure().send(requestText("GET", target)).read();
    }

    static inline std::string packedAttack;
    static inline std::string bomb;

private Q_SLOTS:
    void initTestCase() {
        packedAttack = gzipped(attack);
        bomb = gzipped(std::string(1 << 20, ' '));
    }

    void warnsAndPasses() {
        localserver::Server server(serve, overTls);
        GateHost gate(with(server, "warn"));
        for (const char* target : {"/page", "/long", "/packed", "/mislabelled", "/events"}) {
            const Reply reply = get(gate, target);
            QVERIFY(reply.complete && reply.head.status == 200);
            const Json finding = gate.next("finding").head;
            COMPARE_TEXT(finding["url"].str(), "https://api.test" + std::string(target));
            COMPARE_TEXT(finding["findings"].items().at(0)["kind"].str(), "injection");
            QCOMPARE(finding["parent"], gate.next("request").head["id"]);
        }
        QCOMPARE(get(gate, "/packed").body, packedAttack);
    }

    void holdsTextAndDenies() {
        localserver::Server server(serve, overTls);
        GateHost gate(with(server, "deny"));
        for (const char* target : {"/page", "/long", "/packed", "/mislabelled", "/unknown"}) {
            const Reply reply = get(gate, target);
            QCOMPARE(reply.head.status, 403);
            COMPARE_TEXT(reply.json()["rule"].str(), "inspect.injection");
            COMPARE_TEXT(gate.nextWith("deny").head["kind"].str(), "response");
        }
        QCOMPARE(get(gate, "/clean").body.size(), 600U << 10);
        Agent downloader(gate);
        QVERIFY(downloader.secure().send(requestText("GET", "/binary")).waitFor("mark"));

        const Reply events = get(gate, "/events");
        COMPARE_TEXT(events.body, "data: first\n\n");
        QVERIFY(!events.complete);
    }

    void showsWhatItAsksAbout() {
        localserver::Server server(serve, overTls);
        GateHost gate(with(server, "ask"));
        Agent agent(gate);
        agent.secure().send(requestText("GET", "/packed"));
        const rpc::Message ask = gate.nextWith("ask");
        QCOMPARE(ask.body, attack);
        gate.answer(ask.head, true);
        QCOMPARE(agent.read().body, packedAttack);
    }

    void neverPassesSilentlyWhatItCannotRead() {
        localserver::Server server(serve, overTls);
        for (const auto& [mode, target] :
             {std::pair{"warn", "/bomb"}, {"warn", "/unknown"}, {"ask", "/clean"}}) {
            proxy::Settings settings = with(server, mode);
            settings.limits.heldBytes = 400 << 10;
            GateHost gate(GateHost::InProcess(), settings);
            Agent agent(gate);
            agent.secure().send(requestText("GET", target));
            const Json ask = gate.nextWith("ask").head;
            COMPARE_TEXT(ask["findings"].items().at(0)["kind"].str(), "unscannable");
            gate.answer(ask, true);
            QVERIFY(agent.read().complete);
        }
    }

    void splitsEventsTheSameHoweverTheyArrive() {
        std::mt19937 random(7);
        for (const std::string end : {"\n", "\r\n", "\r"}) {
            const std::string stream = replaced("data: a\ndata:b\n\nid: 1\ndata: c\n\n", "\n", end);
            for (int round = 0; round < 200; ++round) {
                http::EventSplitter splitter;
                std::string passed;
                std::string data;
                for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
                    size = 1 + random() % 6;
                    splitter.feed(stream.substr(at, size));
                    while (const auto event = splitter.next()) {
                        passed += *event;
                        data += *event == "\n" ? "" : http::eventData(*event) + "|";
                    }
                }
                QCOMPARE(passed, stream);
                COMPARE_TEXT(data, "a\nb|c|");
            }
        }
    }
};

NODGATE_TEST(InwardTest, "inward")
#include "inward_test.moc"
