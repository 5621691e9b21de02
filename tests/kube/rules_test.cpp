#include "core/base/text.h"
#include "runtimes/kube/limits.h"
#include "runtimes/kube/network.h"
#include "runtimes/kube/objects.h"
#include "runtimes/kube/startup.h"
#include "tests/kube/provider_call.h"

#include <netinet/in.h>

#include <random>

using namespace nodgate;
using namespace nodgate::test;

/// What needs no cluster, or more than the tests' cluster can show.
class KubeRulesTest : public QObject {
    Q_OBJECT

    static provider::Assurance limitsSeenIn(const std::map<std::string, std::string>& files) {
        const TempDir cgroup;
        for (const auto& [name, value] : files) {
            cgroup.write(name, value + "\n");
        }
        return kube::judgeLimits(
            {.cpus = 1.5, .memoryBytes = 1 << 30},
            execute({.arguments = {"sh", "-c", kube::limitsScript, "sh", cgroup.path()}}).out);
    }

    static std::string faultOf(const std::string& pod, const std::string& events, int seconds) {
        return errorOf([&] { kube::hasStarted(Json::parse(pod), Json::parse(events), seconds); });
    }

private Q_SLOTS:
    void takesTheNamespaceFromTheEnd() {
        std::mt19937 random(8);
        for (int round = 0; round < 500; ++round) {
            std::string context(1 + (random() % 12), ' ');
            std::ranges::generate(context, [&random] { return "aZ0/:@._="[random() % 9]; });
            const kube::Place place = kube::Place::of(provider::Target::parse("k8s://" + context + "/a-1"));
            COMPARE_TEXT(place.context, context);
            COMPARE_TEXT(place.space, "a-1");
        }
        for (const std::string& place :
             {std::string(), std::string("prod"), std::string("/a"), std::string("prod/"),
              std::string("prod/A"), std::string("prod/.."), std::string("prod/a?b"), std::string("prod/-a"),
              "prod/" + std::string(64, 'a')}) {
            VERIFY_CONTAINS(errorOf([&] {
                                kube::Place::of({"k8s", place});
                            }),
                            "Write k8s://CONTEXT/NAMESPACE");
        }
    }

    void refusesAnOrderThatNoPodFits() {
        VERIFY_CONTAINS(errorOf([] { kube::completed({}); }), "--image");
        VERIFY_CONTAINS(errorOf([] { kube::completed({.image = "a", .snapshot = "b"}); }), "no snapshots");
        QCOMPARE(kube::completed({.image = "a", .cpus = 0.0001}).cpus, 0.01);
    }

    void readsSelectorsAsKubernetesDoes() {
        const Json labels = Json::parse(R"({"a":"1","empty":""})");
        const auto expression = [&labels](const std::string& key, const std::string& operation,
                                          const std::vector<std::string>& values) {
            const Json one =
                Json::object({{"key", key}, {"operator", operation}, {"values", Json::strings(values)}});
            return kube::selects(Json::object({{"matchExpressions", Json::array({one})}}), labels);
        };
        QVERIFY(kube::selects(Json::object(), labels));
        QVERIFY(kube::selects(Json::parse(R"({"matchLabels":{"a":"1","empty":""}})"), labels));
        QVERIFY(!kube::selects(Json::parse(R"({"matchLabels":{"a":"1","b":""}})"), labels));
        QVERIFY(expression("a", "In", {"2", "1"}) && !expression("a", "In", {"2"}) &&
                !expression("b", "In", {""}));
        QVERIFY(expression("b", "NotIn", {"1"}) && expression("a", "NotIn", {"2"}) &&
                !expression("a", "NotIn", {"1"}));
        QVERIFY(expression("empty", "Exists", {}) && !expression("b", "Exists", {}));
        QVERIFY(expression("b", "DoesNotExist", {}) && !expression("a", "DoesNotExist", {}));
        QVERIFY(expression("b", "NewOperator", {}));
    }

