#include "core/base/text.h"
#include "core/policy/check.h"
#include "core/policy/deferring.h"
#include "core/policy/presets.h"
#include "core/shell/invocations.h"
#include "core/shell/passwords.h"
#include "tests/support/test.h"

using namespace nodgate;

class CommandRulesTest : public QObject {
    Q_OBJECT

    static policy::Policy parsed(const std::string& text) { return policy::parse(text, "/p.yaml"); }

    static std::string outcome(const policy::Decision& decision) {
        return decision.verdict == Verdict::Ask && decision.rule == "unparsed"
                   ? "unparsed"
                   : std::string(verdictName(decision.verdict));
    }

    static std::string asked(const policy::Policy& rules, const Action& action) {
        std::vector<std::string> all;
        for (const policy::AskedCommand& each : policy::decide(rules, action).asked) {
            all.push_back(join({join(each.words, " "), each.whole ? "" : "…", "=", each.match}, ""));
        }
        return join(all, ";");
    }

    static std::string fetch(const policy::Policy& rules, const char* method, const std::string& url,
                             const std::string& body = "") {
        return outcome(policy::decide(rules, HttpRequest{method, Url::parse("https://" + url), {}, body}));
    }

private Q_SLOTS:
    void everyCaseHasItsOutcome() {
        policy::Policy rules;
        std::string wrong;
        int count = 0;
        for (const std::string& line : split(readFile(CASES, 1 << 20), '\n')) {
            const std::string expected = line.substr(0, line.find(' '));
            const std::string text =
                replaced(line.substr(std::min(expected.size() + 1, line.size())), "␤", "\n");
            if (expected == "policy") {
                rules = parsed(text);
            } else if (!line.empty() && expected != "#") {
                const policy::Decision decision = policy::decide(rules, CommandLine{text});
                wrong += outcome(decision) == expected ? "" : join({"\n", line, " -> ", decision.reason}, "");
                ++count;
            }
        }
        QVERIFY2(wrong.empty(), wrong.c_str());
        QVERIFY(count > 200);
    }

    void onlyAValueIsLeftToTheStart() {
        const auto balanced = policy::load("balanced", {});
        const auto before = [](const policy::Policy& rules, const char* line) {
            return policy::decideBeforeStarts(rules, {}, CommandLine{line});
        };
        for (const char* line :
             {"git -C $d status", "for t in t/*; do $t; bash $t; done", "timeout $n make",
              "$VENV/bin/python -V", "ls | xargs -I{} sh -c 'cat {}'", "trap \"rm $t\" EXIT"}) {
            COMPARE_TEXT(before(balanced, line).rule, "commands.deferred");
        }
        for (const char* line :
             {"$x; echo 'a", "$x; eval \"$x\"", "sh -c \"$(cat a)\"", "$x | sh", "cat a | sh $x"}) {
            COMPARE_TEXT(outcome(before(balanced, line)), "unparsed");
        }
        COMPARE_TEXT(before(balanced, "$CC a.c && git push").rule, "publishing:commands.rules[0]");
        const auto listed = parsed("commands: {default: ask, rules: [{match: make, verdict: allow}]}");
        COMPARE_TEXT(outcome(before(listed, "timeout $n make")), "unparsed");
    }

    void aLoopIsNoWordInAText() {
        for (const char* line : {"for a in b; do c; done", "sh -c 'while a; do b; done'", "a | xargs b",
                                 "find . -exec a {} +"}) {
            QVERIFY2(shell::mayRepeat(line), line);
        }
        QVERIFY(!shell::mayRepeat("git commit -m 'Wait for xargs until done' && find . && git push"));
    }

    void aPasswordIsKnownByItsPlace() {
        for (const std::string form :
             {"curl -su x -u me:@ a.test", "a --password=@ --auth-token '@' --api-key=\"@\" b",
              "a -H 'Authorization: Bearer @' -H \"authorization: @\" a.test",
              "a 'https://a.test/?access_token=@&b=c&api_key=@'"}) {
            COMPARE_TEXT(shell::withoutPasswords(replaced(form, "@", "hunter2Pw")),
                         replaced(form, "@", "[redacted:password]"));
        }
        for (const char* line :
             {"a --token; reboot", "a --token\nreboot", "a --token $(reboot) --token=\"$TOKEN\"",
              "a --token /etc/token", "psql --no-password production", "docker run -u 100000:100000 a",
              "a --max-tokens=100000", ""}) {
            COMPARE_TEXT(shell::withoutPasswords(line), line);
        }
    }

