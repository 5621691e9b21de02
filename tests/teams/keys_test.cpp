#include "tests/teams/flows.h"
#include "tests/teams/processes.h"

#include <array>

using namespace nodgate;

class KeysTest : public QObject {
    Q_OBJECT

    static std::string keyOf(const test::Home& home) { return std::string(trimmed(home.output({"key"}))); }
    static std::string rotated(const test::Home& home) {
        return std::string(trimmed(home.output({"key", "rotate"})));
    }

    static std::string states(const test::Home& home) {
        std::vector<std::string> all;
        const Json keys = Json::parse(home.output({"key", "ls", "--json"}));
        for (const Json& key : keys.items()) {
            all.push_back(key["state"].str());
        }
        return join(all, " ");
    }

    static fs::path exported(const test::Home& home, const std::string& run) {
        fs::path bundle = home.path() / (run + ".zip");
        home.output({"export", run, "-o", bundle});
        return bundle;
    }

    static std::string endedRun(const test::Home& home, const std::vector<std::string>& options = {}) {
        std::string run = home.start("echo more >>new.txt", options);
        home.output({"wait", run});
        return run;
    }

    static int verdict(const test::Home& home, const fs::path& bundle,
                       std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"verify", bundle});
        return home.nodgate(options).status;
    }

    static Json identity(const test::Home& home, const std::string& name) {
        return Json::parse(home.output({"identity", "show", name, "--json"}));
    }

    static fs::path papersOf(const test::Home& home, const std::string& name) {
        return fs::directory_iterator(home.paths().data / "identities")->path() / name / "papers.json";
    }

