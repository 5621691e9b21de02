#include "core/base/text.h"
#include "tests/harness/home.h"
#include "tests/kube/provider_call.h"

#include <csignal>
#include <random>

using namespace nodgate;
using namespace nodgate::test;

/// The provider's verbs against a real cluster. Each case has a namespace, and in it the run "one".
class KubeClusterTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Cluster> m_cluster;
    std::map<std::string, std::shared_future<Outcome>> m_creations;

    static std::string targetOf(const std::string& space) {
        return std::string("k8s://") + Cluster::context + "/" + space;
    }

    Command verb(const std::string& name, const std::string& space, std::vector<std::string> more = {},
                 const std::string& input = {}) const {
        more.insert(more.begin(), {name, targetOf(space), "one"});
        return providerCommand(m_cluster->environment(), more, input);
    }

    Outcome shell(const std::string& space, const std::string& script, const std::string& input = {}) const {
        return execute(verb("exec", space, {"--", "sh", "-c", script}, input));
    }

    void begin(const std::string& space, provider::Order order, const std::string& yaml = {}) {
        m_cluster->space(space);
        if (!yaml.empty()) {
            m_cluster->kubectl({"create", "-n", space, "--validate=false", "-f", "-"}, yaml);
        }
        order.image = order.image.empty() ? Cluster::image : order.image;
        m_creations[space] = inBackground(verb("create", space, {}, order.toJson().dump()));
    }

    provider::Machine machine(const std::string& space) const {
        const Outcome outcome = m_creations.at(space).get();
        if (outcome.status != 0) {
            throw refused(outcome.err);
        }
        return provider::Machine::fromJson(Json::parse(outcome.out));
    }

    Json object(const std::string& space, const std::string& name) const {
        return Json::parse(m_cluster->kubectl({"get", "-n", space, name, "-o", "json"}));
    }

    /// Whether the pod can connect to the cluster's API, asked with the image's own program.
    bool reachesApi(const std::string& space) const {
        return execute(
                   verb(
                       "exec", space,
                       {"--", "perl", "-MIO::Socket::INET", "-e",
                        R"(print IO::Socket::INET->new(PeerAddr => "$ENV{KUBERNETES_SERVICE_HOST}:443", Timeout => 1) ? "yes" : "no")"}))
                   .out != "no";
    }

    Json failedChecks(const std::string& target) const {
        Json failed = Json::object();
        const Outcome outcome = execute(providerCommand(m_cluster->environment(), {"check", target}));
        for (const provider::Check& check : provider::checksFromJson(Json::parse(outcome.out))) {
            if (!check.ok) {
                failed.set(check.name, check.detail + "\n" + check.remedy);
            }
        }
        return failed;
    }

    void holdPod(const std::string& space, bool held) const {
        m_cluster->kubectl(
            {"patch", "-n", space, "pod", machine(space).handle, "-p",
             held ? R"({"metadata":{"finalizers":["test.invalid/hold"]}})"
                  : R"({"metadata":{"$deleteFromPrimitiveList/finalizers":["test.invalid/hold"]}})"});
    }

