#include "runtimes/remote/packages.h"
#include "tests/support/test.h"

using namespace nodgate;

class PackagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anAgentTakesItsDependenciesAndLeavesItsNeighbours() {
        const test::TempDir folder;
        const fs::path modules = folder.path() / "node_modules";
        const fs::path program = folder.write("node_modules/@maker/agent/bin/cli.js", "");
        folder.write(
            "node_modules/@maker/agent/package.json",
            R"({"dependencies": {"one": "1", "../..": "1"}, "optionalDependencies": {"absent": "1"}})");
        folder.write("node_modules/one/package.json",
                     R"({"dependencies": {"two": "1", "@maker/agent": "1"}})");
        folder.write("node_modules/two/package.json", "not JSON");
        folder.write("node_modules/neighbour/package.json", "{}");
        QVERIFY(runtime::packagesOf(program) ==
                std::set<fs::path>({modules / "@maker/agent", modules / "one", modules / "two"}));
    }

    void otherProgramsComeAloneOrWithTheirWholeStore() {
        QVERIFY(runtime::packagesOf("/opt/bin/agent") == std::set<fs::path>{"/opt/bin/agent"});
        QVERIFY(runtime::packagesOf("/g/node_modules/.pnpm/a@1/node_modules/a/cli.js") ==
                std::set<fs::path>{"/g/node_modules"});
    }
};

NODGATE_TEST(PackagesTest, "packages")
#include "packages_test.moc"
