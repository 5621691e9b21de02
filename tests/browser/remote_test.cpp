#include "core/localserver/wire.h"
#include "runtimes/browser/chromium.h"
#include "tests/browser/visitor.h"

#include <poll.h>
#include <unistd.h>

using namespace nodgate;

/// A hosted browser: real Chromium, behind a TLS server that wants a key.
class HostedBrowser {
public:
    static constexpr const char* key = "k3y-0f-th3-h0st3d-br0ws3r";

    explicit HostedBrowser(const localserver::Server& site) {
        // It can reach the site and nothing else.
        test::Command command{
            {runtime::requireChromium({{"PATH", environmentValue("PATH")}}), "--headless", "--disable-gpu",
             "--remote-debugging-port=0", "--user-data-dir=" + m_profile.path().string(), "--no-proxy-server",
             "--ignore-certificate-errors", "--disable-background-networking", "--disable-component-update",
             "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup", "--password-store=basic",
             "--host-resolver-rules=MAP site.test 127.0.0.1:" + std::to_string(site.port()) +
                 ", MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
             "about:blank"}};
        if (::geteuid() == 0) {
            command.arguments.emplace_back("--no-sandbox");
        }
        command.environment["HOME"] = m_profile.path();
        test::start(m_chromium, command);
        const fs::path file = m_profile.path() / "DevToolsActivePort";
        test::await(
            [&] { return fs::exists(file) && (m_place = split(readFile(file, 200), '\n')).size() > 1; },
            "Chromium's port");
    }

    ~HostedBrowser() {
        m_chromium.terminate();
        m_chromium.waitForFinished(test::patienceMs);
    }

    localserver::Server& front() { return m_front; }

private:
    void relay(const localserver::Request& request, localserver::Responder& responder) const {
        if (request.target != std::string("/?apiKey=") + key) {
            responder.reply(401, "No such key: " + request.target);
            return;
        }
        localserver::Wire inner(
            localserver::connectToLoopback(static_cast<std::uint16_t>(std::stoi(m_place[0]))));
        inner.write("GET " + m_place[1] +
                    " HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
                    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + request.header("Sec-WebSocket-Key") +
                    "\r\n\r\n");
        localserver::Wire& outer = responder.takeOver();
        const auto pass = [](const pollfd& ready, localserver::Wire& from, localserver::Wire& to) {
            return ready.revents == 0 || (from.fill() && to.write(std::exchange(from.input(), {})));
        };
        std::array<pollfd, 2> both{{{outer.fd(), POLLIN, 0}, {inner.fd(), POLLIN, 0}}};
        while (::poll(both.data(), 2, -1) > 0 && pass(both[0], outer, inner) && pass(both[1], inner, outer)) {
        }
    }

    test::TempDir m_profile;
    QProcess m_chromium;
    std::vector<std::string> m_place;
    localserver::Server m_front{[this](const auto& request, auto& responder) { relay(request, responder); },
                                {.tlsHosts = {"hosted.test"}}};
};

class BrowserRemoteTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_BROWSER(); }

    void aHostedBrowserIsJudgedAndItsKeyStaysHome() {
        test::Visitor user;
        HostedBrowser hosted(user.site);
        user.home.policy({{"site.test", &user.site}, {"hosted.test", &hosted.front()}}, "",
                         "  default: deny\n  rules: [{host: site.test, verdict: allow}]");
        const std::string address = std::string("wss://hosted.test?apiKey=") + HostedBrowser::key;
        const std::string run = user.start("hosted", {"--remote", address});
        COMPARE_TEXT(user.answer(run, "approve")["request"]["body"].str(), "File README.md, 10 bytes");
        VERIFY_CONTAINS(user.finish(run), "Thanks, []\n403\n");
        const Json record = user.home.show(run);
        COMPARE_TEXT(record["remote"].str(), "wss://hosted.test");
        std::map<std::string, std::string> levels;
        for (const Json& control : record["controls"].items()) {
            levels[control["name"].str()] = control["level"].str();
        }
        COMPARE_TEXT(levels["network"] + " " + levels["browser"], "cooperative cooperative");

        const test::Outcome refusal =
            user.home.run("echo started", user.options({"--remote", address + "x"}));
        QCOMPARE(refusal.status, 125);
        VERIFY_CONTAINS(refusal.err, "refused the connection with status 401");
        VERIFY_LACKS(refusal.err + refusal.out, HostedBrowser::key);

        user.home.environment["HOSTED"] = address;
        const std::string cut = user.home.start("read x", user.options({"--remote", "$HOSTED"}));
        hosted.front().dropConnections();
        user.home.nodgate({"wait", cut});
        VERIFY_CONTAINS(user.home.show(cut)["warnings"].dump(), "the remote browser closed the connection");

        user.home.output({"daemon", "stop"});
        QCOMPARE(test::execute({.arguments = {"grep", "-rqaF", HostedBrowser::key, user.home.paths().data}})
                     .status,
                 1);
    }

    void anAddressThatLeadsToNoBrowserRunsNothing() {
        const test::Visitor user;
        const localserver::Server untrusted(test::serve, {.tlsHosts = {"127.0.0.1"}});
        const localserver::Server plain(test::serve);
        // Bound and not listening, so that no other server can come to have the port.
        const Fd holder = localserver::connectToLoopback(plain.port());
        for (const auto& [scheme, port, cause] :
             {std::tuple{"ws", localserver::portOf(holder.get()), "cannot reach the browser"},
              {"wss", untrusted.port(), "certificate"},
              {"ws", plain.port(), "status 200"}}) {
            const test::Outcome outcome =
                user.home.run("echo started",
                              user.options({"--remote", scheme + ("://127.0.0.1:" + std::to_string(port))}));
            QCOMPARE(outcome.status, 125);
            VERIFY_CONTAINS(outcome.err, cause);
            COMPARE_TEXT(outcome.out, "");
        }
    }
};

NODGATE_TEST(BrowserRemoteTest, "remote")
#include "remote_test.moc"
