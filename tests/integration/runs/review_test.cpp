#include "core/base/text.h"
#include "tests/harness/home.h"

using namespace nodgate;

class ReviewTest : public QObject {
    Q_OBJECT

    static std::string finished(const test::Home& home, const std::string& script,
                                const std::vector<std::string>& options = {}) {
        std::string run = home.start(script, options);
        home.output({"wait", run});
        return run;
    }

    static std::string fileOf(const test::Home& home, const std::string& run, const std::string& name) {
        const fs::path file = fs::path(home.show(run)["workspace"].str()) / name;
        return fs::exists(file) ? readFile(file, 9999) : "absent";
    }

    static Json checkpointsOf(const test::Home& home, const std::string& run) {
        return Json::parse(home.output({"checkpoints", run, "--json"}));
    }

    static int verify(const test::Home& home, const std::string& run) {
        home.output({"export", run, "-o", "../run.zip"});
        return home.nodgate({"verify", "../run.zip"}).status;
    }

private Q_SLOTS:
    void fiveAgentsShareARepositoryInFourRuntimes() {
        const test::Home home(true);
        const fs::path policy = home.write("policy.yaml", "network: {default: deny}\n");
        home.write("project/README.md", "my own edit\n");
        // As the repository's owner, who may be another user than the test's.
        const auto git = [&home](const std::string& arguments) {
            return home.run("git " + arguments, {"--runtime", "host"}).out;
        };
        const std::string before = git("status --porcelain --branch");

        std::vector<std::string> runs;
        for (const std::string runtime : {"sandbox", "container", "worktree", "sandbox", "host"}) {
            std::vector<std::string> options{"--runtime", runtime, "--policy", policy};
            if (runtime == "container") {
                options.insert(options.end(), {"--image", test::Podman::image});
            }
            const std::string work =
                runtime == "host" ? "true" : "echo agent" + std::to_string(runs.size()) + " >work";
            runs.push_back(home.start(work + "; echo ready; read line", options));
        }
        for (std::size_t index = 0; index < runs.size(); ++index) {
            home.awaitOutput(runs[index], "ready");
            VERIFY_PRESENCE(home.output({"diff", runs[index]}), "+agent" + std::to_string(index), index < 4);
            QCOMPARE(home.show(runs[index])["policy_version"], home.show(runs[0])["policy_version"]);
        }
        home.output({"rewind", runs[3], "1"});
        COMPARE_TEXT(home.output({"diff", runs[3]}), "");
        home.output({"land", runs[1], "--branch", "one"});
        home.output({"land", runs[2], "--branch", "two"});
        home.output({"stop", "--all"});

        COMPARE_TEXT(git("show one:work two:work"), "agent1\nagent2\n");
        COMPARE_TEXT(git("status --porcelain --branch"), before);
        COMPARE_TEXT(readFile(home.repo() / "README.md", 99), "my own edit\n");
    }

    void landingKeepsCommitsAndLeavesTheCheckoutAlone() {
        const test::Home home;
        const std::string run = finished(home, "echo a >a; git add a; git commit -qm 'Add a'; echo b >b");
        home.write("project/README.md", "my own edit\n");
        const std::string before = test::git(home.repo(), {"status", "--porcelain", "--branch"});
        COMPARE_TEXT(home.output({"land", run, "--branch", "work"}), "work\n");
        COMPARE_TEXT(test::git(home.repo(), {"status", "--porcelain", "--branch"}), before);
        COMPARE_TEXT(test::git(home.repo(), {"diff", "--name-only", "main", "work"}), "a\nb\n");
        COMPARE_TEXT(test::git(home.repo(), {"log", "-1", "--format=%s", "work~1"}), "Add a\n");

        const Json receipt = home.events(run, "land").at(0);
        COMPARE_TEXT(receipt["detail"]["landed"].items().at(0)["commit"].str() + "\n",
                     test::git(home.repo(), {"rev-parse", "work"}));
        COMPARE_TEXT(home.events(run).back()["kind"].str(), "seal");
        QCOMPARE(verify(home, run), 0);

        const test::Outcome again = home.nodgate({"land", run, "--branch", "work", "--squash"});
        QCOMPARE(again.status, 1);
        VERIFY_CONTAINS(again.err, "work");
        QCOMPARE(home.events(run, "land").size(), 1U);
    }

