#include "core/base/digest.h"
#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class SecretsTest : public QObject {
    Q_OBJECT

    static inline const std::string placeholder = "stand-in-0123";
    static inline const std::string value = "real-value-456789";
    static inline const std::string bearer = "Authorization: Bearer " + placeholder + "\r\n";

    static proxy::Settings withSecret(const localserver::Server& server,
                                      const char* network = "  default: allow\n") {
        proxy::Settings settings = settingsFor(server, network);
        settings.secrets = {{"API_KEY", placeholder, value, {"api.test"}}};
        return settings;
    }

    /// Gives the credentials back in a header, and in the body a byte at a time.
    static void reflect(const localserver::Request& request, localserver::Responder& responder) {
        const std::string credentials = request.header("Authorization");
        responder.beginStream(200, {{"X-Seen", credentials}});
        for (const char byte : credentials + " real") {
            responder.chunk({&byte, 1});
            responder.pause(std::chrono::milliseconds(1));
        }
    }

private Q_SLOTS:
    void swapsInHeadersOnlyAndMasksTheReply() {
        localserver::Server server(reflect, overTls);
        GateHost gate(withSecret(server));
        const std::string text =
            requestText("POST", "/" + placeholder, bearer + "Accept-Encoding: gzip\r\n", placeholder);
        const Reply reply = Agent(gate).secure().send(text).read();
        const std::string masked = "Bearer " + std::string(value.size(), '*');
        QCOMPARE(reply.header("X-Seen"), masked);
        QCOMPARE(reply.body, masked + " real");

        const localserver::Request received = server.requests().at(0);
        QCOMPARE(received.header("Authorization"), "Bearer " + value);
        COMPARE_TEXT(received.header("Accept-Encoding"), "identity");
        QCOMPARE(received.target + received.body, "/" + placeholder + placeholder);
        COMPARE_TEXT(gate.next("request").head["secrets"].dump(), R"(["API_KEY"])");
        gate.next("result");
        VERIFY_LACKS(gate.everything(), value);
    }

    void swapsInsideBasicCredentials() {
        localserver::Server server(reflect, overTls);
        GateHost gate(withSecret(server));
        const std::string sent = toBase64("git:" + value);
        QCOMPARE(gate.curl({"-u", "git:" + placeholder, "https://api.test/"}).out,
                 "Basic " + std::string(sent.size(), '*') + " real");
        QCOMPARE(server.requests().at(0).header("Authorization"), "Basic " + sent);
    }

    void swapsForNoOtherHostAndNeverInTheClear() {
        for (const bool secure : {true, false}) {
            localserver::Server server(echoRequest, secure ? overTls : localserver::Options());
            GateHost gate(withSecret(server));
            gate.curl({"--oauth2-bearer", placeholder, "-H", "Accept-Encoding: gzip",
                       secure ? "https://other.test/" : "http://api.test/"});
            QCOMPARE(server.requests().at(0).header("Authorization"), "Bearer " + placeholder);
            COMPARE_TEXT(server.requests().at(0).header("Accept-Encoding"), "gzip");
            COMPARE_TEXT(gate.next("request").head["secrets"].dump(), "[]");
        }
    }

    void refusesACompressedReplyThatItCannotMask() {
        const std::string packed = gzipped("packed");
        const auto compress = [&](const localserver::Request&, localserver::Responder& responder) {
            responder.reply(200, packed, {{"Content-Encoding", "identity"}, {"Content-Encoding", "GZIP"}});
        };
        localserver::Server server(compress, overTls);
        GateHost gate(withSecret(server));
        Agent agent(gate);
        const Reply reply = agent.secure().send(requestText("GET", "/", bearer)).read();
        QCOMPARE(reply.head.status, 502);
        VERIFY_LACKS(reply.body, packed);
        COMPARE_TEXT(gate.next("result").head["rule"].str(), "secrets.compressed");
        QCOMPARE(agent.send(requestText("GET", "/")).read().body, packed);
    }

    void keepsTheStartOfASecretBackWhenTheReplyIsCut() {
        const auto cutShort = [](const localserver::Request&, localserver::Responder& responder) {
            responder.beginStream(200);
            responder.chunk("key=" + value.substr(0, value.size() - 1));
            responder.close();
        };
        localserver::Server server(cutShort, overTls);
        GateHost gate(withSecret(server));
        COMPARE_TEXT(Agent(gate).secure().send(requestText("GET", "/", bearer)).read().body, "key=");
    }

    void tellsTheDaemonNoValueThatTheAgentKnows() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(withSecret(server, "  default: ask\n"));
        Agent agent(gate);
        agent.secure().send(
            requestText("POST", "/" + value, "X-Key: " + value + "\r\n", std::string(65'526, 'x') + value));
        QCOMPARE(gate.next("request").head["url"].str(),
                 "https://api.test/" + std::string(value.size(), '*'));
        Agent(gate).send(requestText("GET", "/" + value)).read();
        gate.next("rejected");
        VERIFY_LACKS(gate.everything(), value.substr(0, 10));
    }

    void refusesToStartWithAValueThatWouldBreakAHeader() {
        const std::string error = errorOf([] {
            GateHost gate({.secrets = {{"API_KEY", placeholder, value + "\n", {"api.test"}}}});
        });
        VERIFY_CONTAINS(error, "API_KEY holds a line break");
        VERIFY_LACKS(error, value);
    }
};

NODGATE_TEST(SecretsTest, "secrets")
#include "secrets_test.moc"
