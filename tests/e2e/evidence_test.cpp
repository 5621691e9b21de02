#include "core/base/text.h"
#include "tests/harness/home.h"

#include <sys/resource.h>

#include <csignal>

using namespace nodgate;

class EvidenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSecretReachesItsHostAndNothingElse() {
        test::Home home;
        const std::string secret = "real-value-0123456789abcdef";
        home.environment["API_TOKEN"] = secret;
        const localserver::Server server(
            [](const localserver::Request& request, localserver::Responder& responder) {
                responder.reply(200, "echo " + request.header("Authorization") + "\n");
            },
            {.tlsHosts = {"api.test", "other.test"}});
        const fs::path policy =
            home.policy({{"api.test", &server}, {"other.test", &server}},
                        "secrets: [{env: API_TOKEN, hosts: [api.test]}]", "  default: allow");
        const std::string run = home.start(
            "for h in api other; do curl -s -H \"Authorization: Bearer $API_TOKEN\" https://$h.test/; done; "
            "echo \"$NODGATE_TASK\"; echo ready; read typed; echo $typed >leak; curl -s "
            "https://api.test/$typed",
            {"--policy", policy, "--task", "Use " + secret});
        home.awaitOutput(run, "ready");
        home.output({"send", run, secret});
        home.output({"wait", run});
        COMPARE_TEXT(server.requests().at(0).header("Authorization"), "Bearer " + secret);
        VERIFY_CONTAINS(server.requests().at(1).header("Authorization"), "Bearer nodgate-placeholder-");
        VERIFY_CONTAINS(home.output({"transcript", run}), "Use nodgate-placeholder-");

        home.output({"export", run, "-o", "../run.zip"});
        const std::string bundle = test::execute({.arguments = {"unzip", "-p", home.path() / "run.zip"}}).out;
        VERIFY_CONTAINS(bundle, "+" + std::string(secret.size(), '*'));
        VERIFY_LACKS(bundle, secret);
        home.output({"daemon", "stop"});
        VERIFY_LACKS(readFile(home.paths().database(), 1 << 24) + readFile(home.paths().log(), 1 << 24),
                     secret);
    }

    void withNoDurableReceiptNoRequestLeaves() {
        const test::Home home;
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const std::string run =
            home.start("{ until [ -e go ]; do :; done; echo url=https://api.test/; } | curl -s -o reply -K "
                       "-; touch late "
                       "2>refusal; : >done; read end",
                       {"--policy", home.policy({{"api.test", &server}}, {}, "  default: allow")});
        const fs::path workspace = home.show(run)["workspace"].str();
        test::await([&] { return !home.events(run, "command").empty(); }, "the start of curl to be stored");

        // As on a full disk, every write of the daemon now fails.
        rlimit size{0, RLIM_INFINITY};
        QCOMPARE(::prlimit(home.daemon(), RLIMIT_FSIZE, &size, nullptr), 0);
        writeFile(workspace / "go", "");
        test::await([&] { return fs::exists(workspace / "done"); }, "the request to be answered");
        VERIFY_CONTAINS(readFile(workspace / "reply", 9999), "receipt could not be stored");
        QCOMPARE(server.connections(), 0U);
        VERIFY_CONTAINS(readFile(workspace / "refusal", 9999), "receipt could not be stored");
        QVERIFY(!fs::exists(workspace / "late"));
        QCOMPARE(home.run("true").status, 125);

        size.rlim_cur = RLIM_INFINITY;
        QCOMPARE(::prlimit(home.daemon(), RLIMIT_FSIZE, &size, nullptr), 0);
        home.output({"stop", run});
        home.output({"export", run, "-o", "../run.zip"});
        VERIFY_CONTAINS(home.output({"verify", "../run.zip"}), "records a gap");
    }

    void workersThatDieAreRestartedWithAReceipt() {
        const test::Home home;
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const std::string run =
            home.start("read line; curl -sS https://api.test/; read line",
                       {"--policy", home.policy({{"api.test", &server}}, {}, "  default: allow")});
        for (const char* worker : {"nodgate-gate", "nodgate-screen"}) {
            ::kill(home.worker(worker), SIGKILL);
        }
        test::await([&] { return home.events(run, "worker").size() == 2; }, "two restarts");
        home.output({"send", run, ""});
        home.awaitOutput(run, "served");
        VERIFY_CONTAINS(home.output({"screen", run}), "served");
    }

    void aBundleVerifiesElsewhereUntilItsLastReceiptsAreCut() {
        const test::Home home;
        const test::Home elsewhere;
        home.run("echo work >work");
        const std::string file = elsewhere.repo() / "run.zip";
        home.output({"export", home.lastRun(), "-o", file});
        QCOMPARE(
            elsewhere.nodgate({"verify", file, "--key", std::string(trimmed(home.output({"key"})))}).status,
            0);
        QVERIFY(!fs::exists(elsewhere.paths().data));
        QCOMPARE(
            elsewhere.nodgate({"verify", file, "--key", elsewhere.write("key", elsewhere.output({"key"}))})
                .status,
            1);

        const test::Command cut{.arguments = {"sh", "-c",
                                              "unzip -p run.zip receipts.jsonl | head -n -2 >receipts.jsonl "
                                              "&& zip run.zip receipts.jsonl"},
                                .directory = elsewhere.repo()};
        QCOMPARE(test::execute(cut).status, 0);
        QCOMPARE(elsewhere.nodgate({"verify", file}).status, 1);
    }
};

NODGATE_TEST(EvidenceTest, "evidence")
#include "evidence_test.moc"
