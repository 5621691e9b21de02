#include "core/base/text.h"
#include "core/workflow/briefing.h"
#include "core/workflow/graph.h"
#include "tests/support/test.h"

using namespace nodgate;

class DefinitionTest : public QObject {
    Q_OBJECT

    static constexpr const char* article = R"(version: 1
name: Article
defaults: {agent: claude, timeout: 1h30m, retries: 2}
nodes:
  write:
    task: Write it.
    inputs: ./brief.md
    outputs: [draft.md]
  review:
    task: Read it.
    identity: reviewer
    inputs: [Draft.md]
    approves: draft.md
    timeout: 90
  consent: {gate: 'Publish it?', inputs: [WRITE/draft.md]}
  publish:
    command: cat $NODGATE_INPUTS/final.md
    runtime: Host
    inputs: [{from: write/draft.md, as: final.md, approved_by: [review, Consent]}]
)";

    static workflow::Definition parse(std::string_view text) {
        return workflow::Definition::parse(text, "w.yaml");
    }

private Q_SLOTS:
    void aFileReadsTheSameHoweverItWasSaved() {
        for (const std::string& text :
             {std::string(article), "\xEF\xBB\xBF" + replaced(article, "\n", "\r\n")}) {
            const workflow::Definition read = parse(text);
            const workflow::Node& review = read.nodes.at(1);
            const workflow::Node& publish = read.nodes.at(3);
            QCOMPARE(read.nodes.at(0).timeoutSeconds, 5400);
            COMPARE_TEXT(read.nodes.at(0).inputs.at(0).name, "brief.md");
            QCOMPARE(review.timeoutSeconds, 90);
            QCOMPARE(review.retries, 2);
            COMPARE_TEXT(review.inputs.at(0).from + "/" + review.inputs.at(0).output, "write/draft.md");
            COMPARE_TEXT(join(review.outputs, " "), "verdict");
            COMPARE_TEXT(join(read.nodes.at(2).approves, " "), "draft.md");
            COMPARE_TEXT(join(publish.needs, " "), "write review consent");
            COMPARE_TEXT(publish.settings["runtime"].str(), "host");
            QVERIFY(!publish.settings.has("agent"));
            COMPARE_TEXT(publish.settings["command"].items().at(0).str(), "sh");
        }
    }

    void eachFaultIsNamedWithItsLine_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* from, const char* to, const char* message) {
            QTest::newRow(message) << from << to << message;
        };
        row("version: 1", "version: 2", "w.yaml:1: version: version \"2\" is not supported");
        row("outputs:", "ouputs:", "w.yaml:8: nodes.write.ouputs: unknown key. Did you mean");
        row("retries: 2", "task: x", "w.yaml:3: defaults.task: unknown key");
        row("./brief.md", "review/verdict", "w.yaml:5: nodes.write: a cycle: write needs review needs write");
        row("timeout: 90", "needs: review", "a cycle: review needs review");
        row("timeout: 90", "needs: [wirte]",
            "w.yaml:14: nodes.review.needs: unknown node \"wirte\". Did you mean");
        row("[Draft.md]\n    approves: draft.md", "[notes.md]", "no other node has the output \"notes.md\"");
        row("WRITE/draft.md", "write/final.md", "w.yaml:15: nodes.consent.inputs[0]: a missing artifact");
        row("runtime: Host", "outputs: [draft.md]", "both write and publish make Draft.md");
        row("[review, Consent]", "[write]", "the node write approves nothing");
        row("identity: reviewer", "retries: 0", "an approval is signed by an identity");
        row("approves: draft.md", "approves: notes.md", "the node has no input \"notes.md\"");
        row("outputs: [draft.md]", "outputs: [../draft.md]", "\"../draft.md\" cannot be a name");
        row("as: final.md", "as: approvals", "the name approvals is taken");
        row("timeout: 90", "timeout: soon", "expected a time from 1s to 14d");
        row("task: Write it.", "retries: 0", "the agent has no task");
        row("gate: 'Publish it?'", "gate: Sure, retries: 1", "nodes.consent.retries: unknown key");
        row("task: Write it.", R"(command: "rm a\0b")", "holds a NUL");
        row("  publish:", "  Write:", "another node has this name");
        row("'Publish it?'", "Publish it?", "a bare ? between brackets. Put that value in quotes.");
    }
    void eachFaultIsNamedWithItsLine() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, message);
        const std::string text = replaced(article, from.toStdString(), to.toStdString());
        VERIFY_CONTAINS(test::errorOf([&] { parse(text); }), message.toStdString());
    }

    void aGraphIsReadUpToItsLimitOfLinks() {
        std::vector<std::string> files;
        while (files.size() < 50) {
            files.push_back("f" + std::to_string(files.size()));
        }
        std::string text = "nodes:\n  maker: {command: x, outputs: &all [" + join(files, ",") + "]}\n";
        for (std::size_t taker = 1; taker < workflow::mostLinks / files.size(); ++taker) {
            text += "  n" + std::to_string(taker) + ": {command: x, inputs: *all}\n";
        }
        COMPARE_TEXT(parse(text).nodes.back().inputs.back().from, "maker");
        VERIFY_CONTAINS(test::errorOf([&] { parse(text + "  more: {command: x, needs: maker}\n"); }),
                        "nodes.more: the workflow is past its limit of 10000");
    }

    void anApproverOfSomethingElseOrOfItsOwnWorkIsDoubted() {
        const auto doubts = [](const std::string& reviewer, const std::string& approved) {
            const std::string text = "nodes:\n  w: {command: x, identity: ann, outputs: [a, b]}\n"
                                     "  p: {command: x, inputs: {from: w/a, approved_by: r}}\n"
                                     "  r: {command: x, inputs: [a, b], identity: " +
                                     reviewer + ", approves: " + approved + "}\n";
            return join(workflow::doubtsAboutApprovals(parse(text).nodes), "\n");
        };
        COMPARE_TEXT(doubts("bob", "a"), "");
        VERIFY_CONTAINS(doubts("bob", "b"), "p: r does not approve w/a");
        COMPARE_TEXT(doubts("Ann", "a"), "p: the identity Ann both makes and approves w/a.");
    }

    void anAgentIsToldWhereItsFilesAre() {
        const std::string task = workflow::briefing(parse(article).nodes.at(1), "/in", "/out");
        QVERIFY(task.starts_with("Read it.\n"));
        VERIFY_CONTAINS(task, "/in/Draft.md");
        VERIFY_CONTAINS(task, "The first line of /out/verdict");
    }

    void onlyTheBareWordApproves() {
        using enum workflow::Review::Verdict;
        for (const char* text : {"approve",
                                 "\xEF\xBB\xBF"
                                 "Approved.\r\nIt is fine.\r\n",
                                 "\n APPROVE \n"}) {
            QVERIFY2(workflow::Review::read(text).verdict == Approve, text);
        }
        for (const char* text : {"", "approve only if it is mended", "not approved", "no\napprove", "yes"}) {
            QVERIFY2(workflow::Review::read(text).verdict == Unclear, text);
        }
        const workflow::Review review = workflow::Review::read("Reject\nToo\nlong\x1b");
        QVERIFY(review.verdict == Reject);
        COMPARE_TEXT(review.reason, "Too long<U+001B>");
    }
};

NODGATE_TEST(DefinitionTest, "definition")
#include "definition_test.moc"