    void landingBindsToTheTreeThatWasReviewed() {
        const test::Home home;
        const std::string run =
            home.start("echo good >f; echo one; read line; echo evil >f; echo two; read line");
        home.awaitOutput(run, "one");
        const std::string reviewed = Json::parse(home.output({"diff", run, "--json"}))["tree"].str();
        home.output({"send", run, ""});
        home.awaitOutput(run, "two");
        const test::Outcome stale = home.nodgate({"land", run, "--branch", "work"});
        QCOMPARE(stale.status, 1);
        VERIFY_CONTAINS(stale.err, "--tree " + reviewed);
        home.output({"land", run, "--branch", "work", "--tree", reviewed});
        COMPARE_TEXT(test::git(home.repo(), {"show", "work:f"}), "good\n");
    }

    void aConflictIsExplainedAndChangesNothing() {
        const test::Home home;
        const std::string run = finished(home, "echo theirs >README.md");
        home.write("project/README.md", "mine\n");
        test::git(home.repo(), {"commit", "-am", "Mine"});
        const test::Outcome outcome = home.nodgate({"land", run, "--onto", "HEAD"});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "README.md");
        COMPARE_TEXT(test::git(home.repo(), {"branch", "--format=%(refname:short)"}), "main\n");
    }

    void theDiffPointsAtWhatWillRunOnTheHost() {
        const test::Home home;
        const test::Outcome outcome =
            home.nodgate({"diff", finished(home, "echo x >.envrc; git mv README.md moved.md"), "--stat"});
        VERIFY_CONTAINS(outcome.out, "README.md -> moved.md");
        VERIFY_CONTAINS(outcome.err, "look closely at .envrc");
    }

    void checkpointsComeByThemselvesAndARewindCanBeUndone() {
        const test::Home home;
        const std::string run =
            home.start("echo one >f; read line; echo two >f; echo new >g; echo done; read line; cat f");
        test::await([&] { return !home.events(run, "checkpoint").empty(); }, "an automatic checkpoint");
        const std::string first = checkpointsOf(home, run).items().back()["id"].str();
        home.output({"send", run, ""});
        home.awaitOutput(run, "done");

        const std::string said = home.output({"rewind", run, first});
        COMPARE_TEXT(fileOf(home, run, "f") + fileOf(home, run, "g"), "one\nabsent");
        COMPARE_TEXT(home.state(run), "running");
        home.output({"stop", run});

        const std::string undo = split(said.substr(said.rfind(' ') + 1), '.').front();
        home.output({"rewind", run, undo});
        COMPARE_TEXT(fileOf(home, run, "f") + fileOf(home, run, "g"), "two\nnew\n");
        VERIFY_CONTAINS(home.output({"diff", run}), "+two");
        QCOMPARE(verify(home, run), 0);
        VERIFY_CONTAINS(home.nodgate({"rewind", run, "99"}).err, "no checkpoint");
    }

    void removingNeverLosesUnlandedWork() {
        const test::Home home;
        const std::string run = finished(home, "echo a >a; echo b >b");
        VERIFY_CONTAINS(home.nodgate({"rm", run}).err, "unlanded work");
        home.output({"land", run, "--file", "a", "--branch", "part"});
        COMPARE_TEXT(test::git(home.repo(), {"diff", "--name-only", "main", "part"}), "a\n");
        QCOMPARE(home.nodgate({"rm", run}).status, 1);
        home.output({"land", run});
        home.output({"rm", run});

        const std::string stashed = finished(home, "echo work >>README.md; git stash -q");
        VERIFY_CONTAINS(home.nodgate({"rm", stashed}).err, "stash");
        home.output({"rm", stashed, "--force"});

        const std::string live = home.start("sleep 1000", {"--runtime", "worktree"});
        QCOMPARE(home.nodgate({"rm", live}).status, 1);
        home.output({"rm", live, "--force"});
        QCOMPARE(split(test::git(home.repo(), {"worktree", "list"}), '\n').size(), 2U);
        home.output({"daemon", "stop"});
        QVERIFY(home.lastRun().empty() && fs::is_empty(home.paths().runs()));
    }

    void workThatNoCheckpointHoldsIsNamedAndKept() {
        const test::Home home;
        const std::string hidden =
            finished(home, "echo work >notes", {"--hide", "notes", "--persistence", "disposable"});
        VERIFY_CONTAINS(home.nodgate({"diff", hidden}).err, "notes");
        COMPARE_TEXT(fileOf(home, hidden, "notes"), "work\n");
        QCOMPARE(home.nodgate({"rm", hidden}).status, 1);

        const std::string left =
            finished(home, "echo a >a; git add a; git commit -qm A; git checkout -q HEAD~1",
                     {"--runtime", "worktree"});
        VERIFY_CONTAINS(home.nodgate({"rm", left}).err, "left behind");

        const std::string host = finished(home, "echo a >a", {"--runtime", "host"});
        VERIFY_CONTAINS(home.nodgate({"rewind", host, "1"}).err, "your own checkout");
        QCOMPARE(home.nodgate({"rm", host}).status, 1);
    }

    void aListedPathCannotUndoHiding() {
        const test::Home home;
        const fs::path nested = home.path() / "sources/project";
        test::git(home.path(), {"clone", home.repo(), nested});
        const test::Outcome outcome =
            home.run("true", {"--repo", nested, "--hide", "README.md", "--read", nested.parent_path()});
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "could show what files.hide hides");
    }

    void aPauseOutlastsARewindAndAFailedSetUpRunsAgain() {
        const test::Home home;
        const std::string run = home.start("echo a >a; echo ready; read line");
        home.awaitOutput(run, "ready");
        QProcess rewinding;
        test::start(rewinding, home.command({"rewind", run, "1"}));
        home.output({"pause", run});
        QCOMPARE(test::finish(rewinding).status, 0);
        COMPARE_TEXT(home.state(run), "paused");

        QCOMPARE(
            home.run("cat ready", {"--setup", "test -e tried && echo yes >ready || ! touch tried"}).status,
            125);
        COMPARE_TEXT(home.output({"run", "--resume", home.lastRun()}), "yes\n");
    }

    void aLaterDaemonSealsNoPatchThatItCannotMask() {
        test::Home home;
        const std::string secret = home.environment["ANTHROPIC_API_KEY"] = "made-up-value";
        const std::string run = home.start("echo ready; sleep 1000");
        home.awaitOutput(run, "ready");
        writeFile(fs::path(home.show(run)["workspace"].str()) / "leak", secret);
        QCOMPARE(
            test::execute(
                {.arguments = {"sh", "-c",
                               "kill -9 " +
                                   Json::parse(home.output({"daemon", "status", "--json"}))["pid"].dump()}})
                .status,
            0);
        test::await([&] { return home.nodgate({"wait", run}).status == 137; }, "the next daemon's seal");
        const auto bundle = [&] {
            return verify(home, run) == 0
                       ? test::execute({.arguments = {"unzip", "-p", home.path() / "run.zip"}}).out
                       : secret;
        };
        VERIFY_LACKS(bundle(), secret);
        home.output({"land", run});
        VERIFY_CONTAINS(bundle(), "+" + std::string(secret.size(), '*'));
    }

    void gitWorksWithNoIdentityAndNobodyToPage() {
        const test::Home home;
        for (const char* runtime : {"sandbox", "worktree"}) {
            const test::Outcome outcome =
                home.run("seq 500 >n; git add n; git commit -qm Count && git log -p", {"--runtime", runtime});
            VERIFY_CONTAINS(outcome.out, "+500\n");
        }
    }

    void aDisposableRunLeavesNoFilesButCanStillBeLanded() {
        const test::Home home;
        const std::string run = finished(home, "echo a >a", {"--persistence", "disposable"});
        QVERIFY(!fs::exists(home.show(run)["workspace"].str()));
        VERIFY_CONTAINS(home.nodgate({"run", "--resume", run}).err, "--fork");
        home.output({"land", run, "--branch", "kept"});
        COMPARE_TEXT(test::git(home.repo(), {"show", "kept:a"}), "a\n");
    }

    void aResumedRunHasItsFilesHomeAndSettings() {
        const test::Home home;
        const fs::path policy = home.write("policy.yaml", "network: {default: deny}\n");
        const std::string run =
            finished(home, "echo $NODGATE_TASK >>log; echo x >>~/count; cat log ~/count",
                     {"--task", "again", "--policy", policy, "--setup", "echo setup >>log"});
        const Json before = home.show(run);
        home.output({"daemon", "stop"});
        fs::remove(policy);
        COMPARE_TEXT(home.output({"run", "--resume", run}), "setup\nagain\nagain\nx\nx\n");
        QCOMPARE(home.show(run)["policy_version"], before["policy_version"]);
        QCOMPARE(home.events(run, "seal").size(), 2U);
        QCOMPARE(verify(home, run), 0);
        QCOMPARE(home.nodgate({"run", "--resume", run, "--task", "other"}).status, 2);
    }

    void aResumedRunKeepsItsPlaceholder() {
        test::Home home;
        home.environment["ANTHROPIC_API_KEY"] = "made-up-value";
        const std::string first = home.run("echo $ANTHROPIC_API_KEY").out;
        VERIFY_CONTAINS(first, "nodgate-placeholder-");
        QCOMPARE(home.output({"run", "--resume", home.lastRun()}), first);
    }

    void aForkStartsFromACheckpointAndOutlivesItsParent() {
        const test::Home home;
        const std::string parent = finished(home, "echo parent >p");
        const std::string fork = finished(home, "cat p >f", {"--fork", parent});
        const std::string early = finished(home, "ls >listing", {"--fork", parent + "@1"});
        COMPARE_TEXT(fileOf(home, early, "p"), "absent");
        home.output({"rm", parent, "--force"});
        home.output({"land", fork, "--branch", "forked"});
        COMPARE_TEXT(test::git(home.repo(), {"show", "forked:p", "forked:f"}), "parent\nparent\n");
    }

    void severalRepositoriesAreReviewedAndLandedTogether() {
        const test::Home home;
        const fs::path other = home.path() / "library";
        test::git(home.path(), {"clone", home.repo(), other});
        const std::string run =
            finished(home, "echo a >a; echo b >../library/b", {"--repo", ".", "--repo", other});
        const std::string both = home.output({"diff", run});
        VERIFY_CONTAINS(both, "+++ b/project/a");
        VERIFY_CONTAINS(both, "+++ b/library/b");
        VERIFY_CONTAINS(home.output({"diff", run, "--repo", "library"}), "+++ b/b");

        // One repository's obstacle keeps the other unchanged too.
        test::git(other, {"branch", "taken"});
        QCOMPARE(home.nodgate({"land", run, "--branch", "taken"}).status, 1);
        COMPARE_TEXT(test::git(home.repo(), {"branch", "--list", "taken"}), "");
        home.output({"land", run, "--branch", "work"});
        COMPARE_TEXT(test::git(home.repo(), {"show", "work:a"}) + test::git(other, {"show", "work:b"}),
                     "a\nb\n");
        QCOMPARE(home.run("true", {"--repo", ".", "--repo", "."}).status, 125);
    }

    void exposedFilesAreNamedAndCanBeHidden() {
        const test::Home home;
        home.write("project/.env", "PASSWORD=planted-value\n");
        test::git(home.repo(), {"add", "."});
        test::git(home.repo(), {"commit", "-m", "Oops"});
        const std::string search = "cat .env; git --no-pager log -p --all";
        const test::Outcome exposed = home.run(search);
        VERIFY_CONTAINS(exposed.out, "planted-value");
        VERIFY_CONTAINS(exposed.err, "--hide-exposed");
        const test::Outcome hidden = home.run(search, {"--hide-exposed"});
        VERIFY_LACKS(hidden.out, "planted-value");
        COMPARE_TEXT(home.output({"diff", home.lastRun()}), "");
    }

    void aRepositorysSettingsApplyToItsRuns() {
        const test::Home home;
        home.write("project/.gitignore", "local.conf\n");
        home.write("project/local.conf", "copied\n");
        home.write("project/README.md", "uncommitted\n");
        const std::string entry = "repositories:\r\n  " + home.repo().string() + ":\r\n";
        home.write("state/repositories.yaml",
                   "\xEF\xBB\xBF" + entry + "    copy: [local.conf]\r\n    setup: cp local.conf ready\r\n");
        COMPARE_TEXT(home.run("cat ready README.md", {"--uncommitted"}).out, "copied\nuncommitted\n");
        VERIFY_LACKS(home.output({"diff", home.lastRun()}), "README.md");

        home.write("state/repositories.yaml", entry + "    publish: [http]\n");
        const test::Outcome bad = home.run("true");
        QCOMPARE(bad.status, 2);
        VERIFY_CONTAINS(bad.err, "repositories.yaml:3");
    }
};

NODGATE_TEST(ReviewTest, "review")
#include "review_test.moc"
