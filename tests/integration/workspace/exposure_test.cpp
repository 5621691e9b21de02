#include "core/base/text.h"
#include "tests/integration/workspace/fixture.h"

using namespace nodgate;
using namespace nodgate::test;

class ExposureTest : public QObject {
    Q_OBJECT

    static Json ask(const Project& project, Json job, const char* type = "preflight") {
        return GitJob(job.set("type", type), project.path("home")).reply().head;
    }

    static std::string pathsIn(const Json& reply) {
        std::vector<std::string> paths;
        for (const Json& file : reply["exposed"].items()) {
            paths.push_back(file["path"].str());
        }
        return join(paths, " ");
    }

private Q_SLOTS:
    void findsSecretsAndOffersAFixThatWorks() {
        Project project;
        project.commit(
            "mkdir -p .aws 'a[1]' src; key() { printf -- '-----BEGIN %s-----\\r\\nAAAA\\r\\n' \"$1\"; }\n"
            "for f in .env .env.example 'a[1]/.ENV.local' src/.env.sample; do echo A=1 >$f; done\n"
            "echo '# A=1' >src/.env; key 'OPENSSH PRIVATE KEY' >deploy_key; key CERTIFICATE >ca.pem\n"
            "key 'PRIVATE KEY' >src/tls.pem; echo 'find(\"-----BEGIN PRIVATE KEY-----\")' >src/key.txt\n"
            "echo '//r.test/:_authToken=abc' >.npmrc; echo '//r.test/:_authToken=${TOKEN}' >src/.npmrc\n"
            "echo 'password = abc' >.pypirc; echo 'machine m password p' >.netrc; echo 1 >c.p12\n"
            "echo 'aws_secret_access_key = abc' >.aws/credentials; echo {} >prod.tfstate\n"
            "key 'PRIVATE KEY' >app-0123456789ab.json; echo '{\"a\": 1}' >keys.json");
        const std::string before = project.fingerprint();
        Json job = project.prepareJob();
        const Json reply = ask(project, job);
        COMPARE_TEXT(pathsIn(reply), ".aws/credentials .env .netrc .npmrc .pypirc a[1]/.ENV.local "
                                     "app-0123456789ab.json c.p12 deploy_key prod.tfstate src/tls.pem");
        COMPARE_TEXT(reply["fix"].items().at(1).str(), "./.env");
        COMPARE_TEXT(project.fingerprint(), before);
        QVERIFY(!fs::exists(job["directory"].str()));

        const Json prepared = ask(project, project.prepareJob(), "prepare");
        QCOMPARE(prepared["exposed"], reply["exposed"]);
        QCOMPARE(prepared["fix"], reply["fix"]);
        COMPARE_TEXT(pathsIn(ask(project, job.set("hide", reply["fix"]))), "");
    }

    void namesOnlyWhatTheRunWouldSee() {
        Project project;
        project.commit("printf '.env\\nnode_modules\\n' >.gitignore");
        project.user("mkdir node_modules; for f in .env new.env node_modules/.env; do echo A=1 >$f; done");
        COMPARE_TEXT(pathsIn(ask(project, project.prepareJob())), "");
        COMPARE_TEXT(pathsIn(ask(project, project.prepareJob().set("uncommitted", true))), "new.env");
        COMPARE_TEXT(pathsIn(ask(project, project.prepareJob("worktree").set("copy", Json::array({".env"})))),
                     ".env");
        const Json inPlace = ask(project, project.prepareJob("in_place").set("hide", Json::array({".env"})));
        COMPARE_TEXT(pathsIn(inPlace) + inPlace["fix"].dump(), ".env new.env[]");
    }

    void readsTheAgentsOwnDenySettings() {
        Project project;
        project.commit(
            "mkdir -p data/deep app/.claude .claude\n"
            "for f in data/{a,deep/b} app/{c,d.csv,open.csv} abs c home notes; do echo $f >$f; done");
        project.user("deny() { printf '\\xef\\xbb\\xbf{\"permissions\":\\r\\n{\"deny\": [%s]}}' \"$1\"; }\n"
                     "deny '\"Read(./data/**)\", \"Read(missing)\", \"Edit(notes)\", \"Read(~/home)\", 7' "
                     ">.claude/settings.json\n"
                     "deny \"\\\"Read(/$REPO/abs)\\\"\" >.claude/settings.local.json; deny '\"Read(/c)\"' "
                     ">app/.claude/settings.json\n"
                     "echo '{\"permissions\":' >app/.claude/settings.local.json\n"
                     "printf '*.csv\\r\\n!open.csv\\r\\n' >.geminiignore; printf '\\xef\\xbb\\xbfnotes\\n' "
                     ">.aiexclude");
        Json job = project.prepareJob().set("source", (project.repo() / "app").string());
        const Json reply = ask(project, job);
        COMPARE_TEXT(pathsIn(reply), "abs app/c app/d.csv data/a data/deep/b notes");
        COMPARE_TEXT(join(reply["fix"].toStrings(), " "), "./abs ./app/c app/d.csv ./data/** notes");
        VERIFY_CONTAINS(reply["exposed"].items().at(5)["reason"].str(), ".aiexclude");
        VERIFY_CONTAINS(reply["warnings"].dump(), "app/.claude/settings.local.json denies are not checked");
        COMPARE_TEXT(pathsIn(ask(project, job.set("hide", reply["fix"]))), "");
    }

    void boundsTheList() {
        Project project;
        project.commit("for i in $(seq 130); do echo A=1 >$i.env; done");
        const Json reply = ask(project, project.prepareJob());
        QCOMPARE(reply["exposed"].items().size(), 100U);
        VERIFY_CONTAINS(reply["warnings"].dump(), "30 more");
    }

    void hidesContentThatHadAnotherName_data() {
        QTest::addColumn<QString>("script");
        QTest::newRow("renamed") << "git mv notes .env; git commit -qm moved";
        QTest::newRow("now untracked") << "mv notes .env; git commit -qam moved";
        QTest::newRow("now with CRLF") << "sed 's/$/\\r/' notes >.env; rm notes; git commit -qam moved";
        QTest::newRow("rename staged") << "git mv notes .env";
        QTest::newRow("rename unstaged") << "mv notes .env";
    }

    void hidesContentThatHadAnotherName() {
        QFETCH(QString, script);
        Project project;
        project.commit("echo PRIVATE >notes; echo 1 >a");
        project.user("git tag -a v1 -m v1; git tag blob HEAD:notes; git tag tree 'HEAD^{tree}'\n" +
                     script.toStdString() + "; git gc -q");
        project.prepare(project.prepareJob().set("hide", Json::array({".env"})).set("uncommitted", true));
        VERIFY_LACKS(project.everyObject(), "PRIVATE");
        COMPARE_TEXT(project.agent("git fsck 2>&1; git status --porcelain; ls -A"), ".git\na\n");
        COMPARE_TEXT(project.changes(), "");
    }

    void namesAVisibleCopyOfAHiddenFile() {
        Project project;
        project.commit("echo A=1 >.env.example; echo PRIVATE >backup");
        project.commit("echo 1 >a");
        project.user("cp .env.example .env; cp backup token");
        const Json reply =
            ask(project, project.prepareJob().set("hide", Json::array({".env", "token"})), "prepare");
        COMPARE_TEXT(pathsIn(reply), "backup");
        VERIFY_LACKS(reply["workspace"]["warnings"].dump(), "fresh commit");
    }
};

NODGATE_TEST(ExposureTest, "exposure")
#include "exposure_test.moc"
