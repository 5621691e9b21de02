#include "app/daemon/remote/mirror.h"
#include "tests/support/process.h"
#include "tests/support/test.h"
#include "tests/unit/mirror/far_end.h"

using namespace nodgate;
using namespace nodgate::server;
using namespace nodgate::test;

namespace {

void await(const std::function<bool()>& condition) {
    bool late = false;
    loop::Timer patience([&late] { late = true; });
    patience.start(120'000);
    while (!late && !condition()) {
        loop::turn();
    }
    if (late) {
        qFatal("no callback came");
    }
}

/// The failure's text, or nothing.
std::string outcomeOf(const std::function<void(const server::Outcome&)>& action) {
    std::optional<std::string> text;
    action([&text](const Failure& failure) { text = failure ? describe(*failure) : ""; });
    await([&text] { return text.has_value(); });
    return *text;
}

std::string contentOf(const fs::path& path) {
    return readFile(path, 1U << 20);
}

} // namespace

/// A run's real workspace and home, mirrored to a folder that stands for the far machine.
struct FarRun {
    FarRun() {
        top.write("repo/file", "one\n");
        top.write("run/home/settings", "start");
        top.write("tools/agent", "program", 0755);
        git(repo, {"init", "-q", "-b", "main"});
        commit(repo, "First");
    }

    static void commit(const fs::path& where, const std::string& message) {
        git(where, {"add", "-A"});
        git(where, {"commit", "-qm", message});
    }

    std::string start(const fs::path& source, const std::vector<std::string>& hide = {}) {
        const Json request =
            Json::object({{"source", source.string()}, {"mode", "clone"}, {"hide", Json::strings(hide)}});
        const std::string failure = outcomeOf([&](const server::Outcome& done) {
            workspaces.prepare(
                {request}, {}, [] {}, [done](const Failure& failed, auto&) { done(failed); });
        });
        clone = workspaces.all().at(0)["root"].str();
        mirror.emplace([this] { return open(); },
                       std::vector<Mirrored>{{top.path() / "run/home", far / "home", true},
                                             {clone, farClone, true, true},
                                             {top.path() / "tools/agent", far / "home/bin/agent"}});
        workspaces.setMirror(&*mirror);
        return failure + outcomeOf([&](const server::Outcome& done) { mirror->push(done); });
    }
    std::string start() { return start(repo); }

    Fd open() {
        if (link == Link::Down) {
            throw refused("the link is down");
        }
        if (link == Link::Silent) {
            auto ends = socketPair();
            silentEnd = std::move(ends.second);
            return std::move(ends.first);
        }
        return sessions.emplace_back(far).takeStream();
    }

    Diff diff() {
        Diff result;
        const std::string failure = outcomeOf([&](const server::Outcome& done) {
            workspaces.compare({}, {}, [&result, done](const Failure& failed, const Diff& found) {
                result = found;
                done(failed);
            });
        });
        return failure.empty() ? result : Diff{.patch = failure};
    }
    /// The tree, or the failure.
    std::string snapshot() {
        std::string tree;
        const std::string failure = outcomeOf([&](const server::Outcome& done) {
            workspaces.snapshot([&tree, done](const Failure& failed, const Snapshot& taken) {
                tree = taken.tree;
                done(failed);
            });
        });
        return failure + tree;
    }
    std::string restore(
        const std::string& tree, const loop::Callback& meanwhile = [] {}) {
        return outcomeOf([&](const server::Outcome& done) {
            workspaces.restore(tree, [done](const Failure& failed, auto&) { done(failed); });
            meanwhile();
        });
    }

    enum class Link { Up, Down, Silent } link = Link::Up;
    TempDir top;
    fs::path repo = top.path() / "repo";
    fs::path far = top.path() / "far";
    fs::path farClone = far / "workspace/repo";
    fs::path clone;
    Fd silentEnd;
    std::list<FarEnd> sessions;
    RunFolder folder{top.path() / "run"};
    SpareGit spare;
    Workspaces workspaces{folder, spare};
    std::optional<Mirror> mirror;
};

class FarRunTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void farWorkIsComparedRewoundAndLanded() {
        FarRun run;
        COMPARE_TEXT(run.start(), "");
        writeFile(run.farClone / "file", "two\n", 0644);
        FarRun::commit(run.farClone, "Far commit");
        writeFile(run.farClone / "loose", "loose\n", 0644);
        const Diff diff = run.diff();
        VERIFY_CONTAINS(diff.patch, "+two");
        VERIFY_CONTAINS(diff.patch, "+loose");
        QCOMPARE(diff.warnings, Json::array());

        fs::remove(run.farClone / "loose");
        writeFile(run.farClone / "later", "later\n", 0644);
        QVERIFY(run.snapshot() != diff.tree);
        // A pull that is asked for meanwhile must not undo the rewind.
        COMPARE_TEXT(run.restore(diff.tree, [&] { run.mirror->pull([](const Failure&) {}); }), "");
        COMPARE_TEXT(git(run.farClone, {"status", "--porcelain"}), "?? loose\n");
        QCOMPARE(run.snapshot(), diff.tree);