private Q_SLOTS:
    void initTestCase() {
        if (const std::string obstacle = Cluster::obstacle(); !obstacle.empty()) {
            QSKIP(obstacle.c_str());
        }
        m_cluster = std::make_unique<Cluster>();
        const std::string policy = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\n";
        // Policies that allow nothing, or that select other pods, do no harm.
        begin("main",
              {.cpus = 0.5, .memoryBytes = 256 << 20, .folders = {"/workspace", "/home/agent", "/etc/agent"}},
              policy +
                  "metadata: {name: default-deny}\nspec: {podSelector: {}, policyTypes: [Ingress, "
                  "Egress]}\n---\n" +
                  policy +
                  "metadata: {name: web}\nspec: {podSelector: {matchLabels: {app: web}}, egress: [{}]}");
        begin("abandoned", {.ttlSeconds = 1});
        begin("crowded", {},
              "apiVersion: v1\nkind: LimitRange\nmetadata: {name: huge-pages}\n"
              "spec: {limits: [{type: Container, default: {hugepages-2Mi: 64Ti}}]}");
        begin("lax", {});
        begin("dark", {});
        begin("opened", {},
              policy + "metadata: {name: allow-dns}\nspec: {podSelector: {}, egress: [{ports: [{protocol: "
                       "UDP, port: 53}]}]}");
        // The node's own loopback, where nothing listens.
        begin("unpulled", {.image = "localhost/missing:1"});
        begin("bare", {.image = "localhost/no-shell:1"});
        begin("misnamed", {.image = "Not/A:Name:"});
        begin("rationed", {},
              "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: small}\nspec: {hard: {limits.memory: "
              "1Gi}}");
        begin("unruled", {},
              "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: none}\n"
              "spec: {hard: {count/networkpolicies.networking.k8s.io: 0}}");
    }

    void cleanupTestCase() {
        m_creations.clear();
        m_cluster.reset();
    }

    void refusesWhoMayNot_data() {
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("remedy");
        QTest::newRow("context") << "absent/main"
                                 << "has no context absent"
                                 << "get-contexts";
        QTest::newRow("certificate") << "untrusted/main"
                                     << "is not trusted"
                                     << "fresh kubeconfig";
        QTest::newRow("credential") << "expired/main"
                                    << "missing or refused"
                                    << "Log in again";
        QTest::newRow("no credential") << "anonymous/main"
                                       << "missing or refused"
                                       << "Log in again";
        QTest::newRow("rights") << "nobody/main"
                                << "lacks a right"
                                << "role of docs/kubernetes.md";
        QTest::newRow("namespace") << "admin/absent"
                                   << "has no namespace absent"
                                   << "create namespace";
    }

    void refusesWhoMayNot() {
        QFETCH(QString, place);
        QFETCH(QString, cause);
        QFETCH(QString, remedy);
        const std::string target = "k8s://" + place.toStdString();
        const Outcome outcome =
            execute(providerCommand(m_cluster->environment(), {"create", target, "two"},
                                    provider::Order{.image = Cluster::image}.toJson().dump()));
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, cause.toStdString());
        VERIFY_CONTAINS(outcome.err, remedy.toStdString());
        VERIFY_LACKS(m_cluster->objects("main"), "nodgate-two");
        VERIFY_CONTAINS(failedChecks(target).dump(), remedy.toStdString());
    }

    void checksWithoutMakingAnything() {
        QCOMPARE(failedChecks(targetOf("main")), Json::object());
        VERIFY_LACKS(m_cluster->objects("main"), "check");
        VERIFY_CONTAINS(failedChecks(targetOf("opened"))["k8s-policies"].str(), "allow-dns");
    }

    void makesARestrictedPod() {
        const provider::Machine made = machine("main");
        QCOMPARE(made.isolation, provider::Machine::Isolation::Dedicated);
        QVERIFY(made.warnings.empty());
        const Json pod = object("main", "pod/" + made.handle);
        QCOMPARE(pod["spec"]["containers"].items().at(0)["resources"]["limits"],
                 Json::parse(R"({"cpu":"500m","ephemeral-storage":"16Gi","memory":"268435456"})"));
        QCOMPARE(pod["spec"]["enableServiceLinks"], Json(false));
        const Outcome seen =
            shell("main", "stat -c %u:%a /workspace /home/agent /etc/agent /tmp " + made.folder + "; ls -A " +
                              made.folder +
                              " /var/run/secrets; grep -E 'CapBnd|NoNewPrivs|Seccomp:' /proc/self/status");
        COMPARE_TEXT(seen.out, "1000:700\n1000:700\n1000:700\n1000:700\n1000:700\n" + made.folder +
                                   ":\nCapBnd:\t0000000000000000\nNoNewPrivs:\t1\nSeccomp:\t2\n");
        // This node has no cgroup of its own to give.
        QVERIFY(!made.resources.enforced);
        VERIFY_CONTAINS(made.resources.detail, "0.5 CPUs and 256 MiB");
    }

    void enforcesTheNetworkWhereTheClusterDoes() {
        QVERIFY2(machine("main").network.enforced, machine("main").network.detail.c_str());
        QVERIFY(!reachesApi("main"));
        VERIFY_LACKS(m_cluster->objects("main"), ".control");
    }

    void doubtsTheNetwork_data() {
        QTest::addColumn<QString>("reason");
        QTest::addColumn<bool>("reaches");
        QTest::newRow("lax") << "does not enforce" << true;
        QTest::newRow("dark") << "its silence says nothing" << false;
        QTest::newRow("opened") << "allow traffic: allow-dns." << false;
    }

    void doubtsTheNetwork() {
        QFETCH(QString, reason);
        QFETCH(bool, reaches);
        const std::string space = QTest::currentDataTag();
        QVERIFY(!machine(space).network.enforced);
        VERIFY_CONTAINS(machine(space).network.detail, reason.toStdString());
        QCOMPARE(reachesApi(space), reaches);
        VERIFY_LACKS(m_cluster->objects(space), ".control");
    }

    void execsWithCleanStreamsAndTheCommandsStatus() {
        machine("main");
        std::mt19937 random(8);
        std::string bytes(3 << 20, '\0');
        std::ranges::generate(bytes, [&random] { return static_cast<char>(random()); });
        const Outcome echoed = shell("main", "cat; echo aside >&2; exit 1", bytes);
        QCOMPARE(echoed.status, 1);
        QVERIFY(echoed.out == bytes);
        COMPARE_TEXT(echoed.err, "aside\n");
        const Outcome alike = shell("main", "echo 'error: mine' >&2; exit 1");
        QCOMPARE(alike.status, 1);
        COMPARE_TEXT(alike.err, "error: mine\n");
        COMPARE_TEXT(execute(verb("exec", "main", {"--", "printf", "[%s]", "a b", "$HOME", "--tty", ""})).out,
                     "[a b][$HOME][--tty][]");

        QCOMPARE(execute(verb("copy", "main", {"in", "/workspace/a b/c", "750"}, bytes)).status, 0);
        COMPARE_TEXT(shell("main", "stat -c %a:%n /workspace/*/*").out, "750:/workspace/a b/c\n");
        QVERIFY(execute(verb("copy", "main", {"out", "/workspace/a b/c"})).out == bytes);
        const Outcome denied = execute(verb("copy", "main", {"in", "/usr/bin/planted", "755"}, "x"));
        QCOMPARE(denied.status, 125);
        VERIFY_CONTAINS(denied.err, "cannot write /usr/bin/planted");
    }

    void givesATerminalWhereAsked() {
        machine("main");
        const Outcome seen = execute(
            verb("exec", "main",
                 {"--pty", "--", "sh", "-c", "test -t 0 && test -t 1 && read code && exit $code"}, "7\n"));
        QCOMPARE(seen.status, 7);
    }

    void endsTheStreamWithTheProviderAndKeepsTheKeeper() {
        machine("main");
        QProcess link;
        start(
            link,
            verb(
                "exec", "main",
                {"--", "sh", "-c",
                 "setsid sleep 600 </dev/null >/dev/null 2>&1 & echo $! >/tmp/keeper; cat; touch /tmp/ended"},
                "ping"));
        await([&] { return link.bytesAvailable() > 0; }, "the echo");
        ::kill(static_cast<pid_t>(link.processId()), SIGKILL);
        await([&] { return shell("main", "test -e /tmp/ended").status == 0; }, "the end of the stream");
        QCOMPARE(shell("main", "kill -0 $(cat /tmp/keeper)").status, 0);
        finish(link);
    }

    void failsAndLeavesNothing_data() {
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("remedy");
        QTest::newRow("unpulled") << "cannot pull the image localhost/missing:1"
                                  << "pull secret";
        QTest::newRow("misnamed") << "invalid reference format"
                                  << "Check its name";
        QTest::newRow("bare") << "executable file not found"
                              << "that has sh";
        QTest::newRow("rationed") << "quota: small"
                                  << "--memory";
        QTest::newRow("unruled") << "quota: none"
                                 << "limit raised";
        QTest::newRow("crowded") << "Insufficient hugepages"
                                 << "add a Linux node";
    }

    void failsAndLeavesNothing() {
        QFETCH(QString, cause);
        QFETCH(QString, remedy);
        const std::string space = QTest::currentDataTag();
        const Outcome outcome = m_creations.at(space).get();
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, cause.toStdString());
        VERIFY_CONTAINS(outcome.err, remedy.toStdString());
        COMPARE_TEXT(m_cluster->objects(space), "");
    }

    void makesNoPodWithoutItsPolicy() {
        m_creations.at("unruled").wait();
        VERIFY_CONTAINS(m_cluster->kubectl({"get", "events", "-n", "unpulled"}), "Created pod");
        VERIFY_LACKS(m_cluster->kubectl({"get", "events", "-n", "unruled"}), "Created pod");
    }

    void renewsBothWays() {
        const auto deadline = [this] {
            return object("lax", "job/nodgate-one")["spec"]["activeDeadlineSeconds"].integer();
        };
        machine("lax");
        QVERIFY(deadline() > 3600 && deadline() < 7200);
        QCOMPARE(execute(verb("renew", "lax", {"7200"})).status, 0);
        QVERIFY(deadline() > 7200);

        // A pod that is slow to go keeps its policy, however its end came.
        holdPod("lax", true);
        QCOMPARE(execute(verb("renew", "lax", {"1"})).status, 0);
        await([&] { return shell("lax", "true").status == provider::machineGoneStatus; },
              "the end of the pod");
        VERIFY_CONTAINS(m_cluster->objects("lax"), "networkpolicy");
        holdPod("lax", false);
    }

    void keepsThePolicyUntilThePodIsGone() {
        holdPod("dark", true);
        const std::shared_future<Outcome> destroyed = inBackground(verb("destroy", "dark"));
        await([&] { return shell("dark", "true").status == provider::machineGoneStatus; },
              "the end of the pod");
        COMPARE_TEXT(m_cluster->objects("dark"),
                     "pod/" + machine("dark").handle + "\nnetworkpolicy.networking.k8s.io/nodgate-one\n");
        holdPod("dark", false);
        QCOMPARE(destroyed.get().status, 0);
        COMPARE_TEXT(m_cluster->objects("dark"), "");
        QCOMPARE(execute(verb("destroy", "dark")).status, 0);
    }

    void leavesAnAbandonedRunToTheCluster() {
        machine("abandoned");
        await([&] { return m_cluster->objects("abandoned").empty(); }, "the cluster's clean-up");
        Command withHandle = verb("exec", "abandoned", {"--", "true"});
        withHandle.environment[provider::handleVariable] = machine("abandoned").handle;
        for (const Command& command :
             {withHandle, verb("renew", "abandoned", {"60"}), verb("exec", "abandoned", {"--", "true"})}) {
            const Outcome outcome = execute(command);
            QCOMPARE(outcome.status, command.arguments.at(1) == "exec" ? provider::machineGoneStatus : 125);
            COMPARE_TEXT(split(outcome.err, '\n').front(), "the run's pod is gone");
        }
    }

    void leavesAStartThatWasCutOffToTheCluster() {
        QProcess creation;
        start(creation,
              verb("create", "crowded", {}, provider::Order{.image = Cluster::image}.toJson().dump()));
        creation.closeWriteChannel();
        await([&] { return m_cluster->objects("crowded").find("pod/") != std::string::npos; }, "the pod");
        creation.kill();
        finish(creation);
        QCOMPARE(object("crowded", "job/nodgate-one")["spec"]["activeDeadlineSeconds"].integer(), 900);
        VERIFY_CONTAINS(m_cluster->objects("crowded"), ".control");
        m_cluster->kubectl({"delete", "--interactive=false", "-n", "crowded", "jobs", "-l", "nodgate/run"});
        await([&] { return m_cluster->objects("crowded").empty(); }, "the cluster's clean-up");
    }

    void replacesWhatAnEarlierStartLeft() {
        const std::string old = machine("main").handle;
        m_creations["main"] = inBackground(
            verb("create", "main", {}, provider::Order{.image = Cluster::image}.toJson().dump()));
        QVERIFY(machine("main").network.enforced);
        VERIFY_LACKS(m_cluster->objects("main"), old);
        QCOMPARE(execute(verb("destroy", "main")).status, 0);
        COMPARE_TEXT(m_cluster->objects("main"),
                     "networkpolicy.networking.k8s.io/default-deny\nnetworkpolicy.networking.k8s.io/web\n");
    }
};

NODGATE_TEST(KubeClusterTest, "cluster")
#include "cluster_test.moc"
