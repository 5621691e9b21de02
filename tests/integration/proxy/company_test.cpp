#include "core/base/digest.h"
#include "tests/integration/proxy/agent.h"

using namespace nodgate;
using namespace nodgate::test;

/// A second gate plays the company's proxy: it wants a password, and signs with a CA of its own.
class CompanyProxyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void goesThroughAProxyWithItsLoginAndItsCa() {
        localserver::Server server(echoRequest, overTls);
        proxy::Settings theirs = settingsFor(server);
        theirs.token = "company-password";
        GateHost company(theirs);

        const TempDir folder;
        const std::string text = "version: 1\nnetwork:\n  default: allow\n  no_proxy: [other.test]\n"
                                 "  upstream_proxy: http://127.0.0.1:" +
                                 std::to_string(company.port()) + "\n";
        proxy::Settings ours{.policy = policy::parse(text, folder.path() / "policy.yaml")};
        ours.resolver = [](const std::string& host) {
            return host == "inward.test" ? std::vector{*IpAddress::parse("127.0.0.1")}
                                         : std::vector<IpAddress>();
        };
        GateHost gate(GateHost::InProcess(), ours);
        VERIFY_CONTAINS(gate.curl({"https://api.test/"}).out, "answered 407");

        ours.secrets = {{"PROXY_LOGIN", "nodgate-placeholder-00", "nodgate:company-password", {"127.0.0.1"}}};
        gate.change(ours);
        VERIFY_CONTAINS(gate.curl({"https://api.test/"}).out, "network.trust");

        ours.trust = company.ready()["ca_cert"].str();
        gate.change(ours);
        COMPARE_TEXT(gate.curl({"https://api.test/x"}).out, "GET /x ");
        COMPARE_TEXT(company.next("request").head["url"].str(), "https://api.test/x");
        VERIFY_CONTAINS(gate.curl({"https://other.test/"}).out, "cannot look up other.test");
        VERIFY_CONTAINS(gate.curl({"https://inward.test/"}).out, "network.private");
        VERIFY_LACKS(gate.everything(), "company-password");
        VERIFY_LACKS(gate.everything(), toBase64("nodgate:company-password"));
    }
};

NODGATE_TEST(CompanyProxyTest, "company")
#include "company_test.moc"
