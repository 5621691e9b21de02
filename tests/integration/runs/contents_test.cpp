#include "tests/integration/runs/runs.h"

using namespace nodgate;

class ContentsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aListedPathCannotUndoHiding() {
        const test::Home home;
        const fs::path nested = home.path() / "sources/project";
        test::git(home.path(), {"clone", home.repo(), nested});
        const test::Outcome outcome =
            home.run("true", {"--repo", nested, "--hide", "README.md", "--read", nested.parent_path()});
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "could show what files.hide hides");
    }

    void gitWorksWithNoIdentityAndNobodyToPage() {
        const test::Home home;
        for (const char* runtime : {"sandbox", "worktree"}) {
            const test::Outcome outcome =
                home.run("seq 500 >n; git add n; git commit -qm Count && git log -p", {"--runtime", runtime});
            VERIFY_CONTAINS(outcome.out, "+500\n");
        }
    }

    void exposedFilesAreNamedAndCanBeHidden() {
        const test::Home home;
        home.commit(".env", "PASSWORD=planted-value\n");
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

NODGATE_TEST(ContentsTest, "contents")
#include "contents_test.moc"
