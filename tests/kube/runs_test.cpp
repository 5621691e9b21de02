#include "core/base/text.h"
#include "tests/harness/cluster.h"
#include "tests/harness/home.h"

using namespace nodgate;
using namespace nodgate::test;

/// Whole runs on a real cluster. The shared runtime suite has more, in its row "remote-k8s".
class KubeRunsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Cluster> m_cluster;

    static std::vector<std::string> placedAt(const std::string& target,
                                             const std::string& image = Cluster::image) {
        return {"--runtime", "remote", "--remote", target, "--image", image};
    }

    static Json networkOf(const Home& home, const std::string& run) {
        const Json shown = home.show(run);
        const Json::Array& controls = shown["controls"].items();
        return *std::ranges::find(controls, "network",
                                  [](const Json& control) { return control["name"].str(); });
    }

    /// Asks the pod's own way to the cluster's API, with no proxy.
    static constexpr const char* goAround =
        "curl -sk -m 2 --noproxy '*' -o /dev/null https://$KUBERNETES_SERVICE_HOST/livez; echo around=$?; ";

private Q_SLOTS:
    void initTestCase() {
        if (const std::string obstacle = Cluster::obstacle(); !obstacle.empty()) {
            QSKIP(obstacle.c_str());
        }
        m_cluster = std::make_unique<Cluster>();
    }

    void cleanupTestCase() { m_cluster.reset(); }

    void podWorkIsJudgedLandedAndProvedHere() {
        Home home;
        m_cluster->equip(home.environment);
        const std::string key = "key-that-stays-home-0123456789";
        home.environment["SERVICE_KEY"] = key;
        const localserver::Server server(serve, {.tlsHosts = {"api.test"}});
        std::vector<std::string> options = placedAt(m_cluster->space("work"));
        options.insert(options.end(),
                       {"--policy", home.policy({{"api.test", &server}},
                                                "secrets: [{env: SERVICE_KEY, hosts: [api.test]}]\n"
                                                "commands: {rules: [{match: touch, verdict: deny}]}")});
        const std::string run = home.start(
            std::string(goAround) +
                "touch forbidden; env >variables; image-tool; git status -s README.md && echo git-works; "
                "curl -s -H \"Authorization: Bearer $SERVICE_KEY\" -d x https://api.test/ >answer; "
                "stty -echo; echo fetched; read line; seq 50000; exit 3",
            options);
        home.output({"approve", home.awaitApproval()["id"].str()});
        home.awaitOutput(run, "fetched\n");
        COMPARE_TEXT(server.requests().at(0).header("authorization"), "Bearer " + key);
        COMPARE_TEXT(networkOf(home, run)["level"].str(), "enforced");
        VERIFY_CONTAINS(home.output({"transcript", run}), "around=28\n");
        VERIFY_CONTAINS(home.output({"transcript", run}), "tool of the image\ngit-works\n");
        VERIFY_LACKS(m_cluster->kubectl({"get", "-n", "work", "jobs,pods", "-o", "json"}), key);

        m_cluster->dropConnections();
        home.output({"send", run, "go"});
        QCOMPARE(home.nodgate({"wait", run}).status, 3);
        QVERIFY(home.output({"transcript", run}).ends_with("fetched\n" + execute({{"seq", "50000"}}).out));
        await([this] { return m_cluster->objects("work").empty(); }, "the clean-up");

        home.output({"land", run, "--branch", "from-a-pod"});
        COMPARE_TEXT(git(home.repo(), {"ls-tree", "--name-only", "from-a-pod"}),
                     "README.md\nanswer\nvariables\n");
        COMPARE_TEXT(git(home.repo(), {"show", "from-a-pod:answer"}), "served\n");
        VERIFY_CONTAINS(git(home.repo(), {"show", "from-a-pod:variables"}), "SERVICE_KEY=");
        VERIFY_LACKS(git(home.repo(), {"show", "from-a-pod:variables"}), key);
        home.output({"export", run, "-o", "../run.zip"});
        QCOMPARE(home.nodgate({"verify", "../run.zip"}).status, 0);
    }

    void aLaxClusterIsCooperativeAndALostPodEndsTheRun() {
        Home home;
        m_cluster->equip(home.environment);
        const std::string run =
            home.start(std::string(goAround) + "read line", placedAt(m_cluster->space("lax")));
        home.awaitOutput(run, "around=0\n");
        COMPARE_TEXT(networkOf(home, run)["level"].str(), "cooperative");
        VERIFY_CONTAINS(networkOf(home, run)["detail"].str(), "does not enforce");

        m_cluster->kubectl({"delete", "--interactive=false", "-n", "lax", "pods", "--all"});
        QCOMPARE(home.nodgate({"wait", run}).status, 137);
        VERIFY_CONTAINS(home.show(run)["warnings"].dump(), "may be lost. The cause: the run's pod is gone");
        COMPARE_TEXT(m_cluster->objects("lax"), "");
    }

    void aRefusedStartRunsNothingHere() {
        Home home;
        m_cluster->equip(home.environment);
        const std::string script = "echo >" + (home.path() / "ran").string();
        const Outcome expired = home.run(script, placedAt("k8s://expired/refused"));
        QCOMPARE(expired.status, 125);
        VERIFY_CONTAINS(expired.err, "missing or refused");
        const Outcome unpulled =
            home.run(script, placedAt(m_cluster->space("refused"), "localhost/missing:1"));
        QCOMPARE(unpulled.status, 125);
        VERIFY_CONTAINS(unpulled.err, "cannot pull the image");
        VERIFY_CONTAINS(unpulled.err, "pull secret");
        COMPARE_TEXT(m_cluster->objects("refused"), "");
        QVERIFY(!fs::exists(home.path() / "ran"));
    }
};

NODGATE_TEST(KubeRunsTest, "runs")
#include "runs_test.moc"
