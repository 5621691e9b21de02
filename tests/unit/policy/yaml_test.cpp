#include "core/base/text.h"
#include "core/yaml/yaml.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

using namespace nodgate;

class YamlTest : public QObject {
    Q_OBJECT

    static yaml::Node read(const std::string& text) { return yaml::Node::parse(text, "f.yaml"); }
    static std::string refusal(const std::string& text) {
        return test::errorOf([&] { read(text); });
    }

private Q_SLOTS:
    void readsTypedValues() {
        const yaml::Node root = read("\xEF\xBB\xBF---\r\ns: é\r\nb: True\r\nn: 7\r\nl: &x [p, q]\r\n"
                                     "m: {z: *x, y: 2}\r\nnone:\r\nt: |\r\n  one\r\n  two\r\n");
        COMPARE_TEXT(root["s"].string(), "é");
        QVERIFY(root["b"].boolean());
        QCOMPARE(root["n"].integer(1, 7), 7);
        COMPARE_TEXT(join(root["m"]["z"].strings(), ","), "p,q");
        COMPARE_TEXT(root["m"].entries().at(1).key(), "y");
        COMPARE_TEXT(root["m"]["z"].items().at(1).path(), "m.z[1]");
        COMPARE_TEXT(root["t"].string(), "one\ntwo\n");
        QVERIFY(root["none"] && !root["absent"] && !root["absent"]["deeper"]);
        QVERIFY(root["none"].items().empty() && root["absent"].entries().empty());
    }

    void namesFileLineAndKey() {
        const yaml::Node root = read("a:\n  list:\n    - x\n    - [y]\n  colour: red\n  blank:\nz: 9\n");
        const yaml::Node a = root["a"];
        VERIFY_CONTAINS(test::errorOf([&] { a["list"].strings(); }), "f.yaml:4: a.list[1]: expected text");
        VERIFY_CONTAINS(test::errorOf([&] { a["blank"].string(); }), "f.yaml:6: a.blank: expected text");
        VERIFY_CONTAINS(test::errorOf([&] { a["size"].string(); }), "f.yaml:1: a.size: the key is missing");
        VERIFY_CONTAINS(test::errorOf([&] { a["colour"].boolean(); }), "f.yaml:5: a.colour: expected true");
        VERIFY_CONTAINS(test::errorOf([&] { a["colour"].items(); }), "expected a list, found \"red\"");
        VERIFY_CONTAINS(test::errorOf([&] { a["list"].entries(); }), "expected a map, found a list");
        VERIFY_CONTAINS(test::errorOf([&] { root["z"].integer(1, 8); }), "f.yaml:7: z: expected a whole");
        VERIFY_CONTAINS(test::errorOf([&] {
                            a.allowKeys({"list", "color", "blank"});
                        }),
                        "f.yaml:5: a.colour: unknown key. Did you mean \"color\"?");
        VERIFY_LACKS(test::errorOf([&] { root.allowKeys({"a", "other"}); }), "\"other\"?");
    }

    void refusesMalformedText() {
        for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
                 {"", "f.yaml:1: the file is empty"},
                 {"# nothing\n---\n", "f.yaml:1: the file is empty"},
                 {"a:\n  b: 1\n  'b': 2\n", "f.yaml:3: a.b: the key appears twice, first on line 2"},
                 {"a: 1\n---\nb: 2\n", "f.yaml:2: a second document"},
                 {"a: 1\nb: \"open\nc: 3\n", "f.yaml:2: b: a quote is never closed"},
                 {"a: 1\nb: 2\nc:\n  - x\n  - {d: e, f: 'open}\n  - y\n", "f.yaml:5: "},
                 {"a: 1\nb: [x, y\nc: 3\nd: 4\n", "f.yaml:2: "},
                 {"a:\n\tb: 1\n", "a tab indents"},
                 {"a:\n  b:\u00A0c\n", "f.yaml:2: a no-break space"},
                 {"a:\n\u00A0 b: c\n", "f.yaml:2: a no-break space"},
                 {"a: 1\nb: *.test\n", "Put quotes around"},
                 {"a: !x y\n", "the tag \"!x\""},
                 {"a: &x [*x]\n", "inside its own anchor"},
                 {"[a]: 1\n", "a key must be text"},
                 {"a: caf\xE9\n", "not UTF-8"},
                 {"a: 1\n\x04z: 2\n", "f.yaml:2: holds the control character <U+0004>"}}) {
            VERIFY_CONTAINS(refusal(text), cause);
        }
    }

    void aKeyWithALookalikeFailsOnlyWhereAnyOddKeyWould() {
        COMPARE_TEXT(read("“a”: 1\n").entries().at(0).key(), "“a”");
        VERIFY_CONTAINS(test::errorOf([] { read("“a”: 1\n").allowKeys({"a"}); }),
                        "unknown key, with a curly quote");
        VERIFY_CONTAINS(describe(read("“a”: 1\n").entries().at(0).error("no such name", "")),
                        "no such name, and its key holds a curly quote");
        VERIFY_CONTAINS(test::errorOf([] { read("a:\n  – b: 1\n  – c: 2\n")["a"].items(); }),
                        "found a map, with a typographic dash");
        VERIFY_CONTAINS(refusal("a:\n  – b: 1\n  – b: 2\n"), "and it holds a typographic dash");
    }

    void refusesInputPastItsLimits() {
        VERIFY_CONTAINS(refusal("a: " + std::string(yaml::maxBytes, 'x')), "larger than the limit");
        VERIFY_CONTAINS(refusal(std::string(5000, '[') + std::string(5000, ']')), "nested deeper");
        COMPARE_TEXT(refusal(std::string(yaml::maxDepth, '[') + std::string(yaml::maxDepth, ']')), "");
        std::string wide = "k0: &a0 x\n";
        std::string deep = wide;
        for (int level = 1; level < 40; ++level) {
            const std::string head = replaced("kN: &aN [", "N", std::to_string(level));
            const std::string alias = "*a" + std::to_string(level - 1);
            wide += head + join({alias, alias, alias}, ", ") + "]\n";
            deep += head + alias + "]\n";
        }
        VERIFY_CONTAINS(refusal(wide), "expand to more than");
        VERIFY_CONTAINS(refusal(deep), "nested deeper");
    }

    void anyTextIsReadOrRefusedWithAPlace() {
        std::mt19937 random(2);
        const std::vector<std::string> pieces{"a", "b: ", ": ",  "- ", "\n", "  ",  "[",  "]",
                                              "{", "}",   ",",   "\"", "'",  "&x ", "*x", "? ",
                                              "|", "#",   "---", "%",  "\\", "!"};
        for (int round = 0; round < 5000; ++round) {
            const std::string text = test::randomText(random, pieces, 10);
            const std::string error = refusal(text);
            QVERIFY2(error.empty() || error.starts_with("f.yaml:"), text.c_str());
        }
    }
};

NODGATE_TEST(YamlTest, "yaml")
#include "yaml_test.moc"
