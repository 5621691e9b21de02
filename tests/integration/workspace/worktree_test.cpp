#include "tests/integration/workspace/fixture.h"

#include <list>

using namespace nodgate;
using namespace nodgate::test;

class WorktreeTest : public QObject {
    Q_OBJECT

    static std::string allButWorktrees(const Project& project) {
        return project.user("find . -path ./.git/worktrees -prune -o -type f -printf '%p %s %C@\\n' | sort");
    }

private Q_SLOTS:
    void linksWithoutDisturbingTheCheckout() {
        Project project;
        project.commit("mkdir src; echo 1 >src/a; echo x >run; chmod +x run; ln -s src/a link");
        project.user("echo mine >src/a; echo '*.log' >.git/info/exclude");
        const std::string before = allButWorktrees(project);
        project.prepare(project.prepareJob("worktree").set("run", "r1/../x"));
        COMPARE_TEXT(allButWorktrees(project), before);
        COMPARE_TEXT(project.workspace["worktree"].str(), project.repo() / ".git/worktrees/nodgate-r1x");
        COMPARE_TEXT(project.workspace["start_commit"].str(), project.workspace["base"].str());
        VERIFY_CONTAINS(project.user("git worktree list --porcelain"), project.root().string());
        COMPARE_TEXT(project.user("git worktree prune -nv 2>&1; git fsck --no-dangling 2>&1"), "");
        COMPARE_TEXT(project.agent("git status --porcelain; git branch --show-current; cat link"), "1\n");

        project.agent("echo 2 >src/a; git commit -qam x; echo 1 >new; echo 1 >build.log");
        COMPARE_TEXT(project.changes(), "added new, modified src/a");
        COMPARE_TEXT(project.user("git rev-list --count --branches; cat src/a"), "1\nmine\n");
    }

    void startsFiveAtOnce() {
        Project project;
        project.commit("echo 1 >a");
        std::list<GitJob> jobs;
        for (int i = 0; i < 5; ++i) {
            jobs.emplace_back(project.prepareJob("worktree").set("run", "same"), project.path("home"));
        }
        for (GitJob& job : jobs) {
            project.workspace = job.reply().head["workspace"];
            COMPARE_TEXT(project.agent("echo 2 >a; git commit -qam x; git rev-list --count HEAD"), "2\n");
        }
        COMPARE_TEXT(project.user("git worktree list | wc -l; git status --porcelain"), "6\n");
    }

    void takesOtherKindsOfRepository_data() {
        QTest::addColumn<QString>("script");
        QTest::newRow("worktree") << "git worktree add -q --detach ../source";
        QTest::newRow("bare") << "git clone -q --bare . ../source";
        QTest::newRow("submodule") << "git init -q ../outer; git -C ../outer submodule -q add \"$REPO\" lib\n"
                                      "ln -s outer/lib ../source";
        QTest::newRow("autocrlf") << "git clone -q -c core.autocrlf=true . ../source";
    }

    void takesOtherKindsOfRepository() {
        QFETCH(QString, script);
        Project project;
        project.commit("echo 1 >a");
        project.user(script.toStdString());
        project.prepare(project.prepareJob("worktree").set("source", project.path("source").string()));
        COMPARE_TEXT(project.agent("touch a; git status --porcelain; git rev-parse --show-toplevel"),
                     project.root().string() + '\n');
        COMPARE_TEXT(project.agent("cat a"), script.contains("autocrlf") ? "1\r\n" : "1\n");
        COMPARE_TEXT(project.changes(), "");
    }

    void fallsBackToACloneWithoutCommits() {
        Project project;
        project.prepare(project.prepareJob("worktree"));
        COMPARE_TEXT(project.workspace["mode"].str(), "clone");
        VERIFY_CONTAINS(project.warnings(), "has no commits");
        project.agent("echo 1 >a; git add a; git commit -qm a");
        COMPARE_TEXT(project.changes(), "added a");
    }

    void keepsHiddenFilesOutOfTreeAndCommits() {
        Project project;
        project.commit("echo PRIVATE >.env; echo 1 >a");
        project.prepare(project.prepareJob("worktree").set("hide", Json::array({".env"})));
        VERIFY_CONTAINS(project.warnings(), "history and your own tree stay readable");
        COMPARE_TEXT(project.agent("git reset -q --hard; git status --porcelain; ls -A"), ".git\na\n");
        COMPARE_TEXT(project.agent("echo 2 >a; git add -A; git commit -qm x; git diff --name-only HEAD~"),
                     "a\n");
        COMPARE_TEXT(project.changes(), "modified a");
    }

    /// The limits stop it at the store, in the checkout, and at the index in the user's repository.
    void leavesNothingOnAFullDisk() {
        Project project;
        project.commit("for i in $(seq 600); do echo 1 >file-with-a-rather-long-name-$i; done\n"
                       "head -c 20000 /dev/zero >zeros");
        const std::string before = project.user("find . | sort");
        for (const char* mode : {"clone", "worktree"}) {
            for (const std::size_t limit : {20, 1'000, 10'000, 40'000}) {
                const Json job = project.prepareJob(mode);
                VERIFY_CONTAINS(errorOf([&] { GitJob(job, project.path("home"), limit).reply(); }),
                                "Free some disk space");
                QVERIFY(fs::is_empty(job["directory"].str()));
                COMPARE_TEXT(project.user("find . | sort"), before);
            }
        }
    }
};

NODGATE_TEST(WorktreeTest, "worktree")
#include "worktree_test.moc"
