#include "core/base/digest.h"
#include "tests/teams/flows.h"
#include "tests/teams/processes.h"

using namespace nodgate;

class WorkflowApprovalsTest : public QObject {
    Q_OBJECT

    /// `published` is the node whose draft is published.
    static std::string story(const std::string& verdict, const std::string& published = "write") {
        return "identities: [reviewer]\nnodes:\n"
               "  write: {command: 'echo draft >$NODGATE_OUTPUTS/d', outputs: d}\n"
               "  edit: {command: 'echo other >$NODGATE_OUTPUTS/d', outputs: d}\n"
               "  review: {command: 'echo " +
               verdict +
               " >$NODGATE_OUTPUTS/verdict', identity: reviewer, inputs: write/d, approves: d, retries: 1}\n"
               "  consent: {gate: 'Publish?', inputs: write/d, needs: review}\n"
               "  publish:\n"
               "    command: cat $NODGATE_INPUTS/approvals/d.consent.json >$NODGATE_OUTPUTS/proof\n"
               "    inputs: {from: " +
               published +
               "/d, approved_by: [review, consent]}\n"
               "    outputs: proof\n";
    }

private Q_SLOTS:
    void aGateShowsTheBytesIsAnsweredOnceAndSignsWithTheUsersKey() {
        const test::Flows user;
        QProcess foreground;
        test::start(foreground, user.command({"run", user.file(story("approve"))}));
        const Json card = user.home.awaitApproval();
        const std::string& id = card["id"].str();
        COMPARE_TEXT(card["kind"].str(), "gate");
        COMPARE_TEXT(card["request"]["body"].str(), "draft\n");
        COMPARE_TEXT(card["digest"].str(), sha256Hex("draft\n"));
        COMPARE_TEXT(card["signed"].items().at(0)["by"].str(), "reviewer");
        COMPARE_TEXT(user.show()["state"].str(), "waiting");
        test::awaitPrinted(foreground, "nodgate approve " + id);

        QCOMPARE(user.home.nodgate({"approve", id, "--for", "run"}).status, 1);
        user.home.output({"approve", id});
        QCOMPARE(user.home.nodgate({"approve", id}).status, 1);
        QCOMPARE(test::finish(foreground).status, 0);
        const Json proof = Json::parse(user.artifact("proof"));
        COMPARE_TEXT(proof["signer"].str(), trimmed(user.home.output({"key"})));
        QCOMPARE(proof["sha256"], card["digest"]);
        QCOMPARE(user.events("approval.verified").size(), 2U);
    }

    void aGateSaysWhichOfItsInputsItShowsInPart() {
        const test::Flows user;
        user.home.write("long", std::string(40'000, 'x'));
        user.home.write("short", "y");
        user.detach("nodes: {ask: {gate: Sure, inputs: [./long, ./short]}}\n");
        COMPARE_TEXT(user.home.awaitApproval()["request"]["body"].str(),
                     "==> long, the first 32768 of 40000 bytes <==\n" + std::string(32'768, 'x') +
                         "\n==> short <==\ny");
    }

    void nothingIsPublishedWithoutBothApprovals_data() {
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("states");
        QTest::newRow("a rejection is not retried") << "reject"
                                                    << "review:failed*1 consent:skipped*0";
        QTest::newRow("status 0 is no approval") << "fine"
                                                 << "review:failed*2 consent:skipped*0";
        QTest::newRow("unattended") << "approve"
                                    << "review:succeeded*1 consent:failed*1";
    }
    void nothingIsPublishedWithoutBothApprovals() {
        QFETCH(QString, verdict);
        QFETCH(QString, states);
        const test::Flows user;
        QCOMPARE(user.workflow({"run", user.file(story(verdict.toStdString())), "--unattended"}).status, 1);
        VERIFY_CONTAINS(user.states(), states.toStdString() + " publish:skipped*0");
        QCOMPARE(user.events("approval.signed").size(), verdict == "approve" ? 1U : 0U);
    }

    void approvalsOfOtherBytesOrOfARevokedIdentityDoNotCount() {
        const test::Flows user;
        for (const auto& [published, message] :
             {std::pair{"edit", "is for other bytes"}, {"write", "revoked"}}) {
            user.detach(story("approve", published));
            const Json card = user.home.awaitApproval();
            if (std::string_view(message) == "revoked") {
                user.home.output({"identity", "revoke", "reviewer"});
            }
            user.home.output({"approve", card["id"].str()});
            VERIFY_CONTAINS(user.workflow({"wait", "flow"}).err, message);
            VERIFY_CONTAINS(user.states(), "publish:failed*0");
            COMPARE_TEXT(user.events("approval.verified").at(0)["verdict"].str(), "deny");
        }
    }

    void aNodeWhoseRunAsksShowsAsWaiting() {
        const test::Flows user;
        user.detach(
            "nodes: {a: {command: [ls], policy: {commands: {rules: [{match: ls, verdict: ask}]}}}}\n");
        const Json card = user.home.awaitApproval();
        COMPARE_TEXT(user.show()["state"].str() + " " + user.states(), "waiting a:waiting*1");
        user.home.output({"approve", card["id"].str()});
        QCOMPARE(user.workflow({"wait", "flow"}).status, 0);
    }

    void aDeniedOrUnansweredGateFailsAndAResumeAsksAgain() {
        const test::Flows user;
        user.detach("nodes: {ask: {gate: 'Sure?'}, late: {gate: 'Quick!', needs: ask, timeout: 1}}\n");
        user.home.output({"deny", user.home.awaitApproval()["id"].str(), "--note", "Not today."});
        VERIFY_CONTAINS(user.workflow({"wait", "flow"}).err, "Not today.");
        user.workflow({"resume", "flow", "--detach"});
        user.home.output({"approve", user.home.awaitApproval()["id"].str()});
        VERIFY_CONTAINS(user.workflow({"wait", "flow"}).err, "late failed: nobody answered");
    }
};

NODGATE_TEST(WorkflowApprovalsTest, "workflow_approvals")
#include "workflow_approvals_test.moc"
