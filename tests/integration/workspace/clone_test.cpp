#include "tests/integration/workspace/fixture.h"

#include <unistd.h>

using namespace nodgate;
using namespace nodgate::test;

class CloneTest : public QObject {
    Q_OBJECT

    static constexpr const char* soundAndClean =
        "git fsck --strict --no-dangling 2>&1; git status --porcelain";

private Q_SLOTS:
    void standsAloneOnTheSameBranch() {
        Project project;
        project.commit("mkdir src; echo 1 >src/a; echo x >run; chmod +x run; ln -s src/a link");
        project.commit("git tag -a v1 -m v1; git checkout -qb topic/é; echo 2 >src/a");
        const std::string log = project.user("git gc -q; git log --format=%H; git describe");
        const std::string before = project.fingerprint();
        project.prepare();
        COMPARE_TEXT(project.fingerprint(), before);
        COMPARE_TEXT(project.root().filename(), "my prøject");
        COMPARE_TEXT(project.workspace["repo"].str(), project.repo());
        COMPARE_TEXT(project.workspace["base"].str(), log.substr(0, 40));
        COMPARE_TEXT(project.warnings(), "[]");

        fs::remove_all(project.repo());
        COMPARE_TEXT(project.agent("git log --format=%H; git describe"), log);
        COMPARE_TEXT(project.agent("git branch --show-current; cat link"), "topic/é\n2\n");
        COMPARE_TEXT(project.agent("find .. -type f -links +1 -o -name alternates"), "");
        COMPARE_TEXT(project.agent(soundAndClean), "");
        COMPARE_TEXT(project.changes(), "");
        COMPARE_TEXT(project.agent("echo 3 >src/a; git commit -qam x; git log -1 --format=%ae"),
                     "nodgate@localhost\n");
        COMPARE_TEXT(project.changes(), "modified src/a");
    }

    void takesTheIdentityFromLinkedDotfiles() {
        Project project;
        project.commit("echo 1 >a");
        project.shell(project.path(""), R"(mkdir dots; ln -s ../dots/config home/.gitconfig
            printf '[user]\nname = Zoë\n[include]\npath = %sdots/more\n' "$TOP" >dots/config
            printf '[user]\nemail = z@example.invalid\n[core]\nautocrlf = true\n' >dots/more)");
        project.prepare();
        COMPARE_TEXT(project.agent("cat a; git config user.name; git config user.email"),
                     "1\nZoë\nz@example.invalid\n");
    }

    void anIdentityStaysOneSetting() {
        Project project;
        project.commit("echo 1 >a");
        const std::string name =
            project.user(R"sh(git config user.name "$(printf ' a "b" \\ ; # \t\n[core]\nbare = true ')"
            git config user.name)sh");
        project.prepare();
        COMPARE_TEXT(project.agent("git config user.name"), name);
        COMPARE_TEXT(project.agent("git config core.bare; git config core.filemode"), "false\ntrue\n");
    }

    void leaksNothingButTheHistory_data() {
        QTest::addColumn<QString>("packing");
        QTest::newRow("loose") << "true";
        QTest::newRow("offset deltas") << "git repack -qadf --keep-unreachable";
        QTest::newRow("named deltas") << "git -c repack.useDeltaBaseOffset=false repack -qadf";
    }

