#include "tests/faults/processes.h"
#include "tests/faults/yard.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

using namespace nodgate;

/// The state lies on a small tmpfs, in this program's own mount namespace.
class DiskFaultsTest : public QObject {
    Q_OBJECT

    class SmallDisk {
    public:
        explicit SmallDisk(const test::Home& home) : m_folder(home.paths().data) {
            makePrivateDirectory(m_folder);
            if (::mount("tmpfs", m_folder.c_str(), "tmpfs", 0, "size=32m,nr_inodes=100k,mode=700") != 0) {
                throw systemError("cannot mount a tmpfs");
            }
        }
        SmallDisk(const SmallDisk&) = delete;
        SmallDisk& operator=(const SmallDisk&) = delete;
        ~SmallDisk() {
            std::ranges::for_each(test::adoptedDaemons(), test::killOwn);
            ::umount2(m_folder.c_str(), MNT_DETACH);
        }

        void fill(std::uintmax_t roomKilobytes = 0) const {
            const Fd file(
                ::open((m_folder / "ballast").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
            const std::string block(1 << 20, '\0');
            while (::write(file.get(), block.data(), block.size()) > 0) {
            }
            fs::resize_file(m_folder / "ballast", fs::file_size(m_folder / "ballast") - roomKilobytes * 1024);
        }
        void free() const { fs::remove(m_folder / "ballast"); }

    private:
        fs::path m_folder;
    };

    static void insistOnFullDisk(const test::Outcome& outcome) {
        test::insist(outcome.status > 0 && outcome.err.find("space") != std::string::npos,
                     "status " + std::to_string(outcome.status) + " and no word of the disk: " + outcome.err);
    }

    /// A run of one step with so much room, and what is left of it once there is more. True where it worked.
    static bool squeeze(test::Yard& yard, const SmallDisk& disk, int kilobytes) {
        const std::string name = "in-" + std::to_string(kilobytes);
        disk.fill(kilobytes);
        QProcess client;
        test::start(client, yard.home.command(yard.arguments(name, {}, 1)));
        // An agent that cannot write waits for room.
        test::await(
            [&] {
                return client.state() == QProcess::NotRunning ||
                       !test::descendantsNamed(::getpid(), {"perl"}).empty();
            },
            "the agent or a refusal");
        client.waitForFinished(200);
        disk.free();
        const test::Outcome outcome = test::finish(client);
        if (outcome.status != 0) {
            insistOnFullDisk(outcome);
        }
        if (!yard.record(name).isNull()) {
            yard.checkEvidence(name);
            yard.resume(name);
            yard.checkEvidence(name);
        }
        yard.checkSupervision();
        yard.checkNoOrphans();
        return outcome.status == 0;
    }

    static void fillUnderAgents(bool killDaemon) {
        test::Yard yard;
        const SmallDisk disk(yard.home);
        const std::vector<std::string> names{"sandbox", "worktree", "host"};
        for (const std::string& name : names) {
            yard.start(name, name);
            yard.acknowledge(name);
        }
        for (const std::string& name : names) {
            yard.await(
                [&] {
                    disk.fill(); // A worker's temporary file may have gone since.
                    return !yard.record(name)["exit_code"].isNull();
                },
                "a run to be stopped");
        }
        QVERIFY(test::descendantsNamed(yard.daemon(), {"perl"}).empty());
        disk.fill();
        insistOnFullDisk(yard.home.nodgate({"export", "host", "-o", yard.home.paths().data / "host.zip"}));
        QVERIFY(!fs::exists(yard.home.paths().data / "host.zip"));
        if (killDaemon) {
            QVERIFY(test::killOwn(yard.daemon()));
            disk.fill();
            if (const test::Outcome listing = yard.home.nodgate({"ls"}); listing.status != 0) {
                insistOnFullDisk(listing);
            }
        }
        disk.free();
        for (const std::string& name : names) {
            yard.checkShownInterrupted(name);
            VERIFY_LACKS(yard.record(name)["warnings"].dump(), "could not be sealed");
            yard.checkEvidence(name);
            yard.resume(name);
        }
        yard.checkSupervision();
    }

private Q_SLOTS:
    void initTestCase() {
        const std::string user = std::to_string(::geteuid());
        const std::string group = std::to_string(::getegid());
        if (::unshare(CLONE_NEWNS) != 0) {
            if (::unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) {
                QSKIP("This user can make no mount namespace.");
            }
            std::ofstream("/proc/self/setgroups") << "deny";
            std::ofstream("/proc/self/uid_map") << user + " " + user + " 1";
            std::ofstream("/proc/self/gid_map") << group + " " + group + " 1";
        }
        QCOMPARE(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), 0);
    }

