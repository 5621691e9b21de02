#include "tests/unit/mirror/sides.h"

using namespace nodgate;
using namespace nodgate::test;
using mirror::Kind;
using mirror::Tag;
using mirror::Wire;

namespace {

using Script = std::function<void(Wire&)>;

/// A socket on which the other end has said all this, and then ended its side.
std::pair<Fd, Fd> scripted(const Script& script) {
    auto ends = socketPair();
    Wire wire(-1, ends.second.get(), -1);
    script(wire);
    wire.flush();
    ::shutdown(ends.second.get(), SHUT_WR);
    return ends;
}

std::string pullFrom(Sides& sides, const Script& script) {
    const auto ends = scripted(script);
    sides.pairing.memory.seeded = true;
    return errorOf([&] { mirror::Session(ends.first.get(), sides.limits).pull({&sides.pairing}); });
}

void sayListing(Wire& wire, const std::vector<std::pair<std::string, mirror::Entry>>& entries) {
    wire.put(Tag::List).putText("!").put(0);
    for (const auto& [path, entry] : entries) {
        putEntry(wire.put(Tag::Entry).putText(path), entry);
    }
    wire.put(Tag::End).put(Tag::End);
}

void sayContent(Wire& wire, const mirror::Entry& entry, std::string_view content) {
    putEntry(wire, entry);
    wire.putText(content).putText({}).putText({}).put(0);
}

/// The bytes of `script`, with a few changed before they are compressed.
Script damaged(const Script& script, std::mt19937& random) {
    const auto ends = scripted(script);
    // Each byte of these scripts is a whole number or part of a text, so numbers carry them all.
    Wire wire(ends.first.get(), -1, -1);
    std::vector<std::uint64_t> numbers;
    while (!wire.atEnd()) {
        numbers.push_back(wire.number());
    }
    for (unsigned left = 1 + (random() % 2); left > 0; --left) {
        const std::array<std::uint64_t, 5> values{random() % 14, random() % 14, '.', '/',
                                                  UINT64_MAX >> random() % 64};
        numbers.at(random() % numbers.size()) = values.at(random() % values.size());
    }
    return [numbers](Wire& out) {
        for (const std::uint64_t number : numbers) {
            out.put(number);
        }
    };
}

constexpr mirror::Entry smallFile{.kind = Kind::File, .mode = 0644, .size = 3, .stamp = 1};
constexpr mirror::Entry plainFolder{.kind = Kind::Folder, .mode = 0755};
constexpr mirror::Entry linkOutside{.kind = Kind::Link, .size = 10, .stamp = 1};

} // namespace

class GuardsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void badPathsAreRefused() {
        Sides sides;
        std::string deep = "d";
        for (std::size_t level = 0; level < mirror::maxDepth; ++level) {
            deep += "/d";
        }
        for (const std::string& path :
             {std::string("../outside/new"), (sides.outside / "new").string(), std::string(),
              std::string("."), std::string("a//b"), std::string("a/"), std::string("a\0b", 3),
              std::string(256, 'n'), deep}) {
            VERIFY_CONTAINS(pullFrom(sides,
                                     [&](Wire& wire) {
                                         sayListing(wire, {{path, smallFile}});
                                     }),
                            "a path that is not allowed");
        }
        VERIFY_CONTAINS(pullFrom(sides,
                                 [](Wire& wire) {
                                     sayListing(wire, {{"link", linkOutside}, {"link/new", smallFile}});
                                 }),
                        "a path that lies in no folder");
        COMPARE_TEXT(portrait(sides.near), "");
    }

    void aFolderThatIsNowASymlinkIsNotEntered() {
        Sides sides(false);
        sides.writeNear("here/kept", "kept");
        sides.writeNear("there/kept", "kept");
        sides.push();
        const std::string outside = portrait(sides.outside);
        for (const fs::path& path : {sides.near / "here", sides.far / "there"}) {
            fs::remove_all(path);
            fs::create_symlink(sides.outside, path);
        }
        sides.writeNear("there/kept", "changed");
        sides.writeFar("here/new", "new");
        fs::remove(sides.far / "here/kept");
        VERIFY_CONTAINS(errorOf([&] { sides.push(true); }),
                        "is in the way of " + (sides.far / "there").string());
        QCOMPARE(portrait(sides.outside), outside);

        Sides other(false);
        other.writeNear("here/kept", "kept");
        other.push();
        fs::remove_all(other.near / "here");
        fs::create_symlink(other.outside, other.near / "here");
        other.writeFar("here/new", "new");
        fs::remove(other.far / "here/kept");
        other.pull();
        VERIFY_CONTAINS(other.warnings, "Something is in the way of");
        QCOMPARE(portrait(other.outside), outside);
    }

    void theFarEndKeepsToItsRoots() {
        Sides sides;
        sides.writeNear("file", "x");
        fs::create_directories(sides.root);
        fs::create_symlink(sides.outside, sides.root / "link");
        for (const fs::path& far :
             {sides.outside, sides.root / "../outside", fs::path(sides.root.string() + "2")}) {
            sides.pairing.far = far;
            VERIFY_CONTAINS(errorOf([&] { sides.push(); }), "is not among the folders that are mirrored");
        }
        sides.pairing.far = sides.root / "link";
        VERIFY_CONTAINS(errorOf([&] { sides.push(); }), "cannot open");
        QVERIFY(!fs::exists(sides.outside / "file"));
    }

    void contentMustBeAsAnnounced() {
        Sides sides;
        const auto answer = [&](const mirror::Entry& entry, std::string_view content) {
            return pullFrom(sides, [&](Wire& wire) {
                sayListing(wire, {{"f", smallFile}});
                sayContent(wire.put(Tag::Entry), entry, content);
                wire.put(Tag::End);
            });
        };
        VERIFY_CONTAINS(answer(smallFile, "four"), "more of a file than it had announced");
        VERIFY_CONTAINS(answer({.kind = Kind::File, .size = 1U << 30}, "x"),
                        "a larger file than was asked for");
        VERIFY_CONTAINS(answer(plainFolder, "x"), "content of the wrong kind");
        VERIFY_CONTAINS(answer(linkOutside, std::string("a\0b", 3)), "a symlink that leads nowhere");
        COMPARE_TEXT(portrait(sides.near), "");
        COMPARE_TEXT(answer({.kind = Kind::File, .mode = 06055, .size = 3, .stamp = 1}, "abc"), "");
        QCOMPARE(static_cast<int>(fs::status(sides.near / "f").permissions()), 0455);
    }

    void limitsRefuseBeforeAnythingIsWritten() {
        Sides sides;
        sides.push();
        for (const char* name : {"first", "second", "third"}) {
            sides.writeFar(name, std::string(100, 'x'));
        }
        const auto refusal = [&](const mirror::Limits& limits) {
            sides.limits = limits;
            return errorOf([&] { sides.pull(); }) + portrait(sides.near);
        };
        COMPARE_TEXT(refusal({.names = 2}),
                     sides.far.string() + " on the far machine holds more than 2 names, which "
                                          "is the most that is mirrored. Delete generated files there.");
        VERIFY_CONTAINS(refusal({.pathBytes = 12}), "more than 12 bytes of paths");
        VERIFY_CONTAINS(refusal({.totalBytes = 299}), "more than 299 bytes");
        VERIFY_CONTAINS(refusal({.spareBytes = std::uint64_t{1} << 60}), "would fill the disk");
        COMPARE_TEXT(refusal({.fileBytes = 99}), "");
        VERIFY_CONTAINS(sides.warnings, "first is larger than 99 bytes");
    }

    void pathsThatAreTooDeepAreLeftOutWithAWarning() {
        Sides sides;
        sides.push();
        std::string deep;
        for (std::size_t level = 1; level < mirror::maxDepth; ++level) {
            deep += "d/";
        }
        sides.writeFar(deep + "last", "x");
        sides.writeFar(deep + "d/past", "x");
        sides.pull();
        QVERIFY(fs::exists(sides.near / deep / "last") && !fs::exists(sides.near / deep / "d/past"));
        VERIFY_CONTAINS(sides.warnings, "deeper than 200 folders");
    }

    void silenceEndsAJob() {
        std::mt19937 random(4);
        Sides sides;
        sides.push();
        sides.writeNear("big", noise(random, 2'000'000));
        for (const bool up : {false, true}) {
            const auto ends = socketPair();
            mirror::Session session(ends.first.get(), {.silenceMs = 20});
            VERIFY_CONTAINS(
                errorOf([&] { up ? session.push({&sides.pairing}) : session.pull({&sides.pairing}); }),
                "was silent");
        }
    }

    void theFarEndsWordsAreTamed() {
        Sides sides;
        const std::string error = pullFrom(sides, [](Wire& wire) {
            wire.put(Tag::Failed).putText("\x1b[2Jfull\n" + std::string(9000, 'x'));
        });
        VERIFY_CONTAINS(error, "the far machine says: ?[2Jfull?x");
        QVERIFY(error.size() < 500);

        const auto ends = socketPair();
        writeAll(ends.second.get(), "Welcome to this machine!\n");
        VERIFY_CONTAINS(errorOf([&] { mirror::Session(ends.first.get()).pull({&sides.pairing}); }),
                        "bytes that cannot be unpacked");
    }

    void damagedAnswersWriteNothingOutside() {
        const Script sound = [](Wire& wire) {
            sayListing(wire, {{"aa", linkOutside}, {"ab", plainFolder}, {"ab/kept", smallFile}});
            sayContent(wire.put(Tag::Entry), linkOutside, "../outside");
            sayContent(wire.put(Tag::Entry), smallFile, "new");
            wire.put(Tag::End);
        };
        Sides sides;
        const std::string outside = portrait(sides.outside);
        COMPARE_TEXT(pullFrom(sides, sound), "");
        std::mt19937 random(5);
        int refusals = 0;
        for (int round = 0; round < 400; ++round) {
            sides.pairing.memory = {};
            sides.pairing.exact = round % 2 == 0;
            refusals += pullFrom(sides, damaged(sound, random)).empty() ? 0 : 1;
        }
        QVERIFY(refusals > 100 && refusals < 400);
        QCOMPARE(portrait(sides.outside), outside);
        QCOMPARE(std::distance(fs::directory_iterator(sides.folder.path()), {}), 2);
    }

    void damagedRequestsWriteNothingOutside() {
        Sides sides;
        sides.far = sides.root;
        const Script sound = [&](Wire& wire) {
            putEntry(wire.put(mirror::wireVersion).put(Tag::Open).putText(sides.far.native()), plainFolder);
            wire.put(1).put(0).put(Tag::Select).put(0).put(Tag::List).put(1).put(0);
            sayContent(wire.put(Tag::Put).putText("aa").put(0), linkOutside, "../outside");
            sayContent(wire.put(Tag::Put).putText("aa/kept").put(0), smallFile, "new");
            sayContent(wire.put(Tag::Put).putText("ab/kept").put(0), smallFile, "new");
            wire.put(Tag::Remove).putText("aa/kept").put(0).put(Tag::End);
        };
        const std::string outside = portrait(sides.outside);
        std::mt19937 random(6);
        for (int round = 0; round < 400; ++round) {
            const auto ends = scripted(round == 0 ? sound : damaged(sound, random));
            mirror::serve(ends.first.get(), ends.first.get(), {sides.root});
            QVERIFY(round > 0 || textOf(sides.far / "ab/kept") == "new");
        }
        QCOMPARE(portrait(sides.outside), outside);
        QCOMPARE(std::distance(fs::directory_iterator(sides.folder.path()), {}), 3);
    }
};

NODGATE_TEST(GuardsTest, "guards")
#include "guards_test.moc"
