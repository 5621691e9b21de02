#include "core/base/digest.h"
#include "tests/browser/visitor.h"

#include <QImage>

#include <poll.h>

using namespace nodgate;

class BrowserPersonTest : public QObject {
    Q_OBJECT

    static rpc::Message awaitFrame(rpc::Client& client,
                                   const std::function<bool(const rpc::Message&)>& wanted) {
        std::optional<rpc::Message> frame;
        test::await(
            [&] {
                for (pollfd ready{client.fd(), POLLIN, 0}; ::poll(&ready, 1, 0) > 0;) {
                    client.fill();
                }
                while ((frame = client.pendingEvent()) && !wanted(*frame)) {
                }
                return frame.has_value();
            },
            "a frame");
        return *frame;
    }

    static bool showsShop(const rpc::Message& frame) {
        const auto last = [&](std::ptrdiff_t back) {
            return static_cast<unsigned char>(frame.body.end()[-back]);
        };
        return frame.head["title"].str() == "Shop" && last(4) < 16 && last(3) < 16 && last(2) > 240;
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_BROWSER(); }

    void aPersonWatchesAndTakesOver() {
        const test::Visitor user;
        const std::string run = user.start("taken_over");
        user.home.awaitOutput(run, "open");
        const Json about = Json::object({{"run", run}});
        rpc::Client window = user.connect();
        window.call("browser.watch", about);
        const rpc::Message frame = awaitFrame(window, showsShop);
        COMPARE_TEXT(frame.head["event"].str() + " " + frame.head["url"].str(),
                     "browser.frame https://site.test/");
        QCOMPARE(std::ssize(frame.body), 4 * frame.head["width"].integer() * frame.head["height"].integer());
        rpc::Client second = user.connect();
        second.call("browser.watch", about);
        awaitFrame(second, showsShop);

        const auto give = [&](const std::string& input) {
            window.call("browser.input", Json(about).set("input", Json::parse(input)));
        };
        const auto awaitTitle = [&](const char* title) {
            test::await([&] { return user.home.show(run)["browser"]["title"].str() == title; }, title);
        };
        VERIFY_CONTAINS(test::errorOf([&] { give(R"({"type":"reload"})"); }), "Take it over first");
        window.call("browser.takeOver", Json(about).set("on", true));
        QCOMPARE(user.home.show(run)["browser"],
                 Json::parse("{\"url\":\"https://site.test/\",\"title\":\"Shop\",\"taken_over\":true}"));
        VERIFY_CONTAINS(test::errorOf([&] { give("{\"type\":\"navigate\",\"url\":\"file:///\"}"); }),
                        "only http");
        VERIFY_CONTAINS(test::errorOf([&] { give(R"({"type":"dance"})"); }), "Give mouse, wheel");
        user.home.output({"send", run, "go"});
        user.home.awaitOutput(run, "asked");

        give(R"({"type":"mouse","action":"press","button":"left","x":50,"y":20,"clicks":1})");
        give(R"({"type":"mouse","action":"release","button":"left","x":50,"y":20,"clicks":1})");
        give(R"({"type":"text","text":"rhubarbx"})");
        give(R"({"type":"key","action":"press","key":"Backspace"})");
        give(R"({"type":"key","action":"press","key":"s","text":"s"})");
        give(R"({"type":"key","action":"press","key":"Enter"})");
        awaitTitle("Thanks");
        QCOMPARE(user.received("/search?q=rhubarbs").size(), 1U);
        give(R"({"type":"back"})");
        awaitTitle("Shop");
        give(R"({"type":"navigate","url":"site.test/untitled?q=rhubarb%C3%A9"})");
        test::await(
            [&] {
                return user.home.show(run)["browser"]["title"].str().find("untitled") != std::string::npos;
            },
            "the address as a title");
        VERIFY_LACKS(user.home.show(run).dump(), "rhubarb");
        give(R"({"type":"navigate","url":"site.test/elsewhere"})");
        awaitTitle("Thanks");
        VERIFY_LACKS(user.home.output({"transcript", run}), "title");

        window.call("browser.takeOver", Json(about).set("on", false));
        VERIFY_CONTAINS(user.finish(run), "title Thanks");
        QCOMPARE(user.home.events(run, "takeover").size(), 2U);
        COMPARE_TEXT(user.home.events(run, "browser").at(0)["rule"].str(), "browser.taken_over");
        VERIFY_LACKS(user.home.output({"events", run, "--json"}), "rhubarb");
        VERIFY_CONTAINS(test::errorOf([&] { window.call("browser.watch", about); }), "has ended");
    }

    void theLiveViewIsPacedAndScaled() {
        const test::Visitor user;
        const std::string run = user.start("moving");
        user.home.awaitOutput(run, "open");
        rpc::Client window = user.connect();
        const auto start = std::chrono::steady_clock::now();
        window.call("browser.watch", Json::object({{"run", run}}));
        for (int count = 0; count < 6; ++count) {
            const std::int64_t width = awaitFrame(window, showsShop).head["width"].integer();
            QVERIFY2(width > 1500 && width <= 1920, std::to_string(width).c_str());
        }
        // A slow machine only makes this more true.
        QVERIFY(std::chrono::steady_clock::now() - start >= std::chrono::milliseconds(5 * 65));
    }

    void screenshotsAreEvidenceAndBounded() {
        const test::Visitor user;
        const std::string run = user.start("screenshots");
        user.home.awaitOutput(run, "open");
        const fs::path file = user.home.path() / "shot.png";
        const std::string digest(trimmed(user.home.output({"browser", "screenshot", run, "-o", file})));
        COMPARE_TEXT(sha256Hex(readFile(file, 1 << 22)), digest);
        QCOMPARE(QImage(QString::fromStdString(file)).pixel(600, 400), qRgb(0, 0, 255));
        user.home.output({"send", run, "go"});
        user.home.awaitOutput(run, "many");
        user.home.output({"browser", "screenshot", run});
        user.home.output({"send", run, "go"});
        user.finish(run);
        const std::vector<Json> receipts = user.home.events(run, "screenshot");
        QCOMPARE(receipts.size(), 101U);
        COMPARE_TEXT(receipts.front()["detail"]["sha256"].str(), digest);
        COMPARE_TEXT(receipts.back()["detail"]["cause"].str(), "person");

        const fs::path zip = user.home.path() / "run.zip";
        const std::string name = "screenshots/" + digest + ".png";
        user.home.output({"export", run, "-o", zip});
        user.home.output({"verify", zip});
        const auto unpacked = [&zip](const std::string& entry) {
            return test::execute({.arguments = {"unzip", "-p", zip, entry}}).out;
        };
        COMPARE_TEXT(sha256Hex(unpacked(name)), digest);
        VERIFY_CONTAINS(unpacked("report.html"), "data:image/png;base64," + toBase64(unpacked(name)));
        QCOMPARE(test::execute({.arguments = {"zip", "-d", zip, name}}).status, 0);
        QCOMPARE(user.home.nodgate({"verify", zip}).status, 1);
    }
};

NODGATE_TEST(BrowserPersonTest, "person")
#include "person_test.moc"
