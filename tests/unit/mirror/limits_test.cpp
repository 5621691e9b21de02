#include "tests/unit/mirror/sides.h"

#include <fstream>

#include <sched.h>
#include <sys/mount.h>

using namespace nodgate;
using namespace nodgate::test;

class MirrorLimitsTest : public QObject {
    Q_OBJECT

    static void writeSparse(const fs::path& file, std::uint64_t size) {
        writeFile(file, "");
        fs::resize_file(file, size);
    }

    /// Only a process with one thread can do this.
    static bool enterOwnMounts() {
        const std::string user = std::to_string(::geteuid());
        const std::string group = std::to_string(::getegid());
        if (::unshare(CLONE_NEWNS) != 0) {
            if (::unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) {
                return false;
            }
            std::ofstream("/proc/self/setgroups") << "deny";
            std::ofstream("/proc/self/uid_map") << user + " " + user + " 1";
            std::ofstream("/proc/self/gid_map") << group + " " + group + " 1";
        }
        return ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
    }

private Q_SLOTS:
    void aPullLeavesRoomOnTheDisk() {
        if (!enterOwnMounts()) {
            QSKIP("This user can make no mount namespace.");
        }
        Sides sides;
        QCOMPARE(::mount("tmpfs", sides.near.c_str(), "tmpfs", 0, "size=257m,nr_inodes=1003"), 0);
        const auto unmount = qScopeGuard([&] { ::umount2(sides.near.c_str(), MNT_DETACH); });
        sides.pairing = mirror::Pairing(sides.near, sides.far);
        sides.limits = {};
        sides.push();
        const auto fetch = [&](const char* name, std::uint64_t size) {
            writeSparse(sides.far / name, size);
            const std::string error = errorOf([&] { sides.pull(); });
            return error + (fs::exists(sides.near / name) ? "written" : "");
        };
        const std::uint64_t room = (1 << 20) - 4096; // A name counts as a block.
        QVERIFY(fetch("a", room + 1).ends_with("delete generated files there."));
        COMPARE_TEXT(fetch("a", room), "written");
        COMPARE_TEXT(fetch("a", 0), "written");
        COMPARE_TEXT(fetch("b", 0), "written");
        QVERIFY(fetch("c", 0).ends_with("delete generated files there."));
    }

    void whatFitsSmallerLimitsExactlyIsCopied() {
        Sides sides;
        sides.limits = {.names = 2, .pathBytes = 8, .fileBytes = 100, .totalBytes = 200, .spareBytes = 0};
        sides.writeNear("near", std::string(100, 'n'));
        sides.push();
        sides.writeFar("afar", std::string(100, 'f'));
        sides.pull();
        QCOMPARE(portrait(sides.near), portrait(sides.far));
        QCOMPARE(fs::file_size(sides.near / "afar"), 100U);
    }

    void gigabytesAreRefusedUnread() {
        Sides sides;
        const std::uint64_t largest = sides.limits.fileBytes;
        writeSparse(sides.near / "large", largest + 1);
        VERIFY_CONTAINS(errorOf([&] { sides.push(); }), "large is larger than 8 GiB");
        fs::remove(sides.near / "large");
        sides.push();

        writeSparse(sides.far / "large", largest + 1);
        sides.pull();
        VERIFY_CONTAINS(sides.warnings, "large is larger than 8 GiB, so it was not copied back");

        for (std::uint64_t count = 0; count < sides.limits.totalBytes / largest; ++count) {
            writeSparse(sides.far / std::to_string(count), largest);
        }
        sides.writeFar("more", "x");
        VERIFY_CONTAINS(errorOf([&] { sides.pull(); }), "holds more than 64 GiB");
        COMPARE_TEXT(portrait(sides.near), "");
    }

    void aLoneFile() {
        Sides sides;
        sides.writeNear("one", "x");
        sides.root /= "one";
        sides.pairing = mirror::Pairing(sides.near / "one", sides.root);
        sides.push();
        fs::resize_file(sides.root, mirror::maxLoneFileBytes + 1);
        sides.pull();
        VERIFY_CONTAINS(sides.warnings, "larger than 64 MiB");
        QCOMPARE(fs::file_size(sides.near / "one"), 1U);
        fs::resize_file(sides.root, mirror::maxLoneFileBytes);
        sides.pull();
        QCOMPARE(fs::file_size(sides.near / "one"), mirror::maxLoneFileBytes);
    }

    void longPaths() {
        Sides sides;
        std::string path;
        for (int level = 0; level < 11; ++level) {
            path += std::string(mirror::maxNameBytes, 'd') + '/';
        }
        path += "d/";
        path.resize(mirror::maxPathBytes, 'f');
        sides.writeNear(path, "at");
        sides.writeNear(path + 'f', "past");
        sides.push();
        VERIFY_CONTAINS(sides.warnings, "longer than 3072 bytes");
        QVERIFY(textOf(sides.far / path) == "at" && !fs::exists(sides.far / (path + 'f')));
    }
};

NODGATE_TEST(MirrorLimitsTest, "limits")
#include "limits_test.moc"
