#include "tests/gui/api.h"
#include "tests/gui/driver.h"

using namespace nodgate;

/// The main job from end to end: the real Claude Code in the sandbox, supervised from the window.
class StoryTest : public QObject {
    Q_OBJECT

    test::Home m_home;
    const test::MockModel m_model;
    const test::Api m_api{m_home, m_model};
    std::unique_ptr<test::Driver> m_ui;
    std::string m_run;

    void prompt(const std::string& text) {
        m_ui->click("terminalView");
        m_ui->type(text);
        // The agent takes an Enter that arrives with the text for part of a paste.
        m_ui->waitForText("terminalView", text);
        m_ui->press(Qt::Key_Return);
    }

    void startsTheAgentFromTheForm() {
        m_ui = std::make_unique<test::Driver>(m_home);
        m_ui->click("homeNewRun");
        m_ui->fill("repoInput", m_home.repo());
        m_ui->fill("taskInput", "run: echo 'Written in the sandbox' >>README.md");
        m_ui->click("agent:claude");
        m_ui->click("preset:");
        m_ui->fill("policyInput", m_api.policy);
        m_ui->click("startRun");
        m_ui->waitForText("terminalView", "Finished 1");
        VERIFY_CONTAINS(m_ui->text("terminalView"), "Claude Code");
        VERIFY_CONTAINS(m_ui->text("controls"), "Enforced");
        m_run = m_home.lastRun();
        COMPARE_TEXT(m_home.show(m_run)["runtime"].str(), "sandbox");
    }

    void aClickLetsARequestThrough() {
        prompt("run: curl -sS -X POST https://api.test/release -d v=1");
        m_ui->waitForText("card", "POST to api.test\n");
        COMPARE_TEXT(m_ui->text("card/payload"), "v=1\n");
        m_ui->waitForText("runList", "Needs you");
        QCOMPARE(m_api.server.connections(), 0U);
        m_ui->click("card/allow");
        m_ui->waitForText("terminalView", "Finished 2");
        QCOMPARE(m_api.server.requests().size(), 1U);
        COMPARE_TEXT(m_api.server.requests().front().body, "v=1");
    }

    void aNoteReachesTheModel() {
        prompt("run: curl -sS -X POST https://api.test/drop");
        m_ui->waitForText("card", "https://api.test/drop");
        m_ui->click("card/denyWithNote");
        m_ui->type("Not on a Friday");
        m_ui->click("card/sendNote");
        m_ui->waitForText("terminalView", "Finished 3");
        QVERIFY(m_model.hasRead("Not on a Friday"));
        QCOMPARE(m_api.server.requests().size(), 1U);
    }

    void pausesAndResumes() {
        m_ui->click("pauseRun");
        m_ui->waitForText("runState", "Paused");
        COMPARE_TEXT(m_home.state(m_run), "paused");
        m_ui->click("pauseRun");
        m_ui->waitForText("runState", "Needs input");
        m_ui->waitForText("meters", " tokens");
        COMPARE_TEXT(m_home.state(m_run), "running");
    }

    void theRunOutlivesTheWindow() {
        QVERIFY(m_ui->window().close());
        m_ui.reset();
        COMPARE_TEXT(m_home.state(m_run), "running");
        m_ui = std::make_unique<test::Driver>(m_home);
        m_ui->waitForText("terminalView", "Finished 3");
        prompt("run: echo Later >NOTES.md");
        m_ui->waitForText("terminalView", "Finished 4");
    }

    void showsTheDiff() {
        m_ui->click("changesTab");
        m_ui->waitForText("diff", "2\n+\nWritten in the sandbox");
        VERIFY_CONTAINS(m_ui->text("file:NOTES.md"), "Added");
        COMPARE_TEXT(readFile(m_home.repo() / "README.md", 100), "# Project\n");
    }

    void exportsEvidenceThatVerifiesElsewhere() {
        m_ui->click("stopRun");
        m_ui->waitForText("runList", "To review");
        m_ui->click("receiptsTab");
        m_ui->waitForText("sealState", "Sealed");
        const fs::path bundle = m_home.path() / "evidence.zip";
        m_ui->click("exportRun");
        m_ui->pickPath(bundle);
        m_ui->waitForText("notice", bundle);
        const fs::path key = m_home.write("signer.txt", m_home.output({"key"}));
        const test::Outcome verified = test::Home().nodgate({"verify", bundle, "--key", key});
        QVERIFY2(verified.status == 0, verified.err.c_str());
        VERIFY_CONTAINS(m_home.output({"events", m_run, "--json"}), " via window");
    }

private Q_SLOTS:
    void supervisesARealAgent() {
        for (const auto step : {&StoryTest::startsTheAgentFromTheForm, &StoryTest::aClickLetsARequestThrough,
                                &StoryTest::aNoteReachesTheModel, &StoryTest::pausesAndResumes,
                                &StoryTest::theRunOutlivesTheWindow, &StoryTest::showsTheDiff,
                                &StoryTest::exportsEvidenceThatVerifiesElsewhere}) {
            if (!QTest::currentTestFailed()) {
                (this->*step)();
            }
        }
        m_ui.reset();
    }
};

NODGATE_TEST(StoryTest, "story")
#include "story_test.moc"
