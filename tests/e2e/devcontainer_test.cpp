#include "core/base/text.h"
#include "runtimes/container/devcontainer.h"
#include "tests/support/loose_json.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class DevContainerTest : public QObject {
    Q_OBJECT

    /// Single quotes stand for double ones.
    static runtime::DevContainer parse(const std::string& text) {
        return runtime::DevContainer::parse(test::doubleQuoted(text), "file.json");
    }

    static test::Outcome runSetup(const std::string& command) {
        const std::string file = "{\"image\": \"i\", \"postCreateCommand\": " + command + "}";
        return test::execute({.arguments = {"sh", "-c", runtime::DevContainer::parse(file, "").setup}});
    }

private Q_SLOTS:
    void commentsAndCommasChangeNothingWhereverTheyStand() {
        const std::string awkward = "a//b /* c */ ,} \\";
        const std::vector<std::string> tokens{"{",
                                              "'image'",
                                              ":",
                                              "'i'",
                                              ",",
                                              "'containerEnv'",
                                              ":",
                                              "{",
                                              "'A'",
                                              ":",
                                              Json(awkward).dump(),
                                              ",",
                                              "}",
                                              ",",
                                              "'runArgs'",
                                              ":",
                                              "[",
                                              "1",
                                              ",",
                                              "]",
                                              ",",
                                              "}"};
        const std::vector<std::string> gaps{"", " ", "\r\n", "\t", "/**/", "/* ', } // */", "// ] /* '\n"};
        std::mt19937 random(7);
        for (int round = 0; round < 500; ++round) {
            std::string text = round % 2 == 0 ? "\xEF\xBB\xBF" : "";
            for (const std::string& token : tokens) {
                text += gaps[random() % gaps.size()] + token;
            }
            const runtime::DevContainer file = parse(text + "// no line end");
            COMPARE_TEXT(file.image + "|" + file.variables.at("A") + "|" + join(file.ignored, " "),
                         "i|" + awkward + "|runArgs");
            VERIFY_CONTAINS(test::errorOf([&] { parse(text.substr(0, random() % text.size())); }),
                            "file.json");
        }
    }

    void eachFormOfTheCommandRunsAsWritten() {
        COMPARE_TEXT(runSetup("\"echo a && echo b\"").out, "a\nb\n");
        COMPARE_TEXT(runSetup("[\"echo\", \"it's $HOME; true\"]").out, "it's $HOME; true\n");
        const test::Outcome named =
            runSetup("{\"x\": \"echo a # note\", \"y\": [\"false\"], \"z\": \"echo b\"}");
        COMPARE_TEXT(named.out, "a\n");
        QCOMPARE(named.status, 1);
    }

    void aBadFileNamesCauseAndRemedy() {
        const std::map<std::string, std::string> cases{
            {"{'build': {'dockerfile': 'Dockerfile'}}", "podman build"},
            {"{'dockerComposeFile': 'compose.yml'}", "builds no image"},
            {"{'name': 'x'}", "names no image"},
            {"[]", "not a JSON object"},
            {"{'image': 'i'} /* open", "malformed JSON"},
            {"{'image': 'i',,}", "malformed JSON"},
            {"{'image': 'i', 'containerEnv': []}", "containerEnv"},
            {"{'image': 'i', 'postCreateCommand': 3}", "postCreateCommand"},
        };
        for (const auto& each : cases) {
            const std::string error = test::errorOf([&each] { parse(each.first); });
            VERIFY_CONTAINS(error, each.second);
            VERIFY_CONTAINS(error, "--image");
        }
    }

    void onlyTheRepositorysOwnFileIsFound() {
        const test::TempDir folder;
        const fs::path outside = folder.write(".devcontainer.json", "{}");
        const fs::path top = fs::canonical(folder.write("repo/.git", "").parent_path());
        fs::create_directory(top / "sub");
        QVERIFY(!runtime::DevContainer::find(top / "sub"));
        fs::create_symlink(outside, top / ".devcontainer.json");
        VERIFY_CONTAINS(test::errorOf([&] { runtime::DevContainer::find(top); }), "inside the repository");
        folder.write("repo/.devcontainer/devcontainer.json", "{}");
        QVERIFY(runtime::DevContainer::find(top / "sub") == top / ".devcontainer/devcontainer.json");
    }
};

NODGATE_TEST(DevContainerTest, "devcontainer")
#include "devcontainer_test.moc"
