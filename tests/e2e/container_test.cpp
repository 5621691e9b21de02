#include "core/base/text.h"
#include "tests/harness/home.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

using namespace nodgate;

class ContainerTest : public QObject {
    Q_OBJECT

    static std::vector<std::string> inImage(std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"--runtime", "container", "--image", test::Podman::image});
        return more;
    }

    static std::string containers() { return test::Podman::rootless().output({"ps", "--all", "--quiet"}); }

    /// The `podman run` of a run, which is the daemon's child.
    static pid_t engineOf(const std::string& run) {
        for (const auto& entry : fs::directory_iterator("/proc")) {
            std::string commandLine;
            std::getline(std::ifstream(entry.path() / "cmdline"), commandLine);
            const pid_t pid = static_cast<pid_t>(parseInteger(entry.path().filename().native()).value_or(0));
            if (commandLine.find("--name=nodgate-" + run) != std::string::npos && ::getsid(pid) == pid) {
                return pid;
            }
        }
        throw refused("run " + run + " has no engine");
    }

private Q_SLOTS:
    void theRepositoryChoosesTheImageButGainsNothing() {
        test::Home home(true);
        home.environment["SOME_TOKEN"] = "inherited-value";
        const std::string base = home.path();
        const Json file = Json::object({
            {"image", test::Podman::image},
            {"containerEnv", Json::object({{"FROM_FILE", "yes"},
                                           {"TAKEN", "${localEnv:SOME_TOKEN}"},
                                           {"HTTPS_PROXY", "http://elsewhere.invalid"}})},
            {"postCreateCommand", "image-tool >/scratch/note"},
            {"initializeCommand", "touch " + base + "/ran"},
            {"mounts", Json::array({"type=bind,source=" + base + ",target=/host"})},
            {"runArgs", Json::array({"--privileged"})},
        });
        home.write("project/.devcontainer/devcontainer.json", "// Ours\n" + file.dump());
        const test::Outcome outcome =
            home.run("cat /scratch/note; ls /host; grep -e CapBnd -e NoNewPrivs /proc/self/status; env",
                     {"--runtime", "container"});
        for (const char* part :
             {"tool of the image\n", "No such file", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1",
              "FROM_FILE=yes", "FROM_IMAGE=yes", "PATH=/nodgate/trust/bin:/opt/tools:/usr/bin\n",
              "HTTPS_PROXY=http://127.0.0.1:", "HOME=/home/agent\n"}) {
            VERIFY_CONTAINS(outcome.out, part);
        }
        VERIFY_LACKS(outcome.out, "inherited-value");
        VERIFY_CONTAINS(outcome.err, "containerEnv.TAKEN, initializeCommand, mounts, runArgs");
        QVERIFY(!fs::exists(base + "/ran"));
        COMPARE_TEXT(containers(), "");
    }

    void aCommandIsLookedUpInTheImage() {
        const test::Home home(true);
        std::vector<std::string> arguments = inImage({"--", "image-tool"});
        arguments.insert(arguments.begin(), "run");
        COMPARE_TEXT(home.output(arguments), "tool of the image\n");
        arguments.back() = "/usr/bin/podman";
        const test::Outcome outcome = home.nodgate(arguments);
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "Check that the image");
    }

    void withNoImageOrEngineNothingIsMade() {
        test::Home home(true);
        const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases{
            {{"--runtime", "container"}, 125, "--image"},
            {{"--runtime", "container", "--image", "localhost/absent"}, 125, "podman pull localhost/absent"},
            {{"--runtime", "container", "--image=--privileged"}, 2, "not the name of an image"},
        };
        for (const auto& [options, status, message] : cases) {
            const test::Outcome outcome = home.run("true", options);
            VERIFY_CONTAINS(outcome.err, message);
            QCOMPARE(outcome.status, status);
        }
        home.environment["PATH"] = home.path() / "nothing";
        VERIFY_CONTAINS(home.run("true", inImage()).err, "apt install podman");
        VERIFY_CONTAINS(home.nodgate({"doctor"}).out, "apt install podman");
        QVERIFY(home.lastRun().empty());
        QVERIFY(!fs::exists(home.paths().runs()) || fs::is_empty(home.paths().runs()));
    }

    void noContainerOutlivesItsEngineOrItsDaemon() {
        const test::Home home(true);
        const std::string run = home.start("sleep 1000", inImage());
        QVERIFY(!containers().empty());
        ::kill(engineOf(run), SIGKILL);
        QCOMPARE(home.nodgate({"wait", run}).status, 128 + SIGKILL);
        COMPARE_TEXT(containers(), "");

        home.start("sleep 1000", inImage());
        ::kill(home.daemon(), SIGKILL);
        test::await([] { return containers().empty(); }, "the container to go");
    }

    // As root this is podman with cgroups of its own, so there a limit can be seen to hold.
    void whoeverRunsTheTestsIsNotRootInsideAndGetsTheLimitsShown() {
        const test::Podman podman;
        test::Home home;
        home.environment.insert(podman.environment().begin(), podman.environment().end());
        const test::Outcome outcome =
            home.run("touch made; test $(id -u) != 0 && exec perl -e '$x = q(x) x $ARGV[0]' 200000000",
                     inImage({"--memory", "64m", "--cpus", "1.5"}));
        const bool unlimited = outcome.err.find("MiB of memory is not enforced") != std::string::npos;
        QCOMPARE(outcome.status, unlimited ? 0 : 128 + SIGKILL);
        struct stat made {};
        QCOMPARE(::stat((home.show(home.lastRun())["workspace"].str() + "/made").c_str(), &made), 0);
        QCOMPARE(made.st_uid, ::getuid());
    }

    // The stand-in answers as docker documents, and notes what it is asked. No docker runs here.
    void dockerIsAskedForTheSameIsolation() {
        test::Home home;
        const Json info = Json::object({{"SecurityOptions", Json::array({"name=rootless"})},
                                        {"MemoryLimit", true},
                                        {"CpuCfsQuota", false}});
        const fs::path asked = home.path() / "asked";
        const fs::path docker = home.write(
            "bin/docker",
            "#!/bin/sh\necho \"$@\" >>" + asked.string() + "\ncase $2 in\ninfo) echo '" + info.dump() +
                "';;\nimage) echo '[{\"Id\": \"sha256:01\"}]';;\nrun) echo refused >&2; exit 125;;\nesac\n",
            0755);
        home.environment["PATH"] = docker.parent_path();
        const test::Outcome outcome = home.run("true", inImage({"--memory", "1g", "--cpus", "2"}));
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "the container did not start, so nothing was run: refused");
        VERIFY_CONTAINS(home.show(home.lastRun())["warnings"].dump(), "2 CPUs is not enforced");
        const std::string commands = readFile(asked, 1 << 20);
        for (const char* part : {"--pull=never", "--network=none", "--cap-drop=ALL", "--user=0:0",
                                 "--memory=1073741824", " sha256:01 ", "rm --force nodgate-"}) {
            VERIFY_CONTAINS(commands, part);
        }
        for (const char* part : {"--cpus", "keep-id", "--replace", "--http-proxy"}) {
            VERIFY_LACKS(commands, part);
        }
    }
};

NODGATE_TEST(ContainerTest, "container")
#include "container_test.moc"