    void aQuestionSaysWhatAGrantWouldAllow() {
        const auto rules =
            parsed("commands: {default: ask, rules: [{match: git push --force, verdict: ask}]}");
        const std::string token = "ghp_" + std::string("Zq3xV8mK1pL7tR4wY9bN2cD6fH0jS5uE8aGi");
        for (const auto& [line, expected] : std::vector<std::pair<std::string, std::string>>{
                 {"cd a && nice git -C . push origin", "git -C . push origin=git push"},
                 {"git push -f", "git push -f=git push --force"},
                 {"npm run build | tee \"$f\"", "npm run build=npm run build;tee…=tee"},
                 {"python3 -m pytest -q", "python3 -m pytest -q=python3 -m pytest"},
                 {"bash ci.sh", "bash ci.sh=bash ci.sh"},
                 {"python3 - <<E\nsecret\nE", "python3 -="},
                 {"node -e 1", "node -e 1="},
                 {"sudo -s", "sudo -s="},
                 {"npx sh", "npx sh=;="},
                 {"curl https://me:pw@a.test", "curl https://me:pw@a.test=curl"},
                 {"npm run " + token, "npm run " + token + "="},
                 {"LD_PRELOAD=x ls", "ls="},
                 {"ls 'a", "=;ls a=ls"}}) {
            COMPARE_TEXT(asked(rules, CommandLine{line}), expected);
        }
        COMPARE_TEXT(join(policy::decide(rules, CommandLine{"ls; git push -f"}).alsoAsking, " "),
                     "commands.default");
    }

    void aStartIsJudgedAsTheProgramItself() {
        const auto balanced = policy::load("balanced", {});
        const auto listed = parsed("commands: {default: ask, rules: [{match: npm test, verdict: allow}]}");
        const auto start = [](const policy::Policy& rules, const char* path, const char* real,
                              const char* line) {
            return outcome(policy::decide(rules, ProgramStart{path, real, split(line, ',')}));
        };
        COMPARE_TEXT(start(balanced, "/bin/sh", "/usr/bin/dash", "sh,-c,echo a; git push"), "allow");
        COMPARE_TEXT(start(balanced, "/bin/bash", "", "-bash"), "allow");
        COMPARE_TEXT(start(balanced, "/usr/bin/env", "", "env,git,push"), "allow");
        COMPARE_TEXT(start(balanced, "/usr/bin/git", "", "git,commit,-m,$(git push)"), "allow");
        COMPARE_TEXT(start(balanced, "/usr/bin/git", "", "other,-C,.,push"), "ask");
        COMPARE_TEXT(start(balanced, "/tmp/g", "/usr/bin/git", "g,push"), "ask");
        COMPARE_TEXT(start(balanced, "/tmp/g", "/tmp/g", "git-push"), "ask");
        COMPARE_TEXT(start(balanced, "/usr/bin/node", "", "node,/n/npm/bin/npm-cli.js,publish"), "ask");
        COMPARE_TEXT(start(balanced, "/usr/bin/python3", "", "python3,-Imtwine,upload"), "ask");
        COMPARE_TEXT(start(balanced, "/lib64/ld-linux-x86-64.so.2", "", "ld,/usr/bin/git,push"), "ask");
        COMPARE_TEXT(start(listed, "/n/bin/npm", "/n/npm-cli.js", "npm,test"), "allow");
        COMPARE_TEXT(start(listed, "/n/bin/node", "", "node,/n/bin/npm,test"), "allow");
        COMPARE_TEXT(start(listed, "/bin/sh", "", "sh,-c,anything"), "allow");
        COMPARE_TEXT(start(listed, "/w/npm", "", "./npm,test"), "ask");
        COMPARE_TEXT(start(listed, "/usr/bin/rm", "", "npm,test"), "ask");
        COMPARE_TEXT(start(listed, "/usr/bin/rm", "", ""), "ask");
        COMPARE_TEXT(asked(balanced, ProgramStart{"/n/bin/node", "", {"node", "/n/bin/npm", "publish"}}),
                     "npm publish=npm publish");
    }

