#include "core/base/text.h"
#include "core/yamledit/document.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;
using yamledit::Document;
using yamledit::Path;

class DocumentTest : public QObject {
    Q_OBJECT

    const std::string m_sample =
        "# c0 it's\n---\nversion: 1 # c1\nnetwork:   # c2\n  default: 'a''s # no'\n  rules:\n"
        "  # c3\n  - host: é.test # c4\n    paths:\n      - \"/a\\\"\" # c5\n      - it's\n"
        "  - {host: b, # c6\n     ports: [1, 2,], verdict: ask}\n  -\n    host: c\n"
        "tools: # c7\nsql: {default: ~, rules: []}\nfiles: {}\nsecrets: [{env: A}] # c8";

    /// Every path below `path`, and every scalar.
    static void flatten(const Json& value, const Path& path, std::vector<Path>& paths,
                        std::vector<std::string>& leaves) {
        const auto descend = [&](const std::string& step, const Json& child) {
            Path below = path;
            below.push_back(step);
            paths.push_back(below);
            flatten(child, below, paths, leaves);
        };
        for (const auto& [key, member] : value.members()) {
            descend(key, member);
        }
        for (std::size_t i = 0; i < value.items().size(); ++i) {
            descend(std::to_string(i), value.items()[i]);
        }
        if (value.isString() && path != Path{"version"}) {
            leaves.push_back(value.str());
        }
    }

    static std::vector<std::string> leavesOf(const Document& document, const Path& path) {
        std::vector<Path> paths;
        std::vector<std::string> leaves;
        flatten(document.at(path), path, paths, leaves);
        return leaves;
    }

private Q_SLOTS:
    void aChangeTouchesOnlyItsPlace() {
        Document document("a:  1 # one\nb:\n");
        document.set({"a"}, "*");
        document.append({"b", "rules"}, Json::object({{"host", "x"}}));
        document.set({"c", "d"}, Json::strings({"e f", "null"}));
        COMPARE_TEXT(document.text(),
                     "a:  \"*\" # one\nb:\n  rules:\n    - {host: x}\nc:\n  d: [e f, \"null\"]\n");
        QCOMPARE(document.lineOf(yamledit::parsePath("b.rules[0]")), 4);
        document.remove({"b", "rules", "0"});
        document.remove({"a"});
        COMPARE_TEXT(document.text(), "# one\nc:\n  d: [e f, \"null\"]\n");
    }

    void whatItCannotFollowItRefuses() {
        for (const char* text : {"a: &x 1\nb: *x", "a: |\n  text\n", "a: one\n  two\n", "a: !!str 1"}) {
            Document document(text);
            VERIFY_CONTAINS(test::errorOf([&] { document.set({"z"}, "1"); }), "in the YAML");
            COMPARE_TEXT(document.text(), text);
        }
    }

    void randomChangesLoseNoCommentAndNoOtherValue() {
        std::mt19937 random(6);
        const std::vector<Json> values{"x", "", "a: #b", Json::strings({"*", "y"}),
                                       Json::object({{"k", "v'"}})};
        for (int round = 0; round < 60; ++round) {
            Document document(m_sample);
            for (int step = 0; step < 8; ++step) {
                std::vector<Path> paths;
                std::vector<std::string> expected;
                flatten(document.at({}), {}, paths, expected);
                Path path = paths.at(random() % paths.size());
                const Json old = document.at(path);
                const Json& value = values[random() % values.size()];
                const unsigned choice = random() % 3;
                const std::string before = document.text() + "\n=== at " + join(path, ".") + "\n";
                const bool adds = choice == 0 && !old.isString();
                for (const std::string& leaf : adds ? std::vector<std::string>() : leavesOf(document, path)) {
                    expected.erase(std::ranges::find(expected, leaf));
                }
                const std::string error = test::errorOf([&] {
                    if (adds) {
                        path.push_back(old.isObject() ? "new" + std::to_string(step)
                                                      : std::to_string(old.items().size()));
                    }
                    adds && !old.isObject() ? document.append({path.begin(), path.end() - 1}, value)
                    : choice == 2           ? document.remove(path)
                                            : document.set(path, value);
                });
                const std::string report = join({before, document.text(), "\n", error}, "");
                QVERIFY2(error.empty() && document.editable(), report.c_str());
                if (choice != 2) {
                    QVERIFY2(document.at(path) == value, report.c_str());
                    std::ranges::move(leavesOf(document, path), std::back_inserter(expected));
                }
                QVERIFY2(std::ranges::is_permutation(leavesOf(document, {}), expected), report.c_str());
                for (int comment = 0; comment < 9; ++comment) {
                    QVERIFY2(document.text().find("# c" + std::to_string(comment)) != std::string::npos,
                             report.c_str());
                }
            }
        }
    }
};

NODGATE_TEST(DocumentTest, "document")

#include "document_test.moc"