    void countsAWayInAsAnOpening() {
        const Json policies = Json::parse(R"([
            {"metadata":{"name":"in"},"spec":{"podSelector":{},"policyTypes":["Ingress"],"ingress":[{}]}},
            {"metadata":{"name":"idle"},"spec":{"podSelector":{},"policyTypes":["Ingress"],"egress":[{}]}}])");
        COMPARE_TEXT(join(kube::openings(policies, Json::object()), " "), "in");
    }

    void trustsOnlyLimitsThatTheCgroupShows() {
        QVERIFY(limitsSeenIn(
                    {{"cgroup.controllers", ""}, {"memory.max", "1073741824"}, {"cpu.max", "150000 100000"}})
                    .enforced);
        QVERIFY(limitsSeenIn({{"memory/memory.limit_in_bytes", "1073741824"},
                              {"cpu/cpu.cfs_quota_us", "150000"},
                              {"cpu/cpu.cfs_period_us", "100000"}})
                    .enforced);
        const provider::Assurance half = limitsSeenIn(
            {{"cgroup.controllers", ""}, {"memory.max", "1073741824"}, {"cpu.max", "max 100000"}});
        QVERIFY(!half.enforced);
        VERIFY_CONTAINS(half.detail, "that of CPU.");
        QVERIFY(!limitsSeenIn(
                     {{"cgroup.controllers", ""}, {"memory.max", "2147483648"}, {"cpu.max", "150000 100000"}})
                     .enforced);
        QVERIFY(!limitsSeenIn({}).enforced);
    }

    void waitsOnlyWhereWaitingHelps() {
        const std::string unplaced =
            R"({"status":{"conditions":[{"type":"PodScheduled","message":"full"}]}})";
        COMPARE_TEXT(faultOf(unplaced, "[]", 14), "");
        VERIFY_CONTAINS(faultOf(unplaced, "[]", 15), "no node takes the pod: full");
        COMPARE_TEXT(faultOf(unplaced, R"([{"reason":"TriggeredScaleUp"}])", 599), "");
        VERIFY_CONTAINS(faultOf(unplaced, R"([{"reason":"TriggeredScaleUp"}])", 600), "ten minutes");
        VERIFY_CONTAINS(faultOf("{}", "[]", 60), "no scheduler");

        const std::string placed = R"({"spec":{"nodeName":"a"}})";
        VERIFY_CONTAINS(
            faultOf(placed, R"([{"reason":"FailedCreatePodSandBox","message":"no address"}])", 60),
            "no address");
        COMPARE_TEXT(faultOf(placed, R"([{"reason":"FailedCreatePodSandBox"},{"reason":"Pulling"}])", 60),
                     "");
        VERIFY_CONTAINS(faultOf("null", "[]", 0), "was deleted");
    }

    void saysWhyAPodEnded() {
        const auto why = [](const char* pod) { return kube::whyEnded(Json::parse(pod)).value_or("lives"); };
        COMPARE_TEXT(why(R"({"status":{"phase":"Running"}})"), "lives");
        COMPARE_TEXT(why("null"), "");
        COMPARE_TEXT(why(R"({"status":{"phase":"Failed","reason":"Evicted","message":"No disk."}})"),
                     ": No disk.");
        COMPARE_TEXT(
            why(R"({"status":{"phase":"Failed","containerStatuses":[{"state":{"terminated":{"reason":"OOMKilled"}}}]}})"),
            ": OOMKilled");
    }

    void warnsOfWhatAdmissionAdds() {
        const Json asked = kube::runJob("one", kube::completed({.image = "a"}), 0, 1)["spec"]["template"];
        QVERIFY(kube::additions(asked, asked).empty());
        const Json admitted =
            Json::parse(R"({"spec":{"containers":[{"name":"agent"}],"volumes":[{"name":"cloud-token"}]}})");
        QCOMPARE(kube::additions(asked, admitted).size(), 1U);
        VERIFY_CONTAINS(kube::additions(asked, admitted).front(), "cloud-token");
    }

    void saysThatKubectlIsMissing() {
        const TempDir empty;
        const Outcome outcome = execute(providerCommand(
            {{"PATH", empty.path()}}, {"create", "k8s://a/b", "one"}, R"({"version":1,"image":"a"})"));
        QCOMPARE(outcome.status, 125);
        COMPARE_TEXT(outcome.err, "kubectl is not on your PATH\nInstall kubectl 1.30 or later.\n");
        VERIFY_CONTAINS(execute(providerCommand({{"PATH", empty.path()}}, {"check", "k8s://a/b"})).out,
                        R"("ok":false)");
    }

    void saysThatTheClusterIsUnreachable_data() {
        QTest::addColumn<bool>("listens");
        QTest::newRow("refusing") << false;
        QTest::newRow("silent") << true;
    }

    void saysThatTheClusterIsUnreachable() {
        QFETCH(bool, listens);
        if (!fs::exists(NODGATE_BUILD_DIR "/kube/bin/kubectl")) {
            QSKIP("kubectl is missing; `installers/quickstart.sh test` installs it with micromamba");
        }
        const Fd own(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        QCOMPARE(::bind(own.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
        QCOMPARE(::getsockname(own.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
        QVERIFY(!listens || ::listen(own.get(), 8) == 0);
        const TempDir home;
        const fs::path settings =
            home.write("config", "clusters: [{name: a, cluster: {server: 'https://127.0.0.1:" +
                                     std::to_string(ntohs(address.sin_port)) +
                                     "'}}]\nusers: [{name: a, user: {token: a}}]\ncontexts: [{name: a, "
                                     "context: {cluster: a, user: a}}]\n");
        const Outcome outcome = execute(providerCommand(
            {{"PATH", NODGATE_BUILD_DIR "/kube/bin"}, {"HOME", home.path()}, {"KUBECONFIG", settings}},
            {"create", "k8s://a/b", "one"}, R"({"version":1,"image":"a"})"));
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "cannot reach the cluster of context a");
        VERIFY_CONTAINS(outcome.err, "Check the network");
    }
};

NODGATE_TEST(KubeRulesTest, "rules")
#include "rules_test.moc"
