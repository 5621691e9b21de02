#include "core/tls/interceptor.h"
#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

class TlsTest : public QObject {
    Q_OBJECT

    /// Runs a handshake in memory, and says how it went for the client.
    static std::string meet(tls::Connector& connector, tls::Interceptor& interceptor,
                            const std::string& host) {
        const auto client = connector.connect(host);
        const auto server = interceptor.accept(host);
        std::string toClient;
        std::string toServer;
        std::string plain;
        for (int flight = 0; flight < 3; ++flight) {
            client->receive(std::exchange(toClient, {}), plain, toServer);
            server->receive(std::exchange(toServer, {}), plain, toClient);
        }
        if (client->state() != tls::Session::State::Open) {
            return "failed: " + client->failure();
        }
        return client->resumed() ? "resumed" : "verified";
    }

private Q_SLOTS:
    void issuesCertificatesThatPassStrictChecks() {
        GateHost gate({});
        const std::string longName = std::string(60, 'a') + "." + std::string(60, 'b') + ".test";
        for (const std::string& host :
             std::vector<std::string>{"api.test", "a_b.test", longName, "127.0.0.1", "::1"}) {
            Agent agent(gate);
            const bool verified = agent.connect(Endpoint{host, 443}.toString()).startTls(host);
            QVERIFY2(verified, (host + ": " + agent.wire().session()->failure()).c_str());
        }
    }

    void refusesAServerNameThatIsNotTheTunnels() {
        GateHost gate({});
        QVERIFY(!Agent(gate).connect("api.test:443").startTls("other.test"));
        const Json rejected = gate.next("rejected").head;
        COMPARE_TEXT(rejected["rule"].str(), "tls.handshake");
        VERIFY_CONTAINS(rejected["reason"].str(), "other.test");
        COMPARE_TEXT(rejected["target"].str(), "api.test:443");
    }

    void speaksTls12AndOffersOnlyHttp1() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        COMPARE_TEXT(
            gate.curl({"--tls-max", "1.2", "--http2", "-w", "%{http_version}", "https://api.test/"}).out,
            "GET / 1.1");
    }

    void hasItsOwnAuthorityUnlessItReplacesAGate() {
        GateHost first({});
        GateHost unrelated({});
        GateHost successor(
            {.caCert = first.ready()["ca_cert"].str(), .caKey = first.ready()["ca_key"].str()});
        tls::Connector connector(first.ready()["ca_cert"].str(), tls::Roots::GivenStrictly);
        QVERIFY(!Agent(unrelated).connect("api.test:443").wire().startTls(connector.connect("api.test")));
        QVERIFY(Agent(successor).connect("api.test:443").wire().startTls(connector.connect("api.test")));

        const proxy::Settings mismatched{.caCert = first.ready()["ca_cert"].str(),
                                         .caKey = unrelated.ready()["ca_key"].str()};
        VERIFY_CONTAINS(errorOf([&] { GateHost gate(mismatched); }), "certificate authority");
    }

    void resumesSessionsOfTheHostsThatItRemembers() {
        tls::Interceptor interceptor{tls::Authority()};
        tls::Connector connector(interceptor.authority().certificatePem(), tls::Roots::GivenStrictly);
        COMPARE_TEXT(meet(connector, interceptor, "old.test"), "verified");
        COMPARE_TEXT(meet(connector, interceptor, "busy.test"), "verified");
        COMPARE_TEXT(meet(connector, interceptor, "busy.test"), "resumed");
        for (std::size_t host = 1; host < tls::Interceptor::cachedHosts; ++host) {
            interceptor.accept("host" + std::to_string(host) + ".test");
        }
        COMPARE_TEXT(meet(connector, interceptor, "busy.test"), "resumed");
        COMPARE_TEXT(meet(connector, interceptor, "old.test"), "verified");
    }
};

NODGATE_TEST(TlsTest, "tls")
#include "tls_test.moc"
