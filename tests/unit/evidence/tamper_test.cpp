#include "core/base/text.h"
#include "core/bundle/verify.h"
#include "core/receipts/receipt.h"
#include "tests/unit/evidence/sample.h"

#include <random>

using namespace nodgate;

/// Each kind of change to a bundle, through the real command.
class TamperTest : public QObject {
    Q_OBJECT

    using Change = std::function<void(test::Unpacked&)>;
    using Lines = std::vector<std::string>;

    test::Home m_home;
    fs::path m_sealed;
    fs::path m_unsealed;
    fs::path m_otherRun;

    void expectBroken(const std::string& zip, const std::string& problem) const {
        const test::Outcome outcome = test::verify(m_home.folder.write("changed.zip", zip));
        VERIFY_CONTAINS(outcome.err, problem);
        QCOMPARE(outcome.status, 1);
        COMPARE_TEXT(outcome.out, "");
    }

    void expectCaught(const std::string& problem, const Change& change, const fs::path& source = {}) const {
        test::Unpacked bundle(source.empty() ? m_sealed : source);
        change(bundle);
        expectBroken(bundle.packed(), problem);
    }

    /// The manifest is signed again, so only the chain can catch the change.
    void expectCaughtByChain(const std::string& problem, const std::function<void(Lines&)>& change) const {
        expectCaught(problem, [&](test::Unpacked& bundle) {
            Lines lines = bundle.receipts();
            change(lines);
            bundle.setReceipts(lines);
            bundle.signAgain(m_home.key);
        });
    }

    void expectManifestCaught(const std::string& problem, const std::function<void(Json&)>& edit) const {
        expectCaught(problem, [&](test::Unpacked& bundle) { bundle.signAgain(m_home.key, edit); });
    }

    std::string withMember(const std::string& line, const char* name, const Json& value) const {
        return test::signedAgain(m_home.key, receipts::Purpose::Receipt, Json::parse(line).set(name, value));
    }

    static std::string policy() { return receipts::policyName(sha256Hex("version: 1\n")); }

private Q_SLOTS:
    void initTestCase() {
        const Json record = test::sampleRecord("a");
        m_home.play(record);
        m_unsealed = m_home.exportRun(record);
        m_home.seal(record);
        m_sealed = m_home.exportRun(record);
        m_home.play(test::sampleRecord("b"));
        m_otherRun = m_home.exportRun(test::sampleRecord("b"));

        test::Unpacked unchanged(m_sealed);
        QCOMPARE(unchanged.files.size(), 6U);
        unchanged.signAgain(m_home.key);
        QCOMPARE(test::verify(m_home.folder.write("same.zip", unchanged.packed())).status, 0);
    }

    void changedFiles() {
        for (const auto& file : test::Unpacked(m_sealed).files) {
            const std::string& name = file.first;
            expectCaught(name, [&](auto& bundle) { bundle[name][file.second.size() / 2] ^= 1; });
            expectCaught(name, [&](auto& bundle) { bundle[name] += '\n'; });
            expectCaught(name, [&](auto& bundle) { bundle[name].pop_back(); });
            expectCaught(name + " is missing", [&](auto& bundle) { bundle.remove(name); });
            expectCaught(name + " is in the zip twice", [&](auto& bundle) { bundle.files.push_back(file); });
        }
    }

    void changedManifest() {
        for (const char* insertion : {" ", R"("extra":1,)"}) {
            expectCaught("signature of manifest.json",
                         [&](auto& bundle) { bundle["manifest.json"].insert(1, insertion); });
        }
        expectManifestCaught("unknown format version 2", [](Json& manifest) { manifest.set("version", 2); });
        expectManifestCaught("line 1: it was signed for another task", [](Json& manifest) {
            manifest.set("run", Json(manifest["run"]).set("task", "Something else"));
        });
        expectManifestCaught("whether the run is sealed", [](Json& manifest) {
            manifest.set("chain", Json(manifest["chain"]).set("sealed", false));
        });
        expectManifestCaught("ends in another receipt", [](Json& manifest) {
            manifest.set("chain", Json(manifest["chain"]).set("head", sha256Hex("")));
        });
        expectCaught("line 1: its signature", [](auto& bundle) { bundle.signAgain(test::Home().key); });
    }

