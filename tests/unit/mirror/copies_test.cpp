#include "tests/unit/mirror/sides.h"

#include <sys/mman.h>

#include <atomic>

using namespace nodgate;
using namespace nodgate::test;

namespace {

/// One random change. Few names are used, so that kinds often replace each other.
void mutate(std::mt19937& random, const fs::path& top, const fs::path& outside) {
    static const std::array<std::string, 8> names{
        "a", "a.b", ".git", "-rf *", "line\nbreak", "\xff\xfe", "caf\xc3\xa9", std::string(255, 'n')};
    fs::path path = top / names.at(random() % names.size());
    while (fs::is_directory(fs::symlink_status(path)) && random() % 5 != 0 && path.native().size() < 1500) {
        path /= names.at(random() % names.size());
    }
    const bool file = fs::is_regular_file(fs::symlink_status(path));
    const unsigned choice = random() % 12;
    if (file && choice < 3) { // The same size and time, so only the change time or the content tells.
        struct stat before {};
        ::stat(path.c_str(), &before);
        fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
        writeAll(Fd(::open(path.c_str(), O_WRONLY | O_CLOEXEC)).get(), noise(random, before.st_size));
        ::chmod(path.c_str(), before.st_mode);
        setModified(path, before.st_mtim);
    } else if (file && choice < 5) {
        ::chmod(path.c_str(), 0400 | (random() & 0377));
    } else if (choice == 5 && fs::is_directory(fs::symlink_status(path))) {
        ::chmod(path.c_str(), 0700 | (random() & 077));
    } else {
        fs::remove_all(path);
        if (const unsigned kind = random() % 10; kind < 4) {
            writeFile(path, noise(random, random() % 20 == 0 ? random() % 300'000 : random() % 40), 0644);
        } else if (kind < 8) {
            fs::create_directory(path);
        } else if (kind == 8) {
            fs::create_symlink(random() % 2 == 0 ? outside : "../no\nwhere", path);
        }
    }
}

} // namespace

class CopiesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void randomChangesArriveInBothDirections() {
        for (unsigned seed = 0; seed < 8; ++seed) {
            std::mt19937 random(seed);
            Sides sides(seed % 2 == 0);
            const std::string outside = portrait(sides.outside);
            for (int round = 0; round < 16; ++round) {
                const bool up = round == 0 || random() % 2 == 0;
                const fs::path& changed = up ? sides.near : sides.far;
                for (unsigned left = round == 0 ? 80 : random() % 25; left > 0; --left) {
                    mutate(random, changed, sides.outside);
                }
                const std::string wanted = portrait(changed);
                up ? sides.push() : sides.pull();
                QCOMPARE(portrait(sides.near), wanted);
                QCOMPARE(portrait(sides.far), wanted);
                COMPARE_TEXT(sides.warnings, "");

                const Fd file(::memfd_create("memory", MFD_CLOEXEC));
                sides.pairing.memory.save(file.get());
                sides.pairing.memory = mirror::Memory::load(file.get());
            }
            QCOMPARE(portrait(sides.outside), outside);
        }
    }

    void aCutStreamLeavesOnlyWholeFilesAndTheNextJobHeals() {
        int cuts = 0;
        for (unsigned seed = 0; seed < 24; ++seed) {
            std::mt19937 random(seed);
            Sides sides;
            const bool up = seed % 2 == 0;
            const std::string before = noise(random, 1000);
            const std::string after = noise(random, 200'000);
            for (const char* name : {"a", "b/c"}) {
                sides.writeNear(name, before);
            }
            sides.push();
            for (const char* name : {"a", "b/c", "d"}) {
                up ? sides.writeNear(name, after) : sides.writeFar(name, after);
            }
            const mirror::Memory outdated = sides.pairing.memory;
            sides.link.cutAfter = 1 + random() % (seed < 6 ? 200 : 200'000);
            const std::string error = errorOf([&] { up ? sides.push() : sides.pull(); });
            cuts += error.find("the link was cut") != std::string::npos ? 1 : 0;
            for (const auto& each : fs::recursive_directory_iterator(up ? sides.far : sides.near)) {
                QCOMPARE(each.path().filename().native().size(), 1U);
                QVERIFY(each.is_directory() || textOf(each) == before || textOf(each) == after);
            }
            if (seed % 4 < 2) {
                sides.pairing.memory = outdated; // As after a worker that was killed.
            }
            sides.link = {};
            up ? sides.push() : sides.pull();
            QCOMPARE(portrait(sides.near), portrait(sides.far));
            QVERIFY(textOf(sides.near / "d") == after);
            COMPARE_TEXT(sides.warnings, "");
        }
        QCOMPARE(cuts, 24);
    }

    void aCutPullKeepsAMovedFile() {
        std::mt19937 random(7);
        Sides sides;
        sides.writeNear("old", noise(random, 200'000));
        sides.push();
        fs::rename(sides.far / "old", sides.far / "new");
        sides.link.cutAfter = 100'000;
        VERIFY_CONTAINS(errorOf([&] { sides.pull(); }), "the link was cut");
        QVERIFY(textOf(sides.near / "old") == textOf(sides.far / "new"));
    }

    void anUnchangedTreeCostsOneSmallRoundTrip() {
        Sides sides;
        for (int index = 0; index < 2000; ++index) {
            sides.writeNear(std::to_string(index % 20) + "/" + std::to_string(index), std::string(2000, 'x'));
        }
        letStampsSettle(sides.folder.path());
        QVERIFY(sides.push().up < 200'000); // Of four million bytes.
        const FarEnd::Traffic quiet = sides.pull();
        QCOMPARE(quiet.trips, 1);
        QVERIFY2(quiet.up + quiet.down < 1000, std::to_string(quiet.up + quiet.down).c_str());
        QVERIFY(sides.push().up < 100);

        sides.writeFar("3/3", "changed");
        letStampsSettle(sides.folder.path());
        const FarEnd::Traffic small = sides.pull();
        COMPARE_TEXT(textOf(sides.near / "3/3"), "changed");
        QCOMPARE(small.trips, 2);
        QVERIFY(small.up + small.down < 4000);
    }

    void timesAreKeptAndATouchSendsNoContent() {
        std::mt19937 random(1);
        Sides sides;
        sides.writeNear("big", noise(random, 500'000));
        setModified(sides.near / "big", {1'600'000'000, 123'456'789});
        sides.push();
        QVERIFY(fs::last_write_time(sides.far / "big") == fs::last_write_time(sides.near / "big"));
        setModified(sides.far / "big", {1'700'000'000, 5});
        QVERIFY(sides.pull().down < 1000);
        QVERIFY(fs::last_write_time(sides.far / "big") == fs::last_write_time(sides.near / "big"));
    }

    void aPushKeepsFarChangesUnlessItOverwrites() {
        Sides sides(false);
        for (const char* name : {"both", "deleted-here", "deleted-there", "ours", "theirs", "folder/old"}) {
            sides.writeNear(name, "start");
        }
        sides.push();
        for (const char* name : {"both", "deleted-here", "theirs", "new", "folder/new"}) {
            sides.writeFar(name, "far");
        }
        fs::remove(sides.far / "deleted-there");
        for (const char* name : {"both", "ours", "new", "deleted-there"}) {
            sides.writeNear(name, "near");
        }
        fs::remove(sides.near / "deleted-here");
        fs::remove_all(sides.near / "folder");
        sides.push();
        for (const char* name : {"both", "deleted-here", "theirs", "new", "folder/new"}) {
            COMPARE_TEXT(textOf(sides.far / name), "far");
        }
        QVERIFY(!fs::exists(sides.far / "deleted-there") && !fs::exists(sides.far / "folder/old"));
        COMPARE_TEXT(textOf(sides.far / "ours"), "near");
        VERIFY_CONTAINS(sides.warnings, "both has changed on the far machine too");

        sides.push(true);
        COMPARE_TEXT(textOf(sides.far / "both"), "near");
        COMPARE_TEXT(textOf(sides.far / "theirs"), "far");
        QVERIFY(!fs::exists(sides.far / "deleted-here"));
    }

    void onlyAnExactPullUndoesLocalChanges() {
        for (const bool exact : {false, true}) {
            Sides sides(exact);
            for (const char* name : {"edited", "deleted-there", "deleted-here"}) {
                sides.writeNear(name, "start");
            }
            sides.push();
            fs::remove(sides.far / "deleted-there");
            fs::remove(sides.near / "deleted-here");
            for (const char* name : {"edited", "deleted-there", "new/file"}) {
                sides.writeNear(name, "local");
            }
            const std::string wanted = portrait(exact ? sides.far : sides.near);
            sides.pull();
            QCOMPARE(portrait(sides.near), wanted);
        }
    }

    void aMissingFarFolderIsNoDeletion() {
        Sides sides;
        sides.writeNear("work", "work");
        VERIFY_CONTAINS(errorOf([&] { sides.pull(); }), "was never copied");
        sides.push();
        fs::remove_all(sides.far);
        VERIFY_CONTAINS(errorOf([&] { sides.pull(); }), "cannot open " + sides.far.string());
        COMPARE_TEXT(textOf(sides.near / "work"), "work");
    }

    void specialFilesAndBitsStayBehind() {
        Sides sides;
        sides.writeNear("was-a-file", "x");
        QCOMPARE(::mkfifo((sides.near / "near-pipe").c_str(), 0600), 0);
        sides.push();
        QVERIFY(!fs::exists(sides.far / "near-pipe"));
        fs::remove(sides.far / "was-a-file");
        QCOMPARE(::mkfifo((sides.far / "was-a-file").c_str(), 0600), 0);
        sides.writeFar("tool", "x");
        ::chmod((sides.far / "tool").c_str(), 06755);
        sides.pull();
        QVERIFY(!fs::exists(sides.near / "was-a-file"));
        QCOMPARE(static_cast<int>(fs::status(sides.near / "tool").permissions()), 0755);
    }

    void whatCannotBeReadIsNoDeletion() {
        Sides sides;
        if (::geteuid() == 0) {
            sides.link.user = 65534;
            ::chmod(sides.folder.path().c_str(), 0777);
        }
        for (const char* name : {"closed/file", "secret", "fixed/file"}) {
            sides.writeNear(name, "start");
        }
        sides.push();
        ::chmod((sides.far / "closed").c_str(), 0);
        ::chmod((sides.far / "secret").c_str(), 0);
        ::chmod((sides.far / "fixed").c_str(), 0555);
        sides.pull();
        COMPARE_TEXT(textOf(sides.near / "closed/file") + textOf(sides.near / "secret"), "startstart");
        VERIFY_CONTAINS(sides.warnings, "closed cannot be read");
        VERIFY_CONTAINS(sides.warnings, "secret cannot be read");
        sides.writeNear("fixed/file", "rewound");
        sides.push(true);
        COMPARE_TEXT(textOf(sides.far / "fixed/file"), "rewound");
        ::chmod((sides.far / "closed").c_str(), 0700);
    }

    void anInnerFolderIsLeftOutOfTheOuter() {
        Sides sides(true, {"deep/cache"});
        sides.writeNear("deep/cache/local", "x");
        sides.push();
        QVERIFY(!fs::exists(sides.far / "deep/cache"));
        sides.writeFar("deep/cache/far", "x");
        sides.writeFar("deep/cache2", "x");
        sides.pull();
        QVERIFY(fs::exists(sides.near / "deep/cache/local") && fs::exists(sides.near / "deep/cache2"));
        QVERIFY(!fs::exists(sides.near / "deep/cache/far"));
    }

    void aLoneFileGoesAndComesBack() {
        Sides sides;
        sides.writeNear("one", "first");
        sides.writeNear("beside", "private");
        sides.root /= "renamed";
        sides.pairing = mirror::Pairing(sides.near / "one", sides.root);
        sides.push();
        COMPARE_TEXT(textOf(sides.root), "first");
        QCOMPARE(std::distance(fs::directory_iterator(sides.root.parent_path()), {}), 1);
        writeFile(sides.root, "2nd");
        sides.pull();
        COMPARE_TEXT(textOf(sides.near / "one"), "2nd");
        fs::remove(sides.root);
        fs::create_symlink(sides.outside / "kept", sides.root);
        sides.pull();
        COMPARE_TEXT(textOf(sides.near / "one"), "2nd");
    }

    void sessionsShareACache() {
        std::mt19937 random(2);
        Sides sides(false);
        for (int index = 0; index < 100; ++index) {
            sides.writeNear(std::to_string(index % 7) + "/" + std::to_string(index), noise(random, 10'000));
        }
        fs::create_symlink("0/0", sides.near / "link");
        setModified(sides.near / "0/0", {499'162'500, 0});
        std::array<std::string, 4> errors;
        {
            std::vector<std::jthread> sessions;
            sessions.reserve(errors.size());
            for (std::string& error : errors) {
                sessions.emplace_back([&] {
                    error = errorOf([&] {
                        mirror::Pairing own(sides.near, sides.far);
                        const FarEnd end(sides.root);
                        mirror::Session(end.stream()).push({&own});
                    });
                });
            }
        }
        for (const std::string& error : errors) {
            COMPARE_TEXT(error, "");
        }
        QCOMPARE(portrait(sides.far), portrait(sides.near));

        // Another release out of an archive: the same size and time.
        sides.writeNear("0/0", noise(random, 10'000));
        setModified(sides.near / "0/0", {499'162'500, 0});
        QVERIFY(sides.push().up < 20'000);
        QCOMPARE(portrait(sides.far), portrait(sides.near));
    }

    void filesThatKeepChangingFailNoPull() {
        Sides sides;
        sides.push();
        std::atomic<bool> stop = false;
        std::jthread agent([&] {
            std::mt19937 random(3);
            while (!stop) {
                mutate(random, sides.far, sides.outside);
                writeFile(sides.far / "log", std::string(random() % 400'000, 'x'));
            }
        });
        std::string errors;
        for (int round = 0; round < 30; ++round) {
            errors += errorOf([&] { sides.pull(); });
        }
        stop = true;
        agent.join();
        COMPARE_TEXT(errors, "");
        sides.pull();
        QCOMPARE(portrait(sides.near), portrait(sides.far));
        QCOMPARE(std::distance(fs::directory_iterator(sides.outside), {}), 1);
    }
};

NODGATE_TEST(CopiesTest, "copies")
#include "copies_test.moc"