    void editsMeetTheirRules() {
        const auto rules = policy::fromJson(policy::toJson(
            parsed("edits: {default: ask, rules: [{paths: ['src/**', '*.md', /tmp], verdict: allow},"
                   " {paths: [.github/, '*.pem'], verdict: deny}]}")));
        const auto edit = [&rules](const char* paths) {
            const Json line = Json::object({{"kind", "edit"}, {"paths", Json::strings(split(paths, ' '))}});
            return policy::checkAction(rules, line.dump());
        };
        COMPARE_TEXT(outcome(edit("src/a/b.c docs/a.md /tmp/x")), "allow");
        COMPARE_TEXT(edit("src/a.c src/../Makefile").rule, "edits.default");
        COMPARE_TEXT(outcome(edit("/etc/a.md")), "ask");
        COMPARE_TEXT(edit("src/a.c ./.github/workflows/ci.yml").rule, "edits.rules[1]");
        COMPARE_TEXT(outcome(edit("/tmp/KEY.PEM")), "deny");
        COMPARE_TEXT(outcome(policy::decide({}, FileEdit{{"a"}})), "allow");
        COMPARE_TEXT(outcome(policy::decide({}, FileEdit{})), "unparsed");
        VERIFY_CONTAINS(test::errorOf([] { parsed("edits: {rules: [{paths: [../a], verdict: deny}]}"); }),
                        "can match no file");
    }

    void presetsCompose() {
        for (const std::string& name : policy::allPresetNames()) {
            QVERIFY2(policy::warnings(policy::load(name, {})).empty(), name.c_str());
        }
        const auto some = parsed("extends: [strict, python, git]");
        COMPARE_TEXT(fetch(some, "GET", "pypi.org/simple/a/"), "allow");
        COMPARE_TEXT(fetch(some, "POST", "gitlab.com/a/b/c.git/git-upload-pack"), "allow");
        COMPARE_TEXT(fetch(some, "GET", "registry.npmjs.org/a"), "deny");
        COMPARE_TEXT(policy::canonicalText(parsed("extends: [balanced, python, strict]")),
                     policy::canonicalText(policy::load("balanced", {})));
        VERIFY_CONTAINS(test::errorOf([] { parsed("extends:\n- strict\n- pyhton"); }), "p.yaml:3");
    }

    void balancedAsksOnceForAPush() {
        const auto rules = policy::load("balanced", {});
        const std::string command = std::string(40, '1') + " " + std::string(40, '2') + " refs/heads/a";
        for (const std::string host : {"github.com", "gitlab.com", "bitbucket.org", "codeberg.org"}) {
            COMPARE_TEXT(fetch(rules, "GET", host + "/a/b.git/info/refs?service=git-upload-pack"), "allow");
            COMPARE_TEXT(fetch(rules, "GET", host + "/a/b.git/info/refs?service=git-receive-pack"), "allow");
            const std::string push = host + "/a/b.git/git-receive-pack";
            COMPARE_TEXT(fetch(rules, "POST", push, "0000"), "allow");
            COMPARE_TEXT(fetch(rules, "POST", push, join({"0062", command, "0000PACK"}, "")), "ask");
            COMPARE_TEXT(fetch(rules, "POST", push, "unreadable"), "ask");
            for (const char* name : {"git-upload-pack", "git-receive-pack", "info/lfs/objects/batch"}) {
                COMPARE_TEXT(fetch(rules, "POST", join({host, "/a/b.git/", name}, ""), "0000"), "allow");
                COMPARE_TEXT(
                    fetch(rules, "POST", join({host, "/api/v1/repos/a/b/contents/", name}, ""), "0000"),
                    "ask");
            }
            COMPARE_TEXT(fetch(rules, "POST", push), "ask");
        }
        COMPARE_TEXT(fetch(rules, "POST", "registry.npmjs.org/-/npm/v1/security/advisories/bulk"), "allow");
        COMPARE_TEXT(fetch(rules, "GET", "docs.python.org/3/"), "allow");
        COMPARE_TEXT(fetch(rules, "PUT", "registry.npmjs.org/mine"), "ask");
        COMPARE_TEXT(fetch(rules, "GET", "unknown.test/"), "ask");
    }
};

NODGATE_TEST(CommandRulesTest, "rules")

#include "rules_test.moc"
