#include "tests/integration/workspace/fixture.h"

using namespace nodgate;
using namespace nodgate::test;

class InPlaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void holdsOnlyWhatChangedDuringTheRun() {
        Project project;
        project.commit(
            R"(echo 1 >a; echo 1 >b; echo 1 >c; printf 'x\r\n' >crlf; echo '*.c text' >.gitattributes)");
        project.user(
            "echo mine >>a; echo staged >>b; git add b; rm c; echo draft >untracked; cp -a . ../start");
        const std::string before = project.fingerprint();
        project.prepare(project.prepareJob("in_place"));
        COMPARE_TEXT(project.root(), project.repo());
        COMPARE_TEXT(project.changes(), "");
        COMPARE_TEXT(project.fingerprint(), before);

        project.agent("echo agent | tee -a a untracked new; git commit -qam work; rm -rf .git");
        COMPARE_TEXT(project.changes(), "modified a, added new, modified untracked");
        writeFile(project.path("patch"), project.diff().body);
        COMPARE_TEXT(project.shell(project.path("start"), R"(git apply ../patch; diff -r -x .git . "$REPO")"),
                     "");
    }

    void neverShowsWhatWasIgnoredAtTheStart() {
        Project project;
        project.commit(R"(printf '.env\nout/\n' >.gitignore; mkdir -p out ../home/.config/git
                          echo '*.swp' >../home/.config/git/ignore; echo notes >.git/info/exclude)");
        project.user("echo PRIVATE | tee .env out/key; echo 1 >out/staged; git add -f out/staged");
        project.prepare(project.prepareJob("in_place"));
        project.agent("rm .gitignore; touch a.swp notes; echo 2 >out/staged; git add -f .env");
        COMPARE_TEXT(project.changes(), "deleted .gitignore, modified out/staged");
    }

    void followsTheUsersLineEndings() {
        Project project;
        project.commit(R"(printf 'a\n' >lf; printf 'a\r\n' >crlf)");
        project.user("git config core.autocrlf true; rm lf; git checkout -q lf");
        project.prepare(project.prepareJob("in_place"));
        project.agent("touch lf crlf");
        COMPARE_TEXT(project.changes(), "");
        project.agent(R"(printf 'b\r\n' | tee -a lf crlf)");
        COMPARE_TEXT(project.shell(project.applied(project.diff().body), "git show :lf :crlf"),
                     "a\nb\na\r\nb\r\n");
    }

    void leavesOutLargeFilesAndItsOwnState() {
        Project project;
        project.user("truncate -s 101M data; mkdir state; echo 1 >state/database");
        project.prepare(project.prepareJob("in_place")
                            .set("directory", (project.repo() / "state/runs/1").string())
                            .set("state", (project.repo() / "state").string()));
        VERIFY_CONTAINS(project.warnings(), "of its size: data");
        project.agent("echo 2 | tee -a data state/database a");
        COMPARE_TEXT(project.changes(), "added a");
    }

    void saysWhatItCannotDo() {
        Project project;
        fs::remove_all(project.repo() / ".git");
        project.prepare(project.prepareJob("in_place").set("hide", Json::array({".env"})));
        VERIFY_CONTAINS(project.warnings(), "not in a git repository");
        VERIFY_CONTAINS(project.warnings(), "the agent can read .env");
        project.agent("echo 1 >a");
        COMPARE_TEXT(project.diff().body, "");
    }
};

NODGATE_TEST(InPlaceTest, "in_place")
#include "in_place_test.moc"