private Q_SLOTS:
    void aRunKeepsTheKeyThatItBeganWith() {
        const test::Home home;
        const std::string first = keyOf(home);
        const std::string ended = endedRun(home);
        fs::copy(exported(home, ended), home.path() / "before.zip");
        const std::string live = home.start("exec sleep 600");
        const std::string second = rotated(home);
        QVERIFY(second != first);
        COMPARE_TEXT(home.output({"key"}), second + "\n");
        const std::string later = endedRun(home);
        home.output({"policy", "set", live, home.write("other.yaml", "version: 1\nextends: strict\n")});
        QCOMPARE(verdict(home, exported(home, live), {"--key", first}), 3);

        // The next daemon knows the keys only from their file, and seals the live run.
        const std::string third = rotated(home);
        test::replaceDaemon(home);
        COMPARE_TEXT(states(home), "current retired retired");
        QCOMPARE(fs::status(home.paths().signingKey()).permissions(), fs::perms(0600));
        home.nodgate({"wait", live});
        home.output({"run", "--resume", ended});
        home.output({"land", ended});
        const Json checkpoints = Json::parse(home.output({"checkpoints", later, "--json"}));
        home.output({"rewind", later, checkpoints.items().front()["id"].str()});
        home.output({"run", "--fork", ended});
        for (const auto& [run, key] :
             {std::pair{ended, first}, {live, first}, {later, second}, {home.lastRun(), third}}) {
            QCOMPARE(verdict(home, exported(home, run), {"--key", key}), 0);
            QCOMPARE(verdict(home, exported(home, run), {"--trusted"}), 0);
        }
        QCOMPARE(verdict(home, home.path() / "before.zip", {"--key", first}), 0);
        QCOMPARE(verdict(home, home.path() / "before.zip", {"--key", third}), 1);
        VERIFY_CONTAINS(home.output({"verify", home.path() / "before.zip"}), "a past key of yours");
        VERIFY_CONTAINS(home.nodgate({"export", ended, "-o", "again.zip"}).err, "the past key " + first);
    }

    void runsThatStartDuringRotationsVerify() {
        const test::Home home;
        keyOf(home);
        std::array<QProcess, 8> processes;
        for (std::size_t at = 0; at < processes.size(); ++at) {
            test::start(processes[at], at % 2 == 0 ? home.command({"run", "--detach", "--", "true"})
                                                   : home.command({"key", "rotate"}));
        }
        for (std::size_t at = 0; at < processes.size(); ++at) {
            const test::Outcome outcome = test::finish(processes[at]);
            QCOMPARE(outcome.status, 0);
            const std::string printed(trimmed(outcome.out));
            if (at % 2 == 0) {
                home.output({"wait", printed});
                QCOMPARE(verdict(home, exported(home, printed), {"--trusted"}), 0);
            } else {
                VERIFY_CONTAINS(home.output({"key", "ls"}), printed);
            }
        }
        COMPARE_TEXT(states(home), "current retired retired retired retired");
    }

    void aWorkflowAndItsLaterRunsKeepOneKey() {
        const test::Flows user;
        const std::string first = keyOf(user.home);
        user.detach(
            "identities: [reviewer]\nnodes:\n"
            "  write: {command: 'echo d >$NODGATE_OUTPUTS/d', outputs: d}\n"
            "  review: {command: 'echo approve >$NODGATE_OUTPUTS/verdict', identity: reviewer,"
            " inputs: write/d, approves: d}\n"
            "  consent: {gate: 'Publish?', inputs: write/d, needs: review}\n"
            "  publish: {command: 'true', inputs: {from: write/d, approved_by: [review, consent]}}\n");
        const std::string card = user.home.awaitApproval()["id"].str();
        rotated(user.home);
        user.home.output({"identity", "verify", "command"});
        user.home.output({"approve", card});
        user.home.output({"workflow", "wait", "flow"});
        user.home.output({"workflow", "export", "flow", "-o", "flow.zip"});
        const Json proof = Json::parse(user.home.output({"verify", "flow.zip", "--key", first, "--json"}));
        QCOMPARE(proof["approvals"].items().size(), 2U);
        COMPARE_TEXT(proof["runs"].items().at(2)["identity"]["tier"].str(), "verified");
    }

    void identitiesAndSkillsOutliveARotationButNotALeak() {
        const test::Home home;
        const std::string first = keyOf(home);
        const fs::path skill =
            home.write("notes/SKILL.md", "---\nname: notes\ndescription: Writes notes.\n---\n").parent_path();
        home.output({"skill", "sign", skill});
        home.output({"skill", "add", skill});
        home.output({"identity", "create", "team", "--ceiling", "strict"});
        home.output({"identity", "delegate", "team", "writer"});
        home.output({"identity", "create", "gone"});
        home.output({"identity", "revoke", "gone"});
        home.output({"identity", "verify", "team"});
        const std::string writer = identity(home, "writer")["key"].str();
        const fs::path own = home.write("own.json", home.output({"identity", "certify", writer}));

        const std::string second = rotated(home);
        home.output({"identity", "verify", "writer"});
        const std::string run = endedRun(home, {"--identity", "writer", "--skill", "notes"});
        const Json who = home.show(run)["identity"];
        COMPARE_TEXT(who["key"].str() + who["user"].str() + who["tier"].str(), writer + second + "verified");
        QCOMPARE(identity(home, "writer")["ceilings"], Json::array({"team"}));
        QCOMPARE(verdict(home, exported(home, run), {"--key", second}), 0);
        VERIFY_CONTAINS(home.nodgate({"identity", "accept", "writer", own, "--key", first}).err,
                        "a past key of yours");

        home.output({"key", "distrust", first});
        COMPARE_TEXT(identity(home, "writer")["tier"].str(), "unverified");
        QVERIFY(identity(home, "gone")["revoked"].boolean());
        VERIFY_CONTAINS(home.run("true", {"--skill", "notes"}).err, "no longer trust");
        QCOMPARE(home.nodgate({"skill", "trust", first}).status, 1);
        home.output({"identity", "verify", "team"});
        COMPARE_TEXT(identity(home, "writer")["tier"].str(), "verified");
        home.output({"skill", "sign", skill});
        home.output({"skill", "add", skill});
    }

    void noAgentStartsUnderADistrustedKey() {
        const test::Flows user;
        const test::Home& home = user.home;
        const std::string first = keyOf(home);
        const std::string run = endedRun(home);
        user.detach("nodes: {ask: {gate: Sure}, act: {command: 'true', needs: ask}}\n");
        const std::string card = home.awaitApproval()["id"].str();
        const std::string second = rotated(home);
        rotated(home);
        home.output({"key", "distrust", second});
        COMPARE_TEXT(states(home), "current distrusted distrusted");
        VERIFY_CONTAINS(home.nodgate({"key", "distrust", keyOf(home)}).err, "rotate --leaked");
        home.output({"key", "rotate", "--leaked"});
        rotated(home);
        COMPARE_TEXT(states(home), "current retired distrusted distrusted distrusted");

        const test::Outcome resumed = home.nodgate({"run", "--resume", run});
        QCOMPARE(resumed.status, 125);
        VERIFY_CONTAINS(resumed.err, "--fork " + run);
        home.output({"approve", card});
        VERIFY_CONTAINS(user.workflow({"wait", "flow"}).err, "no longer trust");
        home.output({"land", run});
        VERIFY_CONTAINS(home.nodgate({"export", run, "-o", "run.zip"}).err, "no longer trust");
        VERIFY_CONTAINS(home.output({"verify", "run.zip", "--key", first}), "Warning: whoever holds");
        QCOMPARE(verdict(home, "run.zip"), 0);
        QCOMPARE(verdict(home, "run.zip", {"--trusted"}), 1);
        QCOMPARE(home.nodgate({"signer", "add", first}).status, 1);
        home.output({"run", "--fork", run});
        QCOMPARE(verdict(home, exported(home, home.lastRun()), {"--trusted"}), 0);
    }

    void aRotationThatCannotBeMadeChangesNothing() {
        const test::Home home;
        const std::string key = rotated(home);
        const std::string stored = readFile(home.paths().signingKey(), 4096);
        const test::Outcome inside =
            home.run(test::program("nodgate").string() + " key rotate", {"--runtime", "host"});
        VERIFY_CONTAINS(inside.out, "from outside the run");

        const test::Home other;
        const std::string swapped = keyOf(other);
        writeFile(home.paths().signingKey(), readFile(other.paths().signingKey(), 4096));
        VERIFY_CONTAINS(home.nodgate({"key", "rotate"}).err, "has changed since the daemon read it");
        COMPARE_TEXT(keyOf(home), swapped);
        for (const char* member : {"\"past\"", "\"trusted\""}) {
            writeFile(home.paths().signingKey(), replaced(stored, member, "\"other\""));
            VERIFY_CONTAINS(home.nodgate({"key"}).err, "is damaged");
        }
        writeFile(home.paths().signingKey(), stored);
        COMPARE_TEXT(keyOf(home), key);
    }

    void verifyNamesAndRequiresSigners() {
        const test::Home author;
        const test::Home home;
        const std::string key = keyOf(author);
        const fs::path bundle = exported(author, endedRun(author));
        QCOMPARE(verdict(home, bundle, {"--trusted"}), 1);

        const std::string other = "ed25519:" + std::string(64, 'a');
        const auto with = [&](const std::string& list) {
            return home.nodgate({"verify", bundle, "--signers", home.write("signers.txt", list)});
        };
        const test::Outcome listed =
            with("\xEF\xBB\xBF# Team\r\n\r\n" + other + "\r\n  " + toUpper(key) + "\tAda L # laptop");
        QCOMPARE(listed.status, 0);
        VERIFY_CONTAINS(listed.out, key + " (Ada L)");
        QCOMPARE(with(other + "\n# " + key).status, 1);
        for (const auto& [list, problem] :
             {std::pair<std::string, std::string>{"# Nobody\n", "holds no key"},
              {join({key, "\nAda ", key}, ""), "signers.txt:2: \"Ada\" is not a public key"},
              {join({other, key}, " "), "signers.txt:1: it has two keys"}}) {
            QCOMPARE(with(list).status, 2);
            VERIFY_CONTAINS(with(list).err, problem);
        }
        QCOMPARE(verdict(home, bundle, {"--trusted", "--key", key}), 2);
        QVERIFY(!fs::exists(home.paths().signingKey()) && !fs::exists(home.paths().lock()));

        home.output({"signer", "add", home.write("ada.pub", key + "\r\n"), "--name", "Ada"});
        VERIFY_LACKS(home.output({"skill", "signers"}), key);
        home.output({"daemon", "stop"});
        const Json result = Json::parse(home.output({"verify", bundle, "--json"}));
        COMPARE_TEXT(result["signer_name"].str() + " " + result["signer_state"].str(), "Ada trusted");
        QVERIFY(!result["signer_checked"].boolean());
        QCOMPARE(verdict(home, bundle, {"--trusted"}), 0);
        QCOMPARE(with(other).status, 1);
        VERIFY_LACKS(home.output({"signer", "rm", "ada"}), key);
        QCOMPARE(verdict(home, bundle, {"--trusted"}), 1);

        writeFile(home.paths().data / "signers.json", "{");
        QCOMPARE(verdict(home, bundle), 0);
        QCOMPARE(verdict(home, bundle, {"--trusted"}), 2);
    }

    void olderPapersDoNotUndoARevocation_data() {
        QTest::addColumn<bool>("earlierRelease");
        QTest::newRow("revoked now") << false;
        QTest::newRow("revoked by an earlier release") << true;
    }

    void olderPapersDoNotUndoARevocation() {
        QFETCH(bool, earlierRelease);
        const test::Home home;
        home.output({"identity", "create", "team"});
        home.output({"identity", "delegate", "team", "writer"});
        const fs::path papers = papersOf(home, "team");
        const std::string backup = readFile(papers, 1 << 20);
        home.output({"identity", "revoke", "team"});
        if (earlierRelease) {
            home.output({"daemon", "stop"});
            fs::remove_all(home.paths().data / "revocations");
            home.output({"ls"});
        }
        for (int round = 0; round < 2; ++round) {
            writeFile(papers, backup);
            for (const char* name : {"team", "writer"}) {
                VERIFY_CONTAINS(home.run("true", {"--identity", name}).err, "is revoked");
            }
            home.output({"identity", "create", "team"});
        }
        QCOMPARE(home.run("true", {"--identity", "team"}).status, 0);
    }
};

NODGATE_TEST(KeysTest, "keys")
#include "keys_test.moc"
