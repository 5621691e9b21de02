#include "tests/integration/workspace/reviewed.h"

using namespace nodgate;
using namespace nodgate::test;

class LandTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void carriesCommitsAfterTheTreeIsGone_data() { addModeRows(); }
    void carriesCommitsAfterTheTreeIsGone() {
        QFETCH(QString, mode);
        Reviewed run;
        run.commit("echo 1 >a; mkdir d; echo 1 >d/b");
        run.begin(mode);
        const std::string first = run.agent("echo 2 >a; git commit -qam one --author 'Agent <a@b.invalid>'\n"
                                            "git rev-parse HEAD; git rm -qr d; echo 3 >d; ln -s a link");
        const std::string tree = run.checkpoint();
        run.agent("echo unreviewed >a; git commit -qam later");
        run.checkpoint();
        run.remove(true);
        const Json landed = run.land({{"tree", tree}});
        QCOMPARE(landed["commits"].integer(), 2);
        COMPARE_TEXT(run.log(run.workspace["base"].str() + "..landed"),
                     "Agent: one [a]\nnodgate: rest [d d/b link]\n");
        COMPARE_TEXT(run.user("git rev-parse landed landed^{tree} landed^"),
                     landed["commit"].str() + '\n' + tree + '\n' + first);
    }

    void writesOnlyAPackAndTheBranch() {
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin();
        run.user(
            "echo mine >a; echo mine >b; git add b; git config user.name 'The <User>'\n"
            "git config filter.x.clean 'touch ../ran'; echo '* filter=x' >.git/info/attributes\n"
            "printf '#!/bin/sh\\ntouch ../ran' >.git/hooks/reference-transaction; chmod +x .git/hooks/*");
        run.agent("echo 2 >a; echo mine >c; git add c; git commit -qm one");
        const std::string files =
            "find . -type f ! -name 'pack-*' ! -name landed -printf '%p %T@ %C@\\n' | sort";
        const std::string before = run.fingerprint(), filesBefore = run.user(files);
        const Json planned = run.land({{"dry_run", true}});
        COMPARE_TEXT(run.fingerprint(), before);
        VERIFY_CONTAINS(run.refusal({{"expect", planned["commit"]}, {"message", "other"}}), "changed during");
        QCOMPARE(run.land({{"expect", planned["commit"]}}), planned);
        COMPARE_TEXT(run.user(files), filesBefore);
        COMPARE_TEXT(run.log(), "Test: one [c]\nThe User: rest [a]\n");
        QVERIFY(!fs::exists(run.path("ran")));
    }

    void carriesMergesFromPackedDeltas_data() {
        QTest::addColumn<QString>("offsets");
        QTest::newRow("by offset") << "true";
        QTest::newRow("by name") << "false";
    }
    void carriesMergesFromPackedDeltas() {
        QFETCH(QString, offsets);
        Reviewed run;
        run.commit("seq 30000 >a");
        run.begin();
        const std::string head =
            run.agent("git branch side; for i in 1 2 3; do sed -i ${i}000d a; git commit -qam $i; done\n"
                      "git commit -q --allow-empty -m empty; git checkout -q side; echo b >b; git add b; git "
                      "commit -qm b\n"
                      "git merge -q --no-edit main >/dev/null; git rev-parse HEAD\n"
                      "git -c repack.useDeltaBaseOffset=" +
                      offsets.toStdString() + " gc -q --aggressive --prune=now");
        COMPARE_TEXT(run.land()["commit"].str() + '\n', head);
    }

    void putsHiddenFilesBack_data() { addModeRows(); }
    void putsHiddenFilesBack() {
        QFETCH(QString, mode);
        Reviewed run;
        run.commit("echo 1 >a; mkdir d; echo KEY >d/.env; echo 1 >d/b");
        run.begin(mode, {{"hide", Json::array({".env"})}});
        if (mode != "in_place") {
            run.agent("echo mine >.env; git add -A; git commit -qm hidden");
        }
        run.agent("echo 2 >a; git rm -q d/b; git commit -qam one; echo 3 >a");
        run.land();
        COMPARE_TEXT(run.log(run.workspace["base"].str() + "..landed"),
                     "Test: one [a d/b]\nnodgate: rest [a]\n");
        COMPARE_TEXT(run.user("git show landed:d/.env"), "KEY\n");
    }

    void putsTheUsersUncommittedWorkUnderneath_data() { addModeRows(); }
    void putsTheUsersUncommittedWorkUnderneath() {
        QFETCH(QString, mode);
        Reviewed run;
        run.commit("echo 1 | tee a b >gone");
        run.user("echo mine | tee a >new; rm gone");
        run.begin(mode, {{"uncommitted", true}});
        run.agent(
            "echo 2 >b; git commit -qm one b; echo more >>new; git add -A; git commit -qm two; echo 3 >b");
        VERIFY_CONTAINS(run.land()["warnings"].dump(), "had not committed at the run's start: a, gone, new");
        COMPARE_TEXT(run.log(run.workspace["base"].str() + "..landed"),
                     "nodgate: Add what was uncommitted when the run started [a gone new]\n"
                     "Test: one [b]\nTest: two [new]\nnodgate: rest [b]\n");
    }

    void keepsWhatARunInPlaceSeesDifferently() {
        Reviewed run;
        run.commit("echo 1 | tee a >sparse");
        run.commit("git submodule -q add \"$REPO\" sub; git config filter.rot.clean 'tr A-Z N-ZA-M'\n"
                   "echo 'key filter=rot' >.gitattributes; echo PLAIN >key");
        run.user("git update-index --skip-worktree sparse; rm sparse");
        run.begin("in_place");
        run.agent("echo 2 | tee a >sub/a");
        VERIFY_CONTAINS(run.land()["warnings"].dump(), "in a submodule or reserved by git: sub/a");
        COMPARE_TEXT(run.log(), "nodgate: rest [a]\n");
    }

    void landsAFork() {
        Reviewed run;
        run.commit("echo 1 | tee a b >.env");
        run.begin("clone", {{"hide", Json::array({".env"})}});
        run.agent("echo 2 >a");
        const std::string tree = run.checkpoint();
        run.remove(true);
        run.begin("clone", {{"fork", Json::object({{"workspace", run.workspace}, {"tree", tree}})}});
        run.agent("echo 2 >b; git commit -qm one b");
        run.land();
        COMPARE_TEXT(run.log(), "Test: one [b]\nnodgate: rest [a]\n");
    }

    void landsInARepositoryWithNoCommits() {
        Reviewed run;
        run.begin();
        run.agent("echo 1 >a; git add a; git commit -qm one; echo 2 >b");
        VERIFY_CONTAINS(run.refusal({{"branch", "main"}}), "already exists");
        run.land();
        COMPARE_TEXT(run.log("landed"), "Test: one [a]\nnodgate: rest [b]\n");
    }

    void landsChosenFilesOrSquashes() {
        Reviewed run;
        run.commit("echo 1 >a; seq 99 >old; mkdir swap; echo x >swap/x");
        run.begin();
        run.agent("echo 2 >a; git mv old new; git commit -qam one; mkdir d; echo 3 >d/$'\\xff'; rm -r swap; "
                  "echo >swap");
        const Json some = run.land({{"files", Json::array({"new", "./d/"})}});
        VERIFY_CONTAINS(some["warnings"].dump(), "only some files are chosen");
        COMPARE_TEXT(run.log(), "nodgate: rest [\"d/\\377\" new old]\n");
        VERIFY_CONTAINS(run.refusal({{"branch", "b"}, {"files", Json::array({"a", "zz"})}}),
                        "did not change zz");
        VERIFY_CONTAINS(run.refusal({{"branch", "b"}, {"files", Json::array({"a", ""})}}), "did not change");
        const Json all = run.land({{"branch", "x/all"}, {"squash", true}});
        COMPARE_TEXT(all["warnings"].dump(), "[]");
        COMPARE_TEXT(run.log("main..x/all"), "nodgate: rest [a \"d/\\377\" new old swap swap/x]\n");
    }

    void refusesAndChangesNothing() {
        Reviewed run;
        run.commit("mkdir d; echo 1 >a");
        run.user("git branch x/y; git pack-refs --all");
        run.begin();
        VERIFY_CONTAINS(run.refusal({}), "nothing to land");
        run.agent("rm a; mkdir a; echo 2 >a/b");
        for (const char* name :
             {"", "-x", "HEAD", "a b", "a..b", "../../config", "a.lock", "a/", "/a", "a//b", "a\n"}) {
            VERIFY_CONTAINS(run.refusal({{"branch", name}, {"dry_run", true}}), "not a valid name");
        }
        VERIFY_CONTAINS(run.refusal({{"branch", "x/y"}}), "already exists");
        VERIFY_CONTAINS(run.refusal({{"branch", "x"}}), "beside refs/heads/x/y");
        VERIFY_CONTAINS(run.refusal({{"branch", "main/z"}}), "beside refs/heads/main");
        VERIFY_CONTAINS(run.refusal({{"tree", "abc"}}), "has no snapshot");
        VERIFY_CONTAINS(run.refusal({{"onto", "nowhere"}}), "has no commit \"nowhere\"");
        VERIFY_CONTAINS(run.refusal({{"files", Json::array({"a/b"})}}), "take the place of a");
        run.agent("printf '[submodule \"x\"]\\npath = x\\nurl = -oProxyCommand=x\\n' >.gitmodules");
        VERIFY_CONTAINS(run.refusal({}), ".gitmodules holds a line that git rejects");
    }

    void replaysOntoAnotherCommit() {
        Reviewed run;
        run.commit("seq 50 >a; echo 1 >b");
        run.begin();
        run.agent("sed -i 1s/1/agent/ a; git commit -qam one; echo 2 >b");
        run.commit("sed -i s/50/user/ a; git mv a moved");
        const std::string before = run.fingerprint();
        const Json planned = run.land({{"onto", "HEAD"}, {"dry_run", true}});
        COMPARE_TEXT(run.fingerprint(), before);
        QCOMPARE(run.land({{"onto", "HEAD"}}), planned);
        COMPARE_TEXT(run.log(), "Test: one [moved]\nnodgate: rest [b]\n");
        COMPARE_TEXT(run.user("git show landed:moved | sed -n '1p;$p'"), "agent\nuser\n");
        VERIFY_CONTAINS(run.refusal({{"onto", "landed"}, {"branch", "again"}}), "are in landed already");
        run.commit("echo 3 >b");
        VERIFY_CONTAINS(run.refusal({{"onto", "HEAD"}, {"branch", "again"}}), "conflicts with HEAD in b");
    }

    void squashesWhatItCannotCarry_data() {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("reason");
        QTest::newRow("amended") << "git reset -q --soft HEAD^; git commit -q --amend -m x"
                                 << "build on";
        QTest::newRow("no .git") << "mv .git ../away; ln -s ../away .git"
                                 << "not a plain folder";
        QTest::newRow("alternates") << "mv .git/objects ../away; mkdir -p .git/objects/info\n"
                                       "echo $PWD/../away >.git/objects/info/alternates"
                                    << "lacks the object";
        QTest::newRow("symlink") << "f=$(file HEAD); mv $f .git/real; ln -s ../../real $f"
                                 << "lacks the object";
        QTest::newRow("FIFO") << "f=$(file HEAD); rm -f $f; mkfifo $f .git/objects/pack/x.idx"
                              << "lacks the object";
        QTest::newRow("forged") << "cp -f $(file $(echo x | put blob)) $(file HEAD^{tree})"
                                << "damaged";
        QTest::newRow("cut pack")
            << "git gc -q; chmod u+w .git/objects/pack/*; truncate -s 40 .git/objects/pack/*.pack"
            << "damaged";
        QTest::newRow("author") << "id=$(git cat-file commit HEAD | sed 's/^author.*/author x/' | put "
                                   "commit); echo $id >.git/HEAD"
                                << "malformed author";
        QTest::newRow("dots") << "commit $(entry 100644 .. HEAD:a | put tree)"
                              << "malformed";
        QTest::newRow("tree as file") << "commit $(entry 100644 x HEAD^^{tree} | put tree)"
                                      << "not a blob";
        QTest::newRow("many")
            << "for i in {1..1000}; do echo -e 'commit refs/heads/many\\ncommitter a <b> 1 +0000\\ndata 0'\n"
               "test $i != 1 || echo from main; done | git fast-import --quiet\n"
               "git symbolic-ref HEAD refs/heads/many"
            << "more than 1000 commits";
        QTest::newRow("bomb")
            << "t=HEAD^{tree}; n=$(printf %0250d 0); for i in {1..12}; do t=$(git rev-parse $t)\n"
               "t=$(printf \"040000 tree $t\\t$n%s\\n\" {1..9} | git mktree); done; commit $t"
            << "too many paths";
    }
    void squashesWhatItCannotCarry() {
        QFETCH(QString, script);
        QFETCH(QString, reason);
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin();
        run.agent(forgery() + "echo 2 >a; git commit -qam one\n" + script.toStdString());
        VERIFY_CONTAINS(run.land()["warnings"].dump(), reason.toStdString());
        COMPARE_TEXT(run.log(), "nodgate: rest [a]\n");
    }

    void keepsReservedNamesOutOfEveryCommit() {
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin();
        run.agent(
            forgery() +
            "echo 2 >a; touch $'.g\\xe2\\x80\\x8cit'; git add a; hooks=$(git write-tree)\n"
            "commit $({ entry 40000 .git $hooks; entry 40000 GIT~1 $hooks; entry 120000 .gitmodules :a\n"
            "entry 100664 a :a; entry 100644 dropped :a; } | put tree)");
        VERIFY_CONTAINS(run.land()["warnings"].dump(),
                        "the diff does not show; squash to leave them out: dropped");
        COMPARE_TEXT(run.log(), "Test: forged [a dropped]\nnodgate: rest [dropped]\n");
    }

    void followsNoSymlinkAmongTheBranches() {
        Reviewed run;
        run.commit("echo 1 >a");
        run.begin("in_place");
        run.agent("echo 2 >a; ln -s \"$TOP/home\" .git/refs/heads/out");
        VERIFY_CONTAINS(errorOf([&] { run.land({{"branch", "out/x"}}); }), "Permission denied");
        QVERIFY(fs::is_empty(run.path("home")));
    }

private:
    /// Shell functions that write objects as git itself would not.
    static std::string forgery() {
        return "file() { git rev-parse $1 | sed 's,..,.git/objects/&/,'; }\n"
               "put() { git hash-object -w --literally --stdin -t $1; }\n"
               "entry() { printf \"$1 $2\\\\0$(git rev-parse $3 | sed 's/../\\\\x&/g')\"; }\n"
               "commit() { id=$(git commit-tree -p HEAD -m forged $1); echo $id >.git/HEAD; }\n";
    }
};

NODGATE_TEST(LandTest, "land")
#include "land_test.moc"
