#include "tests/integration/runs/runs.h"

using namespace nodgate;

class ReviewTest : public QObject {
    Q_OBJECT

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
        const std::string run =
            test::finished(home, "echo a >a; git add a; git commit -qm 'Add a'; echo b >b");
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
        QCOMPARE(test::exportAndVerify(home, run), 0);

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
        const std::string run = test::finished(home, "echo theirs >README.md");
        home.write("project/README.md", "mine\n");
        test::git(home.repo(), {"commit", "-am", "Mine"});
        const test::Outcome outcome = home.nodgate({"land", run, "--onto", "HEAD"});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "README.md");
        COMPARE_TEXT(test::git(home.repo(), {"branch", "--format=%(refname:short)"}), "main\n");
    }

    void theDiffPointsAtWhatWillRunOnTheHost() {
        const test::Home home;
        const test::Outcome outcome = home.nodgate(
            {"diff", test::finished(home, "echo x >.envrc; git mv README.md moved.md"), "--stat"});
        VERIFY_CONTAINS(outcome.out, "README.md -> moved.md");
        VERIFY_CONTAINS(outcome.err, "look closely at .envrc");
    }

    void severalRepositoriesAreReviewedAndLandedTogether() {
        const test::Home home;
        const fs::path other = home.path() / "library";
        test::git(home.path(), {"clone", home.repo(), other});
        const std::string run =
            test::finished(home, "echo a >a; echo b >../library/b", {"--repo", ".", "--repo", other});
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
};

NODGATE_TEST(ReviewTest, "review")
#include "review_test.moc"
