#include "tests/browser/visitor.h"

using namespace nodgate;

class BrowserLimitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_BROWSER(); }

    void connectionsAndMessages() {
        const test::Visitor user;
        VERIFY_CONTAINS(user.finish(user.start("endpoint_limits")),
                        "one more: 503\nanswered: true\nclosed: 1009\n");
    }

    void givenFilesAndALargeDownload() {
        const test::Visitor user("browser: {download: allow}");
        const std::string run = user.start("file_limits");
        VERIFY_CONTAINS(user.finish(run),
                        "bytes: refused taken refused\nfiles: taken refused\ndownload: canceled\n");
        VERIFY_CONTAINS(Json(user.home.events(run, "rejected")).dump(), "1 GiB");
    }

    void downloadsAtOnce() {
        const test::Visitor user;
        const std::string run = user.start("many_downloads");
        user.home.awaitOutput(run, "the last: canceled");
        user.home.awaitApproval(16);
        test::await([&] { return !user.home.events(run, "rejected").empty(); }, "the receipt");
        VERIFY_CONTAINS(user.home.events(run, "rejected").at(0).dump(),
                        "file-17.txt was canceled: 16 are under way");
    }

    void screenshots() {
        const test::Visitor user;
        const std::string run = user.start("large_screenshots");
        rpc::Client window = user.connect();
        const auto take = [&] {
            return test::errorOf([&] { window.call("browser.screenshot", Json::object({{"run", run}})); });
        };
        user.home.awaitOutput(run, "noisy");
        VERIFY_CONTAINS(take(), "limit of 4 MiB");

        user.home.output({"send", run, "go"});
        user.home.awaitOutput(run, "small");
        COMPARE_TEXT(take(), "");
        const std::vector<Json> kept = user.home.events(run, "screenshot");
        QCOMPARE(kept.size(), 10U); // The agent's ninth has passed 32 MiB, and its tenth is not kept.
        QVERIFY(kept.front()["detail"]["bytes"].integer() > 4'100'000);

        for (std::size_t count = kept.size(); count < 200; ++count) {
            COMPARE_TEXT(take(), "");
        }
        VERIFY_CONTAINS(take(), "has 200 screenshots");
    }
};

NODGATE_TEST(BrowserLimitsTest, "limits")
#include "limits_test.moc"