    void addedAndRenamedEntries() {
        for (const char* name :
             {"notes.txt", "policy/more.yaml", "../report.html", "REPORT.HTML", "empty/", "policy/"}) {
            expectCaught("not in the manifest", [&](auto& bundle) { bundle[name] = "x"; });
        }
        expectCaught("changes.patch is missing", [](auto& bundle) { bundle.files[0].first = "other.patch"; });
        expectCaught("neither a bundle's file", [&](auto& bundle) {
            bundle["../outside"] = "x";
            bundle.signAgain(m_home.key);
        });
    }

    void zipsWithTwoMeanings() {
        const std::string zip = test::Unpacked(m_sealed).packed();
        const std::size_t central = zip.rfind("changes.patch");
        expectBroken(std::string(zip).replace(zip.find("changes.patch"), 1, "C"),
                     "disagree about changes.patch");
        expectBroken(std::string(zip).replace(central, 1, "C"), "disagree about Changes.patch");
        expectBroken(std::string(zip).replace(central - 5, 1, "\xA1"), "not an ordinary file");
        expectBroken(zip + "more", "added to");
        expectBroken(zip + zip, "does not match its central directory");
        expectBroken(zip.substr(0, zip.size() - 1), "cut short");
        expectBroken("", "not a zip");
        expectBroken("This is a letter, not a bundle.", "not a zip");
    }

    void receiptsCutFromTheEnd() {
        for (const fs::path& source : {m_sealed, m_unsealed}) {
            for (Lines lines = test::Unpacked(source).receipts(); !lines.empty();) {
                lines.pop_back();
                expectCaught(
                    "ends after " + std::to_string(lines.size()) + " receipts",
                    [&](auto& bundle) { bundle.setReceipts(lines); }, source);
            }
        }
    }

    void brokenChains() {
        expectCaughtByChain("line 2: it is receipt 3", [](Lines& lines) { std::swap(lines[1], lines[2]); });
        expectCaughtByChain("line 5: it is receipt 6", [](Lines& lines) { lines.erase(lines.begin() + 4); });
        expectCaughtByChain("line 1: it is receipt 2", [](Lines& lines) { lines.erase(lines.begin()); });
        expectCaughtByChain("line 3: it belongs to another run",
                            [&](Lines& lines) { lines[2] = test::Unpacked(m_otherRun).receipts()[2]; });
        expectCaughtByChain("line 4: it does not link",
                            [&](Lines& lines) { lines[2] = withMember(lines[2], "verdict", "deny"); });
        expectCaughtByChain("line 2: its format version",
                            [&](Lines& lines) { lines[1] = withMember(lines[1], "v", 2); });
        expectCaughtByChain("line 7: it comes after the seal", [&](Lines& lines) {
            receipts::Head head = receipts::Head::after(lines.back());
            lines.push_back(receipts::nextReceipt(m_home.key, "a", head, {"http"}));
        });
        expectCaughtByChain("line 6: the seal counts another", [&](Lines& lines) {
            lines[5] =
                withMember(lines[5], "detail", Json(Json::parse(lines[5])["detail"]).set("receipts", 5));
        });
    }

