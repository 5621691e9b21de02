#include "tests/hosted/tenant.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

namespace {

std::string noise(std::size_t size) {
    std::mt19937 random(8);
    std::string bytes(size, '\0');
    for (char& byte : bytes) {
        byte = static_cast<char>(random());
    }
    return bytes;
}

void awaitText(QProcess& process, std::string& seen, std::string_view text) {
    await(
        [&] {
            return (seen += process.readAllStandardOutput().toStdString()).find(text) != std::string::npos;
        },
        std::string(text));
}

} // namespace

class HostedVerbsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addSchemeRows(); }

    void aMachineLivesFromCreateToDestroy() {
        const Cloud cloud;
        Tenant tenant{cloud};
        const Outcome made = tenant.order(Json::object({{"ttl_seconds", 600}}));
        QVERIFY2(made.status == 0, made.err.c_str());
        VERIFY_LACKS(made.out, Cloud::key);
        const Json machine = Json::parse(made.out);
        COMPARE_TEXT(machine["isolation"].str(), "dedicated");
        QVERIFY(machine["network"]["enforced"].boolean());
        const Json asked = cloud.requests().front()["body"];
        if (currentScheme() == "e2b") {
            QCOMPARE(asked["timeout"], Json(600));
            QCOMPARE(asked["secure"], Json(true));
        } else {
            QCOMPARE(asked["ttlMinutes"], Json(10));
            QCOMPARE(asked["autoStopInterval"], Json(10));
            QCOMPARE(asked["autoDeleteInterval"], Json(0));
        }

        const Outcome seen = tenant.sh("touch /workspace/a /home/agent/a /nodgate/a /etc/x/a && stat -c %a " +
                                       machine["folder"].str() + " && cat /proc/*/environ /proc/*/cmdline");
        QVERIFY2(seen.out.starts_with("700\n"), seen.err.c_str());
        VERIFY_CONTAINS(seen.out, "porter");
        VERIFY_LACKS(seen.out, Cloud::key);

        tenant.environment["NODGATE_HANDLE"] = machine["handle"].str();
        QCOMPARE(tenant.ask("renew", {"7200"}).status, 0);
        QVERIFY(currentScheme() == "e2b" ? cloud.requests("/timeout").back()["body"]["timeout"] == Json(7200)
                                         : cloud.requests("/ttl/120").size() == 1);
        for (int again = 0; again < 2; ++again) {
            QCOMPARE(tenant.ask("destroy").status, 0);
            QVERIFY(cloud.machines().empty());
        }
        VERIFY_CONTAINS(tenant.sh("true").err, "has no running sandbox");
        VERIFY_CONTAINS(tenant.ask("renew", {"60"}).err, "has no running sandbox");
    }

    void destroyFindsItsOwnByLabel() {
        const Cloud cloud;
        const Tenant mine{cloud};
        const Tenant other{.cloud = cloud, .run = "run-2"};
        mine.create();
        const std::string kept = other.create()["handle"].str();
        for (int again = 0; again < 2; ++again) {
            QCOMPARE(mine.ask("destroy").status, 0);
            QCOMPARE(cloud.machines().size(), 1U);
        }
        COMPARE_TEXT(cloud.machines().front().filename(), kept);
    }

    void execIsBinaryClean() {
        const Cloud cloud(true);
        const Tenant tenant{cloud};
        tenant.create();
        const std::string bytes = noise(3 << 20);
        const Outcome echoed = tenant.sh("cat; printf 'e\\r\\n\\003' >&2; exit 7", bytes);
        COMPARE_TEXT(echoed.err, "e\r\n\003");
        QCOMPARE(echoed.status, 7);
        QVERIFY(echoed.out == bytes);

        const std::string odd = "a 'b' $HOME\né\x04" + std::string(20'000, 'c');
        COMPARE_TEXT(tenant.ask("exec", {"--", "printf", "%s|", odd, ""}).out, odd + "||");
        QCOMPARE(tenant.sh("kill -TERM $$").status, 143);
        QCOMPARE(tenant.ask("exec", {"--", "no-such-program"}).status, 127);
        COMPARE_TEXT(tenant.sh("test -t 0 || test -t 1 || echo pipes", bytes).out, "pipes\n");

        QCOMPARE(tenant.ask("copy", {"in", "/workspace/a b/c", "750"}, bytes).status, 0);
        COMPARE_TEXT(tenant.sh("stat -c %a /workspace/a*/*").out, "750\n");
        QVERIFY(tenant.ask("copy", {"out", "/workspace/a b/c"}).out == bytes);
        QCOMPARE(tenant.ask("copy", {"out", "/workspace/none"}).status, 125);
        VERIFY_CONTAINS(tenant.ask("copy", {"in", "/usr/c", "600"}, "x").err, "cannot write /usr/c");
    }

    void aSlowReaderLosesNothing() {
        const Cloud cloud;
        const Tenant tenant{cloud};
        tenant.create();
        // The reader starts a second after the first byte. Unchecked, that is far more than Daytona queues.
        Command piped = tenant.command("exec", {"--", "head", "-c", "16000000", "/dev/zero"});
        piped.arguments.insert(
            piped.arguments.begin(),
            {"sh", "-c", R"("$@" | { dd bs=1 count=1 status=none; sleep 1; cat; } | wc -c)", "sh"});
        const Outcome counted = execute(piped);
        COMPARE_TEXT(counted.err + counted.out, "16000000\n");
    }

    void execGivesATerminal() {
        const Cloud cloud;
        const Tenant tenant{cloud};
        tenant.create();
        QProcess process;
        const std::string script =
            "trap 'exit 9' INT; stty size; read word; echo \"<$word>\"; while sleep 0.1; do :; done";
        start(process, tenant.command("exec", {"--pty", "--", "sh", "-c", script}));
        std::string seen;
        awaitText(process, seen, "24 80\r\n");
        process.write("typed\r");
        awaitText(process, seen, "<typed>\r\n");
        COMPARE_TEXT(seen, "24 80\r\ntyped\r\n<typed>\r\n");
        process.write("\003");
        QCOMPARE(finish(process).status, 9);
    }

    void aTerminalFollowsItsSize() {
        const Cloud cloud;
        const Tenant tenant{cloud};
        tenant.create();
        Command command =
            tenant.command("exec", {"--pty", "--", "sh", "-c",
                                    "trap 'stty size; exit' WINCH; stty size; while sleep 0.1; do :; done"});
        command.arguments.insert(command.arguments.begin(), {"/usr/bin/python3", "-c", R"(
import os, pty, sys, termios
pid, terminal = pty.fork()
if pid == 0:
    termios.tcsetwinsize(0, (30, 100))
    os.execv(sys.argv[1], sys.argv[1:])
lines = open(terminal, "rb")
print(lines.readline().decode().strip())
termios.tcsetwinsize(terminal, (40, 120))
print(lines.readline().decode().strip())
os.waitpid(pid, 0)
)"});
        COMPARE_TEXT(execute(command).out, "30 100\n40 120\n");
    }

    void aDroppedLinkFailsAndSparesTheKeeper() {
        const Cloud cloud;
        const Tenant tenant{cloud};
        tenant.create();
        QProcess process;
        start(process,
              tenant.command("exec", {"--", "sh", "-c",
                                      "setsid sleep 777 <&- >&- 2>&- & echo $! >/tmp/keeper; exec cat"}));
        std::string seen;
        process.write("k");
        awaitText(process, seen, "k");
        cloud.fail({{"cuts", 1}});
        QVERIFY(process.waitForFinished(patienceMs));
        QCOMPARE(process.exitCode(), 125);
        VERIFY_CONTAINS(process.readAllStandardError().toStdString(), "sandbox is lost");
        COMPARE_TEXT(tenant.sh("tr '\\0' ' ' </proc/$(cat /tmp/keeper)/cmdline").out, "sleep 777 ");
    }

    void aSnapshotKeepsAllButTheRun() {
        const Cloud cloud;
        const Tenant first{cloud};
        first.create();
        QCOMPARE(first.sh("for f in /home/agent/a ~/b /workspace/.c /nodgate/d; do echo $f >$f; done").status,
                 0);
        const Outcome taken = first.ask("snapshot");
        QVERIFY2(taken.status == 0, taken.err.c_str());
        const std::string name = Json::parse(taken.out)["snapshot"].str();
        QCOMPARE(first.ask("destroy").status, 0);

        const Tenant byTarget{cloud, currentScheme() + "://" + name, "run-2"};
        const Tenant byOrder{.cloud = cloud, .run = "run-3"};
        byTarget.create();
        byOrder.create(Json::object({{"snapshot", name}}));
        for (const Tenant& tenant : {byTarget, byOrder}) {
            COMPARE_TEXT(tenant.sh("cat ~/b; find /home/agent /workspace /nodgate -mindepth 1").out,
                         "/home/user/b\n");
        }
    }

    void anOpenNetworkIsNotCalledEnforced() {
        const Cloud cloud(true);
        cloud.fail({{"open_network", true}});
        const Json network = Tenant{cloud}.create()["network"];
        QCOMPARE(network["enforced"], Json(false));
        VERIFY_CONTAINS(network["detail"].str(), "got an answer from 127.0.0.1");
    }

    void limitsHoldOnlyOnAMachineThatIsNoLarger() {
        const Cloud cloud;
        QCOMPARE(Tenant{cloud}.create(Json::object({{"cpus", 2}}))["resources"]["enforced"], Json(true));
        const Tenant tenant{.cloud = cloud, .run = "run-2"};
        const Json resources = tenant.create(Json::object({{"cpus", 1}}))["resources"];
        QCOMPARE(resources["enforced"], Json(false));
        VERIFY_CONTAINS(resources["detail"].str(), "2 CPUs");
    }

    void checkSaysWhatWasTried() {
        const Cloud cloud;
        Tenant tenant{cloud};
        const Outcome all = execute({{program("nodgate-provider"), "check"}, "", tenant.environment});
        VERIFY_CONTAINS(all.out, "has met only a mock");
        QVERIFY(cloud.requests().empty());
        QCOMPARE(tenant.check()["ok"], Json(true));
        VERIFY_CONTAINS(tenant.check()["detail"].str(), "accepts the key. The adapter has met only a mock");
        tenant.environment[toUpper(currentScheme()) + "_API_KEY"] = "wrong";
        QCOMPARE(tenant.check()["ok"], Json(false));
    }
};

NODGATE_TEST(HostedVerbsTest, "verbs")
#include "verbs_test.moc"
