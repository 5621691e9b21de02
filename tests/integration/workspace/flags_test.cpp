#include "core/base/text.h"
#include "tests/integration/workspace/fixture.h"

using namespace nodgate;
using namespace nodgate::test;

class FlagsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void flagsPathsThatRunOnTheHost() {
        const std::string paths =
            ".claude/settings.local.json .devcontainer/Dockerfile .envrc .githooks/pre-push "
            ".github/workflows/ci.yml .gitlab-ci.yml .gitmodules .husky/pre-commit .mcp.json "
            ".pre-commit-config.yaml Makefile a/.VSCode/tasks.json a/build.rs a/setup.py";
        Project project;
        project.commit("echo old >gone.mk");
        project.prepare();
        project.agent("rm gone.mk; for f in " + paths +
                      " .github/README.md a/main.rs docs/Makefile.md; do\n"
                      "mkdir -p $(dirname $f); echo \"# $f\" >$f; done");
        COMPARE_TEXT(flagged(project, "executes"), paths);
    }

    void flagsContentThatRunsOnTheHost() {
        Project project;
        project.commit(
            "mkdir a b c; echo '{\"scripts\": {\"x\": \"1\"}, \"version\": 7}' | tee {a,b,c}/package.json\n"
            "echo '*.bin filter=lfs' | tee {a,b}/.gitattributes; echo 1 >was; echo 2 >now; chmod +x was");
        project.prepare();
        project.agent(
            "sed -i s/1/2/ a/package.json; sed -i s/7/8/ b/package.json; echo , >>c/package.json\n"
            "mkdir d; echo '{}' >d/package.json; echo '* filter=x' >>a/.gitattributes; echo '* text' "
            ">>b/.gitattributes\n"
            "echo 3 >>was; chmod +x now");
        COMPARE_TEXT(flagged(project, "executes"), "a/.gitattributes a/package.json c/package.json now");
        VERIFY_CONTAINS(project.diff().head["files"].dump(), "\"old_mode\":\"100644\",\"mode\":\"100755\"");
    }

    void flagsLinksThatLeaveTheTree() {
        Project project;
        project.prepare();
        project.agent(
            "mkdir d; ln -s /etc absolute; ln -s .. d/top; ln -s d/top/.. chained; ln -s ../../x d/up\n"
            "ln -s .git/hooks git; ln -s loop loop; ln -s ../d/./x d/inside; ln -s d .vscode");
        COMPARE_TEXT(flagged(project, "executes"), ".vscode absolute chained d/up git");
    }

    void flagsAddedSecretsByLine() {
        const std::string token = std::string("glpat-") + "k3Vq8ZrT1xWb6NcY0dHs";
        Project project;
        project.commit("seq 9 >moved; echo " + token + " | tee old removed >>moved");
        project.prepare();
        project.agent("echo 1 | tee removed >>old; mv moved renamed; seq 2500 >new\n"
                      "sed -i -e '3s/.*/" +
                      token + "/' -e '2222s/.*/" + token +
                      "/' new\n"
                      "{ echo key:; openssl genpkey -algorithm ed25519; } >pem");
        COMPARE_TEXT(flagged(project, "secret"), "new pem");
        const std::string files = project.diff().head["files"].dump();
        VERIFY_CONTAINS(files, "line 3 holds a GitLab");
        VERIFY_CONTAINS(files, "line 2222 holds a GitLab");
        VERIFY_CONTAINS(files, "holds a private key");
        VERIFY_LACKS(files, token);
    }

private:
    static std::string flagged(const Project& project, std::string_view kind) {
        const Json files = project.diff().head["files"];
        std::vector<std::string> paths;
        for (const Json& file : files.items()) {
            const auto isOfKind = [kind](const Json& flag) { return flag["kind"].str() == kind; };
            if (std::ranges::any_of(file["flags"].items(), isOfKind)) {
                paths.push_back(file["path"].str());
            }
        }
        return join(paths, " ");
    }
};

NODGATE_TEST(FlagsTest, "flags")
#include "flags_test.moc"