    /// Its lines are checked on several threads, and the first fault is still the one that counts.
    void aLongChainBreaksAtItsFirstFault() {
        const Json record = test::sampleRecord("long");
        m_home.play(record);
        for (int at = 0; at < 1500; ++at) {
            m_home.ledger->append("long",
                                  {.kind = "http", .summary = std::string(at == 700 ? 200'000 : 900, 'x')});
        }
        COMPARE_TEXT(m_home.seal(record), "");
        const fs::path whole = m_home.exportRun(record);
        QCOMPARE(bundle::verifyBundle(whole).receipts, 1506);
        const auto verified = [&](const std::function<void(Lines&)>& change) {
            test::Unpacked unpacked(whole);
            Lines lines = unpacked.receipts();
            change(lines);
            unpacked.setReceipts(lines);
            unpacked.signAgain(m_home.key);
            return bundle::verifyBundle(m_home.folder.write("changed.zip", unpacked.packed()));
        };
        for (const int line : {7, 96, 706, 1400, 1505}) {
            const bundle::Verification result = verified([line](Lines& lines) {
                lines.at(line - 1).at(lines.at(line - 1).find("xxx")) = 'y';
                lines.insert(lines.begin() + line, std::string(receipts::maxReceiptBytes + 1, ' '));
            });
            VERIFY_CONTAINS(result.problem, "line " + std::to_string(line) + ": its signature does not hold");
            QCOMPARE(result.soundReceipts, line - 1);
        }
        VERIFY_CONTAINS(verified([](Lines& lines) { std::swap(lines[1000], lines[1300]); }).problem,
                        "line 1001: it is receipt 1301");
    }

    void filesThatTheReceiptsDisown() {
        const std::map<std::string, std::string> problems{
            {"transcript.cast", "the seal is for another transcript"},
            {"changes.patch", "the seal is for another changes.patch"},
            {policy(), "policy named by its digest"}};
        for (const auto& entry : problems) {
            expectCaught(entry.second, [&](auto& bundle) {
                bundle[entry.first] += "more";
                bundle.signAgain(m_home.key);
            });
        }
        expectCaught("no file for its policy", [&](auto& bundle) {
            bundle.remove(policy());
            bundle.signAgain(m_home.key);
        });
    }

    void bombs() {
        expectCaught("limit of 8 MiB", [](auto& bundle) { bundle["manifest.json"].append(8 << 20, ' '); });
        expectCaught("limit of 4 MiB", [](auto& bundle) { bundle["receipts.jsonl"].assign(5 << 20, ' '); });
        expectCaught("limit of 4096 entries", [](auto& bundle) { bundle.files.resize(4097); });
        const auto declaringSize = [](std::string zip, std::string_view size,
                                      std::initializer_list<const char*> names) {
            for (const char* name : names) {
                zip.replace(zip.rfind(name) - 22, 4, size);
            }
            return zip;
        };
        const std::string zip = test::Unpacked(m_sealed).packed();
        expectBroken(declaringSize(zip, "\1\1\1\xF0", {"changes.patch", "report.html", "transcript.cast"}),
                     "limit of 8 GiB");
        const std::string oneByte{1, 0, 0, 0};
        std::string modest = declaringSize(zip, oneByte, {"manifest.json"});
        expectBroken(modest.replace(zip.find("manifest.json") - 8, 4, oneByte), "more than the zip declares");
    }

    void noMutationOfAFileSurvives() {
        std::mt19937 random(1);
        const test::Unpacked whole(m_sealed);
        for (int round = 0; round < 600; ++round) {
            test::Unpacked bundle = whole;
            std::string& file = bundle.files[random() % bundle.files.size()].second;
            const std::size_t at = random() % file.size();
            if (round % 3 == 0) {
                file[at] = static_cast<char>(file[at] ^ 1 << random() % 8);
            } else if (round % 3 == 1) {
                file.erase(at, 1 + random() % 4);
            } else {
                file.insert(at, 1, " \n\r0\\"[random() % 5]);
            }
            QCOMPARE(bundle::verifyBundle(m_home.folder.write("mutant.zip", bundle.packed())).status,
                     bundle::Verification::Status::Broken);
        }
    }

    /// A zip has bytes that mean nothing, such as its times. Any other change must be refused.
    void noMutationOfTheZipChangesWhatVerifies() {
        std::mt19937 random(2);
        const std::string zip = readFile(m_sealed, 1 << 20);
        const test::Unpacked whole(m_sealed);
        int refusals = 0;
        for (int round = 0; round < 1000; ++round) {
            std::string mutant = zip;
            char& byte = mutant[zip.size() - 1 - random() % (round % 2 == 0 ? zip.size() : 700)];
            byte = static_cast<char>(byte ^ (1 + random() % 255));
            const fs::path file = m_home.folder.write("mutant.zip", mutant);
            if (bundle::verifyBundle(file).status == bundle::Verification::Status::Broken) {
                ++refusals;
            } else {
                QVERIFY(test::Unpacked(file).files == whole.files);
            }
        }
        QVERIFY(refusals > 600);
    }
};

NODGATE_TEST(TamperTest, "tamper")
#include "tamper_test.moc"