    void itFillsAsTheStateIsFirstMade() {
        for (const int kilobytes : {0, 4, 8, 16, 40, 64, 96}) {
            VERIFY_HOLDS([kilobytes] {
                test::Yard yard;
                const SmallDisk disk(yard.home);
                QVERIFY(!squeeze(yard, disk, kilobytes));
                QCOMPARE(yard.home.run("true").status, 0);
            });
        }
    }

    void itFillsAtEachStageOfARun() {
        VERIFY_HOLDS([] {
            test::Yard yard;
            const SmallDisk disk(yard.home);
            QCOMPARE(yard.home.run("true").status, 0);
            QVERIFY(!squeeze(yard, disk, 0));
            for (int kilobytes = 16; kilobytes < 800; kilobytes += kilobytes / 3 + 8) {
                yard.home.output({"daemon", "stop"}); // The database's log would have room of its own.
                yard.daemon();
                squeeze(yard, disk, kilobytes);
            }
            QVERIFY(squeeze(yard, disk, 4096));
        });
    }

    void itFillsUnderWorkingAgents() {
        VERIFY_HOLDS([] { fillUnderAgents(false); });
    }
    void itFillsAndTheDaemonDies() {
        VERIFY_HOLDS([] { fillUnderAgents(true); });
    }

    void aSealedRunIsNotChangedWithoutRoom() {
        test::Yard yard;
        const SmallDisk disk(yard.home);
        yard.home.output(yard.arguments("done", {}, 1));
        const Json before = yard.record("done");
        disk.fill();
        for (const std::vector<std::string>& command :
             std::vector<std::vector<std::string>>{{"run", "--resume", "done"},
                                                   {"run", "--fork", "done"},
                                                   {"rewind", "done", "1"},
                                                   {"land", "done"}}) {
            insistOnFullDisk(yard.home.nodgate(command));
        }
        QCOMPARE(yard.record("done"), before);
        disk.free();
        VERIFY_HOLDS([&] { yard.checkEvidence("done"); });
        yard.home.output({"land", "done"});
    }

    void aWorkflowIsSealedOnceThereIsRoom() {
        test::Yard yard;
        const test::Home& home = yard.home;
        const SmallDisk disk(home);
        const fs::path flow = home.write("flow.yaml", "version: 1\nnodes:\n  ask: {gate: 'Go on?'}\n");
        home.output({"workflow", "run", "--detach", flow});
        home.awaitApproval();
        const pid_t daemon = yard.daemon();
        const Json about = Json::object({{"workflow", "flow"}});

        disk.fill();
        const Json stopped = yard.call("workflow.stop", about);
        COMPARE_TEXT(stopped["state"].str(), "stopped");
        QVERIFY(!stopped["sealed"].boolean());
        VERIFY_CONTAINS(stopped["warnings"].dump(), "could not be sealed");

        disk.free();
        test::await([&] { return yard.call("workflow.get", about)["sealed"].boolean(); }, "the seal");
        QCOMPARE(yard.daemon(), daemon);
        const Json sealed = yard.call("workflow.get", about);
        QVERIFY(sealed["warnings"].items().empty());
        QCOMPARE(sealed["ended_ms"], stopped["ended_ms"]);
        home.output({"workflow", "export", "flow", "-o", home.path() / "flow.zip"});
        const std::string proof = home.output({"verify", home.path() / "flow.zip"});
        VERIFY_CONTAINS(proof, "The workflow was stopped");
        VERIFY_CONTAINS(proof, "the seal records a gap");
    }

    /// Where each level costs as much as its depth, the command times out.
    void aWorkflowsDeepTreeIsRemoved() {
        const test::Yard yard;
        const test::Home& home = yard.home;
        const SmallDisk disk(home);
        const fs::path flow = home.write("flow.yaml", "version: 1\nnodes:\n  one: {command: 'true'}\n");
        home.output({"workflow", "run", flow});
        const fs::path folder = fs::directory_iterator(home.paths().data / "workflows")->path();
        Fd level(::open(folder.c_str(), O_PATH | O_CLOEXEC));
        for (int depth = 0; depth < 60'000; ++depth) {
            QCOMPARE(::mkdirat(level.get(), "d", 0700), 0);
            level = Fd(::openat(level.get(), "d", O_PATH | O_CLOEXEC));
        }
        level.reset();
        home.output({"workflow", "rm", folder.filename(), "--force"});
        QVERIFY(!fs::exists(folder));
    }
};

NODGATE_TEST(DiskFaultsTest, "disk")
#include "disk_test.moc"
