#include "tests/integration/commands/fixture.h"

#include <csignal>

using namespace nodgate;
using namespace nodgate::test;

class StartsTest : public QObject {
    Q_OBJECT

    static constexpr const char* askTouch = "{rules: [{match: touch, verdict: ask}]}";

private Q_SLOTS:
    void initTestCase_data() { addRuntimeRows({"sandbox", "container", "remote"}); }

    void rulesReadTheProgramAndNotItsText() {
        const Home home;
        const std::string run = home.start(
            "git status -s && git diff; /usr/bin/printf 'git commit\\n'; PATH=/none:/nor:$PATH env true\n"
            "git -C . commit --allow-empty -m x; echo status $?; env git push; echo status $?",
            underCommands(home,
                          "{rules: [{match: git push, verdict: ask}, {match: git commit, verdict: deny}]}"));
        const Json card = home.awaitApproval();
        COMPARE_TEXT(card["kind"].str() + " " + card["via"].str(), "command exec");
        COMPARE_TEXT(home.state(run), "waiting");
        home.output({"deny", card["id"].str(), "--note", "Not on a Friday."});
        COMPARE_TEXT(summaries(approveAll(home, run)), "");
        COMPARE_TEXT(
            decisions(home, run),
            "allow git status -s\nallow git diff\nallow printf 'git commit\\n'\nallow env true\nallow true\n"
            "deny git -C . commit --allow-empty -m x\nallow env git push\nask git push\ndeny git push\n");
        const std::vector<std::string> parts =
            split(replaced(home.output({"transcript", run}), "status 126", "|"), '|');
        QCOMPARE(parts.size(), 3U);
        COMPARE_TEXT(home.events(run, "command").at(0)["by"].str(), "policy");
        VERIFY_CONTAINS(parts[0], "nodgate denied this (commands.rules[1])");
        VERIFY_CONTAINS(parts[1], "Not on a Friday.");
    }

    void everyWayToStartAProgramIsGated() {
        const std::string bytes = readFile(NODGATE_BUILD_DIR "/test-bin/exec-probe", 64 << 20);
        const Home home;
        commitProgram(home, "probe", bytes);
        const auto each = [](const std::string& before, const std::string& after) {
            std::string text;
            for (const char* way : {"spawn", "thread", "descriptor", "folder", "proc", "undumpable"}) {
                text.append(before).append(way).append(after);
            }
            return text;
        };
        const std::string unreadable = "unmapped EFAULT\nhuge E2BIG\n";
        const std::string script = "./probe 2>/dev/null; ls spawn thread 2>/dev/null";
        COMPARE_TEXT(
            replaced(home.run(script + " | cat", underCommands(home, "{default: allow}")).out, "\r", ""),
            each("", " ok\n") + unreadable + "spawn\nthread\n");
        VERIFY_CONTAINS(decisions(home, home.lastRun()), each("allow touch ", "\n"));
        COMPARE_TEXT(
            replaced(home.run(script, underCommands(home, "{rules: [{match: touch, verdict: deny}]}")).out,
                     "\r", ""),
            each("", " EACCES\n") + unreadable);
        VERIFY_CONTAINS(decisions(home, home.lastRun()), each("deny touch ", "\n"));
        VERIFY_CONTAINS(decisions(home, home.lastRun(), "rejected"), "past the limit of 2 MiB");
    }

    void aWaitingCommandHoldsNoOtherAndOutlastsSignals() {
        const Home home;
        commitProgram(home, "waiter", "#!/usr/bin/perl\n$SIG{CHLD} = sub {}; exec 'touch', 'made';\n");
        const std::string run =
            home.start("./waiter & read go; kill -CHLD $!; /usr/bin/printf 'oth%s\\n' er; wait; ls made",
                       underCommands(home, askTouch));
        const Json card = home.awaitApproval();
        home.output({"send", run, "go"});
        home.awaitOutput(run, "other");
        home.output({"pause", run});
        home.output({"resume", run});
        home.output({"approve", card["id"].str()});
        QCOMPARE(home.nodgate({"wait", run}).status, 0);
        COMPARE_TEXT(
            decisions(home, run),
            "allow waiter\nask touch made\nallow printf 'oth%s\\n' er\nallow touch made\nallow ls made\n");
    }