    void leaksNothingButTheHistory() {
        QFETCH(QString, packing);
        Project project;
        project.user(R"(for i in 1 2 3 4 5 6; do seq ${i}000 >a; git add a; git commit -qm $i; done
            git checkout -qb other; echo PRIVATE branch >>a; git commit -qam PRIVATE; git tag PRIVATE
            git checkout -q main; echo PRIVATE stash >>a; git stash -q
            echo PRIVATE dangling | git hash-object -w --stdin
            git config http.extraHeader PRIVATE; echo PRIVATE >.git/hooks/pre-commit
            echo PRIVATE >untracked; )" +
                     packing.toStdString());
        project.prepare();
        VERIFY_LACKS(project.everyObject(), "PRIVATE");
        COMPARE_TEXT(project.agent("grep -rl PRIVATE . || true; git rev-list --count HEAD"), "6\n");
        COMPARE_TEXT(project.agent(soundAndClean), "");
        VERIFY_CONTAINS(project.warnings(), "Uncommitted changes are not copied into the run: untracked");
    }

    void keepsTheOriginWithoutCredentials() {
        Project project;
        for (const auto& [given, kept] : std::map<std::string, std::string>{
                 {"https://me:token@example.test/a.git", "https://example.test/a.git"},
                 {"https://token@example.test/a?key=token", "https://example.test/a"},
                 {"https://me:to/k@n@example.test/a", "https://example.test/a"},
                 {"ssh://git:token@example.test:22/a", "ssh://git@example.test:22/a"},
                 {"git@example.test:a/b.git", "git@example.test:a/b.git"},
                 {"ext::helper --token x", "none"}}) {
            project.user("git config remote.origin.url '" + given + "'");
            project.prepare();
            COMPARE_TEXT(project.agent("git config remote.origin.url || echo none"), kept + '\n');
        }
    }

    void takesEveryKindOfRepository_data() {
        QTest::addColumn<QString>("script"); // Makes ../source.
        QTest::addColumn<QString>("state");  // Branch and number of commits.
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, const char* script, const char* state,
                            const char* warning = "[]") {
            QTest::newRow(name) << script << state << warning;
        };
        row("symlink", R"(ln -s "$REPO" ../source)", "main\n2\n");
        row("worktree", "git worktree add -qb side ../source HEAD~", "side\n1\n");
        row("detached", "git clone -q . ../source; git -C ../source checkout -q --detach", "2\n");
        row("shallow", R"(git clone -q --depth 1 --no-local . ../source)", "main\n1\n");
        row("alternates", "git gc -q; git clone -q --shared . ../source", "main\n2\n");
        row("bare", "git clone -q --bare . ../source", "main\n2\n");
        row("partial", R"(git config uploadpack.allowFilter true; unset GIT_NO_LAZY_FETCH
                          git clone -q --filter=blob:none --no-local . ../source)",
            "main\n1\n", "last commit alone");
        row("split index", "git clone -q . ../source; git -C ../source update-index --split-index",
            "main\n2\n", "if there are any");
        row("submodule", R"(git clone -q . ../source; cd ../source; git submodule -q add "$REPO" lib
                            git commit -qm lib; git submodule -q deinit lib)",
            "main\n3\n", "Submodules are left empty: lib");
        row("inside a submodule", R"(git init -q ../outer; git -C ../outer submodule -q add "$REPO" lib
                                     ln -s outer/lib ../source)",
            "main\n2\n");
        row("LFS", R"(git clone -q . ../source; cd ../source; echo '*.bin filter=lfs -text' >.gitattributes
                      printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 0 >x.bin
                      git add .; git commit -qm lfs)",
            "main\n3\n", "Git LFS");
    }

    void takesEveryKindOfRepository() {
        QFETCH(QString, script);
        QFETCH(QString, state);
        QFETCH(QString, warning);
        Project project;
        project.commit("echo 1 >a");
        project.commit("echo 2 >a");
        project.user(script.toStdString());
        project.prepare(project.prepareJob().set("source", project.path("source").string()));
        VERIFY_CONTAINS(project.warnings(), warning.toStdString());
        COMPARE_TEXT(project.agent("git branch --show-current; git rev-list --count HEAD"),
                     state.toStdString());
        COMPARE_TEXT(project.agent(soundAndClean), "");
        project.agent("echo 3 >a; git commit -qam x");
        COMPARE_TEXT(project.changes(), "modified a");
    }

    void startsWithoutCommits() {
        Project project;
        project.user("git symbolic-ref HEAD refs/heads/trunk");
        project.prepare();
        COMPARE_TEXT(project.changes(), "");
        COMPARE_TEXT(project.agent("echo 1 >a; git add a; git commit -qm a; git branch --show-current"),
                     "trunk\n");
        COMPARE_TEXT(project.changes(), "added a");
        COMPARE_TEXT(project.mismatch(), "");
    }

    void findsTheSubdirectory() {
        Project project;
        project.commit("mkdir -p a/b new; echo 1 >a/b/c");
        project.prepare(project.prepareJob().set("source", (project.repo() / "a/b/").string()));
        COMPARE_TEXT(project.workspace["subdirectory"].str(), "a/b");
        project.prepare(project.prepareJob().set("source", (project.repo() / "new").string()));
        COMPARE_TEXT(project.workspace["subdirectory"].str(), "");
        VERIFY_CONTAINS(project.warnings(), "has no folder new");
    }

    void readsARepositoryThatItCannotWrite() {
        Project project;
        project.commit("echo 1 >a");
        project.user(::geteuid() == 0 ? "chmod -R a+rX .; chown -R 65534 ." : "chmod -R a-w .");
        project.prepare();
        COMPARE_TEXT(project.agent("cat a"), "1\n");
        project.user("chmod -R u+w .; chmod 0 .git");
        const std::string error = errorOf([&] { project.prepare(); });
        project.user("chmod 755 .git");
        VERIFY_CONTAINS(error, ".git: Permission denied");
    }

    void refusesAFolderOutsideARepository() {
        Project project;
        for (const char* name : {"home", "missing", "gitconfig"}) {
            const Json job = project.prepareJob().set("source", project.path(name).string());
            try {
                project.prepare(job);
                QFAIL(name);
            } catch (const Error& error) {
                QCOMPARE(error.kind(), Error::Kind::CannotStart);
                VERIFY_CONTAINS(error.what(), name);
                VERIFY_CONTAINS(error.remedy(), "--repo");
            }
            QVERIFY(!fs::exists(job["directory"].str()));
        }
    }

    void leavesNothingWhenItFails() {
        Project project;
        project.commit("head -c 300000 /dev/urandom >a");
        const Json job = project.prepareJob();
        VERIFY_CONTAINS(errorOf([&] { GitJob(job, project.path("home"), 100'000).reply(); }),
                        "File too large");
        QVERIFY(fs::is_empty(job["directory"].str()));

        project.user("git gc -q; pack=$(echo .git/objects/pack/*.pack); chmod u+w $pack\n"
                     "echo damage | dd of=$pack bs=1 seek=200000 conv=notrunc");
        VERIFY_CONTAINS(errorOf([&] { project.prepare(job); }), "git fsck");
        QVERIFY(fs::is_empty(job["directory"].str()));
    }

    void hidesContentAndItsHistory() {
        Project project;
        project.commit("mkdir -p secrets/deep app; echo 1 >app/a; echo ok >.env.example\n"
                       "for f in .env app/.env secrets/deep/key top.pem; do echo PRIVATE $f >$f; done");
        project.commit("echo 2 >app/a");
        project.prepare(project.prepareJob().set(
            "hide", Json::array({".env*", "!.env.example", "secrets/**", "./top.pem"})));
        VERIFY_LACKS(project.everyObject(), "PRIVATE");
        VERIFY_CONTAINS(project.warnings(), "one fresh commit");
        COMPARE_TEXT(project.agent("grep -rl PRIVATE . || true; git ls-files"), ".env.example\napp/a\n");
        COMPARE_TEXT(project.agent(soundAndClean), "");
        COMPARE_TEXT(project.changes(), "");

        project.agent("echo 3 >app/a; echo mine >.env; echo file >secrets; mkdir top.pem; echo 1 >top.pem/x");
        COMPARE_TEXT(project.changes(), "modified app/a");
        const rpc::Message diff = project.diff();
        VERIFY_CONTAINS(diff.head["warnings"].dump(), "hides the path: .env, secrets, top.pem/");
        COMPARE_TEXT(project.shell(project.applied(diff.body), "cat app/a .env"), "3\nPRIVATE .env\n");
    }

    void dropsHistoryOnlyWhereItHoldsAHiddenPath() {
        Project project;
        project.commit("mkdir old; echo PRIVATE >old/key");
        project.commit("git mv old new");
        project.commit("git rm -qr new; echo 1 >a");
        project.prepare(project.prepareJob().set("hide", Json::array({".env"})));
        COMPARE_TEXT(project.agent("git rev-list --count HEAD"), "3\n");
        project.prepare(project.prepareJob().set("hide", Json::array({"old/key"})));
        COMPARE_TEXT(project.agent("git rev-list --count HEAD"), "1\n");
        VERIFY_LACKS(project.everyObject(), "PRIVATE");
    }
};

NODGATE_TEST(CloneTest, "clone")
#include "clone_test.moc"
