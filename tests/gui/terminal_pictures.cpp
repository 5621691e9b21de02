// The terminal's views, for the `screenshots` target.

#include "app/gui/workbench.h"
#include "app/terminal_view/terminal_view.h"
#include "tests/gui/camera.h"
#include "tests/harness/real_agent.h"

using namespace nodgate;

class TerminalPictures : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyView() {
        test::RealAgent agent("claude");
        const test::Home& home = agent.home;
        const std::string sampler =
            "printf '\\033[1mbold\\033[m \\033[3mitalic\\033[m \\033[4:3mcurly\\033[m "
            "\\033[9mstruck\\033[m\\n'; "
            "for i in $(seq 0 4 255); do printf '\\033[48;2;%d;90;%dm ' $i $((255 - i)); done; printf "
            "'\\033[m\\n'; "
            "echo '漢字 かな 한글 |'; "
            "echo '😀 👩‍💻 👍🏽 🇯🇵 ❤️ 1️⃣ 👨‍👩‍👧‍👦 ✅ |'; "
            "echo 'See https://example.test/tests for the tests'; "
            "for i in $(seq 12); do echo \"test $i of the parser passed\"; done; sleep 600";
        const std::string tests = home.start(sampler, {"--name", "Run the tests"});
        for (const char* name : {"Update the lockfile", "Profile the parser", "Write the changelog"}) {
            home.start("ls -la --color=always / | head -20; git log --color=always | cat; sleep 600",
                       {"--name", name});
        }
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.item("run:Run the tests");
        ui.workbench().terminals()->open(QString::fromStdString(tests));
        ui.waitForText("terminalView", "test 12");
        ui.chord(Qt::Key_F);
        ui.type("test");
        test::saveView(ui, "terminal-find");
        ui.press(Qt::Key_Escape);
        ui.settle();
        const auto* view = qobject_cast<const TerminalView*>(ui.item("terminalView"));
        const QPoint link = view->mapToScene({120, 4.5 * view->height() / view->rows()}).toPoint();
        QTest::mouseMove(&ui.window(), link);
        ui.waitForText("linkTarget", "https://example.test/tests");
        QVERIFY(ui.picture().save(QString::fromStdString(test::pictureFolder() / "terminal-link.png")));
        QTest::mouseClick(&ui.window(), Qt::RightButton, {}, link);
        test::savePicture(ui, test::pictureFolder() / "terminal-menu.png");
        ui.press(Qt::Key_Escape);

        SKIP_WITHOUT_AGENTS();
        const std::string claude = agent.start({"--name", "Count the files", "--task", "run: ls | wc -l"});
        ui.item("run:Count the files");
        ui.workbench().terminals()->open(QString::fromStdString(claude));
        ui.waitForText("terminalView", "Finished 1");
        test::saveView(ui, "terminal-agent");
        ui.chord(Qt::Key_G);
        ui.click("tile:Profile the parser/terminalView");
        test::saveView(ui, "terminal-grid");
        ui.click("tile:Count the files/openTile");
        ui.click("scrubber");
        test::saveView(ui, "terminal-replay");
    }
};

NODGATE_TEST(TerminalPictures, "terminal_pictures")
#include "terminal_pictures.moc"
