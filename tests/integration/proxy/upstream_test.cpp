#include "tests/integration/proxy/agent.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

using namespace nodgate;
using namespace nodgate::test;

class UpstreamTest : public QObject {
    Q_OBJECT

    /// Holds a port on ::1 without listening, so that connections to it are refused.
    static Fd refuseOnV6(std::uint16_t port) {
        Fd socket(::socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const sockaddr_in6 address{
            .sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
        // On a machine with no IPv6 this fails, and so do the connections.
        std::ignore = ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
        return socket;
    }

private Q_SLOTS:
    void sharesConnectionsAmongClientsButNotAmongHosts() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        for (int round = 0; round < 3; ++round) {
            COMPARE_TEXT(gate.curl({"https://api.test/"}).out, "GET / ");
        }
        QCOMPARE(server.connections(), 1U);
        COMPARE_TEXT(gate.curl({"https://other.test/"}).out, "GET / ");
        QCOMPARE(server.connections(), 2U);
    }

    void getsPastAConnectionThatClosedUnnoticed() {
        localserver::Server server(echoRequest, overTls);
        GateHost gate(settingsFor(server));
        gate.holdAll();
        Agent agent(gate);
        agent.secure();
        for (const std::string method : {"GET", "POST", "GET"}) {
            agent.send(requestText(method, "/", "", "x"));
            const Json request = gate.next("request").head;
            // The gate wakes to the verdict first, and only then to the news of its idle connection.
            ::kill(gate.pid(), SIGSTOP);
            ::waitpid(gate.pid(), nullptr, WUNTRACED);
            gate.answer(request, true);
            server.dropConnections();
            ::kill(gate.pid(), SIGCONT);
            QCOMPARE(agent.read().body, method + " / x");
        }
        QCOMPARE(server.requests().size(), 3U);
    }

    void repeatsOnlyIdempotentRequestsThatMayHaveBeenSeen() {
        for (const bool orderly : {true, false}) {
            std::atomic<int> count = 0;
            const auto dropEverySecond = [&](const localserver::Request&, localserver::Responder& responder) {
                if (++count % 2 == 1) {
                    responder.reply(200, "");
                } else if (orderly) {
                    responder.close();
                } else {
                    responder.cut();
                }
            };
            localserver::Server server(dropEverySecond, overTls);
            GateHost gate(settingsFor(server));
            Agent agent(gate);
            QCOMPARE(agent.secure().send(requestText("GET", "/first")).read().head.status, 200);
            QCOMPARE(agent.send(requestText("GET", "/twice")).read().head.status, 200);
            QCOMPARE(count, 3);
            const Reply reply = agent.send(requestText("POST", "/once", "", "x")).read();
            QCOMPARE(reply.head.status, 502);
            VERIFY_CONTAINS(reply.json()["remedy"].str(), "may have acted");
            QCOMPARE(count, 4);
        }
    }

    void refusesServersThatDoNotProveTheirName() {
        localserver::Server server(echoRequest, {.tlsHosts = {"api.test"}});
        GateHost untrusting({.policy = policyFor(server.port())});
        const Json unknown = Json::parse(untrusting.curl({"https://api.test/"}).out);
        VERIFY_CONTAINS(unknown["reason"].str(), "certificate is not trusted");
        VERIFY_CONTAINS(unknown["remedy"].str(), "network.trust");
        QCOMPARE(untrusting.next("result").head["status"].integer(), 0);

        GateHost trusting(settingsFor(server));
        COMPARE_TEXT(trusting.curl({"https://api.test/"}).out, "GET / ");
        VERIFY_CONTAINS(trusting.curl({"https://other.test/"}).out, "hostname mismatch");
        QCOMPARE(server.requests().size(), 1U);
    }

    void readsRootsAndHostsFromInsideItsConfinement() {
        localserver::Server server(echoRequest, overTls);
        const Fd firstChoice = refuseOnV6(server.port());
        proxy::Settings settings{.policy = policyFor(server.port())};
        for (policy::Route& route : settings.policy.network.resolve) {
            route.to.host = "localhost";
        }
        const TempDir folder;
        GateHost gate(settings, {"SSL_CERT_FILE=" + folder.write("roots.pem", server.caPem()).string()});
        COMPARE_TEXT(gate.curl({"https://api.test/"}).out, "GET / ");
        VERIFY_CONTAINS(readFile("/proc/" + std::to_string(gate.pid()) + "/status", 1 << 20), "Seccomp:\t2");
    }

    void refusesToStartWithABrokenRoot() {
        for (const char* trust :
             {"not PEM", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"}) {
            VERIFY_CONTAINS(errorOf([&] { GateHost gate({.trust = trust}); }), "network.trust");
        }
    }

    void looksUpOnlyAllowedNamesAndRefusesPrivateAnswers() {
        localserver::Server server(echoRequest);
        std::atomic<int> lookups = 0;
        proxy::Settings settings = settingsFor(server, "  default: ask\n");
        for (policy::Route& route : settings.policy.network.resolve) {
            route.to.host = "inward.test";
        }
        settings.resolver = [&](const std::string&) {
            ++lookups;
            return std::vector{*IpAddress::parse("::ffff:127.0.0.1")};
        };
        GateHost gate(GateHost::InProcess(), settings);
        const auto fetch = [&](const std::string& authority, bool allow) {
            Agent agent(gate);
            agent.connect(authority).send("GET / HTTP/1.1\r\nHost: " + authority + "\r\n\r\n");
            gate.answer(gate.next("request").head, allow);
            return agent.read();
        };
        const std::string inward = "inward.test:" + std::to_string(server.port());
        QCOMPARE(fetch(inward, false).head.status, 403);
        QCOMPARE(lookups, 0);

        // The listed route leaves an idle connection to that very name and port.
        QCOMPARE(fetch("api.test:80", true).head.status, 200);
        QCOMPARE(lookups, 1);
        gate.next("result");
        const Reply refusal = fetch(inward, true);
        QCOMPARE(refusal.head.status, 403);
        COMPARE_TEXT(refusal.json()["rule"].str(), "network.private");
        COMPARE_TEXT(gate.next("result").head["rule"].str(), "network.private");
        QCOMPARE(server.requests().size(), 1U);
        QCOMPARE(server.connections(), 1U);
    }

    void triesEachAddressAndSaysWhyNoneWorks() {
        localserver::Server server(echoRequest);
        const Fd refusing = refuseOnV6(server.port());
        proxy::Settings settings = settingsFor(server);
        for (policy::Route& route : settings.policy.network.resolve) {
            route.to.host = "backend.test";
        }
        std::atomic<int> lookups = 0;
        settings.resolver = [&](const std::string&) {
            if (++lookups == 1) {
                throw refused("no such name");
            }
            std::vector addresses{*IpAddress::parse("::1"), *IpAddress::parse("127.0.0.1")};
            addresses.resize(lookups == 2 ? 1 : 2);
            return addresses;
        };
        GateHost gate(GateHost::InProcess(), settings);
        Agent agent(gate);
        const std::string text = requestText("GET", "http://api.test/");
        COMPARE_TEXT(agent.send(text).read().json()["reason"].str(),
                     "cannot look up backend.test: no such name");
        VERIFY_CONTAINS(agent.send(text).read().json()["reason"].str(), "cannot connect to backend.test");
        QCOMPARE(agent.send(text).read().head.status, 200);
    }

    void givesUpOnAServerThatNeverShakesHands() {
        const Fd mute = localserver::listenOnLoopback();
        proxy::Settings settings{.policy = policyFor(localserver::portOf(mute.get()))};
        settings.limits.greetingTime = std::chrono::seconds(1);
        GateHost gate(GateHost::InProcess(), settings);
        const Reply reply = Agent(gate).send(requestText("GET", "https://api.test/")).read();
        QCOMPARE(reply.head.status, 502);
        VERIFY_CONTAINS(reply.json()["reason"].str(), "took too long");
    }
};

NODGATE_TEST(UpstreamTest, "upstream")
#include "upstream_test.moc"
