#include "core/base/text.h"
#include "core/policy/policy.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

using namespace nodgate;

class LoadTest : public QObject {
    Q_OBJECT

    static policy::Policy read(const std::string& text) { return policy::parse(text, "/none/p.yaml"); }
    static std::string shown(const std::string& text) { return policy::canonicalText(read(text)); }
    static std::string refusal(const std::string& text) {
        return test::errorOf([&] { read(text); });
    }

private Q_SLOTS:
    void inheritsNothingUnlessTold() {
        COMPARE_TEXT(shown("version: 1"),
                     "version: 1\nnetwork:\n  default: ask\napprovals:\n  timeout: 300\n");
        COMPARE_TEXT(shown("network:\n  rules:\ncommands: {}\n"), shown("version: 1"));
    }

    // Stored digests depend on this layout.
    void writesOneCanonicalForm() {
        COMPARE_TEXT(shown(replaced(test::fullPolicy, "extends: balanced", "")), test::fullPolicyShown);
    }

    void equivalentSpellingsShowTheSame() {
        COMPARE_TEXT(
            shown("\xEF\xBB\xBFnetwork: # mine\r\n  resolve: {'B.test:1': '127.1:2', 'a.test:1': 'c:2'}\r\n"
                  "  rules:\r\n  - verdict: DENY\r\n    methods: [put, Get, GET]\r\n"
                  "    ports: ['443', 80]\r\n    host: '*.A.Test.'\r\nextends: Strict\r\n"),
            shown("{version: 1, extends: strict, network: {rules: [{host: '*.a.test', ports: [80, 443],"
                  " methods: [GET, PUT], verdict: deny}],"
                  " resolve: {'a.test:1': 'c:2', 'b.test:1': '127.0.0.1:2'}}}"));
    }