        const auto landing = [&](std::size_t) {
            return Json::object(
                {{"tree", diff.tree}, {"branch", "landed"}, {"message", "Rest"}, {"time_ms", 1000}});
        };
        COMPARE_TEXT(outcomeOf([&](const server::Outcome& done) {
                         run.workspaces.each("land", landing, {},
                                             [done](const Failure& failed, auto&) { done(failed); });
                     }),
                     "");
        COMPARE_TEXT(git(run.repo, {"log", "--format=%s", "landed"}), "Rest\nFar commit\nFirst\n");
    }

    void onlyWhatComesBackDoes() {
        FarRun run;
        COMPARE_TEXT(run.start(), "");
        const fs::path home = run.top.path() / "run/home";
        QCOMPARE(::access((run.far / "home/bin/agent").c_str(), X_OK), 0);
        writeFile(run.far / "home/settings", "far");
        writeFile(run.far / "home/bin/agent", "replaced");
        writeFile(home / "login", "renewed");
        writeFile(run.clone / "stray", "x");
        COMPARE_TEXT(
            outcomeOf([&](const server::Outcome& done) { run.mirror->push(done, {home / "login"}); }), "");
        COMPARE_TEXT(contentOf(run.far / "home/login") + contentOf(run.far / "home/settings"), "renewedfar");
        QVERIFY(!fs::exists(run.farClone / "stray"));

        COMPARE_TEXT(run.diff().patch, "");
        COMPARE_TEXT(contentOf(home / "settings"), "start");
        COMPARE_TEXT(outcomeOf([&](const server::Outcome& done) { run.mirror->pull(done); }), "");
        COMPARE_TEXT(contentOf(home / "settings"), "far");
        COMPARE_TEXT(contentOf(run.top.path() / "tools/agent"), "program");
        QVERIFY(!fs::exists(home / "bin/agent"));
    }

    void aHomeThatIsGoneDoesNotCostTheWork() {
        FarRun run;
        COMPARE_TEXT(run.start(), "");
        fs::remove_all(run.far / "home");
        writeFile(run.farClone / "work", "work");
        VERIFY_CONTAINS(outcomeOf([&](const server::Outcome& done) { run.mirror->pull(done); }),
                        "cannot open");
        COMPARE_TEXT(contentOf(run.clone / "work"), "work");
    }

    void aLaterMirrorFetchesWhatWasLeft() {
        FarRun run;
        const fs::path own = run.top.write("run/home/own", "start");
        COMPARE_TEXT(run.start(), "");
        fs::rename(run.farClone / "file", run.farClone / "moved");
        writeFile(run.far / "home/settings", "agent");
        writeFile(run.far / "home/new", "new");
        writeFile(own, "user!");
        const fs::path home = own.parent_path();
        for (const fs::path& edited : {own, run.far / "home/settings"}) {
            fs::last_write_time(edited, fs::last_write_time(edited) + std::chrono::minutes(1));
        }
        const std::vector<Mirrored> work{{home, run.far / "home", true},
                                         {run.clone, run.farClone, true, true}};
        Mirror later([&] { return run.open(); }, work);
        COMPARE_TEXT(outcomeOf([&](const server::Outcome& done) { later.pull(done); }), "");
        QCOMPARE(portrait(run.clone), portrait(run.farClone));
        COMPARE_TEXT(contentOf(home / "settings") + contentOf(home / "new") + contentOf(own),
                     "agentnewuser!");

        // Neither a machine that was emptied nor one that was never filled passes for the agent's work.
        fs::remove_all(run.farClone);
        Mirror tooLate([&] { return run.open(); }, work);
        VERIFY_CONTAINS(outcomeOf([&](const server::Outcome& done) { tooLate.pull(done); }), "cannot open");
        Mirror unfilled([&] { return run.open(); }, work);
        unfilled.push([](const Failure&) {});
        unfilled.abandon(refused("cut"));
        VERIFY_CONTAINS(outcomeOf([&](const server::Outcome& done) { unfilled.pull(done); }), "never copied");
        QVERIFY(fs::exists(run.clone / "moved"));
    }

    void aLoneFileComesBackUnderConfinement() {
        FarRun run;
        const fs::path file = run.top.write("own/notes", "first");
        Mirror mirror([&] { return run.open(); }, {{file, run.far / "notes", true}});
        COMPARE_TEXT(outcomeOf([&](const server::Outcome& done) { mirror.push(done); }), "");
        writeFile(run.far / "notes", "2nd");
        COMPARE_TEXT(outcomeOf([&](const server::Outcome& done) { mirror.pull(done); }), "");
        COMPARE_TEXT(contentOf(file), "2nd");
    }

