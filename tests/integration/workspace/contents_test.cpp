#include "tests/integration/workspace/fixture.h"

using namespace nodgate;
using namespace nodgate::test;

/// What a clone or a worktree starts with.
class ContentsTest : public QObject {
    Q_OBJECT

    static const char* mode() {
        QFETCH_GLOBAL(QByteArray, mode);
        return mode == "clone" ? "clone" : "worktree";
    }

    /// Stores the run's files, with no .git, as a tree in its store.
    static Json forkOf(const Project& project) {
        const std::string tree =
            project.agent("export GIT_DIR='" + project.workspace["store"].str() +
                          "' GIT_WORK_TREE=. GIT_INDEX_FILE=$TOP/index; git add -Af; git write-tree");
        return Json::object({{"workspace", project.workspace}, {"tree", tree.substr(0, 40)}});
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QByteArray>("mode");
        QTest::newRow("clone") << QByteArray("clone");
        QTest::newRow("worktree") << QByteArray("worktree");
    }

    void checksOutWhatGitWould() {
        Project project;
        project.commit(
            "mkdir -p sub/deep many/{0..39}; for i in {1..1100}; do echo $i >many/$((i%40))/$i; done\n"
            "printf '*.bat text eol=crlf\\n*.c ident\\n' >.gitattributes\n"
            "printf '/top.txt eol=crlf\\r\\nno.bat eol=lf\\r\\n' >sub/.gitattributes\n"
            "for f in a.bat a.c sub/{no.bat,top.txt} sub/deep/{b.bat,top.txt}; do echo '$Id$' >$f; done");
        project.prepare(project.prepareJob(mode()));
        COMPARE_TEXT(project.agent("git status --porcelain; git clone -q \"$REPO\" $TOP/real\n"
                                   "diff -r -x .git . $TOP/real; cat sub/top.txt"),
                     "$Id$\r\n");
        COMPARE_TEXT(project.changes(), "");
        project.agent("echo x >many/0/40; rm many/39/39");
        COMPARE_TEXT(project.changes(), "modified many/0/40, deleted many/39/39");
    }

    void refusesATreeThatWritesIntoDotGit() {
        Project project;
        project.user("inner=$(printf '100644 blob %s\\tconfig\\n' $(echo 1 | git hash-object -w --stdin) | "
                     "git mktree)\n"
                     "outer=$(printf '40000 tree %s\\t.git\\n' $inner | git mktree)\n"
                     "git update-ref HEAD $(git commit-tree -m x $outer)");
        VERIFY_CONTAINS(errorOf([&] { project.prepare(project.prepareJob(mode())); }), "path .git/config");
    }

    void startsFromUncommittedWork() {
        Project project;
        project.commit(
            "for f in both gone kept mode sparse dir; do echo $f >$f; done; echo '*.log' >.gitignore\n"
            "echo 1 >was.log; git add -f was.log");
        const std::string status = project.user(
            "echo staged >both; echo 1 >staged; git add both staged; echo unstaged >>both; rm gone dir\n"
            "chmod +x mode; mkdir dir; echo 1 >dir/new; ln -s /etc/passwd link; git rm -q --cached was.log\n"
            "git status --porcelain -uall");
        project.user(
            "git update-index --skip-worktree sparse; rm sparse; mkdir state; git init -q nested\n"
            "for f in .env a.log was.log state/key nested/a; do echo PRIVATE >$f; done; git add .env");
        project.prepare(project.prepareJob(mode())
                            .set("uncommitted", true)
                            .set("hide", Json::array({".env"}))
                            .set("state", (project.repo() / "state").string()));
        COMPARE_TEXT(project.agent("git status --porcelain -uall"), status);
        COMPARE_TEXT(project.agent("grep -rl PRIVATE . || true; git show :both; cat both sparse"),
                     "staged\nstaged\nunstaged\nsparse\n");
        VERIFY_CONTAINS(project.warnings(), "not copied into the run: nested/");
        COMPARE_TEXT(project.changes(), "");
        project.agent("echo agent >>both; git add -A; git commit -qm all");
        COMPARE_TEXT(project.changes(), "modified both");
        COMPARE_TEXT(project.shell(project.workspace["store"].str(),
                                   "git diff --no-renames --name-only " +
                                       project.workspace["head_tree"].str() + ' ' +
                                       project.workspace["base_tree"].str() + " | xargs"),
                     "both dir dir/new gone link mode staged was.log\n");
    }