    void aProcessThatDiesWithdrawsItsCard() {
        const Home home;
        const std::string run =
            home.start("touch made & read go; kill $!; read go", underCommands(home, askTouch));
        home.awaitApproval();
        home.output({"send", run, "go"});
        await([&] { return home.approvals().items().empty(); }, "the card's withdrawal");
        COMPARE_TEXT(home.state(run), "running");
    }

    void aNewGateOrPolicyDecidesAgain() {
        const Home home;
        const std::string run = home.start("touch made", underCommands(home, askTouch));
        const Json first = home.awaitApproval();
        ::kill(home.worker("nodgate-gate"), SIGKILL);
        await([&] { return home.awaitApproval()["id"] != first["id"]; }, "the new gate's card");
        home.output({"policy", "set", run, underCommands(home, "{default: deny}").back()});
        QCOMPARE(home.nodgate({"wait", run}).status, 126);
        VERIFY_LACKS(decisions(home, run), "allow");
    }

    void theDefaultSparesWhatTheUserStartedAndRulesDoNot() {
        const Home home;
        commitProgram(home, "agent", "#!/usr/bin/env sh\nread word <ready; echo $word; ls\n");
        std::vector<std::string> arguments = underCommands(home, "{default: deny}");
        arguments.insert(arguments.begin(), "run");
        arguments.insert(arguments.end(), {"--setup", "basename prepared >ready", "--", "./agent"});
        const Outcome outcome = home.nodgate(arguments);
        QCOMPARE(outcome.status, 126);
        VERIFY_CONTAINS(outcome.out, "prepared");
        COMPARE_TEXT(decisions(home, home.lastRun()),
                     "allow sh -c 'basename prepared >ready'\nallow basename prepared\ndeny ls\n");

        const std::string run =
            home.start("exit 7", underCommands(home, "{rules: [{match: sh, verdict: ask}]}"));
        QCOMPARE(approveAll(home, run).size(), 1U);
        QCOMPARE(home.nodgate({"wait", run}).status, 7);
        QCOMPARE(home.run("exit 7", underCommands(home, "{rules: [{match: sh, verdict: deny}]}")).status,
                 126);
    }

    void whatAnApprovedCommandStartsMeetsOnlyRules() {
        const Home home;
        commitProgram(home, "build", "#!/bin/sh\nmkdir out; touch out/$1; rm -r out\n");
        const std::string run =
            home.start("./build one; ls out",
                       underCommands(home, "{default: ask, rules: [{match: rm, verdict: deny}]}"));
        const std::vector<Json> cards = approveAll(home, run);
        COMPARE_TEXT(summaries(cards), "build one\nls out\n");
        VERIFY_CONTAINS(cards[0]["also"].dump(), "programs that it starts");
        VERIFY_CONTAINS(decisions(home, run), "allow mkdir out\nallow touch out/one\ndeny rm -r out\n");
        VERIFY_CONTAINS(home.events(run, "command").at(2)["detail"]["covered"].str(), ": build one");
        VERIFY_CONTAINS(home.output({"policy", "replay", run, home.path() / "policy.yaml"}),
                        "0 of 5 decisions");
    }

    void auditModeRecordsAndSecretsStayOut() {
        const Home home;
        std::vector<std::string> options = underCommands(home, "{default: deny}");
        options.emplace_back("--audit");
        QCOMPARE(
            home.run("p=ghp_; env true ${p}R4nd0mT0k3nV4lu3F0rT3st1ngOnly0aBcDe --password hunter2", options)
                .status,
            0);
        const Json receipt = home.events(home.lastRun(), "command").at(1);
        COMPARE_TEXT(receipt["detail"]["would"].str(), "deny");
        VERIFY_LACKS(receipt["detail"].dump() + receipt["summary"].str(), "R4nd0mT0k3n");
        VERIFY_LACKS(receipt["detail"].dump() + receipt["summary"].str(), "hunter2");
    }
};

NODGATE_TEST(StartsTest, "starts")
#include "starts_test.moc"