    void aLinkThatIsDownIsNeverPassedOver() {
        FarRun run;
        COMPARE_TEXT(run.start(), "");
        writeFile(run.farClone / "file", "seen\n", 0644);
        run.snapshot();
        writeFile(run.farClone / "file", "unseen\n", 0644);
        run.link = FarRun::Link::Down;
        const Diff stale = run.diff();
        VERIFY_CONTAINS(stale.patch, "+seen");
        VERIFY_CONTAINS(stale.stale, "may have newer ones: the link is down");
        QCOMPARE(stale.warnings, Json::array({stale.stale}));
        COMPARE_TEXT(run.snapshot(), "the run's files cannot be fetched: the link is down");
        VERIFY_CONTAINS(run.restore(run.workspaces.baseTree()), "were not rewound");

        run.link = FarRun::Link::Up;
        VERIFY_CONTAINS(run.diff().patch, "+unseen");
    }

    void theFarCloneStandsAlone_data() {
        QTest::addColumn<bool>("hiding");
        QTest::newRow("whole history") << false;
        QTest::newRow("hidden file") << true;
    }

    void theFarCloneStandsAlone() {
        QFETCH(bool, hiding);
        FarRun run;
        // The source borrows its objects, and has a submodule.
        run.top.write("repo/.env", "TOKEN=hunter2\n");
        run.top.write("library/code", "code\n");
        git(run.top.path() / "library", {"init", "-q"});
        FarRun::commit(run.top.path() / "library", "Library");
        FarRun::commit(run.repo, "Second");
        const fs::path source = run.top.path() / "borrower";
        git(run.top.path(), {"clone", "-q", "--shared", run.repo, source});
        git(source, {"-c", "protocol.file.allow=always", "submodule", "-q", "add", "../library"});
        FarRun::commit(source, "Third");
        COMPARE_TEXT(
            run.start(source, hiding ? std::vector<std::string>{".env"} : std::vector<std::string>()), "");
        for (const char* local : {"repo", "borrower", "library", "run"}) {
            fs::remove_all(run.top.path() / local);
        }
        git(run.farClone, {"fsck", "--full"});
        COMPARE_TEXT(git(run.farClone, {"status", "--porcelain"}), "");
        COMPARE_TEXT(git(run.farClone / "library", {"log", "--format=%s"}), "Library\n");
        writeFile(run.farClone / "file", "two\n", 0644);
        FarRun::commit(run.farClone, "Far");
        COMPARE_TEXT(git(run.farClone, {"rev-list", "--count", "HEAD"}), hiding ? "2\n" : "4\n");
        VERIFY_PRESENCE(git(run.farClone, {"cat-file", "--batch-all-objects", "--batch"}), "hunter2",
                        !hiding);
        QCOMPARE(fs::exists(run.farClone / ".env"), !hiding);
    }

    void abandonFailsAllThatWaits() {
        FarRun run;
        COMPARE_TEXT(run.start(), "");
        run.link = FarRun::Link::Silent;
        std::string heard;
        const auto note = [&heard](const Failure& failure) { heard += failure ? failure->what() : "done"; };
        run.mirror->pull(note);
        run.mirror->push(note);
        await([&] { return static_cast<bool>(run.silentEnd); });
        run.mirror->abandon(refused("gone;"));
        COMPARE_TEXT(heard, "gone;gone;");
        run.link = FarRun::Link::Up;
        COMPARE_TEXT(outcomeOf([&](const server::Outcome& done) { run.mirror->pull(done); }), "");
        COMPARE_TEXT(heard, "gone;gone;");
    }

    void aMirrorMayGoAtAnyTime() {
        for (const auto link : {FarRun::Link::Up, FarRun::Link::Down, FarRun::Link::Silent}) {
            FarRun run;
            COMPARE_TEXT(run.start(), "");
            run.link = link;
            const auto drop = [&run](const Failure&) {
                run.workspaces.setMirror(nullptr);
                run.mirror.reset();
            };
            bool late = false;
            link == FarRun::Link::Silent ? run.mirror->pull([&late](const Failure&) { late = true; })
                                         : run.mirror->pull(drop);
            run.mirror->push([&late](const Failure&) { late = true; });
            std::string snapshot;
            run.workspaces.snapshot([&](const Failure&, const Snapshot& taken) { snapshot = taken.tree; });
            VERIFY_CONTAINS(run.restore(run.workspaces.baseTree(),
                                        [&] {
                                            if (link == FarRun::Link::Silent) {
                                                await([&] { return static_cast<bool>(run.silentEnd); });
                                                drop({});
                                            }
                                        }),
                            "the run ended meanwhile");
            await([&] { return !snapshot.empty(); });
            QCOMPARE(snapshot, run.workspaces.baseTree());
            QVERIFY(!late);
        }
    }
};

NODGATE_TEST(FarRunTest, "far_run")
#include "far_run_test.moc"
