#include "core/base/text.h"
#include "runtimes/provider/examine.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

using namespace nodgate;

class UsageTest : public QObject {
    Q_OBJECT

    /// With no ssh on PATH, nothing can be contacted.
    static test::Outcome ask(const std::string& words, const std::string& input = {}) {
        std::vector<std::string> arguments = words.empty() ? std::vector<std::string>() : split(words, ' ');
        arguments.insert(arguments.begin(), test::program("nodgate-provider"));
        return test::execute({arguments, input, {{"PATH", "/nonexistent"}}});
    }

private Q_SLOTS:
    void badWordsGiveACauseAndARemedy() {
        for (const auto& [words, cause] : std::map<std::string, std::string>{
                 {"", "a verb, a target and a run"},
                 {"create ssh://far", "a verb, a target and a run"},
                 {"dance ssh://far r1", "\"dance\" with these words is no verb"},
                 {"destroy ssh://far r1 now", "is no verb"},
                 {"destroy far r1", "SCHEME://"},
                 {"destroy ssh://far ../r1", "RUN must be"},
                 {"destroy ssh://far -r", "RUN must be"},
                 {"exec ssh://far r1 true", "needs -- and a command"},
                 {"exec ssh://far r1 --pty --", "needs -- and a command"},
                 {"copy ssh://far r1 out file", "an absolute path"},
                 {"copy ssh://far r1 in /file", "octal mode"},
                 {"copy ssh://far r1 in /file 4755", "octal mode"},
                 {"copy ssh://far r1 up /file 644", "octal mode"},
                 {"renew ssh://far r1 0", "positive number"},
                 {"renew ssh://far r1 soon", "positive number"},
                 {"snapshot ssh://far r1", "takes no snapshots"},
                 {"destroy ssh://far r1", "`ssh` is not on PATH"}}) {
            const test::Outcome outcome = ask(words);
            QCOMPARE(outcome.status, 125);
            COMPARE_TEXT(outcome.out, "");
            const std::vector<std::string> lines = split(trimmed(outcome.err), '\n');
            QCOMPARE(lines.size(), std::size_t{2});
            VERIFY_CONTAINS(lines.front(), cause);
        }
        VERIFY_CONTAINS(ask("destroy lab://far r1").err, "does not serve lab://");
    }

    void createReadsItsOrderFirst() {
        for (const auto& [order, cause] :
             std::map<std::string, std::string>{{"", "an order on standard input"},
                                                {"{", "an order on standard input"},
                                                {R"({"version": 2})", "not of version 1"},
                                                {R"({"version": 1, "image": "debian"})", "takes no image"},
                                                {std::string((1 << 20) + 1, ' '), "larger than 1 MiB"}}) {
            const test::Outcome outcome = ask("create ssh://far r1", order);
            QCOMPARE(outcome.status, 125);
            VERIFY_CONTAINS(outcome.err, cause);
        }
    }

    void aFailedCheckIsAnAnswer() {
        const test::Outcome outcome = ask("check ssh://far");
        QCOMPARE(outcome.status, 0);
        const provider::Check check = provider::checksFromJson(Json::parse(outcome.out)).at(0);
        QVERIFY(!check.ok);
        VERIFY_CONTAINS(check.remedy, "apt install openssh-client");
    }

    void aBrokenProviderGivesAFailedCheck() {
        const test::TempDir folder;
        const auto examine = [&folder](const std::string& script, int seconds = 60) {
            folder.write("nodgate-provider-lab", "#!/bin/sh\n" + script, 0755);
            const provider::Check check =
                provider::examineTarget({"lab", "x"}, {{"PATH", folder.path().string() + ":/bin"}}, seconds)
                    .at(0);
            return check.name + (check.ok ? " ok " : " failed ") + check.detail + " | " + check.remedy;
        };
        COMPARE_TEXT(examine(R"(echo '{"checks": [{"name": "n", "ok": true, "detail": "'"$*"'"}]}')"),
                     "provider.lab.n ok check lab://x | ");
        COMPARE_TEXT(examine(R"(printf 'no key\033\nSet one.\n' >&2; exit 125)"),
                     "provider.lab.program failed no key<U+001B> | Set one.");
        VERIFY_CONTAINS(examine("exit 3"), "exited with 3");
        VERIFY_CONTAINS(examine("echo fine"), "cannot be read");
        VERIFY_CONTAINS(examine("sleep 600", 1), "no answer within 1 s");
    }
};

NODGATE_TEST(UsageTest, "usage")
#include "usage_test.moc"
