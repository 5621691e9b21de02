#include "tests/hosted/tenant.h"

using namespace nodgate;
using namespace nodgate::test;

/// What only one of the services does, and the mock's likeness to each.
class HostedServicesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theOfficialSdksAcceptTheMock() {
        const fs::path build = program("nodgate").parent_path().parent_path();
        if (!fs::exists(build / "sdks/installed")) {
            QSKIP("The SDKs of E2B and Daytona are not installed: run installers/quickstart.sh test.");
        }
        const Cloud cloud;
        const TempDir empty;
        const fs::path node = fs::exists(build / "node/bin/node") ? build / "node/bin/node" : "node";
        if (execute({{node, "-e", "process.exit(process.features.require_module ? 0 : 1)"},
                     "",
                     cloud.environment})
                .status != 0) {
            QSKIP("E2B's SDK needs Node.js 22. Install it or micromamba, then run installers/quickstart.sh "
                  "test.");
        }
        const Outcome outcome = execute({{node, NODGATE_SOURCE_DIR "/tests/hosted/sdks.mjs", build / "sdks"},
                                         "",
                                         cloud.environment,
                                         empty.path(),
                                         200'000});
        QVERIFY2(outcome.status == 0, outcome.err.c_str());
        COMPARE_TEXT(outcome.out, "e2b\ndaytona\n");
        QVERIFY(cloud.machines().empty());
    }

    void aMachineThatIsNotRenewedEnds() {
        const Cloud cloud;
        const Tenant tenant{cloud, "e2b://"};
        tenant.create();
        QCOMPARE(tenant.ask("renew", {"1"}).status, 0);
        await([&cloud] { return cloud.machines().empty(); }, "the machine's end");
    }

    void aRestoredMachineLosesTheEarlierRunsProcesses() {
        const Cloud cloud;
        const Tenant tenant{cloud, "e2b://"};
        tenant.create();
        const std::string sleepers = "cat /proc/[0-9]*/cmdline | grep -zx '77[78]' | sort -z | tr '\\0' ' '";
        tenant.sh("cp /bin/sh /nodgate-own/keeper; exec <&- >&- 2>&-; "
                  "setsid /nodgate-own/keeper -c 'sleep 777; :' & setsid sleep 778 &");
        await([&] { return tenant.sh(sleepers).out == "777 778 "; }, "both processes");
        cloud.fail({{"restore_memory", true}});
        tenant.create();
        await([&] { return tenant.sh(sleepers).out == "778 "; }, "the end of the run's process alone");
    }

    void aCompatibleServerIsServed() {
        const Cloud cloud;
        cloud.fail({{"compatible", true}});
        Tenant tenant{cloud, "e2b://"};
        const Json machine = tenant.create();
        QCOMPARE(cloud.machines().size(), 1U);
        QCOMPARE(cloud.requests("POST /e2b/v1/sandboxes").back()["body"]["timeout"], Json(8 * 3600));
        QCOMPARE(machine["network"]["enforced"], Json(false));
        VERIFY_CONTAINS(machine["warnings"].dump(), "ends this one after 8 hours");
        VERIFY_CONTAINS(machine["warnings"].dump(), "no secret token");
        COMPARE_TEXT(tenant.sh("cat", "through").out, "through");
        QCOMPARE(tenant.ask("renew", {"3600"}).status, 0);
        VERIFY_CONTAINS(tenant.ask("renew", {"36000"}).err, "cannot renew");

        // Its list ignores the filter.
        QCOMPARE((Tenant{cloud, "e2b://", "run-2"}.ask("destroy").status), 0);
        QCOMPARE(cloud.machines().size(), 1U);
        tenant.environment["NODGATE_HANDLE"] = machine["handle"].str();
        for (int again = 0; again < 2; ++again) {
            QCOMPARE(tenant.ask("destroy").status, 0);
            QVERIFY(cloud.machines().empty());
        }
    }

    void daytonaBuildsFromAnImage() {
        const Cloud cloud;
        const Tenant tenant{cloud, "daytona://"};
        VERIFY_CONTAINS(tenant.order(Json::object({{"image", "debian AS x"}})).err, "white space");
        const Json machine =
            tenant.create(Json::object({{"image", "debian:12"}, {"cpus", 1.5}, {"memory_bytes", 3LL << 30}}));
        COMPARE_TEXT(cloud.requests().front()["body"]["buildInfo"]["dockerfileContent"].str(),
                     "FROM debian:12\n");
        QCOMPARE(machine["resources"]["enforced"], Json(true));
        VERIFY_CONTAINS(machine["resources"]["detail"].str(), "1 CPUs and 3072 MiB");
    }
};

NODGATE_TEST(HostedServicesTest, "services")
#include "services_test.moc"
