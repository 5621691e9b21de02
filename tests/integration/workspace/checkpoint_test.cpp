#include "tests/integration/workspace/reviewed.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

class CheckpointTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsATreeThatDiffsWithoutTheWorkTree_data() { addModeRows(); }
    void keepsATreeThatDiffsWithoutTheWorkTree() {
        QFETCH(QString, mode);
        Reviewed run;
        run.commit("seq 99 >old; echo '*.log' >.gitignore");
        run.begin(mode);
        run.agent("mv old new; echo 1 | tee a.log forced.log >untracked; git add -f forced.log");
        const Json taken = run.job("checkpoint");
        QCOMPARE(taken["changed_files"].integer(), 3);
        QCOMPARE(run.job("checkpoint"), taken);
        const rpc::Message live = run.diff();
        QCOMPARE(live.head["tree"], taken["tree"]);
        run.remove(true);
        Json stored = run.diffJob().set("tree", taken["tree"]);
        COMPARE_TEXT(GitJob(stored, run.path("home")).reply().body, live.body);
        const rpc::Message prefixed = GitJob(stored.set("prefix", "x/"), run.path("home")).reply();
        VERIFY_CONTAINS(prefixed.body,
                        "diff --git a/x/old b/x/new\nsimilarity index 100%\nrename from x/old\n");
        VERIFY_CONTAINS(prefixed.head["files"].dump(), "\"path\":\"x/new\",\"old_path\":\"x/old\"");
    }

    void namesWorkThatNoSnapshotHolds() {
        Reviewed run;
        run.commit("echo 0 >a");
        run.commit("echo 1 >a");
        run.begin();
        run.agent(
            "git branch older HEAD^; git checkout -qb work; echo 2 >a; git commit -qam 2; git branch merged\n"
            "echo 3 >a; git commit -qam 3");
        COMPARE_TEXT(run.job("checkpoint")["other_work"].dump(), "[]");
        run.agent("git checkout -qb x/side; echo 4 >a; git commit -qam 4; git checkout -q work; echo 5 >a; "
                  "git stash");
        for (const char* script : {":", "git gc -q"}) {
            run.agent(script);
            COMPARE_TEXT(run.job("checkpoint")["other_work"].dump(),
                         "[\"The agent's repository holds stashed changes.\","
                         "\"Other branches hold commits of their own: x/side.\"]");
        }
    }

    void storesAgainWhatAPowerCutEmptied() {
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin();
        run.agent("echo 2 >a");
        run.diff();
        const fs::path store = run.workspace["store"].str();
        run.shell(store, "chmod u+w objects/*/*; truncate -s 0 objects/[0-f][0-f]/*; touch -d @1 HEAD");
        COMPARE_TEXT(run.shell(store, "git show " + run.checkpoint() + ":a"), "2\n");
    }

    void goesOnWhereAPowerCutDamagedItsCaches() {
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin();
        run.agent("echo 2 >a");
        const std::string tree = run.checkpoint();
        run.shell(run.workspace["store"].str(),
                  "test -f last-checkpoint; truncate -s 30 last-checkpoint stat-cache");
        COMPARE_TEXT(run.checkpoint(), tree);
    }

    void restoresAndUndoes_data() { addModeRows(); }
    void restoresAndUndoes() {
        QFETCH(QString, mode);
        Reviewed run;
        run.commit(
            "mkdir dir locked; for f in dir/x file locked/y script hard; do echo $f >$f; done; ln -s file "
            "link\n"
            "echo '*.log' >.gitignore; echo '*.bat eol=crlf' >.gitattributes; printf 'a\\r\\n' >run.bat");
        run.begin(mode);
        run.agent("echo kept >a.log; echo new >untracked; chmod 555 locked; echo outside >\"$TOP/home/x\"");
        const std::string first = run.checkpoint(), firstContents = run.contents();
        run.agent("rm -r dir file link untracked run.bat; ln -s \"$TOP/home\" dir; mkdir -p file/deep link\n"
                  "echo 1 | tee file/deep/z link/z >locked/y; chmod +x script; ln -f \"$TOP/home/x\" hard");
        const std::string second = run.checkpoint(), secondContents = run.contents();
        const Json restored = run.restore(first);
        COMPARE_TEXT(run.contents(), firstContents);
        COMPARE_TEXT(restored["previous_tree"].str(), second);
        QCOMPARE(restored["changed_files"].integer(), 11);
        COMPARE_TEXT(run.shell(run.path("home"), "ls; cat x"), "x\noutside\n");
        run.restore(second);
        COMPARE_TEXT(run.contents(), secondContents);
        run.agent("chmod 755 locked");
    }

    void restoresWhatTheAgentMadeUnreadable() {
        Reviewed run;
        run.commit("mkdir -p d/e; echo 1 | tee d/e/a pipe >b");
        run.begin();
        run.agent("echo 2 | tee d/e/a d/new >b; rm pipe; mkfifo pipe; chmod 0 d/e d b");
        run.restore(run.workspace["base_tree"].str());
        COMPARE_TEXT(run.agent("chmod -R u+w .; cat d/e/a b pipe; ls d"), "1\n1\n1\ne\n");
    }

    void leavesWhatNoCheckpointHolds() {
        Reviewed run;
        run.commit("echo 1 >a; echo local >.gitignore");
        run.user("echo mine >local");
        run.begin("clone", {{"hide", Json::array({".env"})}, {"copy", Json::array({"local"})}});
        run.agent("echo 1 >out");
        const std::string tree = run.checkpoint();
        run.agent("echo 2 | tee a .env >cache; printf 'cache\\nout\\n' >.gitignore; rm out; mkdir out; touch "
                  "out/x");
        const std::string before = run.contents();
        VERIFY_CONTAINS(errorOf([&] { run.restore(tree); }), "files that no checkpoint holds: out/x");
        COMPARE_TEXT(run.contents(), before);
        run.agent("rm out/x");
        VERIFY_CONTAINS(run.restore(tree)["warnings"].dump(), "were ignored: cache");
        COMPARE_TEXT(run.agent("cat a out .env cache local"), "1\n1\n2\n2\nmine\n");
    }

    void restoresTheContentOfAnLfsFile() {
        Reviewed run;
        run.commit(
            "echo 'big filter=lfs' >.gitattributes; sum=$(echo data | sha256sum | cut -c-64)\n"
            "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 5\\n' $sum >big");
        run.user("echo data >big");
        run.begin();
        const std::string tree = run.checkpoint();
        run.agent("echo other >big");
        VERIFY_CONTAINS(run.land()["warnings"].dump(), "without the filter");
        run.restore(tree);
        COMPARE_TEXT(run.agent("cat big; rm big"), "data\n");
        run.user("rm big");
        VERIFY_CONTAINS(run.restore(tree)["warnings"].dump(), "LFS pointers");
    }

    void landsNoCommitThatWasRewound() {
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin();
        run.agent("echo 2 >a; git commit -qam good");
        const std::string good = run.checkpoint();
        run.agent("echo 3 >a; git commit -qam bad");
        const std::string bad = run.checkpoint();
        run.restore(good);
        run.agent("echo 4 >b");
        run.land();
        COMPARE_TEXT(run.log(), "Test: good [a]\nnodgate: rest [b]\n");
        run.restore(bad);
        run.land({{"branch", "undone"}});
        COMPARE_TEXT(run.log("main..undone"), "Test: good [a]\nTest: bad [a]\n");
    }

    void restoresAndLandsRandomTrees() {
        std::mt19937 random(3);
        const auto pick = [&random](std::vector<std::string> from) { return from[random() % from.size()]; };
        Reviewed run;
        run.commit("mkdir a; echo 1 | tee a/b >a.b");
        run.begin();
        std::vector<std::pair<std::string, std::string>> states;
        for (int round = 0; round < 8; ++round) {
            std::string script;
            for (int step = 0; step < 6; ++step) {
                script += "p=" + pick({"a", "a.b", "a0", "a/b", "a/b.c", "a/b/c", "a-/a"}) +
                          "; rm -rf $p; mkdir -p $(dirname $p) && " +
                          pick({"echo " + std::to_string(random()) + " >$p", "ln -s /nowhere $p", ":",
                                "install /dev/null $p"}) +
                          '\n';
            }
            run.agent("set +e\n" + script + "find * -type d -empty -delete; git add -A; git commit -qm x; :");
            states.emplace_back(run.checkpoint(), run.contents());
        }
        COMPARE_TEXT(run.land()["commit"].str() + '\n', run.agent("git rev-parse HEAD"));
        std::ranges::shuffle(states, random);
        for (const auto& [tree, contents] : states) {
            run.restore(tree);
            COMPARE_TEXT(run.contents(), contents);
        }
    }

    void removesARun_data() { addModeRows(); }
    void removesARun() {
        QFETCH(QString, mode);
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin(mode);
        run.shell(run.directory(),
                  "mkdir -p home/locked/in repos/1/{snapshots.git,tree}; touch run.json home/x.json\n"
                  "touch repos/1/w.json; ln -s \"$REPO\" home/link; ln -s \"$REPO\" repos/2\n"
                  "chmod 0 home/locked/in home/locked; mkdir -p home/$(printf 'deep/%.0s' {1..1500})");
        run.remove(true);
        COMPARE_TEXT(run.shell(run.directory(), "echo * repos/*/*"),
                     "repos run.json snapshots.git repos/1/snapshots.git repos/1/w.json\n");
        run.remove(false);
        QVERIFY(!fs::exists(run.directory()));
        run.remove(false);
        COMPARE_TEXT(run.user("cat a; git status -s; git worktree list | wc -l; git branch"),
                     "1\n1\n* main\n");
    }

    void removesNoTreeOfTheUsers() {
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin("in_place");
        const auto removeFolder = [&run](const fs::path& folder) {
            run.job("remove", {{"directory", folder.string()}, {"workspaces", Json::array({run.workspace})}});
        };
        VERIFY_CONTAINS(errorOf([&] { removeFolder(run.path("home")); }), "is not in the run's folder");
        removeFolder(run.repo().parent_path());
        COMPARE_TEXT(run.shell(run.path(""), "ls; cat */a"), "my prøject\n1\n");
    }
};

NODGATE_TEST(CheckpointTest, "checkpoint")
#include "checkpoint_test.moc"