    void namesEachMistake() {
        const auto rule = [](const std::string& keys) { return "network:\n  rules:\n    - {" + keys + "}"; };
        const auto deny = [&rule](const std::string& keys) { return rule("verdict: deny, " + keys); };
        for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
                 {"", "p.yaml:1: the file is empty"},
                 {"just words", "p.yaml:1: expected a map"},
                 {"version: 2\nnovelty: 1", "p.yaml:1: version: version \"2\" is not supported"},
                 {"version: 1\nnetwrok: {}", "p.yaml:2: netwrok: unknown key. Did you mean \"network\"?"},
                 {"extends: balansed", "p.yaml:1: extends: there is no preset or file \"balansed\". Did you"},
                 {"extends: gone.yaml", "p.yaml:1: extends: cannot read /none/gone.yaml"},
                 {"network:\n  default: alow", "p.yaml:2: network.default: expected a known word"},
                 {"network:\n  default:", "p.yaml:2: network.default: "},
                 {rule("host: a.test"), "p.yaml:3: network.rules[0].verdict: the key is missing"},
                 {rule("verdict: allow"), "network.rules[0].host: the key is missing"},
                 {deny("host: a.test, method: [GET]"), "Did you mean \"methods\"?"},
                 {deny("host: 'https://a.test'"), "holds a scheme"},
                 {deny("host: 'a.test:443'"), "under `ports`"},
                 {deny("host: '[::1]:443'"), "under `ports`"},
                 {deny("host: a.test/x"), "under `paths`"},
                 {deny("host: 'a*.test'"), "wildcard"},
                 {deny("host: '*.0.1.'"), "wildcard"},
                 {deny("host: bücher.test"), "punycode"},
                 {deny("host: a.test, ports: [0]"), "ports[0]: expected a whole number"},
                 {deny("host: a.test, ports: []"), "ports: the list is empty"},
                 {deny("host: a.test, methods: [PSOT]"), "Did you mean \"POST\"?"},
                 {deny("host: a.test, methods: ['*']"), "leave `methods` out"},
                 {deny("host: a.test, paths: [x]"), "does not begin with /"},
                 {deny("host: a.test, paths: ['/x?y=1']"), "query"},
                 {deny("host: a.test, paths: [/a/../b]"), "more than one way"},
                 {deny("host: a.test, paths: [/" + std::string(512, 'a') + "]"), "longer than 512"},
                 {"network: {resolve: {a.test: 'b:1'}}",
                  "network.resolve.a.test: the address \"a.test\" has no"},
                 {"network: {resolve: {'a:1': 'b:1', 'A:1': 'c:1'}}", "listed twice"},
                 {"commands: {rules: [{match: '', verdict: ask}]}",
                  "commands.rules[0].match: the value is empty"},
                 {"tools: {rules: [{tool: x}]}", "tools.rules[0].verdict"},
                 {"sql: {rules: [{statements: [], verdict: ask}]}", "sql.rules[0].statements"},
                 {"files: {hide: [../x]}", "not inside the repository"},
                 {"files: {read: [$HOME/x]}", "not expanded"},
                 {"files: {write: [\"/a\\0b\"]}", "control"},
                 {"secrets: [{env: A}]", "secrets[0].hosts: the key is missing"},
                 {"secrets: [{env: A=b, hosts: [a]}]", "environment variable"},
                 {"secrets: [{env: A, hosts: [a]}, {env: A, hosts: [b]}]",
                  "secrets[1]: \"A\" is listed twice"},
                 {"inspect: {secrets: allow}", "off, warn, ask, deny"},
                 {"approvals: {timeout: 5m}", "approvals.timeout: expected a whole number"}}) {
            VERIFY_CONTAINS(refusal(text), cause);
        }
    }

    void carriesEverySectionThroughExtends() {
        const test::TempDir folder;
        folder.write("team/base.yaml", test::fullPolicy);
        folder.write("mine.yaml", "extends: team/base.yaml\n"
                                  "network: {default: deny, resolve: {'api.test:443': '127.0.0.1:9'},\n"
                                  "          rules: [{host: a.test, verdict: ask}]}\n"
                                  "tools: {rules: [{tool: x, verdict: ask}]}\n"
                                  "files: {read: [data/, ~/notes], write: [/var/../out], hide: [./key]}\n"
                                  "secrets: [{env: GITHUB_TOKEN, hosts: [b.test], optional: true}]\n"
                                  "inspect: {injection: off}\napprovals: {timeout: 9}\n");
        const policy::Policy mine = policy::load("mine.yaml", folder.path());
        const std::string root = fs::canonical(folder.path()).string();
        QCOMPARE(mine.network.fallback, Verdict::Deny);
        COMPARE_TEXT(mine.network.rules.at(0).id, "network.rules[0]");
        COMPARE_TEXT(mine.network.rules.at(1).id, "base.yaml:network.rules[0]");
        COMPARE_TEXT(mine.network.rules.at(3).id, "docs:network.rules[0]");
        QCOMPARE(mine.network.resolve.size(), 1U);
        QCOMPARE(mine.network.resolve[0].to.port, 9);
        COMPARE_TEXT(join(mine.network.trust, " "), root + "/team/certs/company-ca.pem");
        COMPARE_TEXT(join(mine.files.read, " "), root + "/data ~/notes");
        COMPARE_TEXT(join(mine.files.write, " "), "/out");
        COMPARE_TEXT(join(mine.files.hide, " "), ".env key secrets/**");
        QCOMPARE(mine.tools.rules.size(), 2U);
        QVERIFY(mine.tools.fallback == Verdict::Allow);
        QVERIFY(mine.inspect.secrets == policy::InspectMode::Deny);
        QVERIFY(mine.inspect.injection == policy::InspectMode::Off);
        QCOMPARE(mine.approvalTimeoutSeconds, 9);
        VERIFY_CONTAINS(policy::canonicalText(mine),
                        "\"GITHUB_TOKEN\", hosts: [\"b.test\"], optional: true}");

        const policy::Policy sent = policy::fromJson(Json::parse(policy::toJson(mine).dump()));
        COMPARE_TEXT(policy::canonicalText(sent), policy::canonicalText(mine));
        COMPARE_TEXT(sent.sql.rules.at(1).id, "base.yaml:sql.rules[1]");
        VERIFY_CONTAINS(test::errorOf([] { policy::fromJson({}); }), "another version");
    }

    void refusesCyclesAndLongChains() {
        const test::TempDir folder;
        folder.write("a.yaml", "extends: sub/b.yaml");
        folder.write("sub/b.yaml", "extends: ../link.yaml");
        fs::create_symlink("a.yaml", folder.path() / "link.yaml");
        VERIFY_CONTAINS(test::errorOf([&] { policy::load("a.yaml", folder.path()); }),
                        "b.yaml:1: extends: a cycle");
        for (int link = 0; link < 17; ++link) {
            folder.write(std::to_string(link), "extends: " + std::to_string(link + 1));
        }
        VERIFY_CONTAINS(test::errorOf([&] { policy::load("0", folder.path()); }), "more than 16");
    }

    void aFileCannotStandInForAPreset() {
        const test::TempDir folder;
        folder.write("strict", "network: {default: allow}");
        QCOMPARE(policy::load("strict", folder.path()).network.fallback, Verdict::Deny);
        QCOMPARE(policy::load("./strict", folder.path()).network.fallback, Verdict::Allow);
    }

    void presetsNeedNothingAndPromiseOnlyWhatHolds() {
        COMPARE_TEXT(join(policy::presetNames(), " "), "balanced open strict");
        for (const std::string& name : policy::presetNames()) {
            const policy::Policy preset = policy::load(toUpper(name), {});
            QVERIFY(policy::warnings(preset).empty());
            QCOMPARE(preset.secrets.size(), 5U);
            QVERIFY(std::ranges::all_of(preset.secrets, &policy::Secret::optional));
            QVERIFY(policy::presetDescription(name).starts_with("Allows "));
            QVERIFY(policy::presetDescription(name).ends_with("."));
        }
    }

    void aDamagedFileIsRefusedOrShowsStably() {
        std::mt19937 random(3);
        const std::vector<std::string> pieces{"a", "A", "1", " ", "\n", ":", "\"", "'", "\\", "*",
                                              "/", ".", "~", "#", "é",  ",", "[",  "}", "%"};
        const std::string whole = replaced(test::fullPolicy, "extends: balanced", "");
        int accepted = 0;
        for (int round = 0; round < 600; ++round) {
            std::string text = whole;
            const std::size_t at = random() % text.size();
            const std::size_t length = random() % 3;
            text.replace(at, length, test::randomText(random, pieces, 2));
            std::string once;
            if (const std::string error = test::errorOf([&] { once = shown(text); }); !error.empty()) {
                QVERIFY2(error.starts_with("/none/p.yaml:"), error.c_str());
                continue;
            }
            COMPARE_TEXT(shown(once), once);
            ++accepted;
        }
        QVERIFY(accepted > 50);
    }
};

NODGATE_TEST(LoadTest, "load")
#include "load_test.moc"
