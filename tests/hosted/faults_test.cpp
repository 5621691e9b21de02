#include "tests/hosted/tenant.h"

using namespace nodgate;
using namespace nodgate::test;

namespace {

/// What is wrong with a failure of `create`, or nothing.
std::string checkRefusal(const Tenant& tenant, std::string_view cause, std::string_view remedy,
                         const Json& order = Json::object()) {
    const Outcome outcome = tenant.order(order);
    const std::vector<std::string> lines = split(trimmed(outcome.err), '\n');
    if (outcome.status != 125 || lines.size() != 2 || !outcome.out.empty()) {
        return "status " + std::to_string(outcome.status) + " with " + outcome.out + outcome.err;
    }
    return checkPresence(lines[0], cause, true) + checkPresence(lines[1], remedy, true) +
           checkPresence(outcome.err, "5ec2e7", false) +
           (tenant.cloud.machines().empty() ? "" : "a machine is left");
}

} // namespace

class HostedFaultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addSchemeRows(); }

    void aBadKeyIsNamedButNotShown() {
        const Cloud cloud;
        Tenant tenant{cloud};
        const std::string variable = toUpper(currentScheme()) + "_API_KEY";
        tenant.environment[variable] = "";
        COMPARE_TEXT(checkRefusal(tenant, variable + " is not set", "API key"), "");
        tenant.environment[variable] = "5ec2e7\r\nHost: x";
        COMPARE_TEXT(checkRefusal(tenant, "white space", "Copy the key"), "");
        QVERIFY(cloud.requests().empty());
        tenant.environment[variable] = "5ec2e7-wrong";
        COMPARE_TEXT(checkRefusal(tenant, "Invalid API key [key]", variable), "");
    }

    void anUnusableAddressIsNamed() {
        Cloud cloud(true);
        Tenant tenant{cloud};
        const std::string variable = toUpper(currentScheme()) + "_API_URL";
        const std::string good = tenant.environment[variable];
        for (const std::string& bad :
             {replaced(good, "://", "://me:5ec2e7@"), replaced(good, "https", "ftp")}) {
            tenant.environment[variable] = bad;
            COMPARE_TEXT(checkRefusal(tenant, variable, "https://HOST"), "");
        }
        tenant.environment[variable] = good + "/elsewhere";
        COMPARE_TEXT(checkRefusal(tenant, "404", variable), "");
        tenant.environment[variable] = good;
        tenant.environment["SSL_CERT_FILE"] = "";
        COMPARE_TEXT(checkRefusal(tenant, "certificate", "SSL_CERT_FILE"), "");
        QVERIFY(cloud.requests().empty());
        cloud.stop();
        COMPARE_TEXT(checkRefusal(tenant, "cannot reach 127.0.0.1", variable), "");
        QCOMPARE(tenant.ask("destroy").status, 125);
    }

    void aQuotaIsNamed() {
        const Cloud cloud;
        const bool e2b = currentScheme() == "e2b";
        const std::string message =
            e2b ? "too many concurrent sandboxes" : "Total CPU limit exceeded.\nUpgrade.";
        cloud.refuse("POST .*sandbox(es)?$", e2b ? 429 : 400, message);
        COMPARE_TEXT(checkRefusal(Tenant{cloud}, message.substr(0, 20), "at a limit"), "");
    }

    void anUnknownSourceIsNamed() {
        const Cloud cloud;
        const Tenant tenant{cloud, currentScheme() + "://absent"};
        COMPARE_TEXT(checkRefusal(tenant, "not found", "that this account has"), "");
        COMPARE_TEXT(checkRefusal(tenant, "image", "", Json::object({{"image", "other"}})), "");
        QCOMPARE(cloud.requests().size(), 1U);
    }

    void aLostReplyLeavesNothing() {
        const Cloud cloud;
        for (const auto& [loss, cause] :
             {std::pair{"cut", "no whole reply"}, {"gateway", "504"}, {"garbled", "would not make"}}) {
            const auto removals = [&cloud] {
                return std::ranges::count_if(cloud.requests(), [](const Json& request) {
                    return request["line"].str().starts_with("DELETE");
                });
            };
            const auto before = removals();
            cloud.fail({{"lose_create", loss}});
            COMPARE_TEXT(checkRefusal(Tenant{cloud}, cause, ""), "");
            QVERIFY(removals() > before);
        }
    }

    void aFailureAfterTheStartLeavesNothing() {
        const Cloud cloud;
        cloud.refuse("/files", 507, "no space left");
        COMPARE_TEXT(checkRefusal(Tenant{cloud}, "no space left", ""), "");
        if (currentScheme() == "daytona") {
            COMPARE_TEXT(checkRefusal({cloud, "daytona://no-sudo"}, "no sudo", "sudo without a password"),
                         "");
            cloud.fail({{"build_error", "pull access denied"}});
            COMPARE_TEXT(checkRefusal(Tenant{cloud}, "pull access denied", "image"), "");
        }
    }

    void whatCannotBeRemovedIsReported() {
        const Cloud cloud;
        const Tenant tenant{cloud};
        cloud.refuse("/files|DELETE", 403, "not now");
        VERIFY_CONTAINS(tenant.order().err, "nodgate-run=run-1 may be left, for 15 minutes at most");
        QCOMPARE(tenant.ask("destroy").status, 125);
        QCOMPARE(cloud.machines().size(), 1U);
    }
};

NODGATE_TEST(HostedFaultsTest, "faults")
#include "faults_test.moc"
