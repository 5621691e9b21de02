#include "core/http/websocket.h"
#include "tests/integration/proxy/agent.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;
using http::Opcode;
using http::Side;

class WebSocketTest : public QObject {
    Q_OBJECT

    /// Empty, with the opcode Continuation, where the connection ends first.
    static http::SocketMessage receive(localserver::Wire& wire, Side writer = Side::Server) {
        http::SocketReader reader(writer, 64 << 20);
        do {
            std::string_view bytes = wire.input();
            const auto message = reader.read(bytes);
            wire.input().erase(0, wire.input().size() - bytes.size());
            if (message) {
                return *message;
            }
        } while (wire.fill());
        return {Opcode::Continuation};
    }

    void echo(const localserver::Request& request, localserver::Responder& responder) {
        responder.raw("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
                      std::string(request.target == "/deflate" ? "Sec-WebSocket-Extensions: x\r\n" : "") +
                      "\r\n");
        localserver::Wire& wire = responder.takeOver();
        for (auto message = receive(wire, Side::Client); message.opcode != Opcode::Continuation;
             message = receive(wire, Side::Client)) {
            m_heard += message.opcode == Opcode::Close ? 0 : 1;
            wire.write(
                http::frameOf(message.payload == "news" ? http::SocketMessage{Opcode::Text, attack} : message,
                              Side::Server));
        }
    }

    static int open(Agent& agent, const std::string& target = "/") {
        const std::string headers =
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
            "Sec-WebSocket-Extensions: permessage-deflate\r\n";
        return agent.secure().send(requestText("GET", target, headers)).read().head.status;
    }

    static std::string frame(Opcode opcode, const std::string& payload, bool last = true) {
        return http::frameOf({opcode, payload}, Side::Client, last);
    }

    /// Such as "1008 rule: reason".
    static std::string closing(Agent& agent) {
        http::SocketMessage message = receive(agent.wire());
        while (message.opcode == Opcode::Text) {
            message = receive(agent.wire());
        }
        const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(message.payload.at(at)); };
        return std::to_string(byte(0) * 256 + byte(1)) + " " + message.payload.substr(2);
    }

    std::atomic<int> m_heard = 0;
    std::optional<localserver::Server> m_server;

private Q_SLOTS:
    void init() {
        m_server.emplace([this](const auto& request, auto& responder) { echo(request, responder); }, overTls);
        m_heard = 0;
    }

    void passesMessagesAndReportsOnce() {
        GateHost gate(settingsFor(*m_server));
        {
            Agent agent(gate);
            QCOMPARE(open(agent), 101);
            COMPARE_TEXT(m_server->requests().at(0).header("Sec-WebSocket-Extensions"), "");
            agent.send(frame(Opcode::Text, "he", false) + frame(Opcode::Ping, "p") +
                       frame(Opcode::Continuation, "llo"));
            QVERIFY(receive(agent.wire()) == http::SocketMessage(Opcode::Ping, "p"));
            QVERIFY(receive(agent.wire()) == http::SocketMessage(Opcode::Text, "hello"));
            const std::string large(300 << 10, '.');
            QVERIFY(receive(agent.send(frame(Opcode::Binary, large)).wire()).payload == large);
        }
        const Json result = gate.next("result").head;
        QCOMPARE(result["status"].integer(), 101);
        QCOMPARE(result["bytes"].integer(), (300 << 10) + 6);
        VERIFY_LACKS(gate.everything(), "\"parent\"");
        Agent other(gate);
        QCOMPARE(open(other, "/deflate"), 502);
    }

    void closesOnASecretHoweverItIsFramed() {
        const std::string start = accessKey.substr(0, 10);
        const std::string rest = accessKey.substr(10);
        for (const auto& [bytes, passing] :
             {std::pair{frame(Opcode::Text, start, false) + frame(Opcode::Continuation, rest), 0},
              {frame(Opcode::Text, start) + frame(Opcode::Text, rest), 1},
              {frame(Opcode::Ping, accessKey), 0},
              {frame(Opcode::Close, "\x03\xE8" + accessKey), 0}}) {
            init();
            GateHost gate(settingsFor(*m_server));
            Agent agent(gate);
            QCOMPARE(open(agent), 101);
            VERIFY_CONTAINS(closing(agent.send(bytes)), "1008 inspect.secrets: ");
            COMPARE_TEXT(gate.nextWith("deny").head["kind"].str(), "websocket");
            COMPARE_TEXT(gate.next("result").head["rule"].str(), "inspect.secrets");
            VERIFY_LACKS(gate.everything(), rest);
            QTRY_COMPARE_WITH_TIMEOUT(m_heard, passing, 60'000);
        }
    }

    void asksAboutAnInjection() {
        GateHost gate(settingsFor(*m_server, "  default: allow\ninspect: {injection: ask}\n"));
        Agent agent(gate);
        QCOMPARE(open(agent), 101);
        agent.send(frame(Opcode::Text, "news") + frame(Opcode::Text, "news"));
        gate.answer(gate.nextWith("ask").head, true);
        QCOMPARE(receive(agent.wire()).payload, attack);
        gate.answer(gate.nextWith("ask").head, false, "No more.");
        VERIFY_CONTAINS(closing(agent), "1008 inspect.injection: No more.");
    }

    void closesOnFramesThatItCannotRead() {
        GateHost gate(settingsFor(*m_server));
        std::string compressed = frame(Opcode::Text, "x");
        compressed[0] |= 0x40;
        for (const auto& [bytes, code] : {std::pair{compressed, "1002"},
                                          {http::frameOf({Opcode::Text, "bare"}, Side::Server), "1002"},
                                          {frame(Opcode::Continuation, "x"), "1002"},
                                          {frame(Opcode::Ping, "x", false), "1002"},
                                          {frame(Opcode{3}, "x"), "1002"},
                                          {"\x82" + std::string(13, '\xFF'), "1009"}}) {
            Agent agent(gate);
            QCOMPARE(open(agent), 101);
            COMPARE_TEXT(closing(agent.send(bytes)).substr(0, 4), code);
        }
        QCOMPARE(m_heard, 0);
    }

    void isCutByANewPolicy() {
        GateHost gate(settingsFor(*m_server));
        Agent agent(gate);
        QCOMPARE(open(agent), 101);
        gate.change(settingsFor(*m_server, "  default: deny\n"));
        VERIFY_CONTAINS(closing(agent), "1008 network.default");
    }

    void readsTheSameHoweverTheBytesArrive() {
        std::mt19937 random(11);
        for (const std::size_t size : {0, 1, 125, 126, 127, 65535, 65536}) {
            std::string payload(size, ' ');
            std::ranges::generate(payload, [&] { return static_cast<char>(random()); });
            const std::size_t cut = random() % (size + 1);
            const std::string bytes = frame(Opcode::Binary, payload.substr(0, cut), false) +
                                      frame(Opcode::Continuation, payload.substr(cut));
            http::SocketReader reader(Side::Client, size);
            std::optional<http::SocketMessage> message;
            std::string waiting;
            for (std::size_t at = 0, step = 0; at < bytes.size(); at += step) {
                step = 1 + random() % 9;
                std::string_view rest = waiting.append(bytes, at, step);
                message = reader.read(rest);
                waiting = std::string(rest);
            }
            QVERIFY(message == http::SocketMessage(Opcode::Binary, payload));
        }
    }
};

NODGATE_TEST(WebSocketTest, "websocket")
#include "websocket_test.moc"