    void copiesListedFiles() {
        Project project;
        project.commit("printf 'node_modules/\\nconf/\\n*.log\\n' >.gitignore; echo 1 >a");
        project.user(
            "mkdir -p node_modules/x conf ../outside; echo .env >.git/info/exclude; echo mine >a\n"
            "echo 1 >.env; echo 1 >node_modules/x/run; chmod +x node_modules/x/run; echo 1 >conf/a.json\n"
            "for f in conf/key.json b.log ../outside/a.json; do echo PRIVATE >$f; done\n"
            "ln -s ../../outside conf/out; ln -s ../../outside/a.json conf/b.json");
        project.prepare(
            project.prepareJob(mode())
                .set("copy", Json::array({"./.env", "node_modules", "*.json", "key.json", "a", "typo"}))
                .set("hide", Json::array({"key.json"})));
        COMPARE_TEXT(project.agent("git status --porcelain; grep -rl PRIVATE . || true; test -L conf/b.json\n"
                                   "test -x node_modules/x/run; cat .env conf/a.json a"),
                     "1\n1\n1\n");
        VERIFY_CONTAINS(project.warnings(), "for typo: it matches no");
        VERIFY_CONTAINS(project.warnings(), "for key.json: the policy hides");
        VERIFY_CONTAINS(project.warnings(), "without their content: conf/b.json");
        VERIFY_LACKS(project.warnings(), "node_modules");
        COMPARE_TEXT(project.diff().head["warnings"].dump(), "[]");
        project.agent("echo 2 >.env; echo 1 >node_modules/new; : >.gitignore; git add -Af");
        COMPARE_TEXT(project.changes(), "modified .gitignore");
    }

    void forksAndOutlivesTheParent() {
        Project project;
        project.commit("echo 1 >a; echo 1 >gone; echo PRIVATE >.env; echo '*.log' >.gitignore");
        project.user("echo mine >untracked");
        project.prepare(project.prepareJob().set("hide", Json::array({".env"})).set("uncommitted", true));
        project.agent("echo 2 >a; rm gone; echo forced >b.log");
        const Json parent = project.workspace;
        Json fork = forkOf(project);
        project.commit("echo later >later");

        project.prepare(project.prepareJob(mode()).set("fork", fork));
        const Json unknown = project.prepareJob(mode()).set("fork", fork.set("tree", std::string(40, '1')));
        VERIFY_CONTAINS(errorOf([&] { project.prepare(unknown); }), "has no snapshot");
        fs::remove_all(fs::path(parent["store"].str()).parent_path());
        for (const char* member : {"base", "base_tree", "head_tree", "hide"}) {
            QCOMPARE(project.workspace[member], parent[member]);
        }
        COMPARE_TEXT(project.agent("ls -A | xargs; git status --porcelain"),
                     ".git .gitignore a b.log untracked\n M a\n D gone\n?? untracked\n");
        COMPARE_TEXT(project.changes(), "modified a, added b.log, deleted gone");
    }

    void fillsSubmodules() {
        Project project;
        project.user("for r in inner lib; do git init -q ../$r; echo $r >../$r/file; done\n"
                     "cd ../inner; echo PRIVATE >key; git add .; git commit -qm 1\n"
                     "cd ../lib; git submodule -q add $TOP/inner inner; git add .; git commit -qm 1");
        project.commit("git submodule -q add $TOP/lib lib; git submodule -q update --init --recursive");
        project.user("echo dirty >lib/file");
        project.prepare(project.prepareJob(mode()));
        VERIFY_LACKS(project.warnings(), "Submodules");
        COMPARE_TEXT(
            project.agent("git status --porcelain; git -C lib fsck 2>&1; cat lib/file lib/inner/file\n"
                          "git submodule -q update --init --recursive"),
            "lib\ninner\n");
        COMPARE_TEXT(project.diff().head["warnings"].dump() + project.changes(), "[]");
        project.agent("echo edited >lib/inner/file");
        VERIFY_CONTAINS(project.diff().head["warnings"].dump(), "lib/");

        project.prepare(project.prepareJob(mode()).set("hide", Json::array({"lib/inner/key"})));
        COMPARE_TEXT(project.agent("git status --porcelain; ls -A lib/inner"), "file\n");
    }

    void givesLfsFilesTheirContent() {
        Project project;
        project.commit("echo '*.bin filter=lfs -text' >.gitattributes; for f in here absent; do\n"
                       "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize %d\\n' "
                       "$(echo $f | sha256sum | cut -c-64) $(echo $f | wc -c) >$f.bin; done");
        project.user("echo here >here.bin");
        project.prepare(project.prepareJob(mode()).set("uncommitted", true));
        COMPARE_TEXT(project.workspace["base_tree"].str(), project.workspace["head_tree"].str());
        VERIFY_CONTAINS(project.warnings(), "not their content: absent.bin.");
        COMPARE_TEXT(project.agent("touch here.bin; git status --porcelain; cat here.bin"), "here\n");
        COMPARE_TEXT(project.changes(), "");
        project.agent("mv here.bin moved.bin");
        COMPARE_TEXT(project.changes(), "renamed here.bin > moved.bin");
    }
};

NODGATE_TEST(ContentsTest, "contents")
#include "contents_test.moc"
