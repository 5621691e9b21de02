#include "core/base/digest.h"
#include "core/base/text.h"
#include "tests/e2e/git_server.h"
#include "tests/integration/broker/provider.h"

using namespace nodgate;

/// Real tools in a sandbox, with no flag for the proxy, the CA or the login.
class ToolsTest : public QObject {
    Q_OBJECT

    static inline const std::string token = "real-forge-token-0815";

    static void serveWithToken(const fs::path& root, const localserver::Request& request,
                               localserver::Responder& responder) {
        if (request.header("Authorization") != "Basic " + toBase64("x-access-token:" + token)) {
            responder.reply(401, "", {{"WWW-Authenticate", "Basic"}});
            return;
        }
        test::serveGit(root, request, responder);
    }

private Q_SLOTS:
    void gitUsesTheTokenAlsoForAnSshUrl() {
        test::Home home;
        test::git(home.path(), {"clone", "--bare", home.repo(), "team/origin.git"});
        const localserver::Server server(std::bind_front(serveWithToken, home.path()),
                                         {.tlsHosts = {"github.com"}});
        home.environment["GH_TOKEN"] = token;
        const fs::path policy =
            home.policy({{"github.com", &server}},
                        "secrets: [{env: GH_TOKEN, hosts: [github.com], headers: [Authorization]}]",
                        "  default: deny\n  rules: [{host: github.com, verdict: allow}]");
        const test::Outcome outcome =
            home.run("cd /tmp && git clone -q git@github.com:team/origin.git work && cd work && "
                     "git push -q origin HEAD:refs/heads/agent && ! git fetch me@elsewhere.test:x.git",
                     {"--policy", policy});
        QVERIFY2(outcome.status == 0, outcome.out.c_str());
        VERIFY_CONTAINS(outcome.out, "SSH cannot leave a run. Use the https:// URL");
        VERIFY_CONTAINS(test::git(home.path() / "team/origin.git", {"branch"}), "agent");
        COMPARE_TEXT(test::filesHolding(home, {token, toBase64("x-access-token:" + token)}), "");
    }

    void aValueGoesOnlyIntoItsOwnHeader() {
        test::Home home;
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        home.environment.insert({{"NAMED", "named-value-123"}, {"PLAIN", "plain-value-456"}});
        const fs::path policy = home.policy(
            {{"api.test", &server}},
            "secrets: [{env: NAMED, hosts: [api.test], headers: [X-Own]}, {env: PLAIN, hosts: [api.test]}]",
            "  default: allow");
        const std::vector<std::string> usual{"Authorization", "x-api-key",       "X-Goog-Api-Key",
                                             "api-key",       "PRIVATE-TOKEN",   "X-Auth-Token",
                                             "apikey",        "X-Client-Secret", "Cookie"};
        const std::vector<std::string> others{"X-Own",  "User-Agent", "Referer",
                                              "X-Note", "X-Author",   "Idempotency-Key"};
        home.run("set --; for name in " + join(usual, " ") + " " + join(others, " ") +
                     "; do set -- \"$@\" -H \"$name: $NAMED $PLAIN\"; done; curl -sS \"$@\" -d $PLAIN "
                     "https://api.test/$PLAIN",
                 {"--policy", policy});
        const localserver::Request seen = server.requests().at(0);
        for (const Header& header : seen.headers) {
            VERIFY_PRESENCE(header.name + header.value, "named-value-123", header.name == "X-Own");
            VERIFY_PRESENCE(header.name + header.value, "plain-value-456",
                            std::ranges::count(usual, header.name) > 0);
        }
        VERIFY_LACKS(seen.target + seen.body, "plain-value");
        VERIFY_CONTAINS(home.events(home.lastRun(), "secret").at(0)["summary"].str(),
                        "NAMED was not put into a header");
        VERIFY_CONTAINS(home.output({"policy", "show", policy}), "headers: [\"x-own\"]");
    }

    void cargoAndStrictPythonTrustTheRun() {
        test::Home home;
        home.write("pad-1.0.0/Cargo.toml", "[package]\nname = 'pad'\nversion = '1.0.0'\n");
        home.write("pad-1.0.0/src/lib.rs", "");
        const std::string crate =
            test::execute({.arguments = {"tar", "cz", "pad-1.0.0"}, .directory = home.path()}).out;
        const std::map<std::string, std::string> files{
            {"/config.json", Json::object({{"dl", "https://crates.test/dl"}}).dump()},
            {"/3/p/pad", Json::object({{"name", "pad"},
                                       {"vers", "1.0.0"},
                                       {"deps", Json::array()},
                                       {"cksum", sha256Hex(crate)},
                                       {"features", Json::object()}})
                             .dump()},
            {"/dl/pad/1.0.0/download", crate}};
        const localserver::Server server(
            [&files](const auto& request, auto& responder) {
                responder.reply(200, files.at(request.target));
            },
            {.tlsHosts = {"crates.test"}});
        // Debian 12's cargo has sparse registries only as an unstable feature.
        const test::Outcome outcome = home.run(
            "set -e; export PATH=/usr/bin:/bin RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_SPARSE_REGISTRY=true "
            "CARGO_REGISTRIES_TEST_INDEX=sparse+https://crates.test/; cd /tmp; cargo new -q --vcs none app; "
            "cd app; "
            "echo \"pad = {version = '1', registry = 'test'}\" >>Cargo.toml; cargo fetch; "
            "python3 -c \"import ssl, urllib.request as u; c = ssl.create_default_context(); "
            "c.verify_flags |= ssl.VERIFY_X509_STRICT; print(u.urlopen('https://crates.test/config.json', "
            "context=c).read())\"",
            {"--unattended", "--policy",
             home.policy({{"crates.test", &server}}, "",
                         "  default: deny\n  rules: [{host: crates.test, verdict: allow}]")});
        QVERIFY2(outcome.status == 0, outcome.out.c_str());
        VERIFY_CONTAINS(outcome.out, "pad v1.0.0");
        VERIFY_CONTAINS(outcome.out, "crates.test/dl");
    }
};

NODGATE_TEST(ToolsTest, "tools")
#include "tools_test.moc"
