#include "core/supervisor/threat.h"
#include "core/supervisor/workspace_settings.h"
#include "tests/support/test.h"

using namespace nodgate;
using namespace nodgate::supervisor;

class SettingsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsWhatPeopleWrite() {
        QCOMPARE(parsePublishedPort("8080:3000").first, 8080);
        QCOMPARE(parsePublishedPort("3000").first, 3000);
        QCOMPARE(parseMemory("1.5 GiB"), std::int64_t{3} << 29);
        QCOMPARE(parseMemory("512m"), std::int64_t{512} << 20);
        QCOMPARE(parseCpus("0.5"), 0.5);
        COMPARE_TEXT(parseCache("NPM"), ".npm");
        COMPARE_TEXT(parseCache("~/.cache//tool/"), ".cache/tool");
    }

    void refusesTheRest() {
        for (const char* text : {"", "0", "65536", "1:2:3", "0.0.0.0:80", "-1"}) {
            VERIFY_CONTAINS(test::errorOf([text] { parsePublishedPort(text); }), "not a port");
        }
        for (const char* text : {"", "512", "1k", "g", "-4g", "4gx", "nan g"}) {
            VERIFY_CONTAINS(test::errorOf([text] { parseMemory(text); }), "not an amount");
        }
        for (const char* text : {"~/", "~/..", "~/a/../..", "~//etc", "/root/.npm", "npn"}) {
            VERIFY_CONTAINS(test::errorOf([text] { parseCache(text); }), "not a cache");
        }
    }

    void theNearestRepositorysEntryApplies() {
        const test::TempDir folder;
        const fs::path file = folder.write(
            "r.yaml", "repositories:\n  ~/a/b: {setup: inner, read: [../docs]}\n  ~/a: {setup: outer}\n");
        const auto settingsAt = [&](const char* below) {
            return repositorySettings(file, folder.path() / below, folder.path());
        };
        COMPARE_TEXT(settingsAt("a/b/src")["setup"].str(), "inner");
        COMPARE_TEXT(settingsAt("a/bc")["setup"].str(), "outer");
        QCOMPARE(settingsAt("other"), Json::object());
    }

    void aRetryRaisesTheThreatOnlyALittle() {
        Threat threat;
        const Finding secret{.kind = "secret", .id = "token", .severity = Severity::Critical};
        QVERIFY(!threat.add({.kind = "unscannable"}, "a.test"));
        QCOMPARE(threat.level(20, 100), ThreatLevel::Normal);
        QVERIFY(threat.add(secret, "a.test") && threat.add(secret, "a.test"));
        QCOMPARE(threat.score(), 11);
        QCOMPARE(threat.level(20, 100), ThreatLevel::Warn);
        QVERIFY(threat.add(secret, "b.test"));
        QCOMPARE(threat.level(20, 100), ThreatLevel::Narrow);
        threat.add({.kind = "canary"}, "a.test");
        QCOMPARE(threat.level(20, 100), ThreatLevel::Pause);
        QCOMPARE(threat.level({}, {}), ThreatLevel::Warn);
    }
};

NODGATE_TEST(SettingsTest, "settings")
#include "settings_test.moc"
