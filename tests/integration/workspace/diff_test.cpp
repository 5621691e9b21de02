#include "tests/integration/workspace/fixture.h"

using namespace nodgate;
using namespace nodgate::test;

class DiffTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void holdsEveryKindOfChange() {
        Project project;
        project.commit(R"(mkdir dir; for f in committed edited gone mode tolink dir/x; do echo $f >$f; done
                          seq 100 >moved; printf '\0old' >binary; ln -s edited link; : >empty)");
        project.prepare();
        project.agent(R"(echo more >>committed; git commit -qam work; printf 'one\ntwo' >edited; rm gone empty
                         chmod +x mode; seq 101 >renamed; rm moved; printf '\0new' >binary; ln -sf mode link
                         ln -sf edited tolink; rm -r dir; echo now a file >dir)");
        COMPARE_TEXT(project.changes(),
                     "modified binary, modified committed, added dir, deleted dir/x, modified edited, "
                     "deleted empty, deleted gone, modified link, modified mode, renamed moved > renamed, "
                     "modified tolink");
        const Json files = project.diff().head["files"];
        QVERIFY(files.items()[0]["binary"].boolean());
        COMPARE_TEXT(
            files.items()[4].dump(),
            R"({"path":"edited","old_path":"","status":"modified",)"
            R"("added":2,"removed":1,"binary":false,"old_mode":"100644","mode":"100644","flags":[]})");
        COMPARE_TEXT(project.mismatch(), "");
    }

    void writesOddNamesAsGitDoes() {
        Project project;
        project.commit(R"(echo 1 >'a b'; seq 50 >$'old\tname')");
        project.prepare();
        project.agent(R"(echo 2 >'a b'; mv old* 'new "é"'; : >'empty b'
                         for f in $'line\nfeed' $'\xff' 'back\slash' -dash 'end ' 'a b b'; do echo "$f" >"./$f"; done)");
        COMPARE_TEXT(project.diff().body, project.agent("git add -A; git diff --cached --full-index"));
        COMPARE_TEXT(project.mismatch(), "");
    }

    void leavesOutNamesThatGitRefuses() {
        Project project;
        project.commit("echo 1 >a");
        project.prepare();
        project.agent(
            R"(mkdir .GIT git~1; touch .GIT/x git~1/x '.git .' 'x\.git'; ln -s a .gitmodules; echo 2 >a
                         mkdir -p $(printf 'd/%.0s' $(seq 300)))");
        const rpc::Message diff = project.diff();
        VERIFY_CONTAINS(diff.head["warnings"].dump(),
                        "git reserves the name: .GIT, .git ., .gitmodules and 2 more");
        VERIFY_CONTAINS(diff.head["warnings"].dump(), "the path is too long");
        COMPARE_TEXT(project.shell(project.applied(diff.body), "git status --porcelain"), "M  a\n");
    }

    void convertsLineEndingsWithNoFalseChanges() {
        Project project;
        project.commit(
            R"(mkdir sub; printf 'a\r\nb\r\n' | tee old.auto >old.txt; printf 'a\r\nb\n' >sub/mixed.bat)");
        project.user(R"(printf '*.auto text=auto\n*.txt text\n*.c ident\n' >.gitattributes
                        echo '*.bat text eol=crlf' >sub/.gitattributes; printf 'a\nb\n' >sub/run.bat
                        echo '$Id$' >id.c; git add .gitattributes sub/.gitattributes sub/run.bat id.c
                        git commit -qm attributes)");
        project.prepare();
        COMPARE_TEXT(project.agent("cat sub/run.bat; touch * sub/*"), "a\r\nb\r\n");
        COMPARE_TEXT(project.changes(), "");

        project.agent(R"(printf 'c\r\n' | tee -a sub/run.bat old.auto new.txt raw; echo x >>id.c)");
        COMPARE_TEXT(project.shell(project.applied(project.diff().body),
                                   "git show :sub/run.bat :old.auto :new.txt :raw :id.c"),
                     "a\nb\nc\n"
                     "a\r\nb\r\nc\r\n"
                     "c\n"
                     "c\r\n"
                     "$Id$\nx\n");
        project.agent("echo 'raw text' >>.gitattributes");
        VERIFY_CONTAINS(project.diff().body, "+++ b/raw\n@@ -0,0 +1 @@\n+c\n");
    }

    void showsTextThatAttributesCallBinary() {
        Project project;
        project.prepare();
        project.agent("echo '* binary' >.gitattributes; echo look here >a");
        VERIFY_CONTAINS(project.diff().body, "+look here\n");
    }

    void ignoresOnlyWhatIsUntracked() {
        for (const std::string version : {"2", "4"}) {
            Project project;
            project.commit(
                R"(mkdir out; echo 1 >out/kept; git add out; printf 'out/\r\n*.log\r\n' >.gitignore)");
            project.prepare();
            project.agent("mkdir sub; echo '!*.log' >sub/.gitignore; echo 2 >out/kept\n"
                          "for f in out/junk out/forced a.log b.log sub/c.log; do echo $f >$f; done\n"
                          "git add -fN b.log; git add -f out/forced; git rm -q --cached out/kept\n"
                          "git update-index --index-version " +
                          version);
            COMPARE_TEXT(project.changes(), "added b.log, added out/forced, modified out/kept, "
                                            "added sub/.gitignore, added sub/c.log");
        }
    }

    void holdsWhateverBefallsTheAgentsRepository_data() {
        QTest::addColumn<QString>("script");
        QTest::newRow("deleted") << "rm -rf .git";
        QTest::newRow("symlink") << R"(rm -rf .git; ln -s "$REPO/.git" .git)";
        QTest::newRow("gitfile") << R"(rm -rf .git; echo "gitdir: $REPO/.git" >.git)";
        QTest::newRow("FIFO") << "rm -rf .git; mkfifo .git";
        QTest::newRow("FIFOs within") << "cd .git; rm index config HEAD; mkfifo index config HEAD";
        QTest::newRow("cut index") << "truncate -s 80 .git/index";
        QTest::newRow("garbled index") << R"(printf 'DIRC\0\0\0\4' >.git/index
                                             printf '\377%.0s' $(seq 500) >>.git/index)";
        QTest::newRow("concealment") << "git update-index --assume-unchanged a; echo '*' >.git/info/exclude";
        QTest::newRow("settings") << R"(run="touch $TOP/ran"; echo '* filter=x diff=x' >.git/info/attributes
            for key in core.fsmonitor filter.x.clean diff.x.textconv; do git config $key "$run"; done
            printf '#!/bin/sh\n%s\n' "$run" >.git/hooks/post-index-change; chmod +x .git/hooks/*
            echo "$REPO/.git/objects" >.git/objects/info/alternates; git config core.worktree "$TOP/home")";
    }

    void holdsWhateverBefallsTheAgentsRepository() {
        QFETCH(QString, script);
        Project project;
        project.commit("echo 1 >a; echo junk >.gitignore");
        project.prepare();
        project.agent("echo 2 >a; echo new >b; touch junk; " + script.toStdString());
        COMPARE_TEXT(project.changes(), "modified a, added b");
        QVERIFY(!fs::exists(project.path("ran")));
    }

    void followsNoSymlinkAndWaitsOnNoFifo() {
        Project project;
        project.commit("mkdir dir; echo 1 >dir/key; echo 2 >pipe");
        project.prepare();
        project.agent(R"(printf '*\nPRIVATE\n' >"$TOP/home/key"; rm -r dir pipe; ln -s "$TOP/home" dir
                         ln -s "$TOP/home/key" file; mkdir sub; ln -s "$TOP/home/key" sub/.gitignore
                         mkfifo pipe .gitignore .gitattributes; printf 'x\r\n' >sub/a)");
        VERIFY_LACKS(project.diff().body, "PRIVATE");
        COMPARE_TEXT(
            project.changes(),
            "added dir, deleted dir/key, added file, deleted pipe, added sub/.gitignore, added sub/a");
        project.agent(R"(mv "$PWD" ../away; ln -s "$TOP/home" "$PWD")");
        VERIFY_CONTAINS(errorOf([&] { project.diff(); }), "cannot open the workspace");
    }

    void showsNestedRepositoriesAndKeepsSubmodules() {
        Project project;
        project.commit("echo 1 >a");
        project.commit(R"(git submodule -q add "$REPO" kept; git submodule -q add "$REPO" gone)");
        project.prepare();
        project.agent("git init -q nested; echo n >nested/file; touch kept/x; rm -rf gone");
        COMPARE_TEXT(project.changes(), "deleted gone, added nested/file");
        const rpc::Message diff = project.diff();
        VERIFY_CONTAINS(diff.head["warnings"].dump(), "another repository: kept/");
        COMPARE_TEXT(project.shell(project.applied(diff.body), "git ls-files"),
                     ".gitmodules\na\nkept\nnested/file\n");
    }

    void callsNothingDeletedThatItCannotRead() {
        Project project;
        project.commit("mkdir dir; echo 1 >dir/a; echo 2 >b");
        project.prepare();
        project.agent("chmod 0 dir b");
        const rpc::Message diff = project.diff();
        project.agent("chmod 755 dir");
        COMPARE_TEXT(diff.body, "");
        VERIFY_CONTAINS(diff.head["warnings"].dump(), "(Permission denied): b, dir");
    }

    void seesAnEditThatKeepsSizeAndTime() {
        Project project;
        project.commit("echo 1 >a");
        project.prepare();
        COMPARE_TEXT(project.changes(), "");
        project.agent("touch -r a ../stamp; echo 2 >a; touch -r ../stamp a");
        COMPARE_TEXT(project.changes(), "modified a");
        project.shell(project.workspace["store"].str(),
                      "echo nodgate stat cache 1 >stat-cache; seq 99 >>stat-cache");
        COMPARE_TEXT(project.changes(), "modified a");
    }

    void refusesAFilePastTheLimit() {
        Project project;
        project.prepare();
        project.agent("truncate -s 1T huge");
        VERIFY_CONTAINS(errorOf([&] { project.diff(); }), "huge is larger than the limit of 100 MiB");
        project.agent("echo huge >.gitignore");
        COMPARE_TEXT(project.changes(), "added .gitignore");
    }

    void packsAFileOfTooManyLines() {
        Project project;
        project.prepare();
        project.agent(R"(head -c 2000001 /dev/zero | tr '\0' '\n' >lines)");
        QVERIFY(project.diff().head["files"].items().at(0)["binary"].boolean());
        COMPARE_TEXT(project.mismatch(), "");
    }

    void cannotReadOutsideTheTreeAndTheStore() {
        Project project;
        project.commit("echo 1 >a");
        project.prepare();
        const fs::path store = project.workspace["store"].str();
        project.shell(store, "mv objects/pack moved; ln -s ../moved objects/pack");
        COMPARE_TEXT(project.changes(), "");
        project.shell(store, "mv moved ..; ln -s ../moved moved; git fsck");
        VERIFY_CONTAINS(errorOf([&] { project.diff(); }), "Permission denied");
    }

    void refusesAWorkspaceOfAnotherVersion() {
        Project project;
        project.prepare();
        project.workspace.set("version", 2);
        VERIFY_CONTAINS(errorOf([&] { project.diff(); }), "version 2");
    }

    void runsTwiceAtOnceWhileTheAgentWrites() {
        Project project;
        project.commit("echo 1 >a");
        project.prepare();
        project.agent(R"(echo PRIVATE >"$TOP/home/f1")");
        QProcess writer;
        start(writer, {.arguments = {"bash", "-c", R"(until test -e ../stop; do
                           mkdir d; for i in {1..30}; do echo $RANDOM >d/f$i; echo $i >>a; done
                           rm -r d; ln -s "$0" d; rm d; mkfifo d; rm d; done)",
                                     project.path("home")},
                       .directory = project.root()});
        for (int round = 0; round < 6; ++round) {
            GitJob first(project.diffJob(), project.path("home"));
            GitJob second(project.diffJob(), project.path("home"));
            for (GitJob* job : {&first, &second}) {
                const std::string patch = job->reply().body;
                VERIFY_LACKS(patch, "PRIVATE");
                project.applied(patch);
            }
        }
        project.agent("touch ../stop");
        QCOMPARE(finish(writer).status, 0);
        COMPARE_TEXT(project.mismatch(), "");
        project.shell(project.workspace["store"].str(), "git fsck --strict");
    }
};

NODGATE_TEST(DiffTest, "diff")
#include "diff_test.moc"
