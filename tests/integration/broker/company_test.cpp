#include "core/base/text.h"
#include "core/proxies/proxies.h"
#include "tests/integration/broker/provider.h"

#include <random>

using namespace nodgate;

class CompanyEnvironmentTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Another user's host run lends its gate as the company's proxy: it wants a password, signs with a CA
    /// of its own, and alone knows the way to the server.
    void theProxyAndCaOfTheEnvironmentAreUsed() {
        test::Provider provider({"api.test", "auth.test"});
        const localserver::Server plain(test::serve);
        const localserver::Server local(test::serve, {.tlsHosts = {"local.test"}});
        const test::Home company;
        const fs::path theirs = company.policy(
            {{"api.test", &provider.server()}, {"auth.test", &provider.server()}}, "inspect: {secrets: off}",
            "  default: deny\n  rules: [{host: '*.test', verdict: allow}]");
        company.write(theirs, readFile(theirs, 1 << 20) +
                                  "    plain.test:80: 127.0.0.1:" + std::to_string(plain.port()) + "\n");
        const std::string gate = company.start(
            "echo $HTTPS_PROXY >../proxy; sed /END/q $SSL_CERT_FILE >../ca.pem; echo ready; read end",
            {"--runtime", "host", "--policy", theirs});
        company.awaitOutput(gate, "ready");
        const std::string proxy(trimmed(readFile(company.path() / "proxy", 1000)));

        test::Home home;
        home.environment.insert({{"HTTPS_PROXY", proxy},
                                 {"http_proxy", proxy},
                                 {"TOY_HOME", home.path()},
                                 {"NODE_EXTRA_CA_CERTS", company.path() / "ca.pem"}});
        home.write("auth.json",
                   Json::object({{"access", "old"}, {"refresh", provider.refresh()}, {"expires", 1}}).dump());
        const fs::path profile = home.write(
            "toy.yaml", "version: 1\ntitle: Toy\nprogram: sh\narguments: {task: [-c, '{task}']}\nlogins:\n"
                        "  - {name: T, files: [$TOY_HOME/auth.json], token: access, hosts: [api.test], "
                        "headers: [authorization],\n"
                        "     refresh: {url: 'https://auth.test/token', client_id: toy, token: refresh, "
                        "expires: expires}}\n");
        const fs::path policy = home.policy({{"local.test", &local}}, "",
                                            "  default: deny\n  rules: [{host: '*.test', verdict: allow}]");
        const std::vector<std::string> arguments{
            "run",
            "--agent",
            profile,
            "--policy",
            policy,
            "--task",
            "curl -sS --oauth2-bearer $T https://api.test/ http://plain.test/ https://local.test/"};
        COMPARE_TEXT(home.output(arguments), "served\nserved\nserved\n");
        QCOMPARE(provider.refreshes().size(), 1U);
        VERIFY_LACKS(company.output({"events", gate, "--json"}), "local.test");
        COMPARE_TEXT(test::filesHolding(home, {proxy.substr(proxy.find('@') - 32, 32)}), "");

        home.environment["NODE_EXTRA_CA_CERTS"] =
            home.write("broken.pem", "-----BEGIN CERTIFICATE-----\nMIIB\n");
        const test::Outcome untrusted = home.nodgate(arguments);
        VERIFY_CONTAINS(untrusted.err, "NODE_EXTRA_CA_CERTS names no readable PEM certificate");
        VERIFY_CONTAINS(untrusted.out, "TLS with api.test:443 failed");
        home.environment["SSL_CERT_FILE"] = company.path() / "ca.pem";
        COMPARE_TEXT(home.output(arguments), "served\nserved\nserved\n");
    }

    void variablesAreReadAsCurlReadsThem() {
        std::vector<std::string> warnings;
        const auto read = proxies::Proxies::from(
            {{"https_proxy", "HTTP://me:p%40ss@Proxy.test:3128/"},
             {"HTTPS_PROXY", "other.test"},
             {"ALL_PROXY", "socks5://me:hidden@socks.test"},
             {"NO_PROXY",
              ".corp.test, Intra.test,*.wild.test,ported.test:8443,203.0.113.0/25,2001:db8::1,/,["}},
            warnings);
        const auto all = proxies::Proxies::fromJson(read.toJson());
        COMPARE_TEXT(all.secure->endpoint.toString() + " " + all.secure->login, "proxy.test:3128 me:p@ss");
        QVERIFY(!all.plain);
        VERIFY_CONTAINS(warnings.at(0), "ALL_PROXY");
        VERIFY_LACKS(warnings.at(0), "hidden");
        for (const char* direct :
             {"corp.test", "a.b.corp.test", "x.intra.test", "a.wild.test", "ported.test:8443",
              "203.0.113.127", "[2001:db8::1]", "localhost", "127.0.0.2"}) {
            QVERIFY2(all.leadingTo(true, Endpoint::parse(direct, 443)) == nullptr, direct);
        }
        for (const char* far : {"notcorp.test", "corp.test.example", "ported.test", "203.0.113.128"}) {
            QVERIFY2(all.leadingTo(true, Endpoint::parse(far, 443)) != nullptr, far);
        }
    }

    void anyTextGivesAProxyOrAWarning() {
        std::mt19937 random(7);
        const std::vector<std::string> parts{"http://", "a", ".",  ":", "@", "/",   "%",
                                             "[",       "]", "80", ",", "*", "::1", "\xFF"};
        for (int round = 0; round < 2000; ++round) {
            std::string text;
            for (auto count = 1 + random() % 8; count > 0; --count) {
                text += parts[random() % parts.size()];
            }
            std::vector<std::string> warnings;
            const auto read = proxies::Proxies::from({{"HTTPS_PROXY", text}, {"NO_PROXY", text}}, warnings);
            QVERIFY2(read.secure.has_value() == warnings.empty(), text.c_str());
            QCOMPARE(proxies::Proxies::fromJson(read.toJson()).secrets(), read.secrets());
            QVERIFY(read.leadingTo(true, {"localhost", 443}) == nullptr);
            read.leadingTo(true, {"far.test", 443});
        }
    }
};

NODGATE_TEST(CompanyEnvironmentTest, "company")
#include "company_test.moc"
