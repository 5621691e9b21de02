#include "tests/remote/far_user.h"

#include <latch>

using namespace nodgate;

/// What the daemon and the gate do here takes effect there.
class RemoteControlsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRewindReachesTheFarFiles() {
        const test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        const std::string run =
            home.start("echo one >made; echo up; read line; ls; cat README.md >/dev/null", test::overSsh());
        home.awaitOutput(run, "up\n");
        home.output({"rewind", run, "1"});
        home.output({"send", run, ""});
        home.output({"wait", run});
        COMPARE_TEXT(home.output({"transcript", run}), "up\n\nREADME.md\n");
    }

    void aReplyThatIsCutUpstreamIsAnErrorThereToo() {
        const test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        std::latch seen(1);
        // With no length and no TLS, only the connection's reset can tell.
        const localserver::Server server(
            [&seen](const localserver::Request&, localserver::Responder& responder) {
                responder.raw("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nthe first part\n");
                seen.wait();
                responder.cut();
            });
        const fs::path policy = home.write(
            "policy.yaml", "network:\n  default: allow\n  resolve: {\"api.test:80\": \"127.0.0.1:" +
                               std::to_string(server.port()) + "\"}\n");
        std::string run;
        const std::string error = test::errorOf([&] {
            run = home.start("curl -sSN --http1.0 http://api.test/", test::overSsh({"--policy", policy}));
            home.awaitOutput(run, "the first part");
        });
        seen.count_down();
        COMPARE_TEXT(error, "");
        QVERIFY(home.nodgate({"wait", run}).status != 0);
    }

    void aRuleForOneProgramKnowsTheFarSender() {
        const test::Sshd sshd;
        test::Home home;
        home.environment["PATH"] = sshd.searchPath();
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const fs::path policy = home.policy(
            {{"api.test", &server}}, {},
            "  default: deny\n  rules: [{host: api.test, programs: [/usr/bin/curl], verdict: allow}]");
        const test::Outcome outcome = home.run(
            "cp /usr/bin/curl /tmp/other; curl -s https://api.test/; /tmp/other -s https://api.test/",
            test::overSsh({"--policy", policy}));
        QVERIFY2(outcome.out.starts_with("served"), outcome.out.c_str());
        VERIFY_CONTAINS(outcome.out, "network.default");
    }
};

NODGATE_TEST(RemoteControlsTest, "controls")
#include "controls_test.moc"
