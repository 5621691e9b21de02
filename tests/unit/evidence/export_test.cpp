#include "core/base/text.h"
#include "core/bundle/verify.h"
#include "tests/unit/evidence/sample.h"

#include <random>
#include <thread>

using namespace nodgate;

class ExportTest : public QObject {
    Q_OBJECT

    const Json m_record = test::sampleRecord("a");

private Q_SLOTS:
    void usesTheLivePatchOnlyUntilTheSeal() {
        const test::Home home;
        home.play(m_record);
        const fs::path out = home.folder.path() / "bündel 1.zip";
        bundle::Exported exported = bundle::exportBundle(*home.store, home.key, m_record, "live", out);
        QVERIFY(!exported.sealed && exported.receipts == 5);
        COMPARE_TEXT(test::Unpacked(out)["changes.patch"], "live");

        home.seal(m_record, "");
        exported = bundle::exportBundle(*home.store, home.key, m_record, "live", out);
        QVERIFY(exported.sealed && exported.receipts == 6);
        test::Unpacked bundle(out);
        COMPARE_TEXT(bundle["changes.patch"], "");
        COMPARE_TEXT(Json::parse(bundle["manifest.json"])["run"]["state"].str(), "exited");
    }

    void writesAsciicast() {
        const test::Home home;
        home.play(m_record);
        home.ledger->addChunk("a", {.ms = 1000, .kind = 'r', .data = "50x10"});
        home.ledger->addChunk("a", {.ms = 2000, .data = "\xE2"});
        home.flush();
        COMPARE_TEXT(test::Unpacked(home.exportRun(m_record))["transcript.cast"],
                     "{\"version\":2,\"width\":100,\"height\":30}\n"
                     "[0.000,\"r\",\"100x30\"]\n"
                     "[0.005,\"o\",\"price: \"]\n"
                     "[1.250,\"o\",\"€ \uFFFD\\u001b[0m\\r\\n\"]\n"
                     "[1.250,\"r\",\"50x10\"]\n"
                     "[2.000,\"o\",\"\uFFFD\"]\n");
    }

    void joinsCharactersWhereverOutputIsCut() {
        const test::Home home;
        home.ledger->open(m_record, "", {"start"}, {});
        std::mt19937 random(7);
        std::string text;
        while (text.size() < 4000) {
            text += std::array{"a", "é", "€", "😀", "\"", "\n"}[random() % 6];
        }
        for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
            size = random() % 5;
            home.ledger->addChunk("a", {.data = text.substr(at, size)});
        }
        home.flush();
        const auto lines = split(trimmed(test::Unpacked(home.exportRun(m_record))["transcript.cast"]), '\n');
        COMPARE_TEXT(lines.at(0), R"({"version":2,"width":80,"height":24})");
        std::string played;
        for (std::size_t index = 1; index < lines.size(); ++index) {
            played += Json::parse(lines[index]).items().at(2).str();
        }
        QCOMPARE(played, text);
    }

    void isConsistentWhileTheRunWrites() {
        const test::Home home;
        home.play(m_record);
        const std::jthread agent([&home](const std::stop_token& stop) {
            for (int index = 0; index < 2000 && !stop.stop_requested(); ++index) {
                home.ledger->addChunk("a", {.data = "more"});
                home.append("a", {"http", "allow"});
            }
        });
        for (int round = 0; round < 8; ++round) {
            COMPARE_TEXT(bundle::verifyBundle(home.exportRun(m_record)).problem, "");
        }
    }

    void aFailureLeavesNothingAndHarmsNothing() {
        const test::Home home;
        home.play(m_record);
        const test::TempDir folder;
        const fs::path out = folder.write("out.zip", "earlier");
        const auto attempt = [&](const receipts::SigningKey& key, const Json& record, const fs::path& to) {
            return test::errorOf([&] { bundle::exportBundle(*home.store, key, record, "", to); });
        };
        VERIFY_CONTAINS(attempt(test::Home().key, m_record, out), "another key");
        VERIFY_CONTAINS(attempt(home.key, test::sampleRecord("unknown"), out), "no receipts");
        VERIFY_CONTAINS(attempt(home.key, m_record, folder.path()), "is a folder");
        VERIFY_CONTAINS(attempt(home.key, m_record, folder.path() / "no/out.zip"), "No such file");
        VERIFY_CONTAINS(test::errorOf([&] {
                            bundle::exportBundle(*home.store, home.key, m_record, "", out,
                                                 [](std::size_t) { throw refused("cancelled"); });
                        }),
                        "cancelled");
        std::string failure;
        {
            const test::FileSizeLimit full(500);
            failure = attempt(home.key, m_record, out);
        }
        VERIFY_CONTAINS(failure, "File too large");
        COMPARE_TEXT(readFile(out, 100), "earlier");
        QCOMPARE(std::distance(fs::directory_iterator(folder.path()), {}), 1);
    }

    void reportsTheRun() {
        const test::Home home;
        home.play(m_record);
        home.seal(m_record, "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- old\n+new\n");
        const std::string report = test::Unpacked(home.exportRun(m_record))["report.html"];
        for (const char* part :
             {"default-src 'none'", "Publish the release", "sandbox", "enforced", "Sealed after 6",
              "user:dev via window", "Result: 201, 48 bytes", "1 allowed, 1 asked, 1 denied",
              "class=note>--- a/x", "class=bad>--- old", "class=good>+new"}) {
            VERIFY_CONTAINS(report, part);
        }
    }

    void hostileTextStaysTextAndStillVerifies() {
        std::string hostile = "</title></pre><script>alert(1)</script>\x1B\xFF\n";
        appendUtf8(hostile, 0x202E);
        const Json control = Json::object({{"title", hostile}, {"level", hostile}, {"detail", hostile}});
        Json record = m_record;
        for (const char* member : {"name", "task", "runtime", "agent", "repo", "policy", "error"}) {
            record.set(member, hostile);
        }
        record.set("controls", Json::array({control}));
        record.set("command", Json::array({hostile})).set("warnings", Json::array({hostile}));
        const test::Home home;
        home.play(record);
        home.append("a", {hostile, "", hostile, hostile, hostile, Json::object({{"note", hostile}})});
        home.append("a", {"http", hostile});
        home.seal(record, hostile);
        const fs::path out = home.exportRun(record);
        QCOMPARE(test::verify(out).status, 0);
        const std::string report = test::Unpacked(out)["report.html"];
        VERIFY_CONTAINS(report, "&#60;script&#62;");
        VERIFY_CONTAINS(report, "U+202E");
        VERIFY_LACKS(report, "<script");
        QCOMPARE(revealed(report, Layout::KeepLines), report);
    }

    void aFloodCannotPushAnAnswerOutOfTheReport() {
        const test::Home home;
        home.play(m_record);
        for (int index = 0; index < 700; ++index) {
            home.ledger->append("a", {"http", "allow", "", "GET https://api.test/", "policy"});
        }
        home.append("a", {"http", "allow", "", "DELETE https://api.test/all", "user:dev via cli"});
        const std::string report =
            test::Unpacked(home.exportRun(m_record, std::string(3'000'000, '\n')))["report.html"];
        VERIFY_CONTAINS(report, "DELETE https://api.test/all");
        VERIFY_CONTAINS(report, "200 more receipts are not shown");
        VERIFY_CONTAINS(report, "2990000 more bytes are not shown");
        QVERIFY(report.size() < 500'000);
    }
};

NODGATE_TEST(ExportTest, "export")
#include "export_test.moc"
