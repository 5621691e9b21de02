#include "tests/hosted/tenant.h"

using namespace nodgate;
using namespace nodgate::test;

/// A user whose runs go to a mock cloud.
struct Customer {
    Cloud cloud;
    Home home;

    Customer() { home.environment.insert(cloud.environment.begin(), cloud.environment.end()); }

    static std::vector<std::string> on(const std::string& place = {}, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"--runtime", "remote", "--remote", currentScheme() + "://" + place});
        return more;
    }

    Json control(const std::string& run, std::string_view name) const {
        const Json shown = home.show(run);
        for (const Json& each : shown["controls"].items()) {
            if (each["name"].str() == name) {
                return each;
            }
        }
        return {};
    }
};

class HostedRunsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addSchemeRows(); }

    void aRunWorksThereAndComesHome() {
        const Customer user;
        const Home& home = user.home;
        const localserver::Server site(serve, {.tlsHosts = {"api.test"}});
        const fs::path policy = home.policy({{"api.test", &site}}, "", "  default: ask\n");
        const std::string run = home.start("curl -sS https://api.test/ >answer; touch /nodgate-own/new; env; "
                                           "echo asked; read word; echo $word >typed; exit 3",
                                           Customer::on("", {"--policy", policy}));
        home.output({"approve", home.awaitApproval()["id"].str()});
        home.awaitOutput(run, "asked");
        QCOMPARE(user.cloud.machines().size(), 1U);
        COMPARE_TEXT(readFile(user.cloud.machines().front() / "workspace/project/answer", 100), "served\n");
        COMPARE_TEXT(user.control(run, "network")["level"].str(), "enforced");

        user.cloud.fail({{"cuts", 1}});
        await([&] { return home.events(run, "link").size() >= 2; }, "the link's loss and return");
        home.output({"send", run, "again"});
        QCOMPARE(home.nodgate({"wait", run}).status, 3);
        VERIFY_CONTAINS(home.output({"transcript", run}), "new': Permission denied");
        VERIFY_CONTAINS(home.output({"diff", run}), "+served");
        VERIFY_CONTAINS(home.output({"diff", run}), "+again");
        QVERIFY(user.cloud.machines().empty());

        home.output({"export", run, "-o", home.path() / "run.zip"});
        QCOMPARE(home.nodgate({"verify", home.path() / "run.zip"}).status, 0);
        VERIFY_LACKS(home.output({"transcript", run}) + home.output({"events", run, "--json"}), Cloud::key);
        const Outcome holders = execute({{"grep", "-rlF", "-D", "skip", Cloud::key, home.paths().data}});
        COMPARE_TEXT(holders.out + std::to_string(holders.status), "1");
    }

    void anOpenNetworkIsShownAsCooperative() {
        const Customer user;
        user.cloud.fail({{"open_network", true}});
        const Outcome outcome = user.home.run("true", Customer::on());
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.err, "only Cooperative");
        COMPARE_TEXT(user.control(user.home.lastRun(), "network")["level"].str(), "cooperative");
    }

    void aCeilingNeedsAClosedNetwork() {
        const Customer user;
        user.home.output({"identity", "create", "capped", "--ceiling", "strict"});
        std::vector<std::string> options = Customer::on();
        options.insert(options.end(), {"--identity", "capped"});
        VERIFY_CONTAINS(user.home.run("echo $((6 * 7))", options).out, "42");
        user.cloud.fail({{"open_network", true}});
        const Outcome outcome = user.home.run("echo $((6 * 7))", options);
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "only Cooperative cannot enforce the ceiling of capped");
        VERIFY_LACKS(outcome.out, "42");
        QVERIFY(user.cloud.machines().empty());
    }

    void aRefusedStartRunsNothing() {
        Customer user;
        const std::string script = "touch " + (user.home.path() / "ran").string();
        const auto refusal = [&](const std::string& place) {
            const Outcome outcome = user.home.run(script, Customer::on(place));
            return outcome.status == 125 ? outcome.err : "status " + std::to_string(outcome.status);
        };
        VERIFY_CONTAINS(refusal("absent"), "not found");
        user.cloud.fail({{"lose_create", "cut"}});
        VERIFY_CONTAINS(refusal(""), "no whole reply");
        user.home.environment[toUpper(currentScheme()) + "_API_KEY"] = "wrong";
        VERIFY_CONTAINS(refusal(""), "The key was refused");
        QVERIFY(user.cloud.machines().empty());
        QVERIFY(!fs::exists(user.home.path() / "ran"));
    }

    void aRunStartsFromTheSnapshotOfAnother() {
        const Customer user;
        const Home& home = user.home;
        const std::string run = home.start(
            "echo tool >/var/tmp/kept; touch stale ~/stale; echo ready; read word", Customer::on());
        home.awaitOutput(run, "ready");
        const std::string name(trimmed(home.output({"snapshot", run})));
        VERIFY_CONTAINS(home.events(run, "link").back()["summary"].str(), "snapshot");
        home.output({"stop", run});
        const Outcome late = home.nodgate({"snapshot", run});
        QCOMPARE(late.status, 1);
        VERIFY_CONTAINS(late.err, "no remote machine");

        const Outcome second = home.run("cat /var/tmp/kept; ls . ~", Customer::on(name));
        QVERIFY2(second.status == 0, second.err.c_str());
        VERIFY_CONTAINS(second.out, "tool");
        VERIFY_CONTAINS(second.out, "README.md");
        VERIFY_LACKS(second.out, "stale");
        QVERIFY(user.cloud.machines().empty());
    }
};

NODGATE_TEST(HostedRunsTest, "runs")
#include "runs_test.moc"
