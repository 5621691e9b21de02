#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/bundle/format.h"
#include "core/bundle/report.h"
#include "core/bundle/verify.h"
#include "core/rpc/message.h"
#include "tests/unit/evidence/sample.h"

#include <set>

using namespace nodgate;

class EvidenceLimitsTest : public QObject {
    Q_OBJECT

    const Json m_record = test::sampleRecord("a");

    static bool holds(const fs::path& bundle) { return bundle::verifyBundle(bundle).problem.empty(); }

    std::string reportOf(std::string_view patch) const { return bundle::Report().html(m_record, "", patch); }

private Q_SLOTS:
    void aReceipt() {
        const test::Home home;
        home.play(m_record);
        home.append("a", {"http"});
        const std::size_t room = receipts::maxReceiptBytes - home.store->lastReceipt("a").line.size();
        VERIFY_CONTAINS(home.append("a", {.kind = "http", .summary = std::string(room + 1, 'x')}), "limit");
        COMPARE_TEXT(home.append("a", {.kind = "http", .summary = std::string(room, 'x')}), "");
        QCOMPARE(home.store->lastReceipt("a").line.size(), receipts::maxReceiptBytes);
        QVERIFY(holds(home.exportRun(m_record)));
    }

    void theManifest() {
        const test::Home home;
        home.play(m_record);
        const auto exportWith = [&](std::size_t size) {
            return home.exportRun(Json(m_record).set("error", std::string(size, 'x')));
        };
        const std::size_t room =
            bundle::maxManifestBytes + 2000 - test::Unpacked(exportWith(2000))["manifest.json"].size();
        QVERIFY(holds(exportWith(room)));
        VERIFY_CONTAINS(test::errorOf([&] { exportWith(room + 1); }), "limit of 8 MiB");
    }

    void entries() {
        const test::Home home;
        home.play(m_record);
        const auto add = [&home](std::size_t number) {
            const std::string picture = std::to_string(number);
            home.ledger->attach("a", {"http"}, bundle::screenshotName(sha256Hex(picture), false), picture,
                                {});
        };
        for (std::size_t count = test::Unpacked(home.exportRun(m_record)).files.size();
             count < bundle::maxEntries; ++count) {
            add(count);
        }
        home.flush();
        QVERIFY(holds(home.exportRun(m_record)));
        add(0);
        home.flush();
        VERIFY_CONTAINS(test::errorOf([&] { home.exportRun(m_record); }), "in 4096 files");
    }

    void theRunsOfAWorkflowShareOneBudget() {
        const test::Home home;
        home.play(m_record);
        const fs::path zip = home.exportRun(m_record);
        std::uint64_t size = 0;
        for (const auto& file : test::Unpacked(zip).files) {
            size += file.second.size();
        }
        const auto problemWithin = [&](std::uint64_t& budget) {
            return bundle::verifyNested(zip, home.key.publicKey(), budget, [](const auto&, const auto&) {})
                .problem;
        };
        for (const std::uint64_t lacking : {0, 1}) {
            std::uint64_t budget = (2 * size) - lacking;
            COMPARE_TEXT(problemWithin(budget), "");
            VERIFY_PRESENCE(problemWithin(budget), "with the bundles beside it", lacking > 0);
        }
    }

    void theReportsDiff() {
        std::string patch;
        while (patch.size() < 1 << 20) {
            patch += std::string(1023, 'x') + '\n';
        }
        for (const std::string& largest : {patch, std::string(10'000, '\n')}) {
            VERIFY_LACKS(reportOf(largest), "not shown");
            VERIFY_CONTAINS(reportOf(largest + "+a\n"), ">3 more bytes are not shown");
        }
    }

    void theReportsScreenshots() {
        bundle::Report report;
        const auto add = [&report](const char* name, std::size_t size) {
            report.addReceipt(
                Json::object({{"kind", "screenshot"}, {"detail", Json::object({{"file", name}})}}));
            report.addPicture(name, std::string(size, 'x'));
        };
        add("first.png", 4 << 20);
        add("second.png", 4 << 20);
        VERIFY_LACKS(report.html(m_record, "", ""), "not shown");
        add("third.png", 1);
        const std::string html = report.html(m_record, "", "");
        VERIFY_CONTAINS(html, "third.png</small></p><p class=warn>This picture is not shown");
        QVERIFY(html.size() > toBase64(std::string(8 << 20, 'x')).size());
    }

    void theReportsTexts() {
        const std::string task(64 << 10, 't');
        const std::string line(2000, 'l');
        const std::string other(1000, 'o');
        for (const std::string more : {"", "+"}) {
            const Json record = Json(m_record).set("task", task + more).set("agent", other + more);
            const std::string html = bundle::Report().html(record, "", line + more + '\n');
            for (const std::string& text : {task, line, other}) {
                VERIFY_CONTAINS(html, ">" + text + (more.empty() ? "<" : "…<"));
            }
        }
    }

    void theViewerGetsTheStartOfLargeFiles() {
        const test::Home home;
        home.play(m_record);
        for (int count = 0; count < 34; ++count) {
            home.append("a", {.kind = "http", .summary = std::string(4'000'000, 'x')});
        }
        for (int count = 0; count < 17; ++count) {
            home.ledger->addChunk("a", {.data = std::string(1 << 20, 'x')});
        }
        home.flush();
        const fs::path zip = home.exportRun(m_record, std::string((16 << 20) + 1, '\n'));
        rpc::Decoder frames;
        frames.feed(test::verify(zip, {"--frames"}).out);
        std::map<std::string, std::size_t> sizes;
        std::set<std::string> cut;
        while (const std::optional<rpc::Message> frame = frames.next()) {
            sizes[frame->head["name"].str()] += frame->body.size();
            if (frame->head["cut"].boolean()) {
                cut.insert(frame->head["name"].str());
            }
        }
        COMPARE_TEXT(join({cut.begin(), cut.end()}, " "), "changes.patch receipts.jsonl transcript.cast");
        QCOMPARE(sizes["receipts.jsonl"], 128U << 20);
        QCOMPARE(sizes["changes.patch"], 16U << 20);
        QCOMPARE(sizes["transcript.cast"] >> 20, 15U); // Whole events, as plain text.
    }
};

NODGATE_TEST(EvidenceLimitsTest, "limits")
#include "limits_test.moc"
