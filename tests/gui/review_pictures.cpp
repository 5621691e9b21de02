// Review and evidence, for the `screenshots` target.

#include "tests/gui/camera.h"

using namespace nodgate;

class ReviewPictures : public QObject {
    Q_OBJECT

    static std::string basket(bool mended) {
        return std::string(
                   "\"\"\"Prices of a basket, in cents.\"\"\"\n\nfrom shop.tax import rate_for\n\n\n") +
               (mended ? "def total(items, country, discount=0):\n" : "def total(items, country):\n") +
               "    # Rounded once, at the end.\n" +
               (mended ? "    net = sum(item.price * item.count for item in items) - discount\n"
                         "    if net < 0:\n        raise ValueError(\"the discount exceeds the price\")\n"
                       : "    net = sum(item.price for item in items)\n") +
               "    return round(net * (1 + rate_for(country) / 100))\n";
    }

private Q_SLOTS:
    void reviewAndEvidence() {
        const test::Home home;
        home.commit("src/shop/basket.py", basket(false));
        home.run(
            "cat >src/shop/basket.py <<'END'\n" + basket(true) +
                "END\nmkdir tests; echo 'Discounts are in cents.' >>README.md; echo 'export DEBUG=1' "
                ">.envrc\n"
                "printf 'def test_empty():\\n    assert total([], \"de\") == 0\\n' >tests/test_basket.py",
            {"--task", "Add discounts to the basket"});
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("changesTab");
        ui.click("file:README.md");
        ui.item("diff")->forceActiveFocus();
        ui.type("vnj");
        for (int step = 0; step < 8; ++step) {
            ui.press(Qt::Key_Down);
        }
        ui.type("c");
        ui.type("Apply the discount after tax.");
        ui.click("keepComment");
        ui.click("file:.envrc");
        test::savePicture(ui, fs::path(NODGATE_SOURCE_DIR) / "docs/images/review.png");
        test::saveView(ui, "review-unified");
        ui.click("switchDiff");
        ui.waitForText("switchDiff", "Unified");
        ui.click("comment");
        test::saveView(ui, "review-side-by-side");
        ui.click("keepComment");
        ui.click("switchDiff");
        ui.click("land");
        ui.item("landSheet");
        ui.wheel("diff", -3);
        test::saveView(ui, "review-land");

        ui.chord(Qt::Key_E);
        test::saveView(ui, "evidence-empty");
        home.output({"export", home.lastRun(), "-o", home.path() / "basket.zip"});
        ui.click("openBundle");
        ui.pickPath(home.path() / "basket.zip");
        ui.waitForText("bundleVerdict", "Sealed");
        test::saveView(ui, "evidence-whole");
        ui.click("bundleTab:Changes");
        ui.waitForText("diff", "basket.py");
        test::saveView(ui, "evidence-changes");
        test::outputOf(
            {.arguments = {"sh", "-ec",
                           "unzip basket.zip -d x; cd x; sed -i 2d receipts.jsonl; zip -r ../cut.zip ."},
             .directory = home.path()});
        ui.click("openBundle");
        ui.pickPath(home.path() / "cut.zip");
        ui.waitForText("bundleVerdict", "Broken");
        test::saveView(ui, "evidence-broken");
    }

    void aLiveRunWithNewerChanges() {
        const test::Home home;
        const std::string run =
            home.start("seq 200 >counts.txt; echo Ready; read go; touch later; echo Wrote; read go",
                       {"--name", "Count the orders"});
        home.awaitOutput(run, "Ready");
        const test::Driver ui(home);
        test::useDarkTheme(ui);
        ui.click("changesTab");
        ui.click("file:counts.txt");
        ui.item("diff")->forceActiveFocus();
        ui.press(Qt::Key_End);
        home.output({"send", run, "go"});
        ui.item("newerChanges");
        ui.item("pinnedHeading");
        test::saveView(ui, "review-newer");
        ui.click("exportRun");
        ui.fill("pathInput", "~/missing/run.zip");
        ui.waitForText("pathProblem", "There is no folder");
        test::savePicture(ui, test::pictureFolder() / "export-missing-folder.png");
    }
};

NODGATE_TEST(ReviewPictures, "review_pictures")
#include "review_pictures.moc"
